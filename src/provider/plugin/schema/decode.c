#include "provider/plugin/schema/decode.h"

#include "provider/plugin/wire/message.h"
#include "value/codec/codec.h"

enum { MAX_DEPTH = 100 };

static const enum nesting nestings[] = {NESTING_NONE, NESTING_SINGLE, NESTING_LIST,
                                        NESTING_SET,  NESTING_MAP,    NESTING_GROUP};

static void *fail(struct schema_decoder *decoder, const char *name, const char *problem)
{
    return name ? diag_because_null(decoder->why, "\"%s\" %s", name, problem)
                : diag_because_null(decoder->why, "%s", problem);
}

static void *unpack(struct schema_decoder *decoder, const ProtobufCMessageDescriptor *descriptor,
                    struct str bytes)
{
    void *message = message_unpack(decoder->scratch, descriptor, bytes);
    return message ? message : fail(decoder, NULL, "a message is malformed");
}

static const char *keep_text(struct schema_decoder *decoder, const char *text)
{
    return text && *text && !decoder->check_only ? cstr_copy(decoder->arena, text) : NULL;
}

static const char *keep_name(struct schema_decoder *decoder, const char *name)
{
    if (!name || !*name)
        return fail(decoder, NULL, "an attribute or block has no name");
    return cstr_copy(decoder->arena, name);
}

static const struct type *decode_type(struct schema_decoder *decoder, const char *name,
                                      ProtobufCBinaryData bytes)
{
    const struct json *json = json_parse(decoder->scratch, str_from_wire(bytes), NULL);
    const struct type *type = json ? type_from_json(decoder->scratch, json) : NULL;

    return type ? type : fail(decoder, name, "has no valid type");
}

static bool decode_nesting(struct schema_decoder *decoder, int32_t mode, struct schema_field *field)
{
    if (mode <= 0 || (size_t)mode >= COUNT_OF(nestings))
        return fail(decoder, field->name, "is nested in an unknown way");
    field->nesting = nestings[mode];
    return true;
}

static struct schema *new_schema(struct schema_decoder *decoder, size_t count)
{
    struct schema *schema = NEW(decoder->arena, struct schema);

    schema->fields = NEW_ARRAY(decoder->arena, struct schema_field, count);
    schema->count = count;
    return schema;
}

static const struct schema *finish(struct schema_decoder *decoder, struct schema *schema)
{
    if (!decoder->check_only) {
        schema_finish(schema);
        return schema;
    }

    const char **names = NEW_ARRAY(decoder->scratch, const char *, schema->count);
    for (size_t i = 0; i < schema->count; i++)
        names[i] = schema->fields[i].name;
    qsort((void *)names, schema->count, sizeof(*names), cstr_order);
    for (size_t i = 1; i < schema->count; i++)
        if (cstr_equal(names[i - 1], names[i]))
            return fail(decoder, names[i], "is declared twice");
    return schema;
}

static bool decode_attribute(struct schema_decoder *decoder, struct str bytes, unsigned depth,
                             struct schema_field *field);

static bool decode_nested_object(struct schema_decoder *decoder, const Wire__NestedObject *object,
                                 unsigned depth, struct schema_field *field)
{
    struct schema *schema = new_schema(decoder, object->n_attributes);

    if (depth > MAX_DEPTH)
        return fail(decoder, field->name, "is nested too deeply");
    for (size_t i = 0; i < object->n_attributes; i++)
        if (!decode_attribute(decoder, str_from_wire(object->attributes[i]), depth + 1,
                              &schema->fields[i]))
            return false;
    field->nested = finish(decoder, schema);
    return field->nested && decode_nesting(decoder, object->nesting, field);
}

static bool decode_attribute(struct schema_decoder *decoder, struct str bytes, unsigned depth,
                             struct schema_field *field)
{
    const Wire__Attribute *attribute = unpack(decoder, &wire__attribute__descriptor, bytes);
    if (!attribute)
        return false;

    *field = (struct schema_field){
        .name = keep_name(decoder, attribute->name),
        .required = attribute->required,
        .optional = attribute->optional,
        .computed = attribute->computed,
        .sensitive = attribute->sensitive,
        .deprecated = attribute->deprecated,
        .description = keep_text(decoder, attribute->description),
        .markdown = attribute->markdown,
    };
    if (!field->name)
        return false;

    if (decoder->protocol == 5) {
        const Wire__Attribute5 *rest = unpack(decoder, &wire__attribute5__descriptor, bytes);
        if (!rest)
            return false;
        field->write_only = rest->write_only;
        field->deprecation = keep_text(decoder, rest->deprecation);
    } else {
        const Wire__Attribute6 *rest = unpack(decoder, &wire__attribute6__descriptor, bytes);
        if (!rest)
            return false;
        field->write_only = rest->write_only;
        field->deprecation = keep_text(decoder, rest->deprecation);
        if (rest->nested)
            return decode_nested_object(decoder, rest->nested, depth, field);
    }
    field->type = decode_type(decoder, field->name, attribute->type);
    return field->type != NULL;
}

static const struct schema *decode_block(struct schema_decoder *decoder, const Wire__Block *block,
                                         unsigned depth);

