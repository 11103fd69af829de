AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -DSYSCONFDIR='"$(sysconfdir)"' \
    $(DEPS_CFLAGS:-I%=-isystem%)
AM_CFLAGS = -std=gnu17 -pthread -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes \
    -Wmissing-prototypes -Wno-unused-parameter -Wa,-I$(srcdir)/src $(MODE_CFLAGS)
ARFLAGS = cr
AM_LDFLAGS = -Wl,--as-needed
LDADD = librunnel.a $(DEPS_LIBS) $(CMOCKA_LIBS)

bin_PROGRAMS = runnel
runnel_SOURCES = src/cli/main.c

noinst_LIBRARIES = librunnel.a
librunnel_a_SOURCES = \
    src/base/address.c \
    src/base/arena.c \
    src/base/bell.c \
    src/base/breaker.c \
    src/base/clock.c \
    src/base/endpoint.c \
    src/base/hash.c \
    src/base/json.c \
    src/base/log.c \
    src/base/rfc3339.c \
    src/base/segment.c \
    src/base/slice.c \
    src/base/status.c \
    src/base/text.c \
    src/cache/cache.c \
    src/cache/lock.c \
    src/cli/arguments.c \
    src/cli/check.c \
    src/cli/command.c \
    src/cli/commands.c \
    src/cli/help.c \
    src/cli/migrate.c \
    src/cli/reference.c \
    src/cli/serve.c \
    src/cli/status.c \
    src/config/domains.c \
    src/config/file.c \
    src/config/option.c \
    src/config/settings.c \
    src/http/access.c \
    src/http/arrive.c \
    src/http/create.c \
    src/http/dispatch.c \
    src/http/follow.c \
    src/http/input.c \
    src/http/page.c \
    src/http/problem.c \
    src/http/reply.c \
    src/http/request.c \
    src/http/routes.c \
    src/http/site.c \
    src/keys/keys.c \
    src/links/caller.c \
    src/links/change.c \
    src/links/create.c \
    src/links/fields.c \
    src/links/filter.c \
    src/links/follower.c \
    src/links/hot.c \
    src/links/lookup.c \
    src/links/password.c \
    src/links/present.c \
    src/links/record.c \
    src/links/view.c \
    src/server/announce.c \
    src/server/connection.c \
    src/server/fcgi.c \
    src/server/frame.c \
    src/server/instance.c \
    src/server/keeper.c \
    src/server/listener.c \
    src/server/master.c \
    src/server/pool.c \
    src/server/process.c \
    src/server/timers.c \
    src/server/worker.c \
    src/store/connect.c \
    src/store/counter.c \
    src/store/db.c \
    src/store/instances.c \
    src/store/keys.c \
    src/store/links.c \
    src/store/migrate.c \
    src/store/sql.c

src/store/migrate.$(OBJEXT): $(srcdir)/src/store/schema/*.sql

# Each is built from the .c file of its name.
check_PROGRAMS = tests/unit/fcgi tests/unit/timers
TESTS = $(check_PROGRAMS)

EXTRA_DIST = tests/bench/run $(srcdir)/tests/bench/*.py tests/bench/paths.lua
EXTRA_DIST += $(srcdir)/src/*/*.h $(srcdir)/src/store/schema/*.sql $(srcdir)/tests/unit/*.h

include src/wiring/stack.mk
include src/wiring/urls.mk
include src/wiring/manage.mk
include src/wiring/limit.mk
include src/wiring/visits.mk
include src/wiring/transfer.mk
include src/wiring/console.mk
include src/wiring/yourls.mk
include src/wiring/ops.mk

# tests/bench/run builds these.
EXTRA_PROGRAMS += tests/bench/floor tests/bench/warm
tests_bench_floor_SOURCES = tests/bench/floor.c src/cli/main.c
tests_bench_floor_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=dispatch_begin

.PHONY: bench-programs
bench-programs: $(bin_PROGRAMS) $(filter tests/bench/%,$(EXTRA_PROGRAMS))
