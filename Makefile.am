AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -DSYSCONFDIR='"$(sysconfdir)"' \
    $(DEPS_CFLAGS:-I%=-isystem%)
AM_CFLAGS = -std=gnu17 -pthread -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes \
    -Wmissing-prototypes -Wno-unused-parameter -Wa,-I$(srcdir)/src $(MODE_CFLAGS)
ARFLAGS = cr
AM_LDFLAGS = -Wl,--as-needed
LDADD = librunnel.a $(DEPS_LIBS) $(CMOCKA_LIBS)

# The program.

bin_PROGRAMS = runnel
runnel_SOURCES = src/cli/main.c

noinst_LIBRARIES = librunnel.a
librunnel_a_SOURCES = \
    src/base/address.c src/base/arena.c src/base/bell.c src/base/breaker.c src/base/census.c \
    src/base/clock.c src/base/endpoint.c src/base/field.c src/store/link_fields.c src/base/form.c src/base/hash.c src/base/json.c \
    src/base/json_scan.c src/base/log.c \
    src/base/number.c src/base/panic.c src/config/load.c src/config/domain_section.c src/config/limit_sections.c src/base/rfc3339.c src/base/segment.c src/base/slice.c src/base/status.c \
    src/base/text.c src/base/url.c src/base/url_host.c src/base/url_path.c \
    src/cache/cache.c src/cache/lock.c \
    src/cli/arguments.c src/cli/buckets.c src/cli/check.c src/cli/command.c src/cli/commands.c \
    src/cli/export.c src/cli/help.c src/cli/import.c src/cli/key.c src/cli/link.c \
    src/cli/link_search.c src/cli/link_stats.c src/cli/manual.c src/cli/migrate.c \
    src/cli/reference.c src/cli/serve.c src/cli/status.c src/cli/table.c \
    src/config/countries.c src/config/domains.c src/config/file.c src/config/limit_options.c \
    src/config/limits.c src/config/option.c src/config/settings.c \
    src/http/access.c src/http/arrive.c src/http/buckets.c src/http/charges.c src/http/console.c \
    src/http/create.c src/http/dispatch.c src/http/follow.c src/http/gate.c src/http/input.c \
    src/http/keys.c src/http/links.c src/http/observe.c src/http/openapi.c src/http/page.c \
    src/http/problem.c src/http/prometheus.c src/http/proxy.c src/http/protocols.c \
    src/http/qr.c src/http/reply.c src/http/request.c \
    src/http/routes.c src/http/site.c src/http/stats.c src/http/survey.c src/http/throttle.c \
    src/http/transfer.c src/http/visit.c src/http/yourls.c src/http/yourls_actions.c \
    src/http/yourls_wire.c \
    src/keys/answers.c src/keys/keys.c src/keys/tokens.c \
    src/limit/bucket.c src/limit/cluster.c src/limit/inspect.c src/limit/key.c src/limit/ledger.c \
    src/limit/limiter.c src/limit/match.c src/limit/table.c \
    src/links/ban.c src/links/caller.c src/links/change.c src/links/claim.c \
    src/links/code.c src/links/create.c \
    src/links/edit.c src/links/input.c src/links/filter.c src/links/follower.c src/links/hot.c \
    src/links/lookup.c src/links/password.c src/links/present.c src/links/qr.c src/links/query.c \
    src/links/record.c src/links/search.c src/links/short_url.c src/links/target.c \
    src/links/terms.c src/links/view.c \
    src/server/announce.c src/server/connection.c src/server/fair_queue.c \
    src/server/fcgi.c src/server/frame.c src/server/scheduler.c \
    src/server/instance.c src/server/intake.c src/server/keeper.c src/server/listener.c \
    src/server/master.c src/server/pool.c src/server/process.c src/server/timers.c \
    src/server/upgrade.c src/server/worker.c \
    src/store/bulk.c src/store/claims.c \
    src/store/connect.c src/store/counter.c src/store/days.c src/store/db.c \
    src/store/history.c src/store/hosts.c \
    src/store/instances.c src/store/keys.c src/store/links.c src/store/match.c \
    src/store/migrate.c src/store/origins.c src/store/rollups.c src/store/search.c src/store/sql.c \
    src/store/terms.c src/store/visits.c src/store/visits_sums.c src/store/yourls.c \
    src/store/tls.c \
    src/transfer/backup_form.c src/transfer/backup_read.c src/transfer/backup_write.c \
    src/transfer/cell.c src/transfer/columns.c src/transfer/date.c src/transfer/entry.c \
    src/transfer/entry_address.c src/transfer/entry_read.c src/transfer/export.c \
    src/transfer/feed.c src/transfer/feed_rows.c src/transfer/import.c src/transfer/layout.c \
    src/transfer/merge.c src/transfer/place.c src/transfer/report.c src/transfer/restore.c \
    src/transfer/restore_parts.c src/transfer/run.c src/transfer/seen.c src/transfer/sheet.c \
    src/transfer/source_csv.c src/transfer/source_kutt.c src/transfer/stock.c \
    src/transfer/verify.c src/transfer/window.c src/transfer/yourls.c \
    src/visits/buffer.c src/visits/classify.c src/visits/flush.c src/visits/period.c \
    src/visits/referrers.c src/visits/stats.c src/visits/tally.c src/visits/visit.c

