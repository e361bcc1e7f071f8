/*
 * Converting values. Whether a conversion exists depends on the types alone, so that an empty list
 * or an unknown is refused exactly when a full one would be; only then are the values visited.
 */
#include "value/convert.h"

#include "value/internal.h"
#include "value/marks.h"
#include "value/number/number.h"
#include "value/partial.h"
#include "value/text.h"

struct converter {
    struct arena *arena;
    struct diags *why;
    const struct path **fault; /* where a conversion failed, if `why` asks */
};

static const struct value *convert(const struct converter *converter, const struct value *value,
                                   const struct type *wanted, const struct path *path);

void *value_misfit(struct diags *why, const struct path *path, const char *format, ...)
{
    if (!why)
        return NULL;

    struct arena *arena = why->arena;
    struct buf out = {.arena = arena};
    struct paths steps = path_steps(arena, path);
    VEC_EACH (each, &steps) {
        const struct path *step = *each;
        buf_puts(&out, step->kind == PATH_ATTR ? "attribute " : "element ");
        if (step->kind == PATH_INDEX)
            buf_printf(&out, "%lld", (long long)step->index);
        else if (step->kind == PATH_ELEMENT)
            buf_puts(&out, "of the set");
        else
            text_add_quoted(&out, step->name);
        buf_puts(&out, ": ");
    }
    va_list args;
    va_start(args, format);
    buf_puts(&out, cstr_vformat(arena, format, args));
    va_end(args);
    return diag_because_null(why, "%s", buf_cstr(&out));
}

static const struct path *note_fault(const struct converter *converter, const struct path *path)
{
    if (converter->why)
        *converter->fault = path_copy(converter->arena, path);
    return path;
}

#define FAIL(converter, path, ...)                                                                 \
    value_misfit((converter)->why, note_fault(converter, path), __VA_ARGS__)

static struct path member_step(const struct type *structure, size_t index,
                               const struct path *parent)
{
    if (structure->kind == TYPE_OBJECT)
        return (struct path){parent, PATH_ATTR, .name = structure->names[index]};
    return (struct path){parent, PATH_INDEX, .index = (int64_t)index};
}

static void *explain(const struct converter *converter, const struct type *from,
                     const struct type *to, const struct path *path);

static void *explain_structure(const struct converter *converter, const struct type *from,
                               const struct type *to, const struct path *path)
{
    for (size_t i = 0; i < to->count; i++) {
        ptrdiff_t index = to->names ? type_attr_index(from, to->names[i]) : (ptrdiff_t)i;
        if (index < 0 && !(to->optional && to->optional[i]))
            return FAIL(converter, path, "attribute \"%s\" is required", to->names[i].ptr);
        struct path step = member_step(to, i, path);
        if (index >= 0 &&
            !conversion_exists(converter->arena, from->members[index], to->members[i]))
            return explain(converter, from->members[index], to->members[i], &step);
    }
    BUG("no member is at fault");
}

static void *explain_collection(const struct converter *converter, const struct type *from,
                                const struct type *to, const struct path *path)
{
    if (from->element)
        return explain(converter, from->element, to->element, path);
    for (size_t i = 0; i < from->count; i++) {
        struct path step = member_step(from, i, path);
        if (step.kind == PATH_ATTR)
            step.kind = PATH_KEY;
        if (!conversion_exists(converter->arena, from->members[i], to->element))
            return explain(converter, from->members[i], to->element, &step);
    }
    return FAIL(converter, path, "all %s elements must have the same type",
                type_kind_name(to->kind));
}

/* Finds the place where the types disagree. */
static void *explain(const struct converter *converter, const struct type *from,
                     const struct type *to, const struct path *path)
{
    if (to->element && (to->kind == TYPE_MAP ? type_is_keyed(from) : type_is_sequence(from)))
        return explain_collection(converter, from, to, path);
    if (from->kind == TYPE_TUPLE && to->kind == TYPE_TUPLE && from->count != to->count)
        return FAIL(converter, path, "a tuple of %zu elements is required, but this has %zu",
                    to->count, from->count);
    if (from->kind == to->kind)
        return explain_structure(converter, from, to, path);
    return FAIL(converter, path, "%s required, but have %s", type_describe(converter->arena, to),
                type_describe(converter->arena, from));
}

