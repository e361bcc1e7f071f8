/* JSON and msgpack. The bytes expected here follow the two formats' specifications. */
#include "base/bytes.h"
#include "unit.h"
#include "value/codec/codec.h"
#include "values.h"

static struct str packed(const struct value *value, const struct type *type)
{
    struct buf out = {.arena = test_arena()};
    value_write_msgpack(&out, value, type);
    return buf_str(&out);
}

TEST(msgpack_uses_the_shortest_forms)
{
    static const char *const cases[][2] = {
        {"[0, 127, 128, 65536]", "94007fcc80ce00010000"},
        {"[-1, -32, -33, -32769]", "94ffe0d0dfd2ffff7fff"},
        {"0.5", "cb3fe0000000000000"},
        {"0.1", "a3302e31"},
        {"{a = null, b = true}", "82a161c0a162c3"},
        {"u.str", "d40000"},
        {"\"a-${u.str}\"", "c7070c8201c202a2612d"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct value *value = value_of(cases[i][0]);
        assert_string_equal(bytes_to_hex(test_arena(), packed(value, value->type)), cases[i][1]);
    }
}

static const char sample[] =
    "{n = [1e30, 1/3, -9223372036854775808], s = toset([\"é\", \"\\u0000\"]), "
    "m = tomap({k = tolist([true, null])}), e = {}, z = null}";

TEST(both_encodings_carry_the_type_where_it_is_dynamic)
{
    struct arena *arena = test_arena();
    const struct value *value = value_of(sample);
    struct buf text = {.arena = arena};

    assert_true(value_identical(
        value, value_from_msgpack(arena, packed(value, &type_dynamic), &type_dynamic, NULL)));
    assert_true(
        value_write_json(&(struct json_writer){.out = &text, .indent = 2}, value, &type_dynamic));
    for (size_t depth = 0; depth < 8; depth++) {
        const struct json *json = json_parse_shallow(arena, buf_str(&text), depth, NULL);
        assert_true(value_identical(value, value_from_json(arena, json, &type_dynamic, NULL)));
    }
}

TEST(refinements_cross_the_wire)
{
    const struct value *sent = value_of("[length(toset([u.str, \"a\"])), \"id-${u.str}\"]");
    const struct value *got =
        value_from_msgpack(test_arena(), packed(sent, sent->type), sent->type, NULL);

    assert_string_equal(json_of(got->items[0]->refinement->max), "2");
    assert_true(got->items[0]->refinement->not_null);
    assert_string_equal(got->items[1]->refinement->prefix.ptr, "id-");
}

TEST(msgpack_cut_short_or_damaged_is_refused_or_conforms)
{
    struct arena *arena = test_arena();
    const struct value *value = value_of(sample);
    struct str whole = packed(value, value->type);

    for (size_t length = 0; length < whole.len; length++) {
        struct diags why = {.arena = arena};
        assert_null(value_from_msgpack(arena, str_slice(whole, 0, length), value->type, &why));
        assert_int_equal(why.errors, 1);

        char *damaged = arena_copy(arena, whole.ptr, whole.len);
        damaged[length] = (char)0xDD; /* an array of some thousand million items */
        const struct value *read =
            value_from_msgpack(arena, (struct str){damaged, whole.len}, value->type, NULL);
        assert_true(!read || type_conforms(read->type, value->type));
    }
}

TEST(stored_json_may_omit_attributes_but_not_invent_them)
{
    struct arena *arena = test_arena();
    const struct type *type = type_of("object({a = string, b = list(number)})");
    struct diags why = {.arena = arena};

    assert_string_equal(
        json_of(value_from_json(arena, json_parse(arena, STR("{\"a\":1.50}"), NULL), type, NULL)),
        "{\"a\":\"1.50\",\"b\":null}");
    assert_null(value_from_json(arena, json_parse(arena, STR("{\"c\":1}"), NULL), type, &why));
    assert_string_equal(diags_cause(&why), "unsupported attribute \"c\"");
    assert_null(
        value_from_json(arena, json_parse(arena, STR("{\"b\":[1,true]}"), NULL), type, &why));
    assert_true(cstr_starts_with(diags_cause(&why), "attribute \"b\": element 1: "));
}

TEST(types_read_back_with_their_optional_attributes)
{
    const struct type *type =
        type_of("map(object({b = optional(tuple([any, bool])), a = set(number)}))");
    struct buf text = {.arena = test_arena()};

    type_write_json(&(struct json_writer){.out = &text}, type);
    assert_string_equal(buf_cstr(&text), "[\"map\",[\"object\",{\"a\":[\"set\",\"number\"],\"b\":["
                                         "\"tuple\",[\"dynamic\",\"bool\"]]},[\"b\"]]]");
    assert_ptr_equal(type_from_json(test_arena(), json_parse(test_arena(), buf_str(&text), NULL)),
                     type);
}

TEST(json_errors_have_a_place)
{
    static const struct {
        const char *text;
        size_t offset;
    } cases[] = {{"", 0}, {"[1,]", 3}, {"{\"a\" 1}", 5}, {"\"\\x\"", 1}, {"1 2", 2}, {"[01]", 2}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct json_error error;
        assert_null(json_parse(test_arena(), str_from(cases[i].text), &error));
        assert_int_equal(error.offset, cases[i].offset);
    }
}

TEST(compact_json_is_copied_as_it_is)
{
    static const char *const cases[] = {"1", "[]", "{\"a\":[1,null]}", "{\"a b\":\"c  d\"}"};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buf text = {.arena = test_arena()};
        struct json_writer json = {.out = &text};

        json_begin_array(&json);
        json_raw(&json, str_from(cases[i]));
        json_raw(&json, str_from(cases[i]));
        json_end_array(&json);
        assert_string_equal(buf_cstr(&text),
                            cstr_format(test_arena(), "[%s,%s]", cases[i], cases[i]));
    }
}

