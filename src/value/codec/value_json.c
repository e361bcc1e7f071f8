#include "value/codec/codec.h"

#include "value/internal.h"
#include "value/number/number.h"

void type_write_json(struct json_writer *json, const struct type *type)
{
    if (!type->depth) {
        json_cstr(json, type_kind_name(type->kind));
        return;
    }
    json_begin_array(json);
    json_cstr(json, type_kind_name(type->kind));
    if (type->element) {
        type_write_json(json, type->element);
    } else {
        bool is_object = type->kind == TYPE_OBJECT;
        (is_object ? json_begin_object : json_begin_array)(json);
        for (size_t i = 0; i < type->count; i++) {
            if (is_object)
                json_key_str(json, type->names[i]);
            type_write_json(json, type->members[i]);
        }
        (is_object ? json_end_object : json_end_array)(json);
    }
    if (type->optional) {
        json_begin_array(json);
        for (size_t i = 0; i < type->count; i++)
            if (type->optional[i])
                json_str(json, type->names[i]);
        json_end_array(json);
    }
    json_end_array(json);
}

/* Builds what a shallow parse left as text. */
static const struct json *expanded(struct arena *arena, const struct json *json)
{
    return json && json->kind == JSON_RAW ? json_parse(arena, json->raw, NULL) : json;
}

static const struct type *tuple_from_json(struct arena *arena, const struct json *json)
{
    if (!json || json->kind != JSON_ARRAY)
        return NULL;
    const struct type **members = NEW_ARRAY(arena, const struct type *, json->count);
    for (size_t i = 0; i < json->count; i++) {
        members[i] = type_from_json(arena, &json->items[i]);
        if (!members[i])
            return NULL;
    }
    return type_tuple(members, json->count);
}

static const struct type *object_from_json(struct arena *arena, const struct json *json,
                                           const struct json *optional)
{
    if (!json || json->kind != JSON_OBJECT || (optional && optional->kind != JSON_ARRAY))
        return NULL;
    struct type_attr *attrs = NEW_ARRAY(arena, struct type_attr, json->count);
    for (size_t i = 0; i < json->count; i++) {
        attrs[i] = (struct type_attr){.name = json->keys[i].string,
                                      .type = type_from_json(arena, &json->items[i])};
        if (!attrs[i].type)
            return NULL;
    }
    const struct type *type = type_object(attrs, json->count);
    for (size_t i = 1; i < json->count; i++)
        if (str_equal(attrs[i - 1].name, attrs[i].name))
            return NULL;
    for (size_t i = 0; optional && i < optional->count; i++) {
        ptrdiff_t index = type_attr_index(type, optional->items[i].string);
        if (index < 0)
            return NULL;
        attrs[index].optional = true;
    }
    return optional ? type_object(attrs, json->count) : type;
}

const struct type *type_from_json(struct arena *arena, const struct json *json)
{
    static const struct type *const simple[] = {&type_string, &type_number, &type_bool,
                                                &type_dynamic};

    json = expanded(arena, json);
    for (size_t i = 0; json && json->kind == JSON_STRING && i < COUNT_OF(simple); i++)
        if (str_is(json->string, type_kind_name(simple[i]->kind)))
            return simple[i];
    if (!json || json->kind != JSON_ARRAY || json->count < 2)
        return NULL;

    struct str name = json->items[0].string;
    const struct json *argument = expanded(arena, &json->items[1]);
    if (str_is(name, "object") && json->count <= 3)
        return object_from_json(arena, argument,
                                json->count == 3 ? expanded(arena, &json->items[2]) : NULL);
    if (json->count != 2)
        return NULL;
    if (str_is(name, "tuple"))
        return tuple_from_json(arena, argument);
    for (enum type_kind kind = TYPE_LIST; kind <= TYPE_MAP; kind++) {
        if (str_is(name, type_kind_name(kind))) {
            const struct type *element = type_from_json(arena, argument);
            return element ? type_collection(kind, element) : NULL;
        }
    }
    return NULL;
}

