#include "links/caller.h"

static const char *const role_names[] = {
    [ROLE_ANONYMOUS] = "anonymous",
    [ROLE_READER] = "reader",
    [ROLE_AUTHOR] = "author",
    [ROLE_ADMIN] = "admin",
};

const char *role_name(enum role role)
{
    return role_names[role];
}

enum status role_parse(struct slice name, struct error *error, enum role *out)
{
    for (enum role role = ROLE_READER; role <= ROLE_ADMIN; role++) {
        if (slice_is(name, role_names[role])) {
            *out = role;
            return ST_OK;
        }
    }
    return error_set(error, ST_INVALID, "must be admin, author or reader");
}

enum status owner_check(struct slice name, struct error *error)
{
    if (name.len == 0 || name.len > OWNER_MAX_BYTES || !slice_is_printable(name) ||
        slice_trim(name).len != name.len)
        return error_set(
            error, ST_INVALID,
            "must be a name of 1 to %d bytes, without control characters or outer spaces",
            OWNER_MAX_BYTES);
    return ST_OK;
}

void caller_to_json(const struct caller *caller, json_object *object)
{
    json_add_str(object, "role", role_name(caller->role));
    json_add_text(object, "owner", caller->owner);
    json_add_text(object, "name", caller->name);
    json_add_text(object, "teams", caller->teams);
    json_add_text(object, "domains", caller->domains);
    json_add_text(object, "keyId", caller->key_id);
    json_add_bool(object, "isPerson", caller->is_person);
    json_add_bool(object, "isExpiring", caller->is_expiring);
}

enum status caller_from_json(json_object *object, struct error *error, struct caller *out)
{
    struct slice role = { 0 };

    *out = (struct caller){
        .is_person = json_object_get_boolean(json_object_object_get(object, "isPerson")),
        .is_expiring = json_object_get_boolean(json_object_object_get(object, "isExpiring")),
    };
    TRY(json_member_text(object, "keyId", error, &out->key_id));
    TRY(json_member_text(object, "role", error, &role));
    TRY(json_member_text(object, "owner", error, &out->owner));
    TRY(json_member_text(object, "name", error, &out->name));
    TRY(json_member_text(object, "teams", error, &out->teams));
    TRY(json_member_text(object, "domains", error, &out->domains));
    return error_blame(error, "role", role_parse(role, error, &out->role));
}

bool caller_may_use_domain(const struct caller *caller, struct slice domain)
{
    return caller->domains.len == 0 ||
           slice_has_line(caller->domains, domain.len > 0 ? domain : SLICE(CALLER_DEFAULT_DOMAIN));
}

bool caller_manages_accounts(const struct caller *caller)
{
    return caller->role == ROLE_ADMIN && caller->domains.len == 0 && !caller->is_expiring;
}

enum status caller_expect_manager(const struct caller *caller, struct error *error)
{
    if (!caller_manages_accounts(caller))
        return error_set(error, ST_FORBIDDEN,
                         "this needs an admin, or an admin key without an expiry or domains");
    return ST_OK;
}

bool caller_sees(const struct caller *caller, const struct link *link)
{
    if (caller->role == ROLE_ANONYMOUS || !caller_may_use_domain(caller, link->key.domain))
        return false;
    return caller->role != ROLE_AUTHOR || slice_equal(caller->owner, link->owner) ||
           slice_has_line(caller->teams, link->team);
}

bool caller_sees_protected(const struct caller *caller)
{
    return caller->role >= ROLE_AUTHOR;
}

bool caller_sees_target(const struct caller *caller, const struct link *link)
{
    return link->password_hash.len == 0 || caller_sees_protected(caller);
}
