/*
 * Values as providers exchange them. An unknown is an extension; one with code 12 holds a map of
 * refinements. Where the type is dynamic, a pair holds the actual type as JSON, then the value.
 */
#include "value/codec/codec.h"

#include "value/codec/msgpack.h"
#include "value/internal.h"
#include "value/number/number.h"
#include "value/text.h"

enum { EXTENSION_UNKNOWN = 0, EXTENSION_REFINED = 12, MAX_PREFIX_BYTES = 256 };

enum refinement_key {
    REFINE_IS_NULL = 1,
    REFINE_PREFIX,
    REFINE_MIN,
    REFINE_MAX,
    REFINE_MIN_LENGTH,
    REFINE_MAX_LENGTH,
};

static void write_number(struct buf *out, const struct value *number)
{
    int64_t small;
    if (value_to_int64(number, &small)) {
        msgpack_put_int(out, small);
        return;
    }
    struct arena *scratch = arena_new_scratch();
    double nearest = number_to_double(number);
    if (!number_is_whole(number) &&
        number_compare(number, number_from_double(scratch, nearest)) == 0)
        msgpack_put_float(out, nearest);
    else
        msgpack_put_string(out, number_format(scratch, number));
    arena_free(scratch);
}

static void write_bound(struct buf *out, enum refinement_key key, const struct value *bound,
                        bool inclusive)
{
    if (!bound)
        return;
    msgpack_put_int(out, key);
    msgpack_put_array(out, 2);
    write_number(out, bound);
    msgpack_put_bool(out, inclusive);
}

static void write_refinement(struct buf *out, const struct refinement *certain)
{
    struct str prefix = certain->prefix;
    if (prefix.len > MAX_PREFIX_BYTES) {
        prefix.len = MAX_PREFIX_BYTES - 1;
        while (prefix.len && (prefix.ptr[prefix.len] & 0xC0) == 0x80)
            prefix.len--;
        prefix = text_stable_prefix(prefix);
    }
    msgpack_put_map(out, (size_t)certain->not_null + (prefix.len > 0) + (certain->min != NULL) +
                             (certain->max != NULL) + (certain->min_length > 0) +
                             certain->has_max_length);
    if (certain->not_null) {
        msgpack_put_int(out, REFINE_IS_NULL);
        msgpack_put_bool(out, false);
    }
    if (prefix.len) {
        msgpack_put_int(out, REFINE_PREFIX);
        msgpack_put_string(out, prefix);
    }
    write_bound(out, REFINE_MIN, certain->min, certain->min_inclusive);
    write_bound(out, REFINE_MAX, certain->max, certain->max_inclusive);
    if (certain->min_length) {
        msgpack_put_int(out, REFINE_MIN_LENGTH);
        msgpack_put_int(out, (int64_t)certain->min_length);
    }
    if (certain->has_max_length) {
        msgpack_put_int(out, REFINE_MAX_LENGTH);
        msgpack_put_int(out, (int64_t)certain->max_length);
    }
}

static void write_unknown(struct buf *out, const struct value *unknown)
{
    if (!unknown->refinement) {
        msgpack_put_extension(out, EXTENSION_UNKNOWN, STR("\0"));
        return;
    }
    struct buf body = {0};
    write_refinement(&body, unknown->refinement);
    msgpack_put_extension(out, EXTENSION_REFINED, buf_str(&body));
    buf_release(&body);
}

static void write_container(struct buf *out, const struct value *value, const struct type *type)
{
    bool keyed = type_is_keyed(value->type);

    (keyed ? msgpack_put_map : msgpack_put_array)(out, value->count);
    for (size_t i = 0; i < value->count; i++) {
        if (keyed)
            msgpack_put_string(out, value->keys[i]);
        value_write_msgpack(out, value->items[i], constraint_on_item(value, type, i));
    }
}

void value_write_msgpack(struct buf *out, const struct value *value, const struct type *type)
{
    if (type == &type_dynamic && value->type != &type_dynamic) {
        struct buf text = {0};
        type = value->type;
        type_write_json(&(struct json_writer){.out = &text}, type);
        msgpack_put_array(out, 2);
        msgpack_put_binary(out, buf_str(&text));
        buf_release(&text);
    }
    if (value_is_null(value))
        msgpack_put_nil(out);
    else if (!value_is_known(value))
        write_unknown(out, value);
    else if (value->type == &type_bool)
        msgpack_put_bool(out, value->boolean);
    else if (value->type == &type_number)
        write_number(out, value);
    else if (value->type == &type_string)
        msgpack_put_string(out, value->string);
    else
        write_container(out, value, type);
}

