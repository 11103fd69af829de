#include "http/site/console.h"

#include <string.h>

#include "base/embed.h"
#include "base/hash.h"
#include "http/brand.h"
#include "http/routes.h"
#include "http/stages/access.h"

/* clang-format off */
/*    symbol             name                 type  whether the simple form needs it */
#define FILES(X)                                            \
    X(base,              "base",              css,  true)   \
    X(controls,          "controls",          css,  true)   \
    X(dom,               "dom",               js,   true)   \
    X(form,              "form",              js,   true)   \
    X(home,              "home",              js,   true)   \
    X(http,              "http",              js,   true)   \
    X(icon,              "icon",              svg,  true)   \
    X(icons,             "icons",             js,   true)   \
    X(qr_frame,          "qr-frame",          js,   true)   \
    X(shorten,           "shorten",           js,   true)   \
    X(waiting,           "waiting",           js,   true)   \
    X(webhook_parts,     "webhook-parts",     js,   false)  \
    X(webhooks_api,      "webhooks-api",      js,   false)  \
    X(widgets,           "widgets",           js,   true)   \
    X(account_parts,     "account-parts",     js,   false)  \
    X(accounts,          "accounts",          css,  false)  \
    X(accounts_api,      "accounts-api",      js,   false)  \
    X(address,           "address",           js,   false)  \
    X(api,               "api",               js,   false)  \
    X(assignment_dialog, "assignment-dialog", js,   false)  \
    X(audit_words,       "audit-words",       js,   false)  \
    X(ban,               "ban",               js,   false)  \
    X(bar,               "bar",               js,   false)  \
    X(bucket_row,        "bucket-row",        js,   false)  \
    X(bulk_actions,      "bulk-actions",      js,   false)  \
    X(bulk_dialog,       "bulk-dialog",       js,   false)  \
    X(bulk_edit,         "bulk-edit",         js,   false)  \
    X(cause_words,       "cause-words",       js,   false)  \
    X(change_words,      "change-words",      js,   false)  \
    X(chart,             "chart",             js,   false)  \
    X(comma_list,        "comma-list",        js,   false)  \
    X(conflict,          "conflict",          js,   false)  \
    X(days,              "days",              js,   false)  \
    X(dialog,            "dialog",            js,   false)  \
    X(format,            "format",            js,   false)  \
    X(gate,              "gate",              js,   false)  \
    X(history,           "history",           js,   false)  \
    X(import_api,        "import-api",        js,   false)  \
    X(import_job,        "import-job",        js,   false)  \
    X(import_list,       "import-list",       js,   false)  \
    X(import_preview,    "import-preview",    js,   false)  \
    X(import_tables,     "import-tables",     js,   false)  \
    X(import_words,      "import-words",      js,   false)  \
    X(index,             "index",             html, false)  \
    X(jobs,              "jobs",              js,   false)  \
    X(limit_parts,       "limit-parts",       js,   false)  \
    X(limit_trial,       "limit-trial",       js,   false)  \
    X(limits,            "limits",            css,  false)  \
    X(limits_api,        "limits-api",        js,   false)  \
    X(link_actions,      "link-actions",      js,   false)  \
    X(link_creator,      "link-creator",      js,   false)  \
    X(link_edit,         "link-edit",         js,   false)  \
    X(link_fields,       "link-fields",       js,   false)  \
    X(link_filter,       "link-filter",       js,   false)  \
    X(link_health,       "link-health",       js,   false)  \
    X(link_parts,        "link-parts",        js,   false)  \
    X(link_row,          "link-row",          js,   false)  \
    X(link_selection,    "link-selection",    js,   false)  \
    X(link_visits,       "link-visits",       js,   false)  \
    X(links,             "links",             css,  false)  \
    X(list_place,        "list-place",        js,   false)  \
    X(live_list,         "live-list",         js,   false)  \
    X(main,              "main",              js,   false)  \
    X(misses,            "misses",            js,   false)  \
    X(onward,            "onward",            js,   false)  \
    X(openapi,           "openapi",           js,   false)  \
    X(openapi,           "openapi",           css,  false)  \
    X(openapi_curl,      "openapi-curl",      js,   false)  \
    X(openapi_operation, "openapi-operation", js,   false)  \
    X(openapi_schema,    "openapi-schema",    js,   false)  \
    X(paged_region,      "paged-region",      js,   false)  \
    X(pager,             "pager",             js,   false)  \
    X(parts,             "parts",             js,   false)  \
    X(password,          "password",          js,   false)  \
    X(password_reminder, "password-reminder", js,   false)  \
    X(person_dialogs,    "person-dialogs",    js,   false)  \
    X(poller,            "poller",            js,   false)  \
    X(qr_options,        "qr-options",        js,   false)  \
    X(ranking,           "ranking",           js,   false)  \
    X(region,            "region",            js,   false)  \
    X(report,            "report",            js,   false)  \
    X(report_body,       "report-body",       js,   false)  \
    X(report_choice,     "report-choice",     js,   false)  \
    X(report_controls,   "report-controls",   js,   false)  \
    X(report_feed,       "report-feed",       js,   false)  \
    X(report_lists,      "report-lists",      js,   false)  \
    X(report_words,      "report-words",      js,   false)  \
    X(rule_choices,      "rule-choices",      js,   false)  \
    X(rule_conditions,   "rule-conditions",   js,   false)  \
    X(rule_counters,     "rule-counters",     js,   false)  \
    X(rule_destinations, "rule-destinations", js,   false)  \
    X(rule_words,        "rule-words",        js,   false)  \
    X(rules,             "rules",             css,  false)  \
    X(rules_editor,      "rules-editor",      js,   false)  \
    X(rules_trial,       "rules-trial",       js,   false)  \
    X(screen_account,    "screen-account",    js,   false)  \
    X(screen_api,        "screen-api",        js,   false)  \
    X(screen_audit,      "screen-audit",      js,   false)  \
    X(screen_bookmarklet, "screen-bookmarklet", js, false)  \
    X(screen_buckets,    "screen-buckets",    js,   false)  \
    X(screen_clients,    "screen-clients",    js,   false)  \
    X(screen_keys,       "screen-keys",       js,   false)  \
    X(screen_link,       "screen-link",       js,   false)  \
    X(screen_links,      "screen-links",      js,   false)  \
    X(screen_people,     "screen-people",     js,   false)  \
    X(screen_plans,      "screen-plans",      js,   false)  \
    X(screen_rules,      "screen-rules",      js,   false)  \
    X(screen_sign_in,    "screen-sign-in",    js,   false)  \
    X(screen_tags,       "screen-tags",       js,   false)  \
    X(screen_transfer,   "screen-transfer",   js,   false)  \
    X(screen_usage,      "screen-usage",      js,   false)  \
    X(screen_visits,     "screen-visits",     js,   false)  \
    X(screen_webhook,    "screen-webhook",    js,   false)  \
    X(screen_webhooks,   "screen-webhooks",   js,   false)  \
    X(screens,           "screens",           css,  false)  \
    X(session,           "session",           js,   false)  \
    X(tag_suggestions,   "tag-suggestions",   js,   false)  \
    X(utm,               "utm",               js,   false)  \
    X(visit_details,     "visit-details",     js,   false)  \
    X(visits,            "visits",            css,  false)  \
    X(zone,              "zone",              js,   false)
