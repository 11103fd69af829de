#include "health/check_rate.h"

#include "config/settings.h"
#include "limit/bucket_table.h"
#include "url/url.h"

enum {
    DOMAIN_BITS = 32,     /* The upper ones of a host's digest. */
    HOSTS_PER_DOMAIN = 2, /* A domain gets the rate of so many. */
};

/* The rule is among no settings' rules, so listings pass its buckets over. */
static struct pour_result pour(const struct task *task, struct slice name, int64_t rate,
                               int64_t burst, enum pour_kind kind, int64_t volume_ns)
{
    const struct limit_rule rule = { .id = 1, .shape = { NS_PER_S / rate, burst, burst } };
    const struct bucket_key key = bucket_key_secret(&rule, name);

    return bucket_table_pour(task, &rule, &key,
                             (struct pour){ kind, volume_ns ?: rule.shape.drip_ns, true });
}

static int64_t pour_host(const struct task *task, int64_t host, enum pour_kind kind,
                         int64_t volume_ns)
{
    return pour(task, BYTES_OF(host), task->settings->check_host_rate, 1, kind, volume_ns).wait_ns;
}

static int64_t pour_domain(const struct task *task, int64_t host, enum pour_kind kind)
{
    const uint32_t domain = (uint32_t)((uint64_t)host >> DOMAIN_BITS);

    return pour(task, BYTES_OF(domain), HOSTS_PER_DOMAIN * task->settings->check_host_rate, 1, kind,
                0)
        .wait_ns;
}

/* Checks begin in rounds, so a quarter of a second's worth may go at once. */
static int64_t pour_total(const struct task *task, enum pour_kind kind)
{
    const int64_t rate = task->settings->check_rate;

    return pour(task, SLICE("all"), rate, rate / 4 + 1, kind, 0).wait_ns;
}

static struct slice take_last_label(struct slice *name)
{
    const char *dot = memrchr(name->ptr, '.', name->len);
    const struct slice label = dot ? slice_skip(*name, (size_t)(dot - name->ptr) + 1) : *name;

    name->len -= label.len + (dot != NULL);
    return label;
}

/* Its last two labels, or three for the likes of example.co.uk. An address is its own domain. */
static struct slice domain_of(struct slice host)
{
    static const char *const registries[] = { "ac",  "co", "com", "edu", "go",  "gob",
                                              "gov", "ne", "net", "or",  "org", NULL };
    struct slice rest = host;
    const struct slice top = take_last_label(&rest), second = take_last_label(&rest);

    if (top.len == 2 && slice_is_among(second, registries))
        take_last_label(&rest);
    return slice_is_digits(top) ? host : slice_skip(host, rest.len + (rest.len > 0));
}

int64_t check_rate_host_of(struct slice url, struct arena *arena)
{
    struct url parts = { .host = SLICE(""), .port = SLICE("") };

    (void)!url_parse(url, arena, &(struct error){ 0 }, &parts); /* Then it is never asked. */

    const struct slice host = url_host_undotted(parts.host),
                       server =
                           text_format(arena, "%.*s:%.*s", SLICE_ARG(host), SLICE_ARG(parts.port));
    return (int64_t)(hash_digest(domain_of(host)).low << DOMAIN_BITS |
                     (uint32_t)hash_digest(server).low);
}

int64_t check_rate_host_wait_ns(const struct task *task, int64_t host)
{
    return pour_host(task, host, POUR_TRIAL, 0) ?: pour_domain(task, host, POUR_TRIAL);
}

int64_t check_rate_total_wait_ns(const struct task *task)
{
    return pour_total(task, POUR_TRIAL);
}

void check_rate_count(const struct task *task, int64_t host)
{
    pour_host(task, host, POUR_ADD, 0);
    pour_domain(task, host, POUR_ADD);
    pour_total(task, POUR_ADD);
}

void check_rate_pause(const struct task *task, int64_t host, int64_t pause_ms)
{
    if (pause_ms * NS_PER_MS > pour_host(task, host, POUR_TRIAL, 0))
        pour_host(task, host, POUR_SET, pause_ms * NS_PER_MS);
}
