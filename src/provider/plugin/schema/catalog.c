#include "provider/plugin/schema/catalog.h"

#include <stdatomic.h>

struct catalog {
    struct arena *arena;
    const struct image *image;
    _Atomic(const void *) *decoded; /* one for each entry */
};

static const void *decode_entry(struct schema_decoder *decoder, const struct image *image,
                                const struct image_entry *entry)
{
    const char *name = image_name(image, entry);
    struct str bytes = image_bytes(image, entry);

    if (entry->kind == IMAGE_FUNCTION)
        return decode_function(decoder, name, bytes);
    if (entry->kind == IMAGE_IDENTITY)
        return decode_identity_schema(decoder, bytes);

    struct resource_schema *schema = decode_resource_schema(decoder, bytes);
    const struct image_entry *identified =
        entry->kind == IMAGE_RESOURCE ? image_find(image, IMAGE_IDENTITY, name) : NULL;
    if (!schema || !identified)
        return schema;

    const struct resource_schema *identity =
        decode_identity_schema(decoder, image_bytes(image, identified));
    if (!identity)
        return NULL;
    schema->identity = identity->body;
    schema->identity_version = identity->version;
    return schema;
}

bool catalog_check(const struct image *image, struct diags *why)
{
    struct arena *scratch = arena_new_scratch();
    struct schema_decoder decoder = {.arena = scratch,
                                     .scratch = scratch,
                                     .protocol = (int)image->protocol,
                                     .check_only = true,
                                     .why = why};
    bool ok = true;

    for (size_t i = 0; i < image->count && ok; i++) {
        const char *name = image_name(image, &image->entries[i]);

        ok = decode_entry(&decoder, image, &image->entries[i]) ||
             diag_because(why, "in %s, %s", *name ? name : "its configuration", diags_cause(why));
        arena_reset(scratch);
    }
    arena_free(scratch);
    return ok;
}

struct catalog *catalog_new(struct arena *arena, const struct image *image)
{
    struct catalog *catalog = NEW(arena, struct catalog);

    catalog->arena = arena;
    catalog->image = image;
    catalog->decoded = arena_array(arena, image->count, sizeof(*catalog->decoded));
    return catalog;
}

/* Two threads may both decode an entry; the first to finish decides what everyone sees. */
static const void *look_up(struct catalog *catalog, enum image_kind kind, const char *name)
{
    const struct image *image = catalog->image;
    const struct image_entry *entry = image_find(image, kind, name);
    if (!entry)
        return NULL;

    _Atomic(const void *) *slot = &catalog->decoded[entry - image->entries];
    const void *known = atomic_load(slot);
    if (known)
        return known;

    struct schema_decoder decoder = {
        .arena = catalog->arena, .scratch = arena_new_scratch(), .protocol = (int)image->protocol};
    const void *decoded = decode_entry(&decoder, image, entry);
    arena_free(decoder.scratch);
    return atomic_compare_exchange_strong(slot, &known, decoded) ? decoded : known;
}

const struct resource_schema *catalog_schema(struct catalog *catalog, enum image_kind kind,
                                             const char *name)
{
    return look_up(catalog, kind, name);
}

const struct described_function *catalog_function(struct catalog *catalog, const char *name)
{
    return look_up(catalog, IMAGE_FUNCTION, name);
}

struct cstrs catalog_names(const struct catalog *catalog, struct arena *arena, enum image_kind kind)
{
    const struct image *image = catalog->image;
    struct cstrs names = {0};

    for (size_t i = 0; i < image->count; i++)
        if (image->entries[i].kind == kind)
            VEC_PUSH(arena, &names, image_name(image, &image->entries[i]));
    return names;
}
