#include "hcl/eval/typeexpr.h"

#include "base/buf.h"
#include "base/map.h"
#include "base/suggest.h"
#include "hcl/eval/eval.h"
#include "hcl/eval/type_defaults.h"
#include "hcl/syntax/tree.h"
#include "value/convert.h"

/* A type with its defaults. `type` is NULL after an error. */
struct constraint {
    const struct type *type;
    const struct type_defaults *defaults;
};

struct attribute_constraint {
    struct constraint constraint;
    const struct value *fallback;
    bool optional;
};

static const char invalid[] = "Invalid type specification";

static const struct type_name {
    const char *name;
    enum type_kind kind;
    const struct type *simple;
    const char *example;
} type_names[] = {
    {"any", TYPE_DYNAMIC, &type_dynamic},
    {"bool", TYPE_BOOL, &type_bool},
    {"number", TYPE_NUMBER, &type_number},
    {"string", TYPE_STRING, &type_string},
    {"list", TYPE_LIST, .example = "list(string)"},
    {"set", TYPE_SET, .example = "set(string)"},
    {"map", TYPE_MAP, .example = "map(string)"},
    {"tuple", TYPE_TUPLE, .example = "tuple([string, number])"},
    {"object", TYPE_OBJECT, .example = "object({ name = string })"},
};

static struct constraint parse(struct arena *arena, const struct expr *expr, struct diags *diags);

static struct constraint with_defaults(struct arena *arena, struct type_defaults defaults,
                                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (defaults.inside[i] || (defaults.values && defaults.values[i]))
            return (struct constraint){defaults.type, CLONE(arena, &defaults)};
    return (struct constraint){.type = defaults.type};
}

static struct constraint parse_collection(struct arena *arena, enum type_kind kind,
                                          const struct expr *arg, struct diags *diags)
{
    struct constraint element = parse(arena, arg, diags);

    if (!element.type)
        return element;
    struct type_defaults defaults = {.inside = CLONE(arena, &element.defaults)};
    if (kind == TYPE_MAP)
        defaults.type = type_map(element.type);
    else
        defaults.type = kind == TYPE_SET ? type_set(element.type) : type_list(element.type);
    return with_defaults(arena, defaults, 1);
}

static struct constraint parse_tuple(struct arena *arena, const struct exprs *items,
                                     struct diags *diags)
{
    const struct type **members = NEW_ARRAY(arena, const struct type *, items->len);
    struct type_defaults defaults = {
        .inside = NEW_ARRAY(arena, const struct type_defaults *, items->len)};
    bool valid = true;

    for (size_t i = 0; i < items->len; i++) {
        struct constraint member = parse(arena, items->items[i], diags);
        members[i] = member.type;
        defaults.inside[i] = member.defaults;
        valid &= member.type != NULL;
    }
    if (!valid)
        return (struct constraint){0};
    defaults.type = type_tuple(members, items->len);
    return with_defaults(arena, defaults, items->len);
}

static const struct value *parse_fallback(struct arena *arena, const struct expr *expr,
                                          struct constraint constraint, struct diags *diags)
{
    const struct value *value = eval_constant(arena, expr, diags);
    struct diags why = {.arena = arena};

    if (!value)
        return NULL;
    value = value_convert(arena, value, constraint.type, &why);
    if (!value)
        return diag_fail_null(diags, expr->range, "Invalid default value for optional attribute",
                              "This default does not fit the attribute's type: %s.",
                              diags_cause(&why));
    return type_defaults_apply(arena, constraint.defaults, value);
}

static bool parse_attribute(struct arena *arena, const struct expr *expr,
                            struct attribute_constraint *attribute, struct diags *diags)
{
    const char *name;
    struct exprs args = {0};

    attribute->optional = expr_as_call(arena, expr, &name, &args) && cstr_equal(name, "optional");
    if (attribute->optional && (args.len == 0 || args.len > 2))
        return diag_fail(diags, expr->range, invalid,
                         "optional() takes a type, and after it perhaps a default value.");
    attribute->constraint = parse(arena, attribute->optional ? args.items[0] : expr, diags);
    if (!attribute->constraint.type || !attribute->optional || args.len == 1)
        return attribute->constraint.type != NULL;
    attribute->fallback = parse_fallback(arena, args.items[1], attribute->constraint, diags);
    return attribute->fallback != NULL;
}

