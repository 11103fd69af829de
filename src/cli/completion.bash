_runnel() {
    local flags=() choices=() value_flags=' ' path_flags=' ' takes_path=''
    local name='' awaited='' flags_ended='' current=$2 word typed

    # COMP_WORDS is also split at = and :, so the line is split anew, at spaces alone.
    read -ra typed <<<"${COMP_LINE:0:COMP_POINT}."
    _runnel_table ''
    for word in "${typed[@]:1:${#typed[@]}-2}"; do
        if [[ $awaited ]]; then
            awaited=''
        elif [[ $word == -- ]]; then
            flags_ended=yes
        elif [[ $word == --* && ! $flags_ended ]]; then
            [[ $value_flags != *" $word "* ]] || awaited=$word
        else
            choices=()
            name+=${name:+ }$word
            _runnel_table "$name"
        fi
    done
    word=${typed[-1]}
    [[ $awaited || $flags_ended || $word != --*=* ]] || awaited=${word%%=*}

    COMPREPLY=()
    if [[ $awaited ]]; then
        [[ $path_flags != *" $awaited "* ]] || compopt -o default
    elif [[ $word == -* && ! $flags_ended ]]; then
        mapfile -t COMPREPLY < <(compgen -W "${flags[*]%%:*}" -- "$current")
    elif [[ $takes_path ]]; then
        compopt -o default
    else
        mapfile -t COMPREPLY < <(compgen -W "${choices[*]%%:*}" -- "$current")
    fi
}

complete -F _runnel runnel
