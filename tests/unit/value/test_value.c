/* What the expression corpus cannot see: memory, threads, paths, marks and origins. */
#include <pthread.h>

#include "unit.h"
#include "value/convert.h"
#include "value/marks.h"
#include "value/number/number.h"
#include "values.h"

enum { THREADS = 4, SHAPES = 2000, MANY = 100000 };

static void *intern_shapes(void *results)
{
    const struct type **types = results;
    struct arena *arena = arena_new_scratch();

    for (int i = 0; i < SHAPES; i++) {
        struct type_attr attrs[] = {
            {str_from(cstr_format(arena, "z%d", i)), &type_number, .optional = i % 2},
            {STR("a"), type_set(&type_bool)},
        };
        types[i] = type_list(type_object(attrs, COUNT_OF(attrs)));
    }
    arena_free(arena);
    return NULL;
}

TEST(threads_agree_on_one_pointer_for_each_type)
{
    static const struct type *types[THREADS][SHAPES];
    pthread_t threads[THREADS];

    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, intern_shapes, types[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 1; i < THREADS; i++)
        assert_memory_equal(types[0], types[i], sizeof(types[0]));
    assert_ptr_not_equal(types[0][0], types[0][2]);
    assert_string_equal(types[0][7]->element->names[1].ptr, "z7");
}

static const struct value *object_with_key(struct arena *arena, int number)
{
    struct value_entry entry = {.key = str_from(cstr_format(arena, "lent%d", number)),
                                .value = value_bool(true)};
    const struct value *object = value_object(arena, &entry, 1);
    return value_list(arena, NULL, &object, 1);
}

/* All threads make the same types, and each keeps others of them. */
static void *borrow_shapes(void *results)
{
    static atomic_int started;
    const struct value **kept = results;
    struct arena *scratch = arena_new_scratch();
    int own = started++;

    types_lend_to(scratch);
    for (int i = 0; i < SHAPES; i++) {
        const struct value *value = object_with_key(scratch, i);
        if (i % (2 * THREADS) == own)
            kept[i] = value_promote(test_arena(), value);
        arena_reset(scratch);
    }
    types_lend_to(NULL);
    arena_free(scratch);
    return NULL;
}

TEST(a_lent_type_lasts_once_its_value_is_promoted)
{
    static const struct value *kept[SHAPES];
    pthread_t threads[THREADS];
    struct arena *arena = test_arena();

    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, borrow_shapes, kept), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < SHAPES; i++)
        if (i % (2 * THREADS) < THREADS)
            assert_ptr_equal(kept[i]->type, object_with_key(arena, i)->type);
}

TEST(static_types_are_the_interned_ones)
{
    assert_ptr_equal(type_of("map(list(string))"), &type_map_of_string_lists);
    assert_ptr_equal(type_of("list(bool)"), &type_list_of_bool);
    assert_ptr_equal(type_of("set(any)"), &type_set_of_dynamic);
}

TEST(a_value_never_has_optional_attributes)
{
    const struct type *constraint = type_of("list(object({a = optional(string)}))");

    assert_ptr_equal(value_null(test_arena(), constraint)->type,
                     type_of("list(object({a = string}))"));
    assert_false(value_convert(test_arena(), value_of("[]"), constraint, NULL)->type->has_optional);
}

TEST(a_promoted_value_outlives_its_scratch_arena)
{
    struct arena *scratch = arena_new_scratch();
    const struct value *shared = value_of("[1]");
    struct value_entry entry = {str_copy(scratch, STR("key")), number_parse(scratch, STR("0.1"))};
    const struct value *items[] = {
        shared,
        value_mark(scratch, value_map(scratch, NULL, &entry, 1), MARK_SENSITIVE),
        value_refine(scratch, type_string.unknown, &(struct refinement){.prefix = STR("id-")}),
    };
    const struct value *original =
        value_with_origins(scratch, value_tuple(scratch, items, 3), "a.b");
    const struct value *kept = value_promote(test_arena(), original);

    arena_free(scratch);
    assert_string_equal(json_of(kept), "[[1],{\"key\":0.1},null]");
    assert_ptr_equal(kept->items[0], shared);
    assert_int_equal(kept->items[1]->marks, MARK_SENSITIVE);
    assert_string_equal(kept->items[2]->refinement->prefix.ptr, "id-");
    assert_string_equal(path_describe(test_arena(), kept->items[2]->origin->path), "[2]");
    assert_ptr_equal(value_promote(test_arena(), kept), kept);
}

TEST(marks_come_off_and_go_back_on)
{
    struct arena *arena = test_arena();
    const struct value *value = value_of("{a = [1, sensitive(2)], b = sensitive(tomap({k = 3}))}");
    struct paths paths = value_marked_paths(arena, value, MARK_SENSITIVE);
    const struct value *bare = value_unmark_deep(arena, value, MARKS_ALL);

    assert_int_equal(paths.len, 2);
    assert_string_equal(path_describe(arena, paths.items[0]), "a[1]");
    assert_int_equal(bare->deep_marks, 0);
    VEC_PUSH(arena, &paths, path_attr(arena, NULL, STR("absent")));
    const struct value *again = value_mark_paths(arena, bare, &paths, MARK_SENSITIVE);
    paths = value_marked_paths(arena, again, MARK_SENSITIVE);
    assert_int_equal(paths.len, 2);
    assert_string_equal(path_describe(arena, paths.items[0]), "a[1]");
    assert_string_equal(path_describe(arena, paths.items[1]), "b");
}

