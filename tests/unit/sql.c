#include "store/sql.h"
#include "unit.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_take_the_places_in_order),
        cmocka_unit_test(bytes_cannot_end_their_literal_or_take_a_place),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
