#include <errno.h>

#include "base/buf.h"
#include "base/diag.h"
#include "base/map.h"
#include "base/suggest.h"
#include "os/file.h"
#include "os/process.h"
#include "unit.h"

TEST(scratch_memory_is_zeroed_again_after_a_reset)
{
    struct arena *arena = arena_new_scratch();

    memset(arena_alloc(arena, 100), 0xff, 100);
    arena_reset(arena);
    assert_memory_equal(arena_alloc(arena, 100), (char[100]){0}, 100);
    arena_free(arena);
}

TEST(a_scratch_arena_has_a_ceiling)
{
    struct arena *arena = arena_new_scratch();

    assert_true(arena_has_room(arena, 1, ARENA_SCRATCH_CEILING));
    assert_false(arena_has_room(arena, SIZE_MAX, 2));
    arena_alloc(arena, 1 << 20);
    assert_false(arena_has_room(arena, 1, ARENA_SCRATCH_CEILING));
    arena_free(arena);
}

TEST(a_map_keeps_insertion_order_through_growth_and_removal)
{
    struct arena *arena = test_arena();
    struct map map = {0};
    int64_t expected = 1, number;

    for (int i = 0; i < 1000; i++) {
        const char *key = cstr_format(arena, "%d", i);
        map_put(arena, &map, key, key);
    }
    for (int i = 0; i < 1000; i += 2)
        map_put(arena, &map, cstr_format(arena, "%d", i), NULL);
    assert_int_equal(map.len, 500);
    assert_null(map_get(&map, "2"));
    MAP_EACH (const char *, value, &map) {
        assert_true(str_to_int64(str_from(value), &number));
        assert_int_equal(number, expected);
        expected += 2;
    }
    assert_int_equal(expected, 1001);
}

TEST(whole_numbers_are_read_to_their_limits)
{
    int64_t number;

    assert_true(str_to_int64(STR("-9223372036854775808"), &number));
    assert_true(number == INT64_MIN);
    assert_false(str_to_int64(STR("9223372036854775808"), &number));
    assert_false(str_to_int64(STR("-"), &number));
    assert_false(str_to_int64(STR("1 "), &number));
}

TEST(paths_are_cleaned)
{
    static const char *const cases[][2] = {
        {"", "."},           {"./a//b/", "a/b"},      {"a/../..", ".."},
        {"/../a", "/a"},     {"../../a/..", "../.."}, {"/a/..", "/"},
        {"a/b/../c", "a/c"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(filepath_clean(test_arena(), cases[i][0]), cases[i][1]);
}

TEST(reading_stops_at_the_limit)
{
    struct str contents;

    assert_false(file_read(test_arena(), "/dev/zero", 100000, &contents));
    assert_int_equal(errno, EFBIG);
}

TEST(a_child_gets_large_input_and_our_environment_changes)
{
    struct process_spec spec = {
        (const char *[]){"sh", "-c", "cat; printf %s \"$A-${HOME-unset}\" >&2; exit 3", NULL},
        .env = {(const char *[]){"A=1", "A=two words", "HOME"}, 3}};
    struct buf input = {.arena = test_arena()};
    struct process_result result;

    buf_repeat(&input, 'x', 1 << 20);
    spec.input = buf_str(&input);
    assert_true(process_run(test_arena(), &spec, &result));
    assert_int_equal(result.status, 3);
    assert_true(str_equal(result.out, spec.input));
    assert_string_equal(result.err.ptr, "two words-unset");
}

TEST(a_missing_program_is_not_an_exit_code)
{
    struct process_spec spec = {(const char *[]){"/nonexistent/program", NULL}};
    struct process_result result;

    assert_false(process_run(test_arena(), &spec, &result));
    assert_int_equal(errno, ENOENT);
}

TEST(diagnostics_sort_by_place_and_lose_repeats)
{
    const struct source_file *file = source_new(test_arena(), "a.tf", STR("one\ntwo"));
    struct diags *diags = diags_new(test_arena());

    diag_error(diags, (struct range){file, 4, 7}, "second", "-");
    diag_error(diags, (struct range){file, 0, 3}, "first", "-");
    diag_error(diags, (struct range){file, 4, 7}, "second", "-");
    diags_sort(diags);
    assert_int_equal(diags->errors, 2);
    assert_string_equal(diags->list.items[0]->summary, "first");
    assert_string_equal(range_describe(test_arena(), diags->list.items[1]->range), "a.tf:2,1-4");
}

TEST(only_a_near_name_is_suggested)
{
    struct suggestion near = {.given = "partitons"};

    suggest_consider(&near, "replicas");
    assert_null(near.best);
    suggest_consider(&near, "partitions");
    assert_string_equal(near.best, "partitions");
}

TEST(positions_in_a_long_file_are_those_counted_from_its_start)
{
    struct buf text = {.arena = test_arena()};
    for (size_t i = 0; i < 3000; i++)
        buf_puts(&text, i % 7 || i > 1500 ? "\xc3\xa9x" : "\n");
    const struct source_file *file = source_new(test_arena(), "long", buf_str(&text));
    const struct source_file plain = {.text = file->text};

    assert_non_null(file->milestones);
    for (size_t offset = 0; offset <= text.len + 1; offset++) {
        struct position found = source_position(file, offset);
        struct position counted = source_position(&plain, offset);
        assert_memory_equal(&found, &counted, sizeof(found));
    }
}

TEST(a_cause_replaces_an_earlier_cause_and_nothing_else)
{
    struct diags why = {.arena = test_arena()}, reported = {.arena = test_arena()};

    assert_false(diag_because(&why, "the key is %s.", "wrong"));
    diag_set_cause(&why, "in a, %s", diags_cause(&why));
    assert_int_equal(why.errors, 1);
    assert_string_equal(diags_cause(&why), "in a, the key is wrong");

    diag_error(&reported, NO_RANGE, "Failed", "As asked.");
    diag_set_cause(&reported, "it is late");
    assert_int_equal(reported.errors, 2);
    assert_string_equal(diags_cause(&reported), "As asked");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_in_a_long_file_are_those_counted_from_its_start),
        cmocka_unit_test(scratch_memory_is_zeroed_again_after_a_reset),
        cmocka_unit_test(a_scratch_arena_has_a_ceiling),
        cmocka_unit_test(a_map_keeps_insertion_order_through_growth_and_removal),
        cmocka_unit_test(whole_numbers_are_read_to_their_limits),
        cmocka_unit_test(paths_are_cleaned),
        cmocka_unit_test(reading_stops_at_the_limit),
        cmocka_unit_test(a_child_gets_large_input_and_our_environment_changes),
        cmocka_unit_test(a_missing_program_is_not_an_exit_code),
        cmocka_unit_test(diagnostics_sort_by_place_and_lose_repeats),
        cmocka_unit_test(a_cause_replaces_an_earlier_cause_and_nothing_else),
        cmocka_unit_test(only_a_near_name_is_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
