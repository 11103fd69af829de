_runnel() {
    local -a flags choices
    local value_flags=' ' path_flags=' ' takes_path='' name='' awaited='' flags_ended='' word

    _runnel_table ''
    for word in "${(@)words[2,CURRENT-1]}"; do
        if [[ -n $awaited ]]; then
            awaited=''
        elif [[ $word == -- ]]; then
            flags_ended=yes
        elif [[ $word == --* && -z $flags_ended ]]; then
            [[ $value_flags != *" $word "* ]] || awaited=$word
        else
            choices=()
            name+=${name:+ }$word
            _runnel_table "$name"
        fi
    done
    if [[ -z $awaited$flags_ended && $PREFIX == --*=* ]]; then
        awaited=${PREFIX%%=*}
        compset -P 1 '*='
    fi

    if [[ -n $awaited ]]; then
        [[ $path_flags == *" $awaited "* ]] && _files
    elif [[ $PREFIX == -* && -z $flags_ended ]]; then
        _describe -t options option flags
    elif [[ -n $takes_path ]]; then
        _files
    else
        _describe -t commands command choices
    fi
}

# As a file in $fpath, all this is the body of _runnel, and runs at the first completion.
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
    _runnel "$@"
else
    compdef _runnel runnel
fi
