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
    tests/unit/filter \
    tests/unit/hot \
    tests/unit/json \
    tests/unit/log \
    tests/unit/record \
    tests/unit/rfc3339 \
    tests/unit/settings \
    tests/unit/slice \
    tests/unit/sql \
    tests/unit/status \
    tests/unit/target \
    tests/unit/text \
    tests/unit/url \
    tests/unit/view

# make check replays the fuzz targets' kept inputs; tests/fuzz/run builds the fuzzer with clang.
FUZZ_TARGETS = tests/fuzz/imports.c tests/fuzz/urls.c tests/fuzz/values.c tests/fuzz/wire.c
check_PROGRAMS += tests/fuzz/replay
tests_fuzz_replay_SOURCES = tests/fuzz/replay.c tests/fuzz/fuzz.h $(FUZZ_TARGETS)
EXTRA_PROGRAMS = tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(FUZZ_TARGETS)
tests_fuzz_fuzzer_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer
EXTRA_DIST += tests/fuzz/run $(wildcard $(srcdir)/tests/fuzz/inputs/*.txt)
