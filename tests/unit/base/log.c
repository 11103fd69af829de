#include "base/log.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../unit.h"

/* The line that a warning with this field writes to stderr. */
static const char *logged(struct log_field field)
{
    enum { LINE_BYTES = 8192 };
    char *line = arena_new(&arena, char, LINE_BYTES);
    int ends[2], saved = dup(STDERR_FILENO);

    assert_int_equal(pipe(ends), 0);
    dup2(ends[1], STDERR_FILENO);
    log_warning("tried", field, log_int("last", -7));
    dup2(saved, STDERR_FILENO);
    close(saved);
    close(ends[1]);
    assert_true(read(ends[0], line, LINE_BYTES - 1) >= 0);
    close(ends[0]);
    return line;
}

TEST(an_event_is_one_line_of_pairs)
{
    const char *line = logged(log_str("code", "abc"));

    assert_true(slice_starts(slice_of(line), SLICE("time=2")));
    assert_true(slice_ends(slice_of(line), SLICE(" level=warning event=tried code=abc last=-7\n")));
}

TEST(a_value_cannot_forge_a_field_or_a_line)
{
    assert_contains(logged(log_str("v", "")), " v=\"\" last=");
    assert_contains(logged(log_str("v", "a level=error")), " v=\"a level=error\" last=");
    assert_contains(logged(log_str("v", "a\" b\\")), " v=\"a\\x22 b\\x5c\" last=");
    assert_contains(logged(log_text("v", SLICE("\r\n\0\x1b\xff"))),
                    " v=\\x0d\\x0a\\x00\\x1b\\xff last=");
}

TEST(a_long_value_is_cut)
{
    const char *line = logged(log_text("v", text_format(&arena, "%09000d", 0)));

    assert_in_range(strlen(line), 500, 700);
    assert_contains(line, "0 last=-7\n");
    assert_in_range(
        strlen(logged(log_text("v", (struct slice){ arena_new(&arena, char, 900), 900 }))), 500,
        700);
}

TEST(a_panic_is_heard_when_nothing_else_is)
{
    char said[512] = "";
    int ends[2], status;

    assert_int_equal(pipe(ends), 0);
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGABRT, _exit); /* Neither a core file nor a sanitizer's report. */
        dup2(ends[1], STDERR_FILENO);
        log_send_to(LOG_TO_NOWHERE);
        log_error("unheard");
        INSIST(child != 0);
    }
    close(ends[1]);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(read(ends[0], said, sizeof said - 1) > 0);
    close(ends[0]);
    assert_int_equal(WEXITSTATUS(status), SIGABRT);
    assert_contains(said, " level=error event=panic file=");
    assert_null(strstr(said, "unheard"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_is_one_line_of_pairs),
        cmocka_unit_test(a_value_cannot_forge_a_field_or_a_line),
        cmocka_unit_test(a_long_value_is_cut),
        cmocka_unit_test(a_panic_is_heard_when_nothing_else_is),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
