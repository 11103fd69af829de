librunnel_a_SOURCES += \
    src/config/limit_options.c \
    src/config/limits.c