# What base/embed.h compiles in.
src/store/migrate.$(OBJEXT): $(srcdir)/src/store/schema/*.sql
src/http/openapi.$(OBJEXT): $(srcdir)/src/http/openapi.json
src/http/console.$(OBJEXT): $(srcdir)/src/console/*

# Installing.

dist_man1_MANS = $(wildcard $(srcdir)/docs/*.1)
dist_man5_MANS = $(wildcard $(srcdir)/docs/*.5)

# Laid out as here, so that the links between the pages hold.
dist_doc_DATA = README.md
manualdir = $(docdir)/docs
dist_manual_DATA = $(wildcard $(srcdir)/docs/*.md $(srcdir)/docs/*.png)

unitdir = $(prefix)/lib/systemd/system
unit_DATA = systemd/runnel.service
sysusersdir = $(prefix)/lib/sysusers.d
sysusers_DATA = systemd/runnel.conf
MOSTLYCLEANFILES = $(unit_DATA) $(sysusers_DATA)

systemd/runnel.service: conf/systemd/runnel.service Makefile
	$(AM_V_GEN)$(MKDIR_P) systemd && sed 's|/usr/bin/|$(bindir)/|' $< >$@

systemd/runnel.conf: conf/systemd/runnel.sysusers
	$(AM_V_GEN)$(MKDIR_P) systemd && cp -f $< $@

# conf/ is installed whole, since runnel-stack runs the same files that operators copy.
dist_pkgdata_SCRIPTS = conf/runnel-stack
dist_pkgdata_DATA = $(wildcard $(srcdir)/conf/*.conf)
apachedir = $(pkgdatadir)/apache
dist_apache_DATA = $(wildcard $(srcdir)/conf/apache/*)
lighttpddir = $(pkgdatadir)/lighttpd
dist_lighttpd_DATA = $(wildcard $(srcdir)/conf/lighttpd/*)
nginxdir = $(pkgdatadir)/nginx
dist_nginx_DATA = $(wildcard $(srcdir)/conf/nginx/*)
stackdir = $(pkgdatadir)/runnel_stack
dist_stack_DATA = $(wildcard $(srcdir)/conf/runnel_stack/*.py)

# An operator's settings are neither overwritten nor removed.
SETTINGS_FILE = $(DESTDIR)$(sysconfdir)/runnel/runnel.conf

install-data-hook:
	$(MKDIR_P) "$(DESTDIR)$(bindir)" "$(DESTDIR)$(sysconfdir)/runnel"
	ln -sfr "$(DESTDIR)$(pkgdatadir)/runnel-stack" "$(DESTDIR)$(bindir)/runnel-stack"
	test -e "$(SETTINGS_FILE)" || $(INSTALL_DATA) $(srcdir)/conf/runnel.conf "$(SETTINGS_FILE)"

uninstall-local:
	rm -f "$(DESTDIR)$(bindir)/runnel-stack"
	! cmp -s $(srcdir)/conf/runnel.conf "$(SETTINGS_FILE)" || rm "$(SETTINGS_FILE)"

installcheck-local:
	"$(bindir)/runnel" --config "$(sysconfdir)/runnel/runnel.conf" settings >/dev/null
	COLUMNS=999 "$(bindir)/runnel-stack" --help | grep -qF "$(bindir)/runnel)"

EXTRA_DIST = quickstart conf/install-packages conf/packages .pytest.ini tests/run tests/coverage \
    docs/reference tests/bench/run tests/bench/paths.lua tests/bench/flood.lua \
    tests/fuzz/run src/http/openapi.json \
    $(wildcard $(addprefix $(srcdir)/,src/*/*.h src/store/schema/*.sql src/console/* \
        tests/*/*.h tests/*/*.py tests/e2e/harness/*.py tests/fuzz/inputs/*.txt))
EXTRA_DIST += conf/systemd .dockerignore docker tests/install \
    $(addprefix debian/,changelog control copyright rules source/format) \
    $(addprefix debian/runnel.,lintian-overrides postinst postrm prerm)
EXTRA_DIST += $(addprefix tests/peers/,run package.json package-lock.json .npmrc) \
    $(addprefix tests/e2e/releases/,record steps.py) \
    $(wildcard $(addprefix $(srcdir)/tests/e2e/releases/*/,answers.json backup.jsonl dump.sql))

