/*
 * Evaluating a prepared body, once for each instance.
 *
 * A dynamic block whose for_each is unknown makes its whole list, set or map unknown. Where there
 * is no such collection (a single block, or an attribute written as blocks) it makes one stand-in
 * block, in which everything that is written is unknown.
 */
#include "schema/decoder.h"

#include "base/map.h"
#include "value/convert.h"
#include "value/marks.h"

/* What enclosing dynamic blocks impose on a body. */
struct inherited {
    unsigned marks; /* of their for_each values; these go on each attribute that is written */
    bool stand_in;
};

struct made_block {
    const struct written_block *written;
    const struct value *value;
    struct str key;
};

/* The blocks of one field, once dynamic ones are expanded. */
struct expansion {
    const struct schema_field *field;
    VEC(struct made_block) blocks;
    bool unknown;
};

static const struct value *eval_body(const struct decoder *decoder, const struct eval *eval,
                                     struct inherited inherited);

static const struct value *with_marks(struct arena *arena, const struct value *value,
                                      unsigned marks)
{
    return value && marks ? value_mark(arena, value, marks) : value;
}

static const struct value *eval_attribute(const struct written_field *written,
                                          const struct eval *eval)
{
    const struct expr *expr = written->attribute->expr;
    const struct value *value = eval_expr(eval, expr);
    struct diags why = {.arena = eval->arena};

    if (!value || value->type == written->wanted)
        return value;
    value = value_convert(eval->arena, value, written->wanted, &why);
    if (!value)
        eval_explain(eval, expr,
                     diag_error(eval->diags, expr_range(expr), "Incorrect attribute value type",
                                "This value does not suit \"%s\": %s.", written->attribute->name,
                                diags_cause(&why)));
    return value;
}

static bool eval_key(const struct expr *expr, const struct eval *eval, struct str *key)
{
    const struct value *value = eval_expr(eval, expr);

    if (!value)
        return false;
    value = value_convert(eval->arena, value, &type_string, NULL);
    if (!value || !value_is_present(value) || value->marks)
        return diag_fail(
            eval->diags, expr_range(expr), "Invalid dynamic block label",
            "A block's label must be a string that is known now, and is neither null nor "
            "sensitive.");
    *key = value_as_str(value);
    return true;
}

static bool make_block(struct expansion *expansion, const struct written_block *written,
                       const struct eval *eval, struct inherited inherited)
{
    struct made_block made = {.written = written};

    if (written->key && !eval_key(written->key, eval, &made.key))
        return false;
    made.value = eval_body(written->content, eval, inherited);
    if (made.value)
        VEC_PUSH(eval->arena, &expansion->blocks, made);
    return made.value != NULL;
}

static bool has_collection(const struct schema_field *field)
{
    return field->is_block && field->nesting != NESTING_SINGLE && field->nesting != NESTING_GROUP;
}

static bool make_stand_in(struct expansion *expansion, const struct written_block *written,
                          const struct eval *eval, unsigned marks)
{
    if (!has_collection(expansion->field))
        return make_block(expansion, written, eval, (struct inherited){marks, true});
    expansion->unknown = true;
    return true;
}

static const struct value *eval_for_each(const struct expr *expr, const struct eval *eval)
{
    const struct value *value = eval_expr(eval, expr);

    if (!value || (!value_is_null(value) && !type_is_primitive(value->type)))
        return value;
    eval_explain(
        eval, expr,
        diag_error(eval->diags, expr_range(expr), "Invalid dynamic for_each value",
                   "A dynamic block repeats over a list, set or map, but this is %s%s.",
                   value_is_null(value) ? "" : "a ",
                   value_is_null(value) ? "null" : type_describe(eval->arena, value->type)));
    return NULL;
}

static const struct value *iterator_value(struct arena *arena, const struct value *collection,
                                          size_t index)
{
    enum type_kind kind = collection->type->kind;
    const struct value *item = collection->items[index];
    const struct value *key = item;

    if (kind == TYPE_MAP || kind == TYPE_OBJECT)
        key = value_string(arena, collection->keys[index]);
    else if (kind != TYPE_SET)
        key = value_int(arena, (int64_t)index);

    struct value_entry entries[] = {{STR("key"), with_marks(arena, key, collection->marks)},
                                    {STR("value"), with_marks(arena, item, collection->marks)}};
    return value_object(arena, entries, COUNT_OF(entries));
}

static bool has_room_for_block(const struct written_block *written, const struct eval *eval)
{
    enum { HEADROOM = 1 << 20 };

    if (arena_has_room(eval->arena, HEADROOM, 1))
        return true;
    return diag_fail(eval->diags, expr_range(written->for_each), "Value too large",
                     "The blocks made here need more than the %zu MiB that one instance may use.",
                     ARENA_SCRATCH_CEILING >> 20);
}

static bool expand_dynamic(struct expansion *expansion, const struct written_block *written,
                           const struct eval *eval)
{
    const struct value *collection = eval_for_each(written->for_each, eval);

    if (!collection)
        return false;
    if (!value_is_known(collection))
        return make_stand_in(expansion, written, eval, collection->marks);
    if (collection->count && written->faults) {
        diags_append(eval->diags, written->faults);
        return false;
    }

    struct binding iterator = {.name = written->iterator, .outer = eval->bindings};
    struct eval inner = *eval;
    inner.bindings = &iterator;
    inner.unmarked_secrets |= collection->marks != 0;
    for (size_t i = 0; i < collection->count; i++) {
        iterator.value = iterator_value(eval->arena, collection, i);
        if (!has_room_for_block(written, eval) ||
            !make_block(expansion, written, &inner, (struct inherited){.marks = collection->marks}))
            return false;
    }
    return true;
}

