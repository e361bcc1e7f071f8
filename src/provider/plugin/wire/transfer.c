#include "provider/plugin/wire/transfer.h"

#include "value/codec/codec.h"

Wire__Value *value_to_wire(struct arena *arena, const struct value *value, const struct type *type)
{
    Wire__Value *wire = NEW(arena, Wire__Value);
    struct buf bytes = {.arena = arena};

    value_write_msgpack(&bytes, value ? value : value_null(arena, type), type);
    wire__value__init(wire);
    wire->has_msgpack = true;
    wire->msgpack = str_to_wire(buf_str(&bytes));
    return wire;
}

const struct value *value_from_wire(struct arena *arena, const Wire__Value *wire,
                                    const struct type *type, struct diags *why)
{
    if (wire && wire->msgpack.len > 0)
        return value_from_msgpack(arena, str_from_wire(wire->msgpack), type, why);
    if (!wire || wire->json.len == 0)
        return value_null(arena, type);
    const struct json *json = json_parse(arena, str_from_wire(wire->json), NULL);
    return json ? value_from_json(arena, json, type, why)
                : diag_because_null(why, "it is not valid JSON");
}

Wire__Identity *identity_to_wire(const struct provider_call *call, const struct value *identity)
{
    if (!identity || value_is_null(identity) || !call->schema->identity)
        return NULL;

    Wire__Identity *wire = NEW(call->arena, Wire__Identity);
    wire__identity__init(wire);
    wire->data = value_to_wire(call->arena, identity, call->schema->identity->type);
    return wire;
}

static bool add_flatmap(struct arena *arena, Wire__RawState *wire, struct str text)
{
    const struct json *flat = json_parse(arena, text, NULL);
    if (!flat || flat->kind != JSON_OBJECT)
        return false;

    wire->n_flatmap = flat->count;
    wire->flatmap = NEW_ARRAY(arena, Wire__Entry *, flat->count);
    for (size_t i = 0; i < flat->count; i++) {
        Wire__Entry *entry = wire->flatmap[i] = NEW(arena, Wire__Entry);

        if (flat->items[i].kind != JSON_STRING)
            return false;
        wire__entry__init(entry);
        entry->has_key = entry->has_value = true;
        entry->key = str_to_wire(flat->keys[i].string);
        entry->value = str_to_wire(flat->items[i].string);
    }
    return true;
}

Wire__RawState *stored_to_wire(struct provider_call *call, const struct stored_attributes *stored)
{
    Wire__RawState *wire = NEW(call->arena, Wire__RawState);

    wire__raw_state__init(wire);
    if (!stored->flat) {
        wire->has_json = true;
        wire->json = str_to_wire(stored->json);
    } else if (!add_flatmap(call->arena, wire, stored->json)) {
        provider_fail(call, NULL, "Failed to decode resource from state",
                      "The stored attributes_flat is not an object of strings.");
        return NULL;
    }
    return wire;
}
