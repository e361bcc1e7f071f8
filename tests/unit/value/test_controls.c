#include "unit.h"
#include "value/controls.h"

/* Text is scanned a word at a time, so each case is tried at every place in a word. */
static void check_everywhere(const char *part, bool occurs)
{
    static const char filler[] = "abcdefghijklmnopq";

    for (int at = 0; at < (int)sizeof(filler); at++) {
        const char *text = cstr_format(test_arena(), "%.*s%s%s", at, filler, part, filler + at);
        assert_int_equal(controls_occur_in(str_from(text)), occurs);
    }
}

TEST(what_could_steer_a_terminal_is_found)
{
    static const char *const parts[] = {"\x01", "\x1b", "\x1f", "\x7f", "\r", "\xc2\x9b", "\x9b"};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        check_everywhere(parts[i], true);
}

TEST(ordinary_text_has_no_controls)
{
    static const char *const parts[] = {"", " ", "~", "\t", "\n", "\r\n", "é"};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        check_everywhere(parts[i], false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_could_steer_a_terminal_is_found),
        cmocka_unit_test(ordinary_text_has_no_controls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
