librunnel_a_SOURCES += \
    src/cli/buckets.c \
    src/config/limit_options.c \
    src/config/limits.c \
    src/http/buckets.c \
    src/http/charges.c \
    src/http/gate.c \
    src/http/throttle.c \
    src/limit/bucket.c \
    src/limit/cluster.c \
    src/limit/key.c \
    src/limit/ledger.c \
    src/limit/limiter.c \
    src/limit/match.c \
    src/limit/report.c \
    src/limit/table.c

check_PROGRAMS += \
    tests/unit/bucket \
    tests/unit/bucket_table \
    tests/unit/limit_rules \
    tests/unit/limiter

EXTRA_PROGRAMS += tests/bench/decide
