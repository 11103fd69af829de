AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -DSYSCONFDIR='"$(sysconfdir)"' \
    $(DEPS_CFLAGS:-I%=-isystem%) $(XML_CFLAGS:-I%=-isystem%)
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
    src/auth/audit.c src/auth/check_cache.c src/auth/credentials.c src/auth/identify.c \
    src/auth/keys.c src/auth/sessions.c src/auth/sign_on.c src/auth/standing.c \
    src/auth/timed_signature.c src/auth/user_change.c src/auth/user_input.c src/auth/users.c \
    src/auth/oidc/claims.c src/auth/oidc/flow.c src/auth/oidc/id_token.c src/auth/oidc/jws.c \
    src/auth/oidc/provider.c \
    src/base/address.c src/base/arena.c src/base/breaker.c src/base/cgi.c src/base/clock.c \
    src/base/color.c src/base/endpoint.c src/base/field.c src/base/form.c src/base/hash.c \
    src/base/id_set.c src/base/json.c src/base/json_scan.c src/base/log.c src/base/number.c \
    src/base/panic.c src/base/rfc3339.c src/base/segment.c src/base/slice.c src/base/spelling.c \
    src/base/status.c src/base/string_table.c src/base/text.c src/base/time_zone.c \
    src/base/wakeup.c src/base/worker_stats.c \
    src/cache/cache.c src/cache/lock.c \
    src/cli/arguments.c src/cli/buckets.c src/cli/check.c src/cli/command.c src/cli/commands.c \
    src/cli/completion.c src/cli/completion_words.c src/cli/events.c src/cli/export.c \
    src/cli/help.c src/cli/import.c src/cli/import_against.c src/cli/import_output.c \
    src/cli/import_server.c src/cli/key.c src/cli/limits_replay.c src/cli/limits_try.c \
    src/cli/link.c src/cli/link_bulk.c src/cli/link_qr.c src/cli/link_search.c \
    src/cli/link_stats.c src/cli/link_try.c src/cli/manual.c src/cli/migrate.c src/cli/outcomes.c \
    src/cli/plan.c src/cli/plan_assign.c src/cli/reference.c src/cli/serve.c src/cli/session.c \
    src/cli/status.c src/cli/tag_edit.c src/cli/tag_list.c src/cli/text_table.c src/cli/user.c \
    src/cli/webhook.c \
    src/config/blocklist.c src/config/countries.c src/config/domain_section.c src/config/domains.c \
    src/config/file.c src/config/limit_options.c src/config/limit_request.c \
    src/config/limit_sections.c src/config/limits.c src/config/load.c src/config/oidc.c \
    src/config/option.c src/config/settings.c \
    src/events/event_json.c src/events/imports.c src/events/listing.c src/events/publisher.c \
    src/events/reader.c \
    src/health/charset.c src/health/check.c src/health/check_rate.c src/health/checker.c \
    src/health/enrol.c src/health/record.c src/health/schedule.c src/health/title.c \
    src/health/verdict.c \
    src/http/brand.c src/http/browser.c src/http/input.c src/http/job_reply.c src/http/page.c \
    src/http/problem.c src/http/reply.c src/http/request.c src/http/routes.c src/http/stream.c \
    src/http/api/buckets.c src/http/api/create.c src/http/api/edits.c src/http/api/events.c \
    src/http/api/export.c src/http/api/import.c src/http/api/keys.c src/http/api/limits.c \
    src/http/api/links.c src/http/api/lists.c src/http/api/openapi.c src/http/api/plans.c \
    src/http/api/qr.c src/http/api/rules.c src/http/api/sessions.c src/http/api/stats.c \
    src/http/api/uploads.c src/http/api/users.c \
    src/http/ops/monitoring.c src/http/ops/prometheus.c src/http/ops/status_report.c \
    src/http/redirect/arrival.c src/http/redirect/count_visit.c src/http/redirect/find_link.c \
    src/http/redirect/redirect.c src/http/redirect/rehearsal.c \
    src/http/shlink/create.c src/http/shlink/errors.c src/http/shlink/fields.c \
    src/http/shlink/links.c src/http/shlink/list.c src/http/shlink/orphans.c \
    src/http/shlink/parameters.c src/http/shlink/service.c src/http/shlink/shlink.c \
    src/http/shlink/tags.c src/http/shlink/visit.c src/http/shlink/visits.c src/http/shlink/wire.c \
    src/http/site/common_paths.c src/http/site/console.c src/http/site/sign_on.c \
    src/http/stages/access.c src/http/stages/dispatch.c src/http/stages/gate.c \
    src/http/stages/matching_rules.c src/http/stages/protocols.c src/http/stages/proxy_gate.c \
    src/http/stages/proxy_warnings.c src/http/stages/throttle.c \
    src/http/yourls/actions.c src/http/yourls/wire.c src/http/yourls/yourls.c \
    src/jobs/bulk_edit.c src/jobs/edit_job.c src/jobs/erase.c src/jobs/import_job.c \
    src/jobs/import_step.c src/jobs/job.c src/jobs/runner.c src/jobs/upload.c \
    src/jobs/upload_reader.c \
    src/limit/account.c src/limit/account_sweep.c src/limit/account_table.c src/limit/bucket.c \
    src/limit/bucket_table.c src/limit/charges.c src/limit/cluster.c src/limit/description.c \
    src/limit/durable.c src/limit/explain.c src/limit/in_flight.c src/limit/inspect.c \
    src/limit/key.c src/limit/limiter.c src/limit/limiter_stats.c src/limit/match.c \
    src/limit/outcomes.c src/limit/penalty.c src/limit/plan.c src/limit/plan_sync.c \
    src/limit/quota.c src/limit/subject.c src/limit/terms.c src/limit/ticket.c \
    src/limit/typed_key.c \
    src/limit/replay/access_log.c src/limit/replay/client_tally.c src/limit/replay/line_queue.c \
    src/limit/replay/replay.c src/limit/replay/sandbox.c \
    src/links/alias.c src/links/alteration.c src/links/caller.c src/links/candidates.c \
    src/links/change.c src/links/code.c src/links/create.c src/links/create_prepare.c \
    src/links/edit.c src/links/filters.c src/links/further_codes.c src/links/hidden_codes.c \
    src/links/history.c src/links/holders.c src/links/input.c src/links/link_events.c \
    src/links/link_health.c src/links/password.c src/links/pasted.c src/links/present.c \
    src/links/qr.c src/links/reach.c src/links/search.c src/links/selection.c \
    src/links/short_url.c src/links/tags.c src/links/target.c src/links/trial.c src/links/twins.c \
    src/links/version.c \
    src/outbound/attempt.c src/outbound/call.c src/outbound/client.c src/outbound/guard.c \
    src/outbound/library.c src/outbound/pool.c \
    src/plans/assignment_json.c src/plans/assignments.c src/plans/client.c src/plans/key_names.c \
    src/plans/plans.c src/plans/usage_batch.c src/plans/usage_list.c src/plans/usage_writer.c \
    src/reports/aggregate.c src/reports/link_list.c src/reports/most_visited.c \
    src/reports/numbered_list.c src/reports/overview.c src/reports/period.c src/reports/ranking.c \
    src/reports/rows.c src/reports/scope.c src/reports/series.c src/reports/stats.c \
    src/reports/summariser.c src/reports/tag_list.c src/reports/top_list.c \
    src/reports/visit_filters.c src/reports/visit_list.c \
    src/resolve/bloom.c src/resolve/cache_state.c src/resolve/change_poller.c src/resolve/claim.c \
    src/resolve/hot_cache.c src/resolve/lookup.c src/resolve/record.c \
    src/routing/conditions.c src/routing/rules.c src/routing/rules_json.c \
    src/routing/shlink_rules.c src/routing/shlink_rules_write.c src/routing/shlink_terms.c \
    src/search/find.c src/search/indexer.c src/search/indexer_thread.c src/search/query.c \
    src/search/rank_set.c src/search/term_block.c src/search/terms.c src/search/volume_builder.c \
    src/search/volume_reader.c \
    src/server/chores.c src/server/connection.c src/server/fair_queue.c src/server/fcgi.c \
    src/server/frame.c src/server/instance.c src/server/keeper.c src/server/listener.c \
    src/server/master.c src/server/outcome_reader.c src/server/pool.c src/server/process.c \
    src/server/request_reader.c src/server/scheduler.c src/server/service_notify.c \
    src/server/timers.c src/server/upgrade.c src/server/worker.c \
    src/store/assignments.c src/store/audit.c src/store/checks.c src/store/claims.c \
    src/store/client_filter.c src/store/counter.c src/store/deliveries.c src/store/event_type.c \
    src/store/events.c src/store/feed.c src/store/history.c src/store/instances.c src/store/jobs.c \
    src/store/keys.c src/store/leases.c src/store/link_fields.c src/store/link_state.c \
    src/store/links.c src/store/migrate.c src/store/old_index.c src/store/origins.c \
    src/store/pending_events.c src/store/plans.c src/store/sessions.c src/store/spellings.c \
    src/store/uploads.c src/store/usage.c src/store/users.c src/store/volumes.c \
    src/store/webhooks.c src/store/yourls.c \
    src/store/db/bulk.c src/store/db/connect.c src/store/db/db.c src/store/db/hosts.c \
    src/store/db/sql.c src/store/db/tls.c \
    src/store/visits/breakdown.c src/store/visits/counted.c src/store/visits/days.c \
    src/store/visits/group.c src/store/visits/misses.c src/store/visits/old_counts.c \
    src/store/visits/old_days.c src/store/visits/page.c src/store/visits/summaries.c \
    src/store/visits/summary.c src/store/visits/totals.c \
    src/transfer/export.c src/transfer/link_csv.c src/transfer/report_csv.c \
    src/transfer/usage_csv.c \
    src/transfer/backup/backup_accounts.c src/transfer/backup/backup_form.c \
    src/transfer/backup/backup_plans.c src/transfer/backup/backup_read.c \
    src/transfer/backup/backup_visits.c src/transfer/backup/backup_write.c \
    src/transfer/backup/restore.c src/transfer/backup/restore_accounts.c \
    src/transfer/backup/restore_parts.c src/transfer/backup/restore_plans.c \
    src/transfer/formats/cell.c src/transfer/formats/columns.c src/transfer/formats/csv.c \
    src/transfer/formats/date.c src/transfer/formats/encoding.c src/transfer/formats/foreign.c \
    src/transfer/formats/format.c src/transfer/formats/json_list.c src/transfer/formats/layout.c \
    src/transfer/formats/mojibake.c src/transfer/formats/netlify_rule.c \
    src/transfer/formats/question.c src/transfer/formats/read_buffer.c \
    src/transfer/formats/rejects.c src/transfer/formats/row_file.c src/transfer/formats/source.c \
    src/transfer/formats/source_csv.c src/transfer/formats/source_json.c \
    src/transfer/formats/source_netlify.c src/transfer/formats/sql_dump.c \
    src/transfer/formats/sql_lexer.c src/transfer/formats/sql_value.c \
    src/transfer/import/batch_codes.c src/transfer/import/batch_decide.c \
    src/transfer/import/batch_writer.c src/transfer/import/checklist.c \
    src/transfer/import/domain_pages.c src/transfer/import/duplicate_index.c \
    src/transfer/import/entry.c src/transfer/import/entry_address.c \
    src/transfer/import/entry_doubts.c src/transfer/import/entry_golink.c \
    src/transfer/import/entry_read.c src/transfer/import/existing_links.c \
    src/transfer/import/import.c src/transfer/import/imported_links.c src/transfer/import/merge.c \
    src/transfer/import/options.c src/transfer/import/pace.c src/transfer/import/people.c \
    src/transfer/import/pipeline.c src/transfer/import/preview.c src/transfer/import/provenance.c \
    src/transfer/import/report.c src/transfer/import/run.c src/transfer/import/table_rows.c \
    src/transfer/import/unlisted.c src/transfer/import/verify.c src/transfer/import/visit_log.c \
    src/transfer/probe/answer.c src/transfer/probe/causes.c src/transfer/probe/old_service.c \
    src/transfer/probe/probe.c \
    src/transfer/sources/dump.c src/transfer/sources/kutt_dump.c \
    src/transfer/sources/kutt_visits.c src/transfer/sources/shlink_api.c \
    src/transfer/sources/shlink_client.c src/transfer/sources/shlink_row.c \
    src/transfer/sources/shlink_visits.c src/transfer/sources/yourls_database.c \
    src/transfer/sources/yourls_dump.c src/transfer/sources/yourls_log.c \
    src/url/forward.c src/url/host.c src/url/path.c src/url/url.c \
    src/visitor/classify.c src/visitor/country.c src/visitor/language.c \
    src/visits/buffer.c src/visits/clear.c src/visits/flush.c src/visits/miss_table.c \
    src/visits/misses.c src/visits/names.c src/visits/tally.c src/visits/visit.c \
    src/webhooks/attempt.c src/webhooks/backoff.c src/webhooks/chat_text.c \
    src/webhooks/deliveries.c src/webhooks/message.c src/webhooks/receiver.c src/webhooks/sender.c \
    src/webhooks/signature.c src/webhooks/webhooks.c