static bool decode_nested_block(struct schema_decoder *decoder, struct str bytes, unsigned depth,
                                struct schema_field *field)
{
    const Wire__NestedBlock *nested = unpack(decoder, &wire__nested_block__descriptor, bytes);
    if (!nested)
        return false;

    *field = (struct schema_field){
        .name = keep_name(decoder, nested->name),
        .is_block = true,
        .min_items = nested->min_items > 0 ? (size_t)nested->min_items : 0,
        .max_items = nested->max_items > 0 ? (size_t)nested->max_items : 0,
    };
    if (!field->name || !decode_nesting(decoder, nested->nesting, field))
        return false;
    if (depth > MAX_DEPTH)
        return fail(decoder, field->name, "is nested too deeply");
    field->nested = decode_block(decoder, nested->block, depth + 1);
    if (!field->nested)
        return false;
    field->deprecated = field->nested->deprecated;
    field->deprecation = field->nested->deprecation;
    return true;
}

static const struct schema *decode_block(struct schema_decoder *decoder, const Wire__Block *block,
                                         unsigned depth)
{
    if (!block)
        return finish(decoder, new_schema(decoder, 0));

    struct schema *schema = new_schema(decoder, block->n_attributes + block->n_blocks);
    struct schema_field *next = schema->fields;

    schema->description = keep_text(decoder, block->description);
    schema->markdown = block->markdown;
    schema->deprecated = block->deprecated;
    schema->deprecation = keep_text(decoder, block->deprecation);
    for (size_t i = 0; i < block->n_attributes; i++)
        if (!decode_attribute(decoder, str_from_wire(block->attributes[i]), depth, next++))
            return NULL;
    for (size_t i = 0; i < block->n_blocks; i++)
        if (!decode_nested_block(decoder, str_from_wire(block->blocks[i]), depth, next++))
            return NULL;
    return finish(decoder, schema);
}

static struct resource_schema *versioned(struct schema_decoder *decoder, const struct schema *body,
                                         int64_t version)
{
    if (version < 0)
        return fail(decoder, NULL, "the version is negative");
    return body ? CLONE(decoder->arena, (&(struct resource_schema){body, version})) : NULL;
}

struct resource_schema *decode_resource_schema(struct schema_decoder *decoder, struct str bytes)
{
    const Wire__Schema *schema = unpack(decoder, &wire__schema__descriptor, bytes);
    return schema ? versioned(decoder, decode_block(decoder, schema->block, 0), schema->version)
                  : NULL;
}

struct resource_schema *decode_identity_schema(struct schema_decoder *decoder, struct str bytes)
{
    const Wire__IdentitySchema *identity =
        unpack(decoder, &wire__identity_schema__descriptor, bytes);
    if (!identity)
        return NULL;

    struct schema *schema = new_schema(decoder, identity->n_attributes);
    for (size_t i = 0; i < identity->n_attributes; i++) {
        const Wire__IdentityAttribute *attribute = identity->attributes[i];
        struct schema_field *field = &schema->fields[i];

        field->name = keep_name(decoder, attribute->name);
        field->type = field->name ? decode_type(decoder, field->name, attribute->type) : NULL;
        if (!field->type)
            return NULL;
        field->required = attribute->required;
        field->optional = attribute->optional;
        field->description = keep_text(decoder, attribute->description);
    }
    return versioned(decoder, finish(decoder, schema), identity->version);
}

static bool decode_param(struct schema_decoder *decoder, const Wire__Parameter *given,
                         struct func_param *param, struct function_docs *docs)
{
    param->name = cstr_copy(decoder->arena, given->name ? given->name : "");
    param->type = decode_type(decoder, param->name, given->type);
    param->flags = (given->allow_null ? PARAM_NULL : 0) |
                   (given->allow_unknown ? PARAM_UNKNOWN : 0) |
                   (param->type == &type_dynamic ? PARAM_DYNAMIC : 0);
    VEC_PUSH(decoder->arena, &docs->params, keep_text(decoder, given->description));
    return param->type != NULL;
}

const struct described_function *decode_function(struct schema_decoder *decoder, const char *name,
                                                 struct str bytes)
{
    const Wire__Function *given = unpack(decoder, &wire__function__descriptor, bytes);
    if (!given)
        return NULL;
    if (!given->result)
        return fail(decoder, name, "has no result");

    struct described_function *function = NEW(decoder->arena, struct described_function);
    struct func_param *params = function->def.params;
    if (given->n_params >= FUNC_MAX_PARAMS) {
        params = NEW_ARRAY(decoder->arena, struct func_param, given->n_params + 1);
        function->def.long_params = params;
    }
    for (size_t i = 0; i < given->n_params; i++)
        if (!decode_param(decoder, given->params[i], &params[i], &function->docs))
            return NULL;
    if (given->variadic &&
        !decode_param(decoder, given->variadic, &function->def.variadic, &function->docs))
        return NULL;

    function->def.name = cstr_copy(decoder->arena, name);
    function->def.result = decode_type(decoder, name, given->result->type);
    function->def.may_return_null = true;
    function->docs.summary = keep_text(decoder, given->summary);
    function->docs.description = keep_text(decoder, given->description);
    function->docs.deprecation = keep_text(decoder, given->deprecation);
    return function->def.result ? function : NULL;
}
