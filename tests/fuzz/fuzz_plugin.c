/* What a plugin sends. The first byte says which kind of reply the rest is. */
#include "harness.h"
#include "provider/plugin/process/handshake.h"
#include "provider/plugin/schema/catalog.h"
#include "provider/plugin/wire/transfer.h"
#include "value/codec/codec.h"

static void exercise_schemas(struct arena *arena, int protocol, struct str bytes)
{
    const Wire__SchemaReply *reply = message_unpack(arena, &wire__schema_reply__descriptor, bytes);
    struct schema_decoder decoder = {arena, arena, protocol};

    decode_identity_schema(&decoder, bytes);
    if (!reply)
        return;
    const struct image *image = image_build(arena, protocol, reply, NULL);
    if (!catalog_check(image, diags_new(arena)))
        return;
    struct catalog *catalog = catalog_new(arena, image);
    struct cstrs resources = catalog_names(catalog, arena, IMAGE_RESOURCE);
    struct cstrs functions = catalog_names(catalog, arena, IMAGE_FUNCTION);
    VEC_EACH (name, &resources)
        catalog_schema(catalog, IMAGE_RESOURCE, *name);
    VEC_EACH (name, &functions)
        catalog_function(catalog, *name);
}

/* A type as JSON, a line break, and a value of that type as msgpack or as JSON. */
static void exercise_value(struct arena *arena, bool as_json, struct str bytes)
{
    struct str type_text;
    struct str encoded;

    if (!str_cut(bytes, STR("\n"), &type_text, &encoded))
        return;
    const struct json *json = json_parse(arena, type_text, NULL);
    const struct type *type = json ? type_from_json(arena, json) : NULL;
    if (!type)
        return;
    type = type_without_optional(type);

    Wire__Value wire = WIRE__VALUE__INIT;
    *(as_json ? &wire.has_json : &wire.has_msgpack) = true;
    *(as_json ? &wire.json : &wire.msgpack) = str_to_wire(encoded);
    const struct value *value = value_from_wire(arena, &wire, type, NULL);
    if (value) {
        ENSURE(type_conforms(value->type, type));
        ENSURE(value_from_wire(arena, value_to_wire(arena, value, type), type, NULL));
    }
}

void fuzz_one(struct arena *arena, struct str input, struct diags *diags)
{
    struct plugin_endpoint endpoint;
    char kind = input.ptr[0];
    struct str rest = str_skip(input, input.len > 0);

    (void)diags;
    if (kind == '5' || kind == '6')
        exercise_schemas(arena, kind - '0', rest);
    else if (kind == 'm' || kind == 'j')
        exercise_value(arena, kind == 'j', rest);
    else
        handshake_parse(input, &endpoint, diags_new(arena));
}
