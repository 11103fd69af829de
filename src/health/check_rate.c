#include "health/check_rate.h"

#include "config/settings.h"
#include "limit/bucket_table.h"
#include "url/url.h"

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

/* Checks begin in rounds, so a quarter of a second's worth may go at once. */
static int64_t pour_total(const struct task *task, enum pour_kind kind)
{
    const int64_t rate = task->settings->check_rate;

    return pour(task, SLICE("all"), rate, rate / 4 + 1, kind, 0).wait_ns;
}

int64_t check_rate_host_of(struct slice url, struct arena *arena)
{
    struct url parts = { 0 };

    (void)!url_parse(url, arena, &(struct error){ 0 }, &parts); /* Then it is never asked. */
    return (int64_t)hash_digest(text_format(arena, "%.*s:%.*s",
                                            SLICE_ARG(url_host_undotted(parts.host)),
                                            SLICE_ARG(parts.port)))
        .low;
}

int64_t check_rate_host_wait_ns(const struct task *task, int64_t host)
{
    return pour_host(task, host, POUR_TRIAL, 0);
}

int64_t check_rate_total_wait_ns(const struct task *task)
{
    return pour_total(task, POUR_TRIAL);
}

void check_rate_count(const struct task *task, int64_t host)
{
    pour_host(task, host, POUR_ADD, 0);
    pour_total(task, POUR_ADD);
}

void check_rate_pause(const struct task *task, int64_t host, int64_t pause_ms)
{
    if (pause_ms * NS_PER_MS > check_rate_host_wait_ns(task, host))
        pour_host(task, host, POUR_SET, pause_ms * NS_PER_MS);
}
