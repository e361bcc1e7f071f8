/* stored: attributes from a state file, made to fit the schema that is installed now. */
#ifndef TUFF_PROVIDER_STORED_H
#define TUFF_PROVIDER_STORED_H

#include "provider/provider.h"
#include "value/codec/codec.h"

/* `json` without the attributes that `type` lacks, at any depth. Invalid JSON is kept as it is. */
struct str stored_prune(struct arena *arena, struct str json, const struct type *type);

/* The value of such JSON without those attributes.  */
const struct value *stored_decode(struct arena *arena, struct str json, const struct type *type,
                                  struct diags *why);

#endif
