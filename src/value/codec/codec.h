/*
 * codec: values and types as JSON and msgpack.
 *
 * `type` is the constraint that both sides know. Where it is dynamic the encoding carries the
 * actual type too; pass value->type to get plain JSON. Marks are ignored. Decoders accept hostile
 * input and return NULL with a cause in `why`.
 */
#ifndef TUFF_VALUE_CODEC_CODEC_H
#define TUFF_VALUE_CODEC_CODEC_H

#include "value/codec/json.h"
#include "value/convert.h"

void type_write_json(struct json_writer *json, const struct type *type);
const struct type *type_from_json(struct arena *arena, const struct json *json);

/* Unknowns are written as null. False if the value holds an infinity, which JSON cannot. */
bool value_write_json(struct json_writer *json, const struct value *value, const struct type *type);
const struct value *value_from_json(struct arena *arena, const struct json *json,
                                    const struct type *type, struct diags *why);

/* With the type that the document implies: objects, tuples and primitives. NULL past a limit. */
const struct value *value_from_plain_json(struct arena *arena, const struct json *json);

void value_write_msgpack(struct buf *out, const struct value *value, const struct type *type);
const struct value *value_from_msgpack(struct arena *arena, struct str bytes,
                                       const struct type *type, struct diags *why);

#endif