static bool check_count(const struct expansion *expansion, const struct decoder *parent,
                        const struct eval *eval)
{
    const struct schema_field *field = expansion->field;
    size_t count = expansion->blocks.len;
    bool single = !has_collection(field);

    if (!field->is_block || field->nesting == NESTING_MAP)
        return true;
    if (single && count > 1)
        diag_error(eval->diags, expansion->blocks.items[1].written->range,
                   cstr_format(eval->arena, "Duplicate %s block", field->name),
                   "There can be only one \"%s\" block, and another is at %s.", field->name,
                   range_describe(eval->arena, expansion->blocks.items[0].written->range));
    else if (count < field->min_items)
        diag_error(eval->diags, parent->range,
                   cstr_format(eval->arena, single ? "Missing %s block" : "Insufficient %s blocks",
                               field->name),
                   "The number of \"%s\" blocks must be at least %zu, but is %zu.", field->name,
                   field->min_items, count);
    else if (field->max_items && count > field->max_items)
        diag_error(eval->diags, expansion->blocks.items[field->max_items].written->content->range,
                   cstr_format(eval->arena, "Too many %s blocks", field->name),
                   "The number of \"%s\" blocks must be at most %zu, but is %zu.", field->name,
                   field->max_items, count);
    else
        return true;
    return false;
}

static const struct value *collect_map(const struct expansion *expansion, const struct eval *eval)
{
    const struct schema_field *field = expansion->field;
    struct value_entries entries = {0};
    struct map seen = {0};

    VEC_EACH (block, &expansion->blocks) {
        if (map_get_str(&seen, block->key))
            return diag_fail_null(eval->diags, block->written->range,
                                  cstr_format(eval->arena, "Duplicate %s block", field->name),
                                  "There is already a \"%s\" block labelled %s.", field->name,
                                  hcl_quote(eval->arena, block->key));
        map_put_str(eval->arena, &seen, block->key, block);
        VEC_PUSH(eval->arena, &entries, {block->key, block->value});
    }
    if (field->type == &type_dynamic)
        return value_object(eval->arena, entries.items, entries.len);
    return value_map(eval->arena, field->nested->type, entries.items, entries.len);
}

static const struct value *collect_sequence(const struct expansion *expansion,
                                            const struct eval *eval)
{
    const struct type *type = expansion->field->type;
    size_t count = expansion->blocks.len;
    const struct value **items = NEW_ARRAY(eval->arena, const struct value *, count);
    struct diags why = {.arena = eval->arena};

    for (size_t i = 0; i < count; i++)
        items[i] = expansion->blocks.items[i].value;
    if (!type->has_dynamic)
        return type->kind == TYPE_SET ? value_set(eval->arena, type->element, items, count)
                                      : value_list(eval->arena, type->element, items, count);

    const struct value *value =
        value_convert(eval->arena, value_tuple(eval->arena, items, count), type, &why);
    if (!value)
        diag_error(eval->diags, expansion->blocks.items[0].written->range,
                   "Inconsistent argument types in blocks",
                   "The \"%s\" blocks must agree on the types of their arguments: %s.",
                   expansion->field->name, diags_cause(&why));
    return value;
}

static const struct value *eval_blocks(const struct decoder *decoder, size_t index,
                                       const struct eval *eval, struct inherited inherited)
{
    const struct written_field *written = decoder->fields[index];
    const struct schema_field *field = &decoder->schema->fields[index];
    struct expansion expansion = {.field = field};
    bool ok = true;

    for (size_t i = 0; written && i < written->blocks.len; i++) {
        const struct written_block *block = &written->blocks.items[i];
        if (inherited.stand_in)
            ok &= make_stand_in(&expansion, block, eval, inherited.marks);
        else if (block->for_each)
            ok &= expand_dynamic(&expansion, block, eval);
        else
            ok &= make_block(&expansion, block, eval, inherited);
    }
    if (ok && expansion.unknown)
        return value_unknown(eval->arena, field->type);
    if (!ok || !check_count(&expansion, decoder, eval))
        return NULL;
    if (expansion.blocks.len == 0)
        return decoder->empty->items[index];
    if (field->is_block && !has_collection(field))
        return expansion.blocks.items[0].value;
    return field->nesting == NESTING_MAP ? collect_map(&expansion, eval)
                                         : collect_sequence(&expansion, eval);
}

static const struct value *eval_field(const struct decoder *decoder, size_t index,
                                      const struct eval *eval, struct inherited inherited)
{
    const struct written_field *written = decoder->fields[index];
    const struct schema_field *field = &decoder->schema->fields[index];

    if (!written && (!field->is_block || field->min_items == 0))
        return decoder->empty->items[index];
    if (!written || !written->attribute)
        return eval_blocks(decoder, index, eval, inherited);
    return with_marks(eval->arena,
                      inherited.stand_in ? value_unknown(eval->arena, field->type)
                                         : eval_attribute(written, eval),
                      inherited.marks);
}

static const struct value *eval_body(const struct decoder *decoder, const struct eval *eval,
                                     struct inherited inherited)
{
    const struct schema *schema = decoder->schema;
    const struct value **items = NEW_ARRAY(eval->arena, const struct value *, schema->count);
    bool ok = true;

    for (size_t i = 0; i < schema->count; i++) {
        items[i] = eval_field(decoder, i, eval, inherited);
        ok &= items[i] != NULL;
    }
    return ok ? value_object_like(eval->arena, schema->type, items) : NULL;
}

const struct value *decoder_eval(const struct decoder *decoder, const struct eval *eval)
{
    return eval_body(decoder, eval, (struct inherited){0});
}