/* `to`, with what `from` says about its dynamic parts. */
static const struct type *fill_dynamic(struct arena *arena, const struct type *from,
                                       const struct type *to)
{
    if (!to->has_dynamic || !from || from == &type_dynamic)
        return to;
    if (to == &type_dynamic)
        return from;
    if (to->element) {
        const struct type *element =
            from->element ? from->element : type_unify(arena, from->members, from->count);
        return type_collection(to->kind, fill_dynamic(arena, element, to->element));
    }
    const struct type **members = NEW_ARRAY(arena, const struct type *, to->count);
    for (size_t i = 0; i < to->count; i++) {
        ptrdiff_t index = to->names ? type_attr_index(from, to->names[i]) : (ptrdiff_t)i;
        bool given = index >= 0 && (size_t)index < from->count;
        members[i] =
            fill_dynamic(arena, given ? from->members[index] : from->element, to->members[i]);
    }
    return type_with_members(arena, to, members);
}

/* An unknown collection that keeps the members of `value`, or NULL. */
static const struct value *convert_members(struct arena *arena, const struct value *value,
                                           const struct type *type, const struct type *wanted)
{
    const struct value *members = partial_parts(value, MAKEUP_MEMBERS);

    if (!members || !wanted->element)
        return NULL;
    enum type_kind kind = wanted->kind == TYPE_MAP ? TYPE_MAP : TYPE_LIST;
    members = value_convert(arena, members, type_collection(kind, wanted->element), NULL);
    return members ? value_mark(arena, partial_members(arena, type, members), value->marks) : NULL;
}

static const struct value *convert_absent(struct arena *arena, const struct value *value,
                                          const struct type *wanted)
{
    const struct type *type = fill_dynamic(arena, value->type, type_without_optional(wanted));
    if (type == value->type)
        return value;
    const struct value *result = convert_members(arena, value, type, wanted);
    if (result)
        return result;
    result = value_retype(arena, value, type);
    if (value_is_null(value) || value->type == &type_dynamic)
        return result;

    struct length_range length = value_length_range(value);
    struct refinement certain = {
        .not_null = value->refinement && value->refinement->not_null,
        .min_length = type->kind == TYPE_SET && length.min ? 1 : length.min,
        .max_length = length.max,
        .has_max_length = length.max != SIZE_MAX,
    };
    return value_refine(arena, result, &certain);
}

static const struct value *convert_primitive(const struct converter *converter,
                                             const struct value *value, const struct type *wanted,
                                             const struct path *path)
{
    struct arena *arena = converter->arena;

    if (value->type == &type_bool)
        return value_cstr(arena, value->boolean ? "true" : "false");
    if (value->type == &type_number)
        return value_string(arena, number_format(arena, value));
    if (wanted == &type_number) {
        const struct value *number = number_parse(arena, value->string);
        if (!number && number_is_well_formed(value->string))
            return FAIL(converter, path, "the number is outside " NUMBER_RANGE_TEXT);
        return number ? number : FAIL(converter, path, "a number is required");
    }
    if (str_is(value->string, "true") || str_is(value->string, "1"))
        return value_bool(true);
    if (str_is(value->string, "false") || str_is(value->string, "0"))
        return value_bool(false);
    return FAIL(converter, path, "a bool is required");
}

static bool convert_items(const struct converter *converter, const struct value *container,
                          const struct value **items, const struct type *wanted,
                          const struct path *path)
{
    for (size_t i = 0; i < container->count; i++) {
        struct path step = value_item_step(container, i, path);
        items[i] = convert(converter, items[i], wanted, &step);
        if (!items[i])
            return false;
    }
    return true;
}

/* Where the wanted type left something open, the converted items may still differ. */
static bool harmonize_items(const struct converter *converter, const struct value *container,
                            const struct value **items, enum type_kind kind,
                            const struct path *path)
{
    const struct type **types = NEW_ARRAY(converter->arena, const struct type *, container->count);
    for (size_t i = 0; i < container->count; i++)
        types[i] = items[i]->type;

    const struct type *unified =
        kind == TYPE_SET ? &type_dynamic : type_unify(converter->arena, types, container->count);
    if (unified && !convert_items(converter, container, items, unified, path))
        return false;
    if (unified && values_common_type(items, container->count))
        return true;
    FAIL(converter, path, "all %s elements must have the same type", type_kind_name(kind));
    return false;
}

