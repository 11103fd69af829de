#include "store/db/sql.h"
#include "../unit.h"

TEST(values_take_the_places_in_order)
{
    struct text statement = text_in(&arena);

    sql_add(&statement, "VALUES ");
    sql_add(&statement, "(?, ?, ?, ?)", sql_int(0), sql_optional(0), sql_optional(-5),
            sql_bytes(slice_of(NULL)));
    assert_slice(text_slice(&statement), "VALUES (0, NULL, -5, x'')");
}

TEST(bytes_cannot_end_their_literal_or_take_a_place)
{
    assert_slice(sql(&arena, "a = ? AND b = ?", sql_bytes(SLICE("'\\?\0\xbf")), sql_int(1)),
                 "a = x'275c3f00bf' AND b = 1");
}

TEST(a_list_is_valid_sql_even_when_empty)
{
    struct text list = text_in(&arena);

    assert_slice(sql(&arena, "IN ?", sql_list(&list)), "IN (NULL)");
    sql_list_add(&list, sql_int(1));
    sql_list_add(&list, sql_bytes(SLICE("?")));
    assert_slice(sql(&arena, "IN ? AND ?", sql_list(&list), sql_int(2)), "IN (1,x'3f') AND 2");
}

TEST(rows_are_cut_into_statements_that_a_packet_holds)
{
    const struct slice large = { arena_new(&arena, char, 600000), 600000 };
    struct sql_rows rows = sql_rows_new(&arena, SLICE("INSERT INTO t"), 2, 4);

    rows.tail = SLICE(" TAIL");
    sql_rows_add(&rows, sql_int(1), sql_bytes(large));
    sql_rows_add(&rows, sql_int(2), sql_bytes(large));
    sql_rows_add(&rows, sql_int(3), sql_bytes(SLICE("'")));
    sql_rows_add(&rows, sql_optional(0), sql_bytes(SLICE("")));

    assert_int_equal(sql_rows_cut(&rows).count, 2);
    struct sql_rows last = sql_rows_cut(&rows);
    assert_slice(sql_rows_format(&arena, &last), "INSERT INTO t VALUES (3,x'27'),(NULL,x'') TAIL");
    assert_int_equal(rows.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_take_the_places_in_order),
        cmocka_unit_test(bytes_cannot_end_their_literal_or_take_a_place),
        cmocka_unit_test(a_list_is_valid_sql_even_when_empty),
        cmocka_unit_test(rows_are_cut_into_statements_that_a_packet_holds),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