struct reader {
    struct arena *arena;
    struct diags *why;
    struct str input;
    unsigned depth;
};

#define FAIL(reader, ...) value_misfit((reader)->why, __VA_ARGS__)

static const struct value *read_value(struct reader *reader, const struct type *type,
                                      const struct path *path);

static bool is_text(const struct msgpack_token *token)
{
    return token->kind == MSGPACK_STRING || token->kind == MSGPACK_BINARY;
}

static bool next_is(struct str *input, enum msgpack_kind kind, struct msgpack_token *token)
{
    return msgpack_next(input, token) && token->kind == kind;
}

static const struct value *number_of(struct arena *arena, const struct msgpack_token *token)
{
    switch (token->kind) {
    case MSGPACK_INT:
        return value_int(arena, token->integer);
    case MSGPACK_UINT:
        return number_parse(
            arena, str_from(cstr_format(arena, "%llu", (unsigned long long)token->integer)));
    case MSGPACK_FLOAT:
        return number_from_double(arena, token->real);
    default:
        return is_text(token) ? number_parse(arena, token->bytes) : NULL;
    }
}

static bool read_bound(struct arena *arena, struct str *input, const struct value **bound,
                       bool *inclusive)
{
    struct msgpack_token token;

    if (!next_is(input, MSGPACK_ARRAY, &token) || token.count != 2 || !msgpack_next(input, &token))
        return false;
    *bound = number_of(arena, &token);
    if (!*bound || !next_is(input, MSGPACK_BOOL, &token))
        return false;
    *inclusive = token.integer;
    return true;
}

static bool skip_value(struct str *input)
{
    struct msgpack_token token;

    for (size_t pending = 1; pending > 0; pending--) {
        if (!msgpack_next(input, &token))
            return false;
        pending += token.count * (token.kind == MSGPACK_MAP ? 2 : 1);
    }
    return true;
}

static bool read_refinement(struct arena *arena, struct str *input, struct refinement *certain,
                            bool *is_null)
{
    struct msgpack_token key;
    struct msgpack_token token;

    if (!next_is(input, MSGPACK_INT, &key))
        return false;
    if (key.integer == REFINE_MIN)
        return read_bound(arena, input, &certain->min, &certain->min_inclusive);
    if (key.integer == REFINE_MAX)
        return read_bound(arena, input, &certain->max, &certain->max_inclusive);
    if (key.integer < REFINE_IS_NULL || key.integer > REFINE_MAX_LENGTH)
        return skip_value(input);
    if (!msgpack_next(input, &token))
        return false;
    if (key.integer == REFINE_IS_NULL) {
        *is_null = token.integer;
        certain->not_null = !token.integer;
        return token.kind == MSGPACK_BOOL;
    }
    if (key.integer == REFINE_PREFIX) {
        certain->prefix = token.bytes;
        return is_text(&token) && text_is_utf8(token.bytes);
    }
    certain->has_max_length |= key.integer == REFINE_MAX_LENGTH;
    *(key.integer == REFINE_MAX_LENGTH ? &certain->max_length : &certain->min_length) =
        (size_t)token.integer;
    return token.kind == MSGPACK_INT && token.integer >= 0;
}

static const struct value *read_unknown(struct reader *reader,
                                        const struct msgpack_token *extension,
                                        const struct type *type, const struct path *path)
{
    if (extension->integer != EXTENSION_REFINED || extension->bytes.len <= 1)
        return type->unknown;

    struct str input = extension->bytes;
    struct msgpack_token map;
    struct refinement certain = {0};
    bool is_null = false;
    bool valid = next_is(&input, MSGPACK_MAP, &map);
    for (size_t i = 0; valid && i < map.count; i++)
        valid = read_refinement(reader->arena, &input, &certain, &is_null);
    if (!valid || !arena_has_room(reader->arena, certain.min_length, sizeof(struct value)))
        return FAIL(reader, path, "an unknown value has invalid refinements");
    return is_null ? type->null : value_refine(reader->arena, type->unknown, &certain);
}

static const struct value *read_dynamic(struct reader *reader, const struct msgpack_token *pair,
                                        const struct path *path)
{
    struct msgpack_token text;
    const struct type *type = NULL;

    if (pair->kind == MSGPACK_ARRAY && pair->count == 2 && msgpack_next(&reader->input, &text) &&
        is_text(&text))
        type = type_from_json(reader->arena, json_parse(reader->arena, text.bytes, NULL));
    return type ? read_value(reader, type, path)
                : FAIL(reader, path, "a valid type and a value are required");
}

