#include "health/schedule.h"

#include "../configured.h"
#include "health/check_rate.h"

#define START_MS INT64_C(2208988800000)
#define AN_HOUR_MS (DAY_MS / 24)

static struct task task;
static struct link page;
static struct check_row row;

static bool enrol(void)
{
    return schedule_enrol(&task, &page, schedule_link_digest(&task, &page), &row);
}

static void begin_with(const struct settings *settings)
{
    task = (struct task){ settings, .arena = &arena, .now.unix_ms = START_MS, .error = &error };
    page = (struct link){ .id = 7, .target = SLICE("https://a.example/page") };
    row = (struct check_row){ 0 };
}

static void begin(void)
{
    begin_with(configured("RUNNEL_CHECK_LINKS=true"));
    assert_true(enrol());
}

/* Checks the link when it is due, and returns how long it then has to wait. */
static int64_t wait_after(struct target_result result)
{
    task.now.unix_ms = row.due_ms;
    schedule_after_check(&task, &page, &result, &row);
    return row.due_ms == CHECK_NEVER ? CHECK_NEVER : row.due_ms - task.now.unix_ms;
}

static const struct target_result works = { .verdict = HEALTH_WORKS },
                                  fails = { .verdict = HEALTH_FAILS };

TEST(a_new_link_is_due_at_once_and_then_daily)
{
    begin();
    assert_int_equal(row.due_ms, START_MS);
    assert_int_equal(wait_after(works), DAY_MS);
    assert_false(enrol());
}

TEST(it_takes_three_failures_in_a_row_to_break)
{
    begin();
    assert_int_equal(wait_after(fails), AN_HOUR_MS);
    assert_int_equal(row.queue.priority, PRIORITY_RETRY);
    wait_after(fails);
    wait_after(works);
    wait_after(fails);
    wait_after(fails);
    assert_true(row.strikes < STRIKES_TO_BREAK);
    assert_int_equal(wait_after(fails), 6 * AN_HOUR_MS);
    assert_int_equal(row.strikes, STRIKES_TO_BREAK);
    assert_int_equal(row.queue.priority, PRIORITY_UNVISITED);
}

TEST(an_outage_breaks_nothing_before_a_day_of_tries)
{
    begin();
    for (int i = 1; i < 24; i++)
        assert_int_equal(wait_after((struct target_result){ HEALTH_FAILS, .is_excused = true }),
                         AN_HOUR_MS);
    assert_true(row.strikes < STRIKES_TO_BREAK);
    wait_after((struct target_result){ HEALTH_FAILS, .is_excused = true });
    assert_int_equal(row.strikes, STRIKES_TO_BREAK);
}

TEST(a_postponed_check_waits_as_asked_and_never_counts)
{
    begin();
    for (int i = 0; i < 30; i++)
        assert_int_equal(
            wait_after((struct target_result){ HEALTH_POSTPONED, .pause_ms = 2 * AN_HOUR_MS }),
            2 * AN_HOUR_MS);
    assert_int_equal(row.strikes, 0);
}

TEST(busier_links_come_first_but_after_retries)
{
    begin();
    page.visits = 1000;
    assert_true(enrol());
    assert_true(row.queue.priority < schedule_priority(499));
    assert_true(schedule_priority(1) < schedule_priority(0));
    assert_int_equal(schedule_priority(INT64_MAX), PRIORITY_BUSIEST);
}

TEST(another_target_starts_afresh)
{
    begin();
    wait_after(fails);

    const int64_t old_host = row.queue.host;
    page.target = SLICE("https://b.example/page");
    assert_true(enrol());
    assert_int_equal(row.strikes, 0);
    assert_int_equal(row.due_ms, task.now.unix_ms);
    assert_int_not_equal(row.queue.host, old_host);
}

static bool share_domain(const char *url, const char *other)
{
    const int64_t host = check_rate_host_of(slice_of(url), &arena),
                  other_host = check_rate_host_of(slice_of(other), &arena);

    assert_int_not_equal(host, other_host);
    return (uint64_t)(host ^ other_host) >> 32 == 0;
}

TEST(subdomains_and_ports_are_hosts_of_one_domain)
{
    assert_true(share_domain("https://a.b.example.com./", "http://example.com/"));
    assert_true(share_domain("https://example.com:8443/", "https://example.com/"));
    assert_true(share_domain("https://a.example.co.uk/", "https://example.co.uk/"));
    assert_true(share_domain("http://[2001:db8::1]:81/", "http://[2001:db8::1]/"));
    assert_true(share_domain("http://wiki:81/", "http://wiki/"));
    assert_false(share_domain("https://example.co.uk/", "https://other.co.uk/"));
    assert_false(share_domain("https://example.com/", "https://other.com/"));
    assert_false(share_domain("http://192.0.2.1/", "http://10.0.2.1/"));
}

TEST(a_shorter_interval_holds_for_links_that_wait)
{
    begin();
    wait_after(works);
    task.settings = configured("RUNNEL_CHECK_LINKS=true", "RUNNEL_CHECK_INTERVAL=1h");
    assert_true(enrol());
    assert_int_equal(row.due_ms, START_MS + AN_HOUR_MS);
}

TEST(a_link_is_not_due_before_it_starts)
{
    begin();
    page.valid_from_ms = START_MS + DAY_MS;
    assert_true(enrol());
    assert_int_equal(row.due_ms, page.valid_from_ms);
}

TEST(a_guarded_or_ended_link_has_nothing_to_visit)
{
    const struct link links[] = {
        { .password_hash = SLICE("x") },
        { .max_visits = 5 },
        { .access = SLICE(ACCESS_SIGNED_IN) },
        { .confirm = true },
        { .disabled = true },
        { .deleted = true },
        { .expire_ms = START_MS },
    };

    begin();
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        struct link other = links[i];

        other.target = page.target;
        assert_int_equal(schedule_link_digest(&task, &other), 0);
    }
    page.target = SLICE("mailto:a@example.com");
    assert_int_equal(schedule_link_digest(&task, &page), 0);
}

TEST(for_titles_alone_only_an_untitled_link_is_visited_and_only_once)
{
    begin_with(configured("RUNNEL_FETCH_TITLES=true"));
    assert_true(enrol());
    assert_int_equal(wait_after(fails), AN_HOUR_MS);
    assert_int_equal(wait_after(works), CHECK_NEVER);

    begin_with(task.settings);
    page.title = SLICE("Mine");
    assert_false(enrol());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_link_is_due_at_once_and_then_daily),
        cmocka_unit_test(it_takes_three_failures_in_a_row_to_break),
        cmocka_unit_test(an_outage_breaks_nothing_before_a_day_of_tries),
        cmocka_unit_test(a_postponed_check_waits_as_asked_and_never_counts),
        cmocka_unit_test(busier_links_come_first_but_after_retries),
        cmocka_unit_test(another_target_starts_afresh),
        cmocka_unit_test(subdomains_and_ports_are_hosts_of_one_domain),
        cmocka_unit_test(a_shorter_interval_holds_for_links_that_wait),
        cmocka_unit_test(a_link_is_not_due_before_it_starts),
        cmocka_unit_test(a_guarded_or_ended_link_has_nothing_to_visit),
        cmocka_unit_test(for_titles_alone_only_an_untitled_link_is_visited_and_only_once),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
