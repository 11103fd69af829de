#include "webhooks/chat_text.h"

#include "../unit.h"

static void expect(enum event_type type, const char *json, const char *wanted)
{
    json_object *data;

    assert_int_equal(json_parse(slice_of(json), 1, &arena, &error, &data), ST_OK);
    assert_string_equal(chat_text_of(type, data, &arena).ptr, wanted);
}

TEST(what_is_absent_is_left_out)
{
    expect(EVENT_LINK_CREATED, "{\"shortUrl\": \"s\", \"by\": null, \"url\": \"u\"}",
           "`s` was created. It leads to `u`.");
    expect(EVENT_LINK_UPDATED, "{\"shortUrl\": \"s\", \"withheld\": true}", "`s` was edited.");
    expect(EVENT_QUOTA_WARNING, "{\"key\": \"k\", \"rule\": \"r\", \"used\": 8, \"limit\": 10}",
           "`k` has used 8 of its quota of 10 under `r`.");
}

TEST(a_broken_link_names_the_target_that_fails)
{
    expect(EVENT_LINK_BROKEN,
           "{\"shortUrl\": \"s\", \"url\": \"u\", \"brokenUrl\": \"r\", \"brokenReason\": \"404\"}",
           "`s` is broken, since `r` fails: `404`.");
}

TEST(guarded_targets_are_not_told)
{
    expect(EVENT_LINK_CREATED, "{\"shortUrl\": \"s\", \"url\": \"u\", \"hasPassword\": true}",
           "`s` was created.");
    expect(EVENT_LINK_CREATED, "{\"shortUrl\": \"s\", \"url\": \"u\", \"maxVisits\": 1}",
           "`s` was created.");
    expect(EVENT_LINK_CREATED, "{\"shortUrl\": \"s\", \"url\": \"u\", \"access\": \"signed-in\"}",
           "`s` was created.");
}

TEST(text_cannot_leave_its_quotes_or_call_anyone)
{
    expect(EVENT_LINK_DELETED, "{\"shortUrl\": \"s\", \"by\": \"`\\n<!here> @all {url}[x]\"}",
           "`s` was deleted by `\u2019 \u2039!here\u203a \uff20all {url}[x]`.");
}

TEST(every_type_has_a_sentence)
{
    for (enum event_type type = EVENT_TEST; type < EVENT_TYPE_COUNT; type++)
        assert_true(slice_ends(chat_text_of(type, json_root_object(&arena), &arena), SLICE(".")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_absent_is_left_out),
        cmocka_unit_test(a_broken_link_names_the_target_that_fails),
        cmocka_unit_test(guarded_targets_are_not_told),
        cmocka_unit_test(text_cannot_leave_its_quotes_or_call_anyone),
        cmocka_unit_test(every_type_has_a_sentence),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
