#include "testrun/mock_values.h"

#include "base/bytes.h"

struct filling {
    struct arena *arena;
    enum mock_fill fill;
    struct diags *why;
};

static const struct value *random_word(struct arena *arena)
{
    static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    char word[8];
    struct str noise = bytes_random(arena, sizeof(word));

    for (size_t i = 0; i < sizeof(word); i++)
        word[i] = alphabet[(unsigned char)noise.ptr[i] % (sizeof(alphabet) - 1)];
    return value_string(arena, (struct str){word, sizeof(word)});
}

static bool has_keys(const struct value *value)
{
    return value && value_is_present(value) && type_is_keyed(value->type);
}

static const struct value *given_member(const struct value *given, struct str name)
{
    return has_keys(given) ? value_get_str(given, name) : NULL;
}

static const struct value *complete(struct arena *arena, const struct type *type,
                                    const struct value *given);

static const struct value *complete_items(struct arena *arena, const struct type *element,
                                          const struct value *given)
{
    const struct value **items = NEW_ARRAY(arena, const struct value *, given->count);

    for (size_t i = 0; i < given->count; i++)
        items[i] = complete(arena, element, given->items[i]);
    if (!has_keys(given))
        return value_tuple(arena, items, given->count);

    struct value_entries entries = {0};
    for (size_t i = 0; i < given->count; i++)
        VEC_PUSH(arena, &entries, {given->keys[i], items[i]});
    return value_object(arena, entries.items, entries.len);
}

/* `given` with whatever `type` has and it lacks made up. The result is still to be converted. */
static const struct value *complete(struct arena *arena, const struct type *type,
                                    const struct value *given)
{
    if (type->kind == TYPE_OBJECT && (!given || has_keys(given))) {
        const struct value **items = NEW_ARRAY(arena, const struct value *, type->count);
        for (size_t i = 0; i < type->count; i++)
            items[i] = complete(arena, type->members[i], given_member(given, type->names[i]));
        return value_object_like(arena, type, items);
    }
    if (given && type_is_collection(type) && value_is_present(given) &&
        !type_is_primitive(given->type))
        return complete_items(arena, type->element, given);
    if (given)
        return given;

    switch (type->kind) {
    case TYPE_STRING:
        return random_word(arena);
    case TYPE_NUMBER:
        return value_int(arena, 0);
    case TYPE_BOOL:
        return value_bool(false);
    case TYPE_LIST:
    case TYPE_SET:
        return value_tuple(arena, NULL, 0);
    case TYPE_MAP:
        return value_object(arena, NULL, 0);
    default:
        return value_null(arena, type);
    }
}

static const struct value *make_up(const struct filling *filling, const struct schema_field *field,
                                   const struct value *given)
{
    struct arena *arena = filling->arena;

    if (filling->fill == FILL_NULLS_WITH_UNKNOWNS)
        return value_unknown(arena, field->type);
    /* One object given for a nested collection describes its elements, and there are none. */
    if (field->nested && type_is_collection(field->type) && field->nesting != NESTING_MAP &&
        has_keys(given))
        given = NULL;

    const struct value *value =
        value_convert(arena, complete(arena, field->type, given), field->type, filling->why);
    if (!value)
        diag_set_cause(filling->why, "attribute \"%s\": %s", field->name,
                       diags_cause(filling->why));
    return value;
}

static const struct value *fill_object(const struct filling *filling, const struct schema *schema,
                                       const struct value *object, const struct value *given);

static const struct value *fill_field(const struct filling *filling,
                                      const struct schema_field *field, const struct value *value,
                                      const struct value *given)
{
    if (filling->fill == FILL_UNKNOWNS ? !value_is_known(value)
                                       : field->computed && value_is_null(value))
        return make_up(filling, field, given);
    if (!field->nested || !value_is_present(value) || value->count == 0)
        return value;
    if (field->nesting == NESTING_SINGLE || field->nesting == NESTING_GROUP)
        return fill_object(filling, field->nested, value, given);

    const struct value **items = NEW_ARRAY(filling->arena, const struct value *, value->count);
    for (size_t i = 0; i < value->count; i++)
        if (!(items[i] = fill_object(filling, field->nested, value->items[i], given)))
            return NULL;
    return value_with_items(filling->arena, value, items);
}

static const struct value *fill_object(const struct filling *filling, const struct schema *schema,
                                       const struct value *object, const struct value *given)
{
    if (!value_is_present(object))
        return object;

    const struct value **items = NEW_ARRAY(filling->arena, const struct value *, schema->count);
    for (size_t i = 0; i < schema->count; i++) {
        items[i] = fill_field(filling, &schema->fields[i], object->items[i],
                              given_member(given, schema->type->names[i]));
        if (!items[i])
            return NULL;
    }
    return value_object_like(filling->arena, schema->type, items);
}

const struct value *mock_fill(struct arena *arena, enum mock_fill fill, const struct schema *schema,
                              const struct value *object, const struct value *given,
                              struct diags *why)
{
    return fill_object(&(struct filling){.arena = arena, .fill = fill, .why = why}, schema, object,
                       given);
}
