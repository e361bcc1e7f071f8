#include "state/backend/arguments.h"

#include "base/suggest.h"
#include "value/convert.h"
#include "value/marks.h"

struct decoding {
    struct arena *arena;
    struct range range;
    struct diags *diags;
};

const struct backend_argument *arguments_find(const struct backend_argument *table, struct str name)
{
    for (; table->name; table++)
        if (str_is(name, table->name))
            return table;
    return NULL;
}

static const struct type *table_type(struct arena *arena, const struct backend_argument *table)
{
    VEC(struct type_attr) attrs = {0};

    for (; table->name; table++)
        VEC_PUSH(arena, &attrs,
                 (struct type_attr){str_from(table->name),
                                    table->type ? table->type : table_type(arena, table->nested)});
    return type_object(attrs.items, attrs.len);
}

static bool check_names(const struct decoding *decoding, const struct backend_argument *table,
                        const struct value *given)
{
    size_t errors = decoding->diags->errors;

    for (size_t i = 0; i < given->count; i++) {
        struct suggestion near = {.given = given->keys[i].ptr};
        if (arguments_find(table, given->keys[i]))
            continue;
        for (const struct backend_argument *known = table; known->name; known++)
            suggest_consider(&near, known->name);
        diag_error(decoding->diags, decoding->range, "Unsupported argument",
                   "There is no argument named \"%s\".%s", near.given,
                   suggest_sentence(decoding->arena, &near));
    }
    return decoding->diags->errors == errors;
}

static const struct value *decode_object(const struct decoding *decoding, const char *name,
                                         const struct backend_argument *table,
                                         const struct value *given);

static bool asks_for_something(const struct value *value)
{
    return value_is_present(value) && !(value->type == &type_bool && !value_as_bool(value)) &&
           !(value->type == &type_string && !value_as_str(value).len);
}

static const struct value *decode_argument(const struct decoding *decoding,
                                           const struct backend_argument *argument,
                                           const struct value *given)
{
    struct arena *arena = decoding->arena;
    struct diags why = {.arena = arena};

    if (!given || !value_is_present(given))
        return value_null(arena,
                          argument->type ? argument->type : table_type(arena, argument->nested));
    if (argument->nested)
        return decode_object(decoding, argument->name, argument->nested, given);
    const struct value *value = value_convert(arena, given, argument->type, &why);
    if (!value) {
        diag_error(decoding->diags, decoding->range, "Incorrect attribute value type",
                   "The argument \"%s\" has an unsuitable value: %s.", argument->name,
                   diags_cause(&why));
    } else if (argument->refused && asks_for_something(value)) {
        return diag_fail_null(decoding->diags, decoding->range, "Unsupported backend argument",
                              "tuff does not support the backend argument \"%s\".", argument->name);
    }
    return value;
}

static const struct value *decode_object(const struct decoding *decoding, const char *name,
                                         const struct backend_argument *table,
                                         const struct value *given)
{
    struct value_entries entries = {0};
    bool present = value_is_present(given);

    if (present && given->type->kind != TYPE_OBJECT && given->type->kind != TYPE_MAP)
        return diag_fail_null(decoding->diags, decoding->range, "Incorrect attribute value type",
                              "The %s must be an object.", name);
    bool ok = !present || check_names(decoding, table, given);
    for (; table->name; table++) {
        const struct value *value =
            decode_argument(decoding, table, present ? value_get(given, table->name) : NULL);
        VEC_PUSH(decoding->arena, &entries, (struct value_entry){str_from(table->name), value});
        ok = ok && value;
    }
    return ok ? value_object(decoding->arena, entries.items, entries.len) : NULL;
}

const struct value *arguments_as_recorded(struct arena *arena, const struct backend_argument *table,
                                          const struct value *decoded, const struct type **type)
{
    struct value_entries entries = {0};
    VEC(struct type_attr) attrs = {0};

    for (; table->name; table++) {
        struct str name = str_from(table->name);
        const struct value *value = value_get_str(decoded, name);
        if (table->opentofu && value_is_null(value))
            continue;
        VEC_PUSH(arena, &entries, (struct value_entry){name, value});
        VEC_PUSH(
            arena, &attrs,
            (struct type_attr){name, table->type ? table->type : table_type(arena, table->nested)});
    }
    *type = type_object(attrs.items, attrs.len);
    return value_object(arena, entries.items, entries.len);
}

const struct value *arguments_decode(struct arena *arena, const struct backend_argument *table,
                                     const struct value *given, struct range range,
                                     struct diags *diags)
{
    struct decoding decoding = {.arena = arena, .range = range, .diags = diags};

    return decode_object(&decoding, "configuration", table,
                         value_unmark_deep(arena, given, MARKS_ALL));
}