static const struct value *read_object(struct reader *reader, size_t count, const struct type *type,
                                       const struct path *path)
{
    if (count != type->count)
        return FAIL(reader, path, "an object with %zu attributes is required, but this has %zu",
                    type->count, count);

    const struct value **items = NEW_ARRAY(reader->arena, const struct value *, count);
    for (size_t i = 0; i < count; i++) {
        struct msgpack_token key;
        if (!msgpack_next(&reader->input, &key) || !is_text(&key))
            return FAIL(reader, path, "an attribute name is required");
        ptrdiff_t index =
            str_equal(key.bytes, type->names[i]) ? (ptrdiff_t)i : type_attr_index(type, key.bytes);
        if (index < 0 || items[index])
            return FAIL(reader, path, "%s attribute \"" STR_FMT "\"",
                        index < 0 ? "unsupported" : "repeated", STR_ARG(key.bytes));
        struct path step = {path, PATH_ATTR, .name = key.bytes};
        items[index] = read_value(reader, type->members[index], &step);
        if (!items[index])
            return NULL;
    }
    return value_object_like(reader->arena, type, items);
}

static const struct value *read_items(struct reader *reader, size_t count, const struct type *type,
                                      const struct path *path)
{
    if (type->kind == TYPE_TUPLE && count != type->count)
        return FAIL(reader, path, "a tuple of %zu elements is required", type->count);
    if (!arena_has_room(reader->arena, count, sizeof(struct value)))
        return FAIL(reader, path, "the value is too large");

    const struct value **items = NEW_ARRAY(reader->arena, const struct value *, count);
    struct str *keys = type->kind == TYPE_MAP ? NEW_ARRAY(reader->arena, struct str, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        struct path step = {path, PATH_INDEX, .index = (int64_t)i};
        if (keys) {
            struct msgpack_token key;
            if (!msgpack_next(&reader->input, &key) || !is_text(&key))
                return FAIL(reader, path, "a map key is required");
            keys[i] = key.bytes;
            step = (struct path){path, PATH_KEY, .name = key.bytes};
        }
        items[i] = read_value(reader, type_item(type, i), &step);
        if (!items[i])
            return NULL;
    }
    if (type->kind == TYPE_TUPLE)
        return value_tuple(reader->arena, items, count);
    const struct value *value = decoded_collection(reader->arena, type, items, keys, count);
    return value ? value : FAIL(reader, path, "all elements must have the same type");
}

static const struct value *read_known(struct reader *reader, const struct msgpack_token *token,
                                      const struct type *type, const struct path *path)
{
    const struct value *number = type == &type_number ? number_of(reader->arena, token) : NULL;

    if (number)
        return number;
    if (type == &type_dynamic)
        return read_dynamic(reader, token, path);
    if (type == &type_bool && token->kind == MSGPACK_BOOL)
        return value_bool(token->integer);
    if (type == &type_string && is_text(token))
        return value_string(reader->arena, token->bytes);
    if (type->kind == TYPE_OBJECT && token->kind == MSGPACK_MAP)
        return read_object(reader, token->count, type, path);
    if (type_is_sequence(type) ? token->kind == MSGPACK_ARRAY
                               : type->kind == TYPE_MAP && token->kind == MSGPACK_MAP)
        return read_items(reader, token->count, type, path);
    return FAIL(reader, path, "%s required", type_describe(reader->arena, type));
}

static const struct value *read_value(struct reader *reader, const struct type *type,
                                      const struct path *path)
{
    struct msgpack_token token;

    if (!msgpack_next(&reader->input, &token))
        return FAIL(reader, path, "the msgpack data is cut short or invalid");
    if (token.kind == MSGPACK_NIL)
        return type->null;
    if (token.kind == MSGPACK_EXTENSION)
        return read_unknown(reader, &token, type, path);
    if (reader->depth >= JSON_MAX_DEPTH)
        return FAIL(reader, NULL, "the value is nested too deeply");

    reader->depth++;
    const struct value *value = read_known(reader, &token, type, path);
    reader->depth--;
    return value;
}

const struct value *value_from_msgpack(struct arena *arena, struct str bytes,
                                       const struct type *type, struct diags *why)
{
    return read_value(&(struct reader){.arena = arena, .why = why, .input = bytes}, type, NULL);
}
