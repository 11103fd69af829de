librunnel_a_SOURCES += \
    src/config/countries.c \
    src/http/visit.c \
    src/store/visits.c \
    src/store/visits_rollups.c \
    src/visits/buffer.c \
    src/visits/classify.c \
    src/visits/flush.c \
    src/visits/tally.c \
    src/visits/visit.c
librunnel_a_SOURCES += src/cli/link_stats.c src/http/stats.c src/links/qr.c src/store/visits_sums.c src/visits/period.c src/visits/report.c
check_PROGRAMS += tests/unit/classify tests/unit/tally tests/unit/visit_buffer