# What base/embed.h compiles in.
src/store/migrate.$(OBJEXT): $(srcdir)/src/store/schema/*.sql
src/http/api/openapi.$(OBJEXT): $(srcdir)/src/http/api/openapi.json
src/http/site/console.$(OBJEXT): $(srcdir)/src/console/*
src/cli/completion.$(OBJEXT): $(srcdir)/src/cli/completion.bash $(srcdir)/src/cli/completion.zsh

# Installing.

dist_man1_MANS = $(wildcard $(srcdir)/docs/*.1)
dist_man5_MANS = $(wildcard $(srcdir)/docs/*.5)

# Laid out as here, so that the links between the pages hold.
dist_doc_DATA = README.md
manualdir = $(docdir)
nobase_dist_manual_DATA = $(wildcard $(addprefix $(srcdir)/docs/,*.md *.png */*.md))

unitdir = $(prefix)/lib/systemd/system
unit_DATA = systemd/runnel.service
sysusersdir = $(prefix)/lib/sysusers.d
sysusers_DATA = systemd/runnel.conf
MOSTLYCLEANFILES = $(unit_DATA) $(sysusers_DATA)

systemd/runnel.service: conf/systemd/runnel.service Makefile
	$(AM_V_GEN)$(MKDIR_P) systemd && sed 's|/usr/bin/|$(bindir)/|' $< >$@

