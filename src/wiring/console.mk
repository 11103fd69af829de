librunnel_a_SOURCES += src/http/console.c

src/http/console.$(OBJEXT): $(srcdir)/src/console/*
EXTRA_DIST += $(srcdir)/src/console/*
