AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -DSYSCONFDIR='"$(sysconfdir)"' \
    $(DEPS_CFLAGS:-I%=-isystem%)
AM_CFLAGS = -std=gnu17 -pthread -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes \
    -Wmissing-prototypes -Wno-unused-parameter -Wa,-I$(srcdir)/src $(MODE_CFLAGS)
ARFLAGS = cr
AM_LDFLAGS = -Wl,--as-needed
LDADD = librunnel.a $(DEPS_LIBS) $(CMOCKA_LIBS)

noinst_LIBRARIES = librunnel.a
librunnel_a_SOURCES = \
    src/base/address.c \
    src/base/arena.c \
    src/base/breaker.c \
    src/base/clock.c \
    src/base/endpoint.c \
    src/base/hash.c \
    src/base/json.c \
    src/base/log.c \
    src/base/rfc3339.c \
    src/base/slice.c \
    src/base/status.c \
    src/base/text.c \
    src/config/domains.c \
    src/config/file.c \
    src/config/option.c \
    src/config/settings.c \
    src/store/sql.c

# Each is built from the .c file of its name.
check_PROGRAMS =
TESTS = $(check_PROGRAMS)

EXTRA_DIST = $(srcdir)/src/*/*.h $(srcdir)/src/store/schema/*.sql $(srcdir)/tests/unit/*.h

include src/wiring/stack.mk
include src/wiring/manage.mk
include src/wiring/limit.mk
include src/wiring/visits.mk
include src/wiring/transfer.mk
include src/wiring/console.mk
include src/wiring/yourls.mk
include src/wiring/ops.mk