systemd/runnel.conf: conf/systemd/runnel.sysusers
	$(AM_V_GEN)$(MKDIR_P) systemd && cp -f $< $@

# The program prints these, so a build for another machine goes without them.
bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
if !CROSS_COMPILING
bashcompletion_DATA = completion/runnel
zshcompletion_DATA = completion/_runnel
endif
CLEANFILES = completion/runnel completion/_runnel

completion/runnel: runnel$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) completion && ./runnel completion bash >$@.new && mv -f $@.new $@

completion/_runnel: runnel$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) completion && ./runnel completion zsh >$@.new && mv -f $@.new $@

# conf/ is installed whole, since runnel-stack runs the same files that operators copy.
dist_pkgdata_SCRIPTS = conf/runnel-stack
dist_pkgdata_DATA = $(wildcard $(srcdir)/conf/*.conf)
apachedir = $(pkgdatadir)/apache
dist_apache_DATA = $(wildcard $(srcdir)/conf/apache/*)
caddydir = $(pkgdatadir)/caddy
dist_caddy_DATA = $(wildcard $(srcdir)/conf/caddy/*)
haproxydir = $(pkgdatadir)/haproxy
dist_haproxy_DATA = $(wildcard $(srcdir)/conf/haproxy/*)
lighttpddir = $(pkgdatadir)/lighttpd
dist_lighttpd_DATA = $(wildcard $(srcdir)/conf/lighttpd/*)
nginxdir = $(pkgdatadir)/nginx
dist_nginx_DATA = $(wildcard $(srcdir)/conf/nginx/*)
monitoringdir = $(pkgdatadir)/monitoring
dist_monitoring_DATA = $(wildcard $(srcdir)/conf/monitoring/*)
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
    docs/print-reference tests/bench/run tests/bench/paths.lua tests/bench/flood.lua \
    tests/firefox/run tests/fuzz/run src/http/api/openapi.json \
    src/cli/completion.bash src/cli/completion.zsh \
    $(wildcard $(addprefix $(srcdir)/,src/*/*.h src/*/*/*.h src/store/schema/*.sql src/console/* \
        tests/*/*.h tests/*/*/*.h tests/*/*.py tests/e2e/*/*.py tests/fuzz/inputs/*.txt))
EXTRA_DIST += conf/systemd .dockerignore docker tests/install \
    $(addprefix debian/,changelog control copyright rules source/format) \
    $(addprefix debian/runnel.,lintian-overrides postinst postrm prerm)
EXTRA_DIST += $(addprefix tests/peers/,run package.json package-lock.json .npmrc shlink_page.css \
    shlink_page.mjs shlink_sdk.mjs) \
    $(addprefix tests/e2e/releases/,record steps.py) \
    $(wildcard $(addprefix $(srcdir)/tests/e2e/releases/*/,answers.json backup.jsonl dump.sql))
