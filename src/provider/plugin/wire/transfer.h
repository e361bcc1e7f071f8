/* transfer: values to and from their form in messages. Results live in call->arena. */
#ifndef TUFF_PROVIDER_PLUGIN_WIRE_TRANSFER_H
#define TUFF_PROVIDER_PLUGIN_WIRE_TRANSFER_H

#include "provider/plugin/wire/message.h"
#include "provider/provider.h"

/* A NULL `value` is sent as a null. */
Wire__Value *value_to_wire(struct arena *arena, const struct value *value, const struct type *type);

/* A missing value is a null. NULL if it is malformed or of another type. */
const struct value *value_from_wire(struct arena *arena, const Wire__Value *wire,
                                    const struct type *type, struct diags *why);

/* NULL if the call's type has no identity, or `identity` is NULL or a null. */
Wire__Identity *identity_to_wire(const struct provider_call *call, const struct value *identity);

/* NULL after reporting. */
Wire__RawState *stored_to_wire(struct provider_call *call, const struct stored_attributes *stored);

#endif