const struct type *constraint_on_item(const struct value *container, const struct type *constraint,
                                      size_t index)
{
    if (constraint->element)
        return constraint->element;
    if (constraint == container->type)
        return constraint->members[index];
    if (constraint->kind == TYPE_TUPLE && index < constraint->count)
        return constraint->members[index];
    ptrdiff_t found = container->keys ? type_attr_index(constraint, container->keys[index]) : -1;
    return found < 0 ? container->items[index]->type : constraint->members[found];
}

static bool write_number(struct json_writer *json, const struct value *number)
{
    const int64_t exact_in_any_precision = (int64_t)1 << 53;
    int64_t small = number->number.small;

    if (number_is_infinite(number)) {
        json_null(json);
        return false;
    }
    if (!number->number.big && small < exact_in_any_precision && small > -exact_in_any_precision) {
        json_int(json, small);
        return true;
    }
    struct arena *scratch = arena_new_scratch();
    json_raw(json, number_format(scratch, number));
    arena_free(scratch);
    return true;
}

static bool write_container(struct json_writer *json, const struct value *value,
                            const struct type *type)
{
    bool keyed = type_is_keyed(value->type);
    bool finite = true;

    (keyed ? json_begin_object : json_begin_array)(json);
    for (size_t i = 0; i < value->count; i++) {
        if (keyed)
            json_key_str(json, value->keys[i]);
        finite &= value_write_json(json, value->items[i], constraint_on_item(value, type, i));
    }
    (keyed ? json_end_object : json_end_array)(json);
    return finite;
}

bool value_write_json(struct json_writer *json, const struct value *value, const struct type *type)
{
    if (type == &type_dynamic && value->type != &type_dynamic) {
        json_begin_object(json);
        json_key(json, "value");
        bool finite = value_write_json(json, value, value->type);
        json_key(json, "type");
        type_write_json(json, value->type);
        json_end_object(json);
        return finite;
    }
    if (!value_is_present(value))
        json_null(json);
    else if (value->type == &type_bool)
        json_bool(json, value->boolean);
    else if (value->type == &type_string)
        json_str(json, value->string);
    else if (value->type == &type_number)
        return write_number(json, value);
    else
        return write_container(json, value, type);
    return true;
}

const struct value *decoded_collection(struct arena *arena, const struct type *type,
                                       const struct value *const *items, const struct str *keys,
                                       size_t count)
{
    if (!values_common_type(items, count))
        return NULL;
    if (type->kind == TYPE_LIST)
        return value_list(arena, type->element, items, count);
    if (type->kind == TYPE_SET)
        return value_set(arena, type->element, items, count);

    struct value_entry *entries = NEW_ARRAY(arena, struct value_entry, count);
    for (size_t i = 0; i < count; i++)
        entries[i] = (struct value_entry){keys[i], items[i]};
    return value_map(arena, type->element, entries, count);
}

struct reader {
    struct arena *arena;
    struct diags *why;
};

#define FAIL(reader, ...) value_misfit((reader)->why, __VA_ARGS__)

static const struct value *read_value(const struct reader *reader, const struct json *json,
                                      const struct type *type, const struct path *path);

/* A primitive may be written as another that converts to it, as older states do. */
static const struct value *read_primitive(const struct reader *reader, const struct json *json,
                                          const struct type *type, const struct path *path)
{
    const struct value *value = NULL;

    if (json->kind == JSON_NUMBER && type == &type_string)
        return value_string(reader->arena, json->raw);
    if (json->kind != JSON_ARRAY && json->kind != JSON_OBJECT)
        value = value_from_plain_json(reader->arena, json);
    if (value && value->type != type)
        value = value_convert(reader->arena, value, type, NULL);
    return value ? value : FAIL(reader, path, "a %s is required", type_kind_name(type->kind));
}