AM_DISTCHECK_CONFIGURE_FLAGS = --enable-werror

# Tests. A program without a list of sources is built from the .c file of its name.

TESTS = $(check_PROGRAMS)
check_PROGRAMS = \
    tests/fuzz/replay \
    tests/unit/address tests/unit/arena tests/unit/breaker tests/unit/bucket \
    tests/unit/bucket_table tests/unit/cache tests/unit/cell tests/unit/classify \
    tests/unit/cli_table tests/unit/code tests/unit/config_file tests/unit/domains \
    tests/unit/endpoint tests/unit/entry tests/unit/fcgi tests/unit/filter \
    tests/unit/form tests/unit/hot \
    tests/unit/json tests/unit/limit_rules tests/unit/limiter tests/unit/log tests/unit/record \
    tests/unit/rfc3339 tests/unit/scheduler \
    tests/unit/settings tests/unit/sheet tests/unit/slice tests/unit/sql \
    tests/unit/status tests/unit/tally tests/unit/target tests/unit/terms tests/unit/text \
    tests/unit/timers tests/unit/url tests/unit/view tests/unit/visit_buffer

# `make check` replays the fuzz targets' kept inputs; tests/fuzz/run builds the fuzzer with clang.
FUZZ_TARGETS = tests/fuzz/imports.c tests/fuzz/urls.c tests/fuzz/values.c tests/fuzz/wire.c
tests_fuzz_replay_SOURCES = tests/fuzz/replay.c $(FUZZ_TARGETS)
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(FUZZ_TARGETS)
tests_fuzz_fuzzer_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer

BENCH_TOOLS = tests/bench/decide tests/bench/floor tests/bench/warm
tests_bench_floor_SOURCES = tests/bench/floor.c src/cli/main.c
tests_bench_floor_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=dispatch_begin

EXTRA_PROGRAMS = tests/fuzz/fuzzer $(BENCH_TOOLS)

.PHONY: bench-programs reference
bench-programs: $(bin_PROGRAMS) $(BENCH_TOOLS)

# Rewrites the files that are printed from the program's tables.
reference: runnel
	$(srcdir)/docs/reference ./runnel

check-local: runnel
	$(srcdir)/docs/reference --check ./runnel

# `make tidy` runs clang-tidy on every C file, and `make tidy/src/base/url.c` on one.
C_FILES = $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/src/*/*.c $(srcdir)/tests/*/*.c))

.PHONY: tidy
tidy: $(C_FILES:%=tidy/%)

tidy/%:
	@clang-tidy --quiet $(srcdir)/$* -- -std=gnu17 -fno-caret-diagnostics $(DEFS) $(AM_CPPFLAGS)