TEST(raw_json_is_laid_out_afresh)
{
    struct buf text = {.arena = test_arena()};

    json_raw(&(struct json_writer){.out = &text, .indent = 1},
             STR(" {\"a\\\":\" : [ ] ,\"b\":[1.0,null]}"));
    assert_string_equal(buf_cstr(&text), "{\n \"a\\\":\": [],\n \"b\": [\n  1.0,\n  null\n ]\n}");
}

/* Text is scanned a word at a time, so every special byte is tried at every place in a word. */
TEST(strings_survive_wherever_a_special_byte_falls)
{
    static const char *const cases[][2] = {
        {"\"", "\\\""},   {"\\", "\\\\"},   {"\n", "\\n"}, {"\x1f", "\\u001f"}, {"<", "\\u003c"},
        {">", "\\u003e"}, {"&", "\\u0026"}, {"é", "é"},    {"]} [{", "]} [{"},  {"\x7f", "\x7f"}};
    static const char filler[] = "abcdefghijklmnopq";
    struct arena *arena = test_arena();

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int at = 0; at < (int)sizeof(filler); at++) {
            const char *text = cstr_format(arena, "%.*s%s%s", at, filler, cases[i][0], filler + at);
            const char *quoted =
                cstr_format(arena, "\"%.*s%s%s\"", at, filler, cases[i][1], filler + at);
            const char *loose = cstr_format(arena, "[[%*s%s\r\n\t%*s], 1]", at, "", quoted, at, "");
            struct buf written = {.arena = arena}, compact = {.arena = arena};

            json_cstr(&(struct json_writer){.out = &written}, text);
            assert_string_equal(buf_cstr(&written), quoted);
            json_raw(&(struct json_writer){.out = &compact}, str_from(loose));
            assert_string_equal(buf_cstr(&compact), cstr_format(arena, "[[%s],1]", quoted));

            const struct json *outer =
                json_expand(arena, json_parse_shallow(arena, str_from(loose), 0, NULL), 1);
            assert_int_equal(outer->count, 2);
            assert_int_equal(outer->items[0].kind, JSON_RAW);
            assert_string_equal(json_expand(arena, &outer->items[0], 1)->items[0].string.ptr, text);
            assert_null(json_parse(
                arena, str_from(cstr_format(arena, "\"%.*s\t%s\"", at, filler, filler)), NULL));
        }
    }
}

TEST(text_of_any_length_is_escaped_wherever_it_must_be)
{
    static const char filler[] = "abcdefghijklmnopqrstuvwxyz";
    struct arena *arena = test_arena();

    for (int before = 0; before < (int)sizeof(filler); before++) {
        for (int after = 0; after < (int)sizeof(filler); after++) {
            const char *head = cstr_format(arena, "%.*s", before, filler);
            const char *tail = cstr_format(arena, "%.*s", after, filler);
            struct buf plain = {.arena = arena}, escaped = {.arena = arena};

            json_cstr(&(struct json_writer){.out = &plain}, cstr_format(arena, "%s%s", head, tail));
            assert_string_equal(buf_cstr(&plain), cstr_format(arena, "\"%s%s\"", head, tail));
            json_cstr(&(struct json_writer){.out = &escaped},
                      cstr_format(arena, "%s<%s", head, tail));
            assert_string_equal(buf_cstr(&escaped),
                                cstr_format(arena, "\"%s\\u003c%s\"", head, tail));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(msgpack_uses_the_shortest_forms),
        cmocka_unit_test(both_encodings_carry_the_type_where_it_is_dynamic),
        cmocka_unit_test(refinements_cross_the_wire),
        cmocka_unit_test(msgpack_cut_short_or_damaged_is_refused_or_conforms),
        cmocka_unit_test(stored_json_may_omit_attributes_but_not_invent_them),
        cmocka_unit_test(types_read_back_with_their_optional_attributes),
        cmocka_unit_test(json_errors_have_a_place),
        cmocka_unit_test(compact_json_is_copied_as_it_is),
        cmocka_unit_test(text_of_any_length_is_escaped_wherever_it_must_be),
        cmocka_unit_test(raw_json_is_laid_out_afresh),
        cmocka_unit_test(strings_survive_wherever_a_special_byte_falls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
