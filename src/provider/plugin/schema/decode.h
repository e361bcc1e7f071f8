/* decode: schemas and function signatures from the bytes in which a plugin sent them. */
#ifndef TUFF_PROVIDER_PLUGIN_SCHEMA_DECODE_H
#define TUFF_PROVIDER_PLUGIN_SCHEMA_DECODE_H

#include "provider/provider.h"

struct schema_decoder {
    struct arena *arena;   /* for results */
    struct arena *scratch; /* may be the same */
    int protocol;
    bool check_only; /* results are unfinished, and good only as a sign of success */
    struct diags *why;
};

struct described_function {
    struct func_def def;
    struct function_docs docs;
};

struct resource_schema *decode_resource_schema(struct schema_decoder *decoder, struct str bytes);

/* Gives the identity's attributes as the `body`. */
struct resource_schema *decode_identity_schema(struct schema_decoder *decoder, struct str bytes);

const struct described_function *decode_function(struct schema_decoder *decoder, const char *name,
                                                 struct str bytes);

#endif
