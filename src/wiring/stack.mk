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

EXTRA_DIST += quickstart conf/install-packages conf/packages tests/run .pytest.ini \
    $(wildcard $(srcdir)/tests/e2e/*.py $(srcdir)/tests/e2e/harness/*.py)

AM_DISTCHECK_CONFIGURE_FLAGS = --enable-werror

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

# `make tidy` runs clang-tidy on every C file, and `make tidy/src/base/url.c` on one.
C_FILES = $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/src/*/*.c $(srcdir)/tests/*/*.c))

.PHONY: tidy
tidy: $(C_FILES:%=tidy/%)

tidy/%:
	@clang-tidy --quiet $(srcdir)/$* -- -std=gnu17 -fno-caret-diagnostics $(DEFS) $(AM_CPPFLAGS)
