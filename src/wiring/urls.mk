librunnel_a_SOURCES += \
    src/base/url.c \
    src/base/url_host.c \
    src/base/url_path.c \
    src/links/code.c \
    src/links/target.c
