/* Addresses are only classified here; nothing is sent to them. */
#include "outbound/guard.h"

#include "../unit.h"

static struct address parsed(const char *text)
{
    struct address address;

    if (!address_parse(slice_of(text), &address))
        fail_msg("%s is no address", text);
    return address;
}

static void expect(const char *text, bool is_special)
{
    if (text && guard_is_special(parsed(text)) != is_special)
        fail_msg("%s is taken for %s", text, is_special ? "ordinary" : "special");
}

/* A special range, between its ordinary neighbours. */
struct edges {
    const char *before, *first, *last, *after;
};

static const struct edges v4[] = {
    { NULL, "0.0.0.0", "0.255.255.255", "1.0.0.0" },
    { "9.255.255.255", "10.0.0.0", "10.255.255.255", "11.0.0.0" },
    { "100.63.255.255", "100.64.0.0", "100.127.255.255", "100.128.0.0" },
    { "126.255.255.255", "127.0.0.0", "127.255.255.255", "128.0.0.0" },
    { "169.253.255.255", "169.254.0.0", "169.254.255.255", "169.255.0.0" },
    { "172.15.255.255", "172.16.0.0", "172.31.255.255", "172.32.0.0" },
    { "191.255.255.255", "192.0.0.0", "192.0.0.255", "192.0.1.0" },
    { "192.0.1.255", "192.0.2.0", "192.0.2.255", "192.0.3.0" },
    { "192.31.195.255", "192.31.196.0", "192.31.196.255", "192.31.197.0" },
    { "192.52.192.255", "192.52.193.0", "192.52.193.255", "192.52.194.0" },
    { "192.88.98.255", "192.88.99.0", "192.88.99.255", "192.88.100.0" },
    { "192.167.255.255", "192.168.0.0", "192.168.255.255", "192.169.0.0" },
    { "192.175.47.255", "192.175.48.0", "192.175.48.255", "192.175.49.0" },
    { "198.17.255.255", "198.18.0.0", "198.19.255.255", "198.20.0.0" },
    { "198.51.99.255", "198.51.100.0", "198.51.100.255", "198.51.101.0" },
    { "203.0.112.255", "203.0.113.0", "203.0.113.255", "203.0.114.0" },
    { "223.255.255.255", "224.0.0.0", "239.255.255.255", NULL },
    { NULL, "240.0.0.0", "255.255.255.255", NULL },
};

#define ONES ":ffff:ffff:ffff:ffff:ffff"

static const struct edges v6[] = {
    { NULL, "::", "1fff:ffff:ffff" ONES, "2000::" },
    { "2000:ffff:ffff" ONES, "2001::", "2001:1ff:ffff" ONES, "2001:200::" },
    { "2001:db7:ffff" ONES, "2001:db8::", "2001:db8:ffff" ONES, "2001:db9::" },
    { "2620:4f:7fff" ONES, "2620:4f:8000::", "2620:4f:8000" ONES, "2620:4f:8001::" },
    { "3ffd:ffff:ffff" ONES, "3ffe::", "3ffe:ffff:ffff" ONES, NULL },
    { NULL, "3fff::", "3fff:fff:ffff" ONES, "3fff:1000::" },
    { "3fff:ffff:ffff" ONES, "4000::", "ffff:ffff:ffff" ONES, NULL },
};

static void expect_edges(const struct edges *rows, size_t count,
                         const char *(*spell)(const char *text))
{
    for (const struct edges *row = rows; row < rows + count; row++) {
        expect(row->before ? spell(row->before) : NULL, false);
        expect(spell(row->first), true);
        expect(spell(row->last), true);
        expect(row->after ? spell(row->after) : NULL, false);
    }
}

static const char *plain(const char *text)
{
    return text;
}

static const char *mapped(const char *text)
{
    return text_format(&arena, "::ffff:%s", text).ptr;
}

static const char *nat64(const char *text)
{
    return text_format(&arena, "64:ff9b::%s", text).ptr;
}

static const char *six_to_four(const char *text)
{
    const struct address address = parsed(text);
    const uint8_t *v = address.bytes + 12;

    return text_format(&arena, "2002:%02x%02x:%02x%02x::1", v[0], v[1], v[2], v[3]).ptr;
}

TEST(each_special_range_ends_where_its_registry_says)
{
    expect_edges(v4, COUNT_OF(v4), plain);
    expect_edges(v6, COUNT_OF(v6), plain);
}

TEST(an_embedded_ipv4_address_decides)
{
    expect_edges(v4, COUNT_OF(v4), mapped);
    expect_edges(v4, COUNT_OF(v4), nat64);
    expect_edges(v4, COUNT_OF(v4), six_to_four);
}

TEST(other_ipv6_is_special_whatever_it_embeds)
{
    /* clang-format off */
    static const char *const texts[] = {
        "::1", "fc00::1", "fd00:ec2::254", "fe80::1", "fec0::1", "ff02::1", "100::1", "5f00::1",
        "::11.0.0.1", "::ffff:0:11.0.0.1", "64:ff9b:1::11.0.0.1", "64:ff9b::1:11.0.0.1",
        "2001:0:b00:1::f4ff:fffe", /* Teredo. */
    };
    /* clang-format on */

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        expect(texts[i], true);
}

TEST(a_list_opens_only_what_it_names)
{
    static const struct {
        const char *list, *address;
        bool is_allowed;
    } rows[] = {
        { "", "11.0.0.1", true },
        { "", "2003::1", true },
        { "", "10.0.0.1", false },
        { "10.1.0.0/16", "11.0.0.1", true },
        { "10.1.0.0/16", "10.1.255.255", true },
        { "10.1.0.0/16", "::ffff:10.1.0.1", true },
        { "10.1.0.0/16", "10.2.0.0", false },
        { "10.1.0.0/16", "64:ff9b::10.1.0.1", false },
        { "10.1.0.0/16", "2002:a01:1::1", false },
        { "64:ff9b::10.1.0.0/112", "64:ff9b::10.1.0.1", true },
        { "127.0.0.1", "::1", false },
        { "127.0.0.0/8", "0.0.0.0", false },
        { "127.0.0.1, ::1", "::1", true },
        { "0.0.0.0/0", "fd00::1", false },
    };

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct outbound_guard guard = { 0 };

        assert_int_equal(networks_parse(slice_of(rows[i].list), &arena, &error, &guard.allowed),
                         ST_OK);
        if (guard_allows(&guard, parsed(rows[i].address)) != rows[i].is_allowed)
            fail_msg("'%s' misjudges %s", rows[i].list, rows[i].address);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_special_range_ends_where_its_registry_says),
        cmocka_unit_test(an_embedded_ipv4_address_decides),
        cmocka_unit_test(other_ipv6_is_special_whatever_it_embeds),
        cmocka_unit_test(a_list_opens_only_what_it_names),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