/* clang-format on */

#define TYPE_css "text/css; charset=utf-8"
#define TYPE_html "text/html; charset=utf-8"
#define TYPE_js "text/javascript; charset=utf-8"
#define TYPE_svg "image/svg+xml"

#define AS_EMBED(symbol, name, type, is_public) EMBED(symbol##_##type, "console/" name "." #type)
FILES(AS_EMBED)
EMBED(home_html, "console/home.html")

#define AS_ROW(symbol, name, type, is_public) \
    { name "." #type, TYPE_##type, symbol##_##type, is_public },
static const struct file {
    const char *name, *content_type;
    struct slice (*content)(void);
    bool is_public;
} files[] = { FILES(AS_ROW) };

/* Trusted Types without a policy make the browser refuse any string as HTML or script. */
#define POLICY                                                                                \
    "default-src 'none'; script-src 'self'; style-src 'self'%1$s; img-src 'self' data:%1$s; " \
    "font-src 'self'%1$s; connect-src 'self'; base-uri 'none'; form-action 'none'; "          \
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

/* Browsers ask again each time, so that an upgrade shows at once. */
static enum status reply_file(struct exchange *x, const char *content_type, struct slice content,
                              const char *further_sources)
{
    const struct slice known = request_param(&x->request, SLICE("HTTP_IF_NONE_MATCH"));
    const struct hash digest = hash_digest(content);
    struct text hex = text_in(x->task.arena);

    text_hex(&hex, BYTES_OF(digest));
    x->reply.cache_control = "private, no-cache";
    reply_header(x, "ETag", text_format(x->task.arena, "\"%s\"", text_slice(&hex).ptr));
    reply_header(x, "Content-Security-Policy", text_format(x->task.arena, POLICY, further_sources));
    reply_header(x, "Referrer-Policy", SLICE("no-referrer"));

    /* A web server that compresses adds to the tag: W/ before it, or -gzip within the quotes. */
    if (memmem(known.ptr, known.len, hex.ptr, hex.len))
        return reply_empty(x, 304);
    return reply_bytes(x, 200, content_type, content);
}

/* Only the files of the simple form are served outside management_networks. */
enum status handle_console(struct exchange *x)
{
    const struct slice given = routes_argument(x, "*");
    const struct slice name = given.len > 0 ? given : SLICE("index.html");

    for (const struct file *file = files; file < files + COUNT_OF(files); file++) {
        if (!slice_is(name, file->name))
            continue;
        if (!file->is_public)
            TRY(access_check_network(x));
        return reply_file(x, file->content_type, file->content(), "");
    }
    return error_set(x->task.error, ST_NOT_FOUND, "the console has no such file");
}

/* Adds the final slash, which relative addresses depend on. This one is relative too, since an
 * admin may have come by a host name that is not base_url's. */
enum status handle_console_folder(struct exchange *x)
{
    struct slice folder = x->request.full_path;
    struct text location = text_in(x->task.arena);

    while (slice_has(folder, '/'))
        slice_cut(&folder, '/');
    text_percent_encode(&location, folder, "-._~");
    text_char(&location, '/');
    return reply_redirect(x, 302, text_slice(&location));
}

/* Moves what precedes mark from *rest to html. */
static void copy_until(struct text *html, struct slice *rest, const char *mark)
{
    const size_t length = slice_find(*rest, slice_of(mark));

    text_add(html, slice_head(*rest, length));
    *rest = slice_skip(*rest, length);
}

enum status console_reply_home(struct exchange *x)
{
    const struct domain *domain = x->request.domain;
    struct text html = text_in(x->task.arena);
    struct slice rest = home_html();

    if (!slice_ends(x->request.full_path, SLICE("/")))
        return handle_console_folder(x);
    copy_until(&html, &rest, "</title>");
    text_str(&html, domain->site_name.len > 0 ? " \u2013 " : "");
    text_markup(&html, domain->site_name);
    copy_until(&html, &rest, "</head>");
    brand_add_stylesheet(&html, domain);
    copy_until(&html, &rest, "<img class=\"logo\"");
    brand_add_header(&html, domain);
    text_add(&html, rest);
    return reply_file(x, TYPE_html, text_slice(&html), brand_sources(domain, x->task.arena).ptr);
}
