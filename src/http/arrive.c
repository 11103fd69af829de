#include "http/arrive.h"

#include "base/metrics.h"
#include "base/url.h"
#include "http/page.h"
#include "http/routes.h"
#include "http/throttle.h"
#include "http/visit.h"
#include "links/password.h"
#include "links/short_url.h"
#include "visits/classify.h"

struct arrival {
    struct link_key key;
    const struct record *record;
    struct slice location;
    bool wants_preview;
};

enum status arrive_nowhere(struct exchange *x, enum verdict verdict)
{
    const struct domain *domain = x->request.domain;
    const struct slice elsewhere = verdict == VERDICT_EXPIRED && domain->expired_url.len > 0
                                       ? domain->expired_url
                                       : domain->not_found_url;

    if (elsewhere.len == 0) {
        *x->task.error = (struct error){ .detail = "there is no such link" };
        return ST_NOT_FOUND;
    }
    x->status = ST_NOT_FOUND;
    return reply_redirect(x, 302, elsewhere);
}

/* A browser that remembered a guarded link would walk past its guard. */
static void allow_caching(struct exchange *x, const struct record *record, int status)
{
    int64_t age_ms = x->task.settings->permanent_max_age;

    if ((status != 301 && status != 308) || record->has_max_visits)
        return;
    if (record->expire_ms != 0 && record->expire_ms - x->task.now.unix_ms < age_ms)
        age_ms = record->expire_ms - x->task.now.unix_ms;
    if (age_ms >= MS_PER_S)
        x->reply.cache_control =
            text_format(x->task.arena, "private, max-age=%lld", (long long)(age_ms / MS_PER_S)).ptr;
}

static enum status redirect(struct exchange *x)
{
    const struct arrival *arrival = x->state;
    const struct record *record = arrival->record;
    int status = record->redirect_status != 0 ? record->redirect_status
                                              : (int)x->task.settings->redirect_status;

    /* Any other status could have the browser post the password on to the target. */
    if (record->has_password)
        status = 303;
    allow_caching(x, record, status);
    metrics_count(&x->task, METRIC_REDIRECTS);
    if (x->request.method != METHOD_HEAD)
        visit_count(x, record->link_id);
    return reply_redirect(x, status, arrival->location);
}

/* Unless another host has just given the code to a new link, which then has its turn. */
static enum status arrive_used_up(struct exchange *x, const struct link *stored)
{
    const struct arrival *arrival = x->state;

    if (stored->id == arrival->record->link_id)
        return arrive_nowhere(x, VERDICT_EXPIRED);

    struct record *record = arena_take(x->task.arena, sizeof *record);
    *record = record_of(stored, stored->change);
    return arrive(x, arrival->key, record, arrival->wants_preview);
}

static enum status use_visit(struct exchange *x)
{
    const struct arrival *arrival = x->state;
    enum status status = store_link_use_visit(&x->task, arrival->record->link_id);
    struct link link;

    if (status != ST_NOT_FOUND)
        return status == ST_OK ? redirect(x) : status;
    TRY(store_link_get(&x->task, arrival->key, &link));
    return arrive_used_up(x, &link);
}

static enum status let_through(struct exchange *x)
{
    const struct arrival *arrival = x->state;

    return arrival->record->has_max_visits ? exchange_move(x, LANE_LOOKUP, use_visit) : redirect(x);
}

static enum status show_form(struct exchange *x, bool was_wrong)
{
    struct text html = text_in(x->task.arena);

    text_str(&html, "<form method=post><label for=password>Enter its password to go on.</label>"
                    "<input id=password name=password type=password required autofocus>"
                    "<button>Continue</button></form>");
    if (was_wrong) {
        text_str(&html, "<p role=alert>That is not the password.</p>");
        x->status = ST_UNAUTHORIZED;
    }
    return page_reply(x, was_wrong ? 401 : 200, "This link is protected", text_slice(&html));
}

/* The hash is never cached. */
static enum status check_password(struct exchange *x)
{
    const struct arrival *arrival = x->state;
    struct slice given;
    struct link link;

    db_set_patience(x->task.db, 0);
    TRY(store_link_get(&x->task, arrival->key, &link));
    if (link.id != arrival->record->link_id ||
        !url_form_value(x->request.body, "password", x->task.arena, &given) ||
        !password_matches(link.password_hash, given))
        return show_form(x, true);
    return let_through(x);
}

static enum status show_preview(struct exchange *x, const struct arrival *arrival)
{
    const struct record *record = arrival->record;
    const struct slice short_url = short_url_of(&x->task, arrival->key);
    struct text html = text_in(x->task.arena);

    if (record->has_password) {
        text_str(&html, "<p>It is protected by a password, so its destination is not shown.</p>");
    } else if (record->has_max_visits) {
        text_str(&html, "<p>It can be followed only a limited number of times, so its destination "
                        "is not shown.</p>");
    } else {
        text_str(&html, "<p>It leads to:</p><p><strong>");
        text_markup(&html, record->target);
        text_str(&html, "</strong></p>");
    }
    text_str(&html, "<p><a href=\"");
    text_markup(&html, short_url);
    text_str(&html, "\">Follow the link</a></p>");
    return page_reply(x, 200, "About this short link", text_slice(&html));
}

/* Shows what can be shown without using up a visit. */
static enum status show_page(struct exchange *x)
{
    const struct arrival *arrival = x->state;

    return arrival->record->has_password && !arrival->wants_preview ? show_form(x, false)
                                                                    : show_preview(x, arrival);
}

static enum status show_page_if_visits_are_left(struct exchange *x)
{
    const struct arrival *arrival = x->state;
    struct link link;

    TRY(store_link_get(&x->task, arrival->key, &link));
    if (link_state(&link, x->task.now.unix_ms) == LINK_EXHAUSTED)
        return arrive_nowhere(x, VERDICT_EXPIRED);
    return show_page(x);
}

static bool only_looks(const struct exchange *x, const struct arrival *arrival)
{
    return arrival->wants_preview || arrival->record->has_password ||
           (arrival->record->has_max_visits &&
            (x->request.method == METHOD_HEAD || classify_is_preview(x->request.user_agent)));
}

enum status arrive(struct exchange *x, struct link_key key, const struct record *record,
                   bool wants_preview)
{
    const enum verdict verdict = record_verdict(record, x->task.settings, x->task.now.unix_ms);
    if (verdict != VERDICT_LIVE)
        return arrive_nowhere(x, verdict);

    struct arrival *arrival = arena_take(x->task.arena, sizeof *arrival);
    *arrival = (struct arrival){ key, record, record->target, wants_preview };
    x->state = arrival;
    if (record->forward_query)
        arrival->location = url_add_query(record->target, x->request.query, x->task.arena);
    if (arrival->location.len > URL_MAX_BYTES)
        return error_set(x->task.error, ST_INVALID,
                         "with this query the address would have over %d bytes", URL_MAX_BYTES);

    if (x->request.method == METHOD_POST) {
        if (!record->has_password || wants_preview)
            return routes_refuse_method(x, METHOD_GET | METHOD_HEAD);
        TRY(throttle_password(x, record->link_id));
        return exchange_move(x, LANE_SLOW, check_password);
    }
    if (!only_looks(x, arrival))
        return let_through(x);
    return record->has_max_visits ? exchange_move(x, LANE_LOOKUP, show_page_if_visits_are_left)
                                  : show_page(x);
}