EXTRA_DIST += $(addprefix tests/e2e/events/,package.json package-lock.json .npmrc)
EXTRA_DIST += $(addprefix tests/sign-on/,run package.json package-lock.json .npmrc provider.js)

AM_DISTCHECK_CONFIGURE_FLAGS = --enable-werror

# Tests. A program without a list of sources is built from the .c file of its name.

TESTS = $(check_PROGRAMS)
check_PROGRAMS = \
    tests/fuzz/replay \
    tests/unit/base/address tests/unit/base/arena tests/unit/base/breaker tests/unit/base/color \
    tests/unit/base/endpoint tests/unit/base/form tests/unit/base/json tests/unit/base/log \
    tests/unit/base/rfc3339 tests/unit/base/slice tests/unit/base/spelling tests/unit/base/status \
    tests/unit/base/string_table tests/unit/base/text tests/unit/base/time_zone \
    tests/unit/cache \
    tests/unit/cli/text_table \
    tests/unit/config/blocklist tests/unit/config/config_file tests/unit/config/domains \
    tests/unit/config/settings \
    tests/unit/health/schedule tests/unit/health/title tests/unit/health/verdict \
    tests/unit/http/routes tests/unit/http/shlink_visit \
    tests/unit/limit/bucket tests/unit/limit/bucket_table tests/unit/limit/limit_rules \
    tests/unit/limit/outcomes \
    tests/unit/limit/accounts tests/unit/limit/quota tests/unit/limit/limiter \
    tests/unit/limit/keys tests/unit/limit/penalty tests/unit/limit/replay \
    tests/unit/links/alias tests/unit/links/candidates tests/unit/links/code \
    tests/unit/links/further_codes tests/unit/links/password tests/unit/links/reach \
    tests/unit/links/target \
    tests/unit/outbound/guard tests/unit/outbound/pool \
    tests/unit/reports/period tests/unit/reports/series tests/unit/reports/top_list \
    tests/unit/resolve/bloom tests/unit/resolve/cache_state tests/unit/resolve/hot_cache \
    tests/unit/resolve/record \
    tests/unit/routing/rules tests/unit/routing/rules_json tests/unit/routing/shlink_rules \
    tests/unit/search/terms tests/unit/search/volume \
    tests/unit/server/fcgi tests/unit/server/scheduler tests/unit/server/timers \
    tests/unit/store/sql tests/unit/store/visits/group tests/unit/store/visits/page \
    tests/unit/store/visits/summary \
    tests/unit/transfer/cell tests/unit/transfer/csv tests/unit/transfer/entry \
    tests/unit/transfer/json tests/unit/transfer/netlify tests/unit/transfer/sheets \
    tests/unit/transfer/answer tests/unit/transfer/mojibake tests/unit/transfer/sql_dump \
    tests/unit/url tests/unit/url_forward \
    tests/unit/visitor/classify tests/unit/visitor/country tests/unit/visitor/language \
    tests/unit/visits/miss_table tests/unit/visits/names \
    tests/unit/visits/tally tests/unit/visits/visit_buffer \
    tests/unit/webhooks/backoff tests/unit/webhooks/chat_text

