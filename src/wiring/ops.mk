librunnel_a_SOURCES += \
    src/base/census.c \
    src/http/observe.c \
    src/http/prometheus.c \
    src/http/survey.c