TEST(paths_get_and_set)
{
    struct arena *arena = test_arena();
    const struct value *value = value_of("{a = sensitive([\"x\"]), b = u.list}");
    const struct path *first = path_index(arena, path_attr(arena, NULL, STR("a")), 0);
    const struct path *beyond = path_index(arena, first->parent, 1);

    assert_int_equal(path_get(arena, value, first)->marks, MARK_SENSITIVE);
    assert_null(path_get(arena, value, beyond));
    assert_ptr_equal(path_set(arena, value, beyond, value_bool(true)), value);
    assert_string_equal(json_of(path_set(arena, value, first, value_bool(true))),
                        "{\"a\":[true],\"b\":null}");

    const struct value *inside =
        path_get(arena, value, path_index(arena, path_key(arena, NULL, STR("b")), 3));
    assert_ptr_equal(inside->type, &type_string);
    assert_string_equal(path_describe(arena, inside->origin->path), "list[3]");
}

TEST(origins_pass_through_conversions_and_functions)
{
    static const char *const expressions[] = {
        "tostring(u.str)",
        "tonumber(u.str)",
        "tolist([1, u.str])[1]",
        "tolist(toset([u.str]))[0]",
        "concat([1], [u.str])[1]",
        "flatten([[u.str]])[0]",
        "element([u.str], 3)",
        "lookup({a = u.str}, \"a\", 1)",
        "merge({a = 1}, {a = u.str}).a",
        "values({a = u.str})[0]",
        "slice([1, u.str], 1, 2)[0]",
        "one([u.str])",
        "try(u.str, null)",
        "coalescelist([], [u.str])[0]",
        "nonsensitive(sensitive(u.str))",
    };

    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        const struct origin *origin = value_of(expressions[i])->origin;
        if (!origin || origin->derived || !str_is(origin->path->name, "str"))
            fail_msg("%s lost its origin", expressions[i]);
    }
}

TEST(conversion_problems_say_where_but_keep_secrets)
{
    static const char *const cases[][3] = {
        {"{a = [\"x\"]}", "object({a = list(number)})",
         "attribute \"a\": element 0: a number is required"},
        {"[{}]", "list(object({a = string}))", "element 0: attribute \"a\" is required"},
        {"[1, []]", "set(any)", "all set elements must have the same type"},
        {"[sensitive({hunter2 = \"x\"})]", "list(map(bool))",
         "element 0: inside a sensitive value: a bool is required"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct diags why = {.arena = test_arena()};
        assert_null(value_convert(test_arena(), value_of(cases[i][0]), type_of(cases[i][1]), &why));
        assert_string_equal(diags_cause(&why), cases[i][2]);
    }
}

TEST(sets_that_tie_in_their_order_are_still_identical)
{
    const struct value *one = value_of("toset([[123456789012], [123456789011]])");
    const struct value *other = value_of("toset([[123456789011], [123456789012]])");

    assert_string_not_equal(json_of(one), json_of(other));
    assert_true(value_identical(one, other));
    assert_int_equal(value_hash(one), value_hash(other));
    assert_false(value_identical(one, value_of("toset([[123456789011], [123456789013]])")));
}

TEST(many_items_of_different_types_become_one_set)
{
    struct arena *arena = arena_new_scratch();
    const struct value **items = NEW_ARRAY(arena, const struct value *, MANY);

    for (int i = 0; i < MANY; i++) {
        struct value_entry entry = {str_from(cstr_format(arena, "k%d", i / 2)), value_bool(true)};
        items[i] = value_object(arena, &entry, 1);
    }
    const struct value *set =
        value_convert(arena, value_tuple(arena, items, MANY), &type_set_of_dynamic, NULL);
    assert_ptr_equal(set->type, type_of("set(map(bool))"));
    assert_int_equal(set->count, MANY / 2);
    arena_free(arena);
}

TEST(sharing_cannot_hide_a_huge_value)
{
    const struct value *value = value_bool(true);

    for (int doublings = 0; doublings < 100; doublings++) {
        assert_int_equal(value_limit_exceeded(value) != NULL, doublings > 23);
        value = value_list(test_arena(), NULL, (const struct value *[]){value, value}, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_agree_on_one_pointer_for_each_type),
        cmocka_unit_test(a_lent_type_lasts_once_its_value_is_promoted),
        cmocka_unit_test(static_types_are_the_interned_ones),
        cmocka_unit_test(a_value_never_has_optional_attributes),
        cmocka_unit_test(a_promoted_value_outlives_its_scratch_arena),
        cmocka_unit_test(marks_come_off_and_go_back_on),
        cmocka_unit_test(paths_get_and_set),
        cmocka_unit_test(origins_pass_through_conversions_and_functions),
        cmocka_unit_test(conversion_problems_say_where_but_keep_secrets),
        cmocka_unit_test(sets_that_tie_in_their_order_are_still_identical),
        cmocka_unit_test(many_items_of_different_types_become_one_set),
        cmocka_unit_test(sharing_cannot_hide_a_huge_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
