dist_man1_MANS = $(wildcard $(srcdir)/docs/*.1)
dist_man5_MANS = docs/runnel.conf.5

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

EXTRA_DIST += conf/systemd .dockerignore docker tests/install \
    $(addprefix debian/,changelog control copyright rules source/format) \
    $(addprefix debian/runnel.,lintian-overrides postinst postrm prerm)