static struct constraint object_constraint(struct arena *arena, const struct map *attributes)
{
    size_t count = attributes->len;
    struct type_attr *attrs = NEW_ARRAY(arena, struct type_attr, count);

    for (size_t i = 0; i < count; i++) {
        const struct attribute_constraint *attribute = attributes->entries[i].value;
        attrs[i] = (struct type_attr){.name = attributes->entries[i].key,
                                      .type = attribute->constraint.type,
                                      .optional = attribute->optional};
    }
    struct type_defaults defaults = {.type = type_object(attrs, count),
                                     .inside =
                                         NEW_ARRAY(arena, const struct type_defaults *, count),
                                     .values = NEW_ARRAY(arena, const struct value *, count)};
    for (size_t i = 0; i < count; i++) {
        const struct attribute_constraint *attribute = map_get_str(attributes, attrs[i].name);
        defaults.inside[i] = attribute->constraint.defaults;
        defaults.values[i] = attribute->fallback;
    }
    return with_defaults(arena, defaults, count);
}

static struct constraint parse_object(struct arena *arena, const struct expr_pairs *pairs,
                                      struct diags *diags)
{
    struct map attributes = {0};
    size_t errors = diags->errors;

    VEC_EACH (pair, pairs) {
        const char *name = expr_as_keyword(arena, pair->key);
        struct attribute_constraint *attribute = NEW(arena, struct attribute_constraint);
        if (!name)
            diag_error(diags, pair->key->range, invalid,
                       "An attribute's name is written here as a bare word, without quotes.");
        else if (map_get(&attributes, name))
            diag_error(diags, pair->key->range, invalid,
                       "This object type already has an attribute named \"%s\".", name);
        else if (parse_attribute(arena, pair->value, attribute, diags))
            map_put(arena, &attributes, name, attribute);
    }
    return diags->errors > errors ? (struct constraint){0} : object_constraint(arena, &attributes);
}

static const struct type_name *find_name(struct arena *arena, const struct expr *expr,
                                         const char *name, struct diags *diags)
{
    struct suggestion near = {.given = name};

    for (size_t i = 0; i < COUNT_OF(type_names); i++) {
        if (cstr_equal(type_names[i].name, name))
            return &type_names[i];
        suggest_consider(&near, type_names[i].name);
    }
    if (cstr_equal(name, "optional"))
        diag_error(diags, expr->range, invalid,
                   "optional(TYPE) can stand only for an attribute of an object type.");
    else
        diag_error(diags, expr->range, invalid, "There is no type named \"%s\".%s", name,
                   suggest_sentence(arena, &near));
    return NULL;
}

static struct constraint parse(struct arena *arena, const struct expr *expr, struct diags *diags)
{
    const char *keyword = expr_as_keyword(arena, expr);
    const char *name = keyword;
    struct exprs args = {0};
    struct exprs items;
    struct expr_pairs pairs;

    if (!keyword && !expr_as_call(arena, expr, &name, &args)) {
        diag_error(diags, expr->range, invalid,
                   "A type is written like string or list(number), without quotes.");
        return (struct constraint){0};
    }
    const struct type_name *row = find_name(arena, expr, name, diags);
    if (!row)
        return (struct constraint){0};
    if (row->simple && keyword)
        return (struct constraint){.type = row->simple};
    if (args.len == 1 && row->kind == TYPE_TUPLE && expr_as_list(arena, args.items[0], &items))
        return parse_tuple(arena, &items, diags);
    if (args.len == 1 && row->kind == TYPE_OBJECT && expr_as_map(arena, args.items[0], &pairs))
        return parse_object(arena, &pairs, diags);
    if (args.len == 1 && !row->simple && row->kind != TYPE_TUPLE && row->kind != TYPE_OBJECT)
        return parse_collection(arena, row->kind, args.items[0], diags);
    diag_error(diags, expr->range, invalid, "This type is written like %s.",
               row->simple ? row->name : row->example);
    return (struct constraint){0};
}

const struct type *typeexpr_parse(struct arena *arena, const struct expr *expr,
                                  const struct type_defaults **defaults, struct diags *diags)
{
    struct constraint constraint = parse(arena, expr, diags);

    if (defaults)
        *defaults = constraint.defaults;
    return constraint.type;
}