static const struct value *read_object(const struct reader *reader, const struct json *json,
                                       const struct type *type, const struct path *path)
{
    const struct value **items = NEW_ARRAY(reader->arena, const struct value *, type->count);

    for (size_t i = 0; i < type->count; i++)
        items[i] = type->members[i]->null;
    for (size_t i = 0; i < json->count; i++) {
        struct str name = json->keys[i].string;
        bool in_order = i < type->count && str_equal(name, type->names[i]);
        ptrdiff_t index = in_order ? (ptrdiff_t)i : type_attr_index(type, name);
        if (index < 0)
            return FAIL(reader, path, "unsupported attribute \"%s\"", name.ptr);
        struct path step = {path, PATH_ATTR, .name = name};
        items[index] = read_value(reader, &json->items[i], type->members[index], &step);
        if (!items[index])
            return NULL;
    }
    return value_object_like(reader->arena, type, items);
}

static const struct value *read_items(const struct reader *reader, const struct json *json,
                                      const struct type *type, const struct path *path)
{
    if (type->kind == TYPE_TUPLE && json->count != type->count)
        return FAIL(reader, path, "a tuple of %zu elements is required", type->count);

    const struct value **items = NEW_ARRAY(reader->arena, const struct value *, json->count);
    struct str *keys = json->keys ? NEW_ARRAY(reader->arena, struct str, json->count) : NULL;
    for (size_t i = 0; i < json->count; i++) {
        struct path step = {path, PATH_INDEX, .index = (int64_t)i};
        if (keys)
            step = (struct path){path, PATH_KEY, .name = keys[i] = json->keys[i].string};
        items[i] = read_value(reader, &json->items[i], type_item(type, i), &step);
        if (!items[i])
            return NULL;
    }
    if (type->kind == TYPE_TUPLE)
        return value_tuple(reader->arena, items, json->count);
    const struct value *value = decoded_collection(reader->arena, type, items, keys, json->count);
    return value ? value : FAIL(reader, path, "all elements must have the same type");
}

static const struct value *read_value(const struct reader *reader, const struct json *json,
                                      const struct type *type, const struct path *path)
{
    json = expanded(reader->arena, json);
    if (!json)
        return FAIL(reader, path, "a value is required");
    if (json->kind == JSON_NULL)
        return type->null;
    if (type_is_primitive(type))
        return read_primitive(reader, json, type, path);
    if (type == &type_dynamic) {
        const struct type *actual = type_from_json(reader->arena, json_get(json, "type"));
        return actual ? read_value(reader, json_get(json, "value"), actual, path)
                      : FAIL(reader, path, "a value and a valid type are required");
    }
    if (json->kind != (type_is_keyed(type) ? JSON_OBJECT : JSON_ARRAY))
        return FAIL(reader, path, "%s required", type_describe(reader->arena, type));
    return type->kind == TYPE_OBJECT ? read_object(reader, json, type, path)
                                     : read_items(reader, json, type, path);
}

const struct value *value_from_json(struct arena *arena, const struct json *json,
                                    const struct type *type, struct diags *why)
{
    return read_value(&(struct reader){arena, why}, json, type, NULL);
}

static const struct value *plain_container(struct arena *arena, const struct json *json)
{
    const struct value **items = NEW_ARRAY(arena, const struct value *, json->count);
    for (size_t i = 0; i < json->count; i++) {
        items[i] = value_from_plain_json(arena, &json->items[i]);
        if (!items[i])
            return NULL;
    }
    if (json->kind == JSON_ARRAY)
        return value_tuple(arena, items, json->count);

    struct value_entry *entries = NEW_ARRAY(arena, struct value_entry, json->count);
    for (size_t i = 0; i < json->count; i++)
        entries[i] = (struct value_entry){json->keys[i].string, items[i]};
    return value_object(arena, entries, json->count);
}

const struct value *value_from_plain_json(struct arena *arena, const struct json *json)
{
    json = expanded(arena, json);
    if (!json)
        return NULL;
    switch (json->kind) {
    case JSON_NULL:
        return &value_untyped_null;
    case JSON_BOOL:
        return value_bool(json->boolean);
    case JSON_NUMBER:
        return number_parse(arena, json->raw);
    case JSON_STRING:
        return value_string(arena, json->string);
    default:
        return plain_container(arena, json);
    }
}
