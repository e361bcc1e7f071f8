/* catalog: the schemas in an image, each decoded when first asked for. Any thread. */
#ifndef TUFF_PROVIDER_PLUGIN_SCHEMA_CATALOG_H
#define TUFF_PROVIDER_PLUGIN_SCHEMA_CATALOG_H

#include "provider/plugin/schema/decode.h"
#include "provider/plugin/schema/image.h"

struct catalog;

/* Whether every part of `image` can be decoded. */
bool catalog_check(const struct image *image, struct diags *why);

/* Keeps `image`, which must have passed the check. Results live in `arena`, a lasting one. */
struct catalog *catalog_new(struct arena *arena, const struct image *image);

/* For the modes of resource, IMAGE_CONFIG and IMAGE_META. */
const struct resource_schema *catalog_schema(struct catalog *catalog, enum image_kind kind,
                                             const char *name);
const struct described_function *catalog_function(struct catalog *catalog, const char *name);
struct cstrs catalog_names(const struct catalog *catalog, struct arena *arena,
                           enum image_kind kind);

#endif
