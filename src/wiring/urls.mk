librunnel_a_SOURCES += \
    src/base/url.c \
    src/base/url_host.c \
    src/base/url_path.c \
    src/links/code.c \
    src/links/target.c

check_PROGRAMS += \
    tests/unit/address \
    tests/unit/arena \
    tests/unit/breaker \
    tests/unit/code \
    tests/unit/config_file \
    tests/unit/domains \
    tests/unit/endpoint \
    tests/unit/json \
    tests/unit/log \
    tests/unit/rfc3339 \
    tests/unit/settings \
    tests/unit/slice \
    tests/unit/sql \
    tests/unit/status \
    tests/unit/target \
    tests/unit/text \
    tests/unit/url
