#include "provider/stored.h"

#include "value/codec/json.h"

/* Whether the members of `json` have types of their own to be checked against. */
static bool has_typed_members(const struct json *json, const struct type *type)
{
    if (json->kind == JSON_OBJECT)
        return type->kind == TYPE_OBJECT || type->kind == TYPE_MAP;
    return json->kind == JSON_ARRAY && (type->kind == TYPE_LIST || type->kind == TYPE_SET);
}

/* NULL for an attribute that `type` lacks. */
static const struct type *member_type(const struct json *json, const struct type *type, size_t at)
{
    if (type->kind != TYPE_OBJECT)
        return type->element;
    ptrdiff_t index = type_attr_index(type, json->keys[at].string);
    return index < 0 ? NULL : type->members[index];
}

static bool has_strays(const struct json *json, const struct type *type)
{
    if (!has_typed_members(json, type))
        return false;
    for (size_t i = 0; i < json->count; i++) {
        const struct type *member = member_type(json, type, i);
        if (!member || has_strays(&json->items[i], member))
            return true;
    }
    return false;
}

static void write_pruned(struct buf *out, const struct json *json, const struct type *type)
{
    if (!has_typed_members(json, type)) {
        buf_add(out, json->raw);
        return;
    }

    bool is_object = json->kind == JSON_OBJECT;
    const char *separator = "";
    buf_putc(out, is_object ? '{' : '[');
    for (size_t i = 0; i < json->count; i++) {
        const struct type *member = member_type(json, type, i);
        if (!member)
            continue;
        buf_puts(out, separator);
        separator = ",";
        if (is_object) {
            buf_add(out, json->keys[i].raw);
            buf_putc(out, ':');
        }
        write_pruned(out, &json->items[i], member);
    }
    buf_putc(out, is_object ? '}' : ']');
}

static struct str pruned_text(struct arena *arena, const struct json *tree, const struct type *type)
{
    struct buf out = {.arena = arena};
    write_pruned(&out, tree, type);
    return buf_str(&out);
}

struct str stored_prune(struct arena *arena, struct str json, const struct type *type)
{
    const struct json *tree = json_parse(arena, json, NULL);

    return tree && has_strays(tree, type) ? pruned_text(arena, tree, type) : json;
}

const struct value *stored_decode(struct arena *arena, struct str json, const struct type *type,
                                  struct diags *why)
{
    const struct json *tree = json_parse(arena, json, NULL);

    if (tree && has_strays(tree, type))
        tree = json_parse(arena, pruned_text(arena, tree, type), NULL);
    return tree ? value_from_json(arena, tree, type, why)
                : diag_because_null(why, "it is not JSON");
}
