#include "base/encoding.h"
#include "unit.h"

static const char *decoded(struct str bytes)
{
    struct str text;
    struct diags why = {.arena = test_arena()};

    return encoding_decode(test_arena(), bytes, &text, &why) ? str_to_cstr(test_arena(), text)
                                                             : diags_cause(&why);
}

TEST(utf8_loses_only_its_byte_order_mark)
{
    assert_string_equal(decoded(STR("\xef\xbb\xbfx\r\n")), "x\r\n");
    assert_string_equal(decoded(STR("")), "");
}

TEST(utf16_is_converted_in_either_order_with_or_without_a_mark)
{
    assert_string_equal(decoded(STR("\xff\xfex\0\xe9\0\r\0\n\0")), "xé\n");
    assert_string_equal(decoded(STR("\xfe\xff\0x\xd8\x3d\xde\x00")), "x😀");
    assert_string_equal(decoded(STR("x\0y\0")), "xy");
    assert_string_equal(decoded(STR("\0x\0y")), "xy");
}

TEST(broken_utf16_and_utf32_are_refused_by_name)
{
    assert_non_null(strstr(decoded(STR("\xff\xfex\0y")), "UTF-16"));
    assert_non_null(strstr(decoded(STR("\xff\xfe\x3d\xd8x\0")), "UTF-16"));
    assert_non_null(strstr(decoded(STR("\xff\xfe\0\0x\0\0\0")), "UTF-32"));
}

TEST(invalid_utf8_is_found)
{
    assert_int_equal(utf8_find_invalid(STR("xé€😀")), STR_NOT_FOUND);
    assert_int_equal(utf8_find_invalid(STR("caf\xe9 x")), 3);
    assert_int_equal(utf8_find_invalid(STR("x\xc0\xaf")), 1);        /* overlong */
    assert_int_equal(utf8_find_invalid(STR("\xed\xa0\x80")), 0);     /* a surrogate */
    assert_int_equal(utf8_find_invalid(STR("\xf4\x90\x80\x80")), 0); /* past U+10FFFF */
    assert_int_equal(utf8_find_invalid(STR("x\xe2\x82")), 1);        /* cut short */
}

TEST(accidents_are_named)
{
    assert_non_null(strstr(encoding_explain(STR("x = “y”"), 4), "curly quote"));
    assert_non_null(strstr(encoding_explain(STR("x\xc2\xa0= 1"), 1), "no-break space"));
    assert_non_null(strstr(encoding_explain(STR("x\n<<<<<<< HEAD\n"), 0), "merge conflict"));
    assert_null(encoding_explain(STR("x = @"), 4));
    assert_null(encoding_explain(STR("x"), 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(utf8_loses_only_its_byte_order_mark),
        cmocka_unit_test(utf16_is_converted_in_either_order_with_or_without_a_mark),
        cmocka_unit_test(broken_utf16_and_utf32_are_refused_by_name),
        cmocka_unit_test(invalid_utf8_is_found),
        cmocka_unit_test(accidents_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
