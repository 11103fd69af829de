librunnel_a_SOURCES += \
    src/cli/key.c \
    src/cli/link.c \
    src/cli/link_search.c \
    src/cli/manual.c \
    src/cli/table.c \
    src/http/keys.c \
    src/http/links.c \
    src/http/openapi.c \
    src/links/edit.c \
    src/links/query.c \
    src/links/search.c \
    src/links/terms.c \
    src/store/history.c \
    src/store/match.c \
    src/store/search.c \
    src/store/terms.c

src/http/openapi.$(OBJEXT): $(srcdir)/src/http/openapi.json
EXTRA_DIST += src/http/openapi.json
check_PROGRAMS += tests/unit/cli_table tests/unit/terms
