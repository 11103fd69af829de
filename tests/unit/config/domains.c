#include "../configured.h"

TEST(short_urls_start_with_base_url)
{
    static const char *const cases[][3] = {
        { "RUNNEL_BASE_URL=https://s.example", "https://s.example/", "" },
        { "RUNNEL_BASE_URL=HTTPS://S.Example:443/", "https://s.example/", "" },
        { "RUNNEL_BASE_URL=https://s.example/go/", "https://s.example/go/", "/go" },
        { "RUNNEL_BASE_URL=http://[::1]:8080/é", "http://[::1]:8080/%C3%A9/", "/é" },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct domains *served = &configured((char *)cases[i][0])->served;
        assert_slice(served->first->prefix, cases[i][1]);
        assert_slice(served->base_path, cases[i][2]);
    }
}

TEST(a_host_is_found_however_a_request_spells_it)
{
    const struct domains *served = &configured("RUNNEL_BASE_URL=https://s.example:8443/go",
                                               "RUNNEL_DOMAINS=Bücher.example., [::1]")
                                        ->served;

    assert_ptr_equal(domains_find(served, SLICE("S.Example.:8443")), served->first);
    assert_slice(domains_find(served, SLICE("xn--bcher-kva.example"))->prefix,
                 "https://xn--bcher-kva.example:8443/go/");
    assert_slice(domains_find(served, SLICE("[::1]:8443"))->name, "[::1]");
    assert_null(domains_find(served, SLICE("a.s.example")));
    assert_null(domains_find(served, SLICE("")));
}

TEST(the_default_domain_is_stored_without_a_name)
{
    const struct domains *served =
        &configured("RUNNEL_BASE_URL=https://s.example", "RUNNEL_DOMAINS=t.example, s.example")
             ->served;

    assert_ptr_equal(domains_named(served, SLICE("")), served->first);
    assert_slice(domains_named(served, SLICE("t.example"))->host, "t.example");
    assert_null(domains_named(served, SLICE("s.example")));
}

TEST(a_section_overrides_or_clears_the_general_pages)
{
    const struct domains *served = &configured_by_text("root_url = https://a.example/\n"
                                                       "not_found_url = https://a.example/404\n"
                                                       "expired_url = https://a.example/old\n"
                                                       "[domain t.example]\n"
                                                       "root_url = https://b.example/\n"
                                                       "expired_url =\n")
                                        ->served;
    const struct domain *other = domains_find(served, SLICE("t.example"));

    assert_slice(served->first->root_url, "https://a.example/");
    assert_slice(other->root_url, "https://b.example/");
    assert_slice(other->not_found_url, "https://a.example/404");
    assert_slice(other->expired_url, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_urls_start_with_base_url),
        cmocka_unit_test(a_host_is_found_however_a_request_spells_it),
        cmocka_unit_test(the_default_domain_is_stored_without_a_name),
        cmocka_unit_test(a_section_overrides_or_clears_the_general_pages),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