# `make check` replays the fuzz targets' kept inputs; tests/fuzz/run builds the fuzzer with clang.
FUZZ_TARGETS = tests/fuzz/imports.c tests/fuzz/limits.c \
    tests/fuzz/routing.c tests/fuzz/urls.c tests/fuzz/values.c \
    tests/fuzz/wire.c
tests_fuzz_replay_SOURCES = tests/fuzz/replay.c $(FUZZ_TARGETS)
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(FUZZ_TARGETS)
tests_fuzz_fuzzer_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer

BENCH_TOOLS = tests/bench/decide tests/bench/floor tests/bench/warm tests/bench/year
tests_bench_floor_SOURCES = tests/bench/floor.c src/cli/main.c
tests_bench_floor_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=dispatch_begin

EXTRA_PROGRAMS = tests/fuzz/fuzzer $(BENCH_TOOLS)

.PHONY: bench-programs reference
bench-programs: $(bin_PROGRAMS) $(BENCH_TOOLS)

# Rewrites the files that are printed from the program's tables.
reference: runnel
	$(srcdir)/docs/print-reference ./runnel

check-local: runnel
	$(srcdir)/docs/print-reference --check ./runnel

# `make tidy` runs clang-tidy on every C file, and `make tidy/src/url/url.c` on one.
C_FILES = $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/,src/*/*.c src/*/*/*.c \
    tests/*/*.c tests/*/*/*.c)))

.PHONY: tidy
tidy: $(C_FILES:%=tidy/%)

# The analyzer's budget for each function. Its own default, 225000, takes three times as long.
TIDY_NODES = 40000

tidy/%:
	@clang-tidy --quiet $(srcdir)/$* -- -std=gnu17 -fno-caret-diagnostics $(DEFS) $(AM_CPPFLAGS) \
	    -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)
