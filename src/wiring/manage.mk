librunnel_a_SOURCES += \
    src/links/terms.c \
    src/store/history.c \
    src/store/terms.c
