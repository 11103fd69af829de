/* routes.h: the route table. Dispatch, access, Allow, metrics and the OpenAPI test all read it. */
#pragma once

#include "http/exchange.h"
#include "http/table.h"

enum access {
    ACCESS_PUBLIC,   /* No key is looked at. */
    ACCESS_OPTIONAL, /* A key is checked if there is one; the handler decides the rest. */
    ACCESS_CREATE,   /* As ACCESS_WRITE, or no key while anonymous_create is on. */
    ACCESS_READ,     /* Any key. */
    ACCESS_WRITE,    /* An author's or an admin's. */
    ACCESS_ADMIN,
};

struct route {
    enum method method; /* GET serves HEAD too. */
    const char *path;   /* {id} matches one segment, and a final * matches the rest. */
    enum access access;
    enum lane lane;
    size_t body_max_bytes; /* 0 means 64 KiB. Only the slow lane may have more. */
    step_fn *handler;
};

#define AS_DECLARATION(method, path, access, lane, body_max_bytes, handler) step_fn handler;
ROUTES(AS_DECLARATION)
#undef AS_DECLARATION

/* Those that take any path come last, and get only the paths that no other has. */
extern const struct route routes[];
extern const size_t routes_count;

/* Sets x->route and x->argument. ST_NOT_FOUND, or ST_WRONG_METHOD with an Allow header. */
MUST_CHECK enum status routes_match(struct exchange *x);

/* Fails with ST_WRONG_METHOD, and lists the allowed methods. */
MUST_CHECK enum status routes_refuse_method(struct exchange *x, unsigned allowed);
