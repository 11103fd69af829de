#include "limit/match.h"

#include "url/url.h"

static bool names_host(struct slice sent, struct slice host)
{
    struct slice rest = slice_skip(sent, host.len);

    rest = slice_skip(rest, slice_starts(rest, SLICE(".")));
    return slice_equal_nocase(slice_head(sent, host.len), host) &&
           (rest.len == 0 || rest.ptr[0] == ':');
}

static bool host_matches(struct slices hosts, const struct subject *subject)
{
    for (size_t i = 0; i < hosts.count; i++) {
        const struct slice host = url_host_undotted(hosts.items[i]);
        if (names_host(subject->host, host) || slice_equal(subject->served_host, host))
            return true;
    }
    return hosts.count == 0;
}

/* HEAD does the work of GET, so it must not be a way round a limit on that. */
static bool method_matches(struct slices methods, struct slice method)
{
    for (size_t i = 0; i < methods.count; i++)
        if (slice_equal_nocase(methods.items[i], method) ||
            (slice_equal(method, SLICE("HEAD")) &&
             slice_equal_nocase(methods.items[i], SLICE("GET"))))
            return true;
    return methods.count == 0;
}

static bool path_matches(struct path_patterns paths, struct slice path)
{
    for (const struct path_pattern *p = paths.items; p && p < paths.items + paths.count; p++)
        if (slice_starts(path, p->text) &&
            (p->is_prefix || path.len == p->text.len + slice_ends(path, SLICE("/"))))
            return true;
    return paths.count == 0;
}

bool rule_matches(const struct limit_rule *rule, const struct subject *subject)
{
    return rule->kind == RULE_LIMIT && (rule->traffic & subject->traffic) &&
           path_matches(rule->paths, subject->path) &&
           method_matches(rule->methods, subject->method) && host_matches(rule->hosts, subject) &&
           !networks_contain(rule->exempt, subject->client);
}
