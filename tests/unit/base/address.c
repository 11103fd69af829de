#include "base/address.h"
#include "../unit.h"

static struct address at(const char *text)
{
    struct address address = { 0 };

    assert_true(address_parse(slice_of(text), &address));
    return address;
}

static struct networks within(const char *list)
{
    struct networks networks = { 0 };

    assert_int_equal(networks_parse(slice_of(list), &arena, &error, &networks), ST_OK);
    return networks;
}

#define assert_address(address, expected) \
    assert_string_equal(address_format(address).text, expected)
#define assert_client(peer, header, expected) \
    assert_address(address_of_client(at(peer), SLICE(header), within("10.0.0.0/8")), expected)

TEST(an_address_has_one_spelling)
{
    assert_address(at("2001:DB8:0::0001"), "2001:db8::1");
    assert_address(at("::ffff:192.0.2.1"), "192.0.2.1");
    assert_true(address_is_v4(at("192.0.2.1")));
    assert_false(address_is_v4(at("::192.0.2.1")));
}

TEST(nothing_else_is_an_address)
{
    static const char *const texts[] = {
        "",      "192.0.2", "192.0.2.01",  "192.0.2.256", " 192.0.2.1", "192.0.2.1:80",
        "[::1]", "1::2::3", "fe80::1%eth0"
    };
    struct address address;

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(address_parse(slice_of(texts[i]), &address));
    assert_false(address_parse(SLICE("192.0.2.1\0"), &address));
    assert_false(address_parse(text_format(&arena, "::%0100d", 1), &address));
}

TEST(addresses_of_one_ipv6_network_mask_alike)
{
    assert_address(address_masked(at("2001:db8:1:2:aaaa::1"), 64), "2001:db8:1:2::");
    assert_address(address_masked(at("2001:db8:1:2:bbbb::2"), 64), "2001:db8:1:2::");
    assert_address(address_masked(at("2001:db8:1:ffff::"), 51), "2001:db8:1:e000::");
    assert_address(address_masked(at("2001:db8::1"), 128), "2001:db8::1");
    assert_address(address_masked(at("2001:db8::1"), 0), "::");
}

TEST(a_network_ends_at_its_last_address)
{
    struct networks networks = within("172.16.5.5/12, 192.0.2.1,2001:db8::/32,");

    assert_true(networks_contain(networks, at("172.16.0.0")));
    assert_true(networks_contain(networks, at("172.31.255.255")));
    assert_false(networks_contain(networks, at("172.32.0.0")));
    assert_true(networks_contain(networks, at("192.0.2.1")));
    assert_false(networks_contain(networks, at("192.0.2.0")));
    assert_true(networks_contain(networks, at("2001:db8:ffff::1")));
    assert_false(networks_contain(within("0.0.0.0/0"), at("2001:db8::1")));
    assert_false(networks_contain(within(""), at("192.0.2.1")));
}

TEST(a_bad_network_is_named)
{
    static const char *const texts[] = { "10.0.0.0/33", "::/129",    "10.0.0.0/", "10.0.0.0/-0",
                                         "10/8",        "localhost", "::1 ::2" };
    struct networks networks;

    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct slice list = text_format(&arena, "192.0.2.1, %s", texts[i]);
        assert_int_equal(networks_parse(list, &arena, &error, &networks), ST_INVALID);
        assert_contains(error.detail, text_format(&arena, "'%s' is not", texts[i]).ptr);
    }
}

TEST(a_forwarded_port_makes_no_difference)
{
    assert_client("10.0.0.1", "203.0.113.9:5001", "203.0.113.9");
    assert_client("10.0.0.1", "203.0.113.9:5002", "203.0.113.9");
    assert_client("10.0.0.1", "[2001:db8::1]:5001", "2001:db8::1");
    assert_client("10.0.0.1", "2001:db8::1", "2001:db8::1");
}

TEST(the_client_is_the_last_hop_that_is_not_trusted)
{
    assert_client("10.0.0.1", "198.51.100.1, 203.0.113.9, 10.0.0.2", "203.0.113.9");
    assert_client("10.0.0.1", "junk,203.0.113.9,, ", "203.0.113.9");
    assert_client("10.0.0.1", "10.0.0.3, 10.0.0.2", "10.0.0.3");
    assert_client("10.0.0.1", "", "10.0.0.1");
}

TEST(an_element_of_forwarded_names_its_client)
{
    assert_client("10.0.0.1", "for=198.51.100.1, proto=https;For=203.0.113.9", "203.0.113.9");
    assert_client("10.0.0.1", "for=\"[2001:db8::1]:5001\";by=x, for=10.0.0.2", "2001:db8::1");
    assert_client("10.0.0.1", "for=203.0.113.9, for=_hidden", "10.0.0.1");
    assert_client("10.0.0.1", "for=203.0.113.9, by=203.0.113.8", "10.0.0.1");
}

TEST(only_trusted_hops_are_believed)
{
    assert_client("192.0.2.1", "203.0.113.9, 10.0.0.2", "192.0.2.1");
    assert_client("10.0.0.1", "203.0.113.9, unknown, 10.0.0.2", "10.0.0.2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_has_one_spelling),
        cmocka_unit_test(nothing_else_is_an_address),
        cmocka_unit_test(addresses_of_one_ipv6_network_mask_alike),
        cmocka_unit_test(a_network_ends_at_its_last_address),
        cmocka_unit_test(a_bad_network_is_named),
        cmocka_unit_test(a_forwarded_port_makes_no_difference),
        cmocka_unit_test(the_client_is_the_last_hop_that_is_not_trusted),
        cmocka_unit_test(an_element_of_forwarded_names_its_client),
        cmocka_unit_test(only_trusted_hops_are_believed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