static const struct value *convert_to_collection(const struct converter *converter,
                                                 const struct value *value,
                                                 const struct type *wanted, const struct path *path)
{
    struct arena *arena = converter->arena;
    const struct type *from = value->type;
    const struct type *element =
        from->element ? wanted->element : conversion_element(arena, from, wanted);
    struct length_range length = value_length_range(value);

    if (!element)
        return explain(converter, from, wanted, path);
    if (element == &type_dynamic && from->element)
        element = from->element;
    if (wanted->kind == TYPE_LIST && length.min != length.max)
        return type_list(fill_dynamic(arena, from->element, element))->unknown;

    const struct value **items = NEW_ARRAY(arena, const struct value *, value->count);
    for (size_t i = 0; i < value->count; i++)
        items[i] = value->items[i];
    if (!convert_items(converter, value, items, element, path))
        return NULL;
    if (element->has_dynamic && value->count &&
        !harmonize_items(converter, value, items, wanted->kind, path))
        return NULL;

    if (wanted->kind == TYPE_LIST)
        return value_list(arena, element, items, value->count);
    if (wanted->kind == TYPE_SET)
        return value_set(arena, element, items, value->count);
    bool keys_last = from->kind == TYPE_OBJECT || value->lasting || arena_is_scratch(arena);
    return container_new(arena, type_map(collection_element(element, items, value->count)), items,
                         keys_last ? value->keys : keys_copy(arena, value->keys, value->count),
                         value->count);
}

static const struct value *convert_to_structure(const struct converter *converter,
                                                const struct value *value,
                                                const struct type *wanted, const struct path *path)
{
    const struct value **items = NEW_ARRAY(converter->arena, const struct value *, wanted->count);

    for (size_t i = 0; i < wanted->count; i++) {
        const struct type *member = wanted->members[i];
        ptrdiff_t index = wanted->names ? value_key_index(value, wanted->names[i]) : (ptrdiff_t)i;
        if (index < 0 && !(wanted->optional && wanted->optional[i]))
            return FAIL(converter, path, "attribute \"%s\" is required", wanted->names[i].ptr);
        if (index < 0) {
            items[i] = member->null;
            continue;
        }
        const struct value *item = value->items[index];
        struct path step = member_step(wanted, i, path);
        if (value->type->element && !conversion_exists(converter->arena, item->type, member))
            return explain(converter, item->type, member, &step);
        items[i] = convert(converter, item, member, &step);
        if (!items[i])
            return NULL;
    }
    return value_object_like(converter->arena, wanted, items);
}

static const struct value *convert(const struct converter *converter, const struct value *value,
                                   const struct type *wanted, const struct path *path)
{
    if (wanted == &type_dynamic || value->type == type_without_optional(wanted))
        return value;
    if (!value_is_present(value))
        return convert_absent(converter->arena, value, wanted);
    if (wanted->element == &type_dynamic && wanted->kind == value->type->kind)
        return value;

    const struct value *result;
    if (type_is_primitive(wanted))
        result = convert_primitive(converter, value, wanted, path);
    else if (wanted->element)
        result = convert_to_collection(converter, value, wanted, path);
    else
        result = convert_to_structure(converter, value, wanted, path);
    return value_mark(converter->arena, result, value->marks);
}

/* The keys of a marked map are as secret as its items, so a message must not lead through one. */
static void hide_secret_keys(struct arena *arena, const struct value *value,
                             const struct path *fault, struct diags *why)
{
    struct paths steps = path_steps(arena, fault);

    for (size_t i = 0; value && i < steps.len; i++) {
        if (value->marks && type_is_keyed(value->type)) {
            const char *cause = strrchr(diags_cause(why), ':');
            value_misfit(why, steps.items[i]->parent, "inside %s%s", value_describe(arena, value),
                         cause);
            return;
        }
        ptrdiff_t index = path_step_index(value, steps.items[i]);
        value = index < 0 ? NULL : value_mark(arena, value->items[index], value->marks);
    }
}

const struct value *value_convert(struct arena *arena, const struct value *value,
                                  const struct type *wanted, struct diags *why)
{
    const struct path *fault = NULL;
    struct converter converter = {.arena = arena, .why = why, .fault = &fault};
    const struct value *result = conversion_exists(arena, value->type, wanted)
                                     ? convert(&converter, value, wanted, NULL)
                                     : explain(&converter, value->type, wanted, NULL);

    if (!result && why && value->deep_marks)
        hide_secret_keys(arena, value, fault, why);
    return result;
}
