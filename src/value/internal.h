/* internal: what the files of this layer share, and nobody else needs. */
#ifndef TUFF_VALUE_INTERNAL_H
#define TUFF_VALUE_INTERNAL_H

#include "value/value.h"

/* A known value whose contents the caller fills in. */
struct value *value_new(struct arena *arena, const struct type *type);

/* A copy that shares the contents, for the caller to amend. */
struct value *value_clone(struct arena *arena, const struct value *value);

/* A container of exactly this type and order. Copies `items`, and keeps a map's `keys`. */
struct value *container_new(struct arena *arena, const struct type *type,
                            const struct value *const *items, const struct str *keys, size_t count);
void container_set_lasting(struct value *container, bool lasting);
const struct str *keys_copy(struct arena *arena, const struct str *keys, size_t count);

/* The type of a collection's items: theirs, or `fallback` if they have none. */
const struct type *collection_element(const struct type *fallback, const struct value *const *items,
                                      size_t count);

const struct big_number *big_number_copy(struct arena *arena, const struct big_number *big);

size_t big_number_digits(const struct big_number *big); /* about how many, written out */

/* The position of `key` among sorted `keys`, or -1. */
ptrdiff_t keys_search(const struct str *keys, size_t count, struct str key);

/* The position of the item that one step leads to in a known value, or -1. */
ptrdiff_t path_step_index(const struct value *container, const struct path *step);

/* Whether some value of type `from` could be converted to `to`. */
bool conversion_exists(struct arena *arena, const struct type *from, const struct type *to);

/* What the members of `from` convert to on their way into the collection `to`, or NULL. */
const struct type *conversion_element(struct arena *arena, const struct type *from,
                                      const struct type *to);

/* What an encoder knows of item number `index`, given what it knows of the container. */
const struct type *constraint_on_item(const struct value *container, const struct type *constraint,
                                      size_t index);

/* A collection like `type` from a decoder's items and a map's keys. NULL if their types differ. */
const struct value *decoded_collection(struct arena *arena, const struct type *type,
                                       const struct value *const *items, const struct str *keys,
                                       size_t count);

/* Fails with a cause that starts by naming `path`. */
struct diags;
void *value_misfit(struct diags *why, const struct path *path, const char *format, ...)
    PRINTF_LIKE(3, 4);

static inline uint64_t hash_mix(uint64_t hash, uint64_t more)
{
    hash = (hash ^ more) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29);
}

#endif
