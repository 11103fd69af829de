librunnel_a_SOURCES += src/http/yourls.c src/http/yourls_wire.c src/keys/tokens.c
