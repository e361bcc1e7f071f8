/*
 * key_provider: where keys come from.
 *
 * A provider makes one new key in a command, together with metadata that is stored in the clear and
 * from which it can get that key again. It is asked for each key once. Keys live in its lasting
 * arena. Any thread.
 */
#ifndef TUFF_STATE_ENCRYPTION_KEY_PROVIDER_H
#define TUFF_STATE_ENCRYPTION_KEY_PROVIDER_H

#include <pthread.h>

#include "base/diag.h"
#include "base/map.h"
#include "value/codec/json.h"
#include "value/value.h"

struct backend_argument;

struct key_provider {
    const struct key_provider_type *type;
    struct arena *arena;
    const char *address;   /* key_provider.TYPE.NAME */
    const char *meta_name; /* what its metadata is stored under */
    const struct value *config;
    struct key_provider *chain; /* whose key is its passphrase, or NULL */

    pthread_mutex_t mutex;
    struct str new_key, new_meta; /* empty until key_provider_make() */
    struct map recovered;         /* of struct str: keys, by all that they depend on */
};

/* What a type is asked. `chained` is the key of the provider's chain. */
struct key_request {
    const struct key_provider *provider;
    struct str chained;
};

struct key_provider_type {
    const char *name;
    const struct backend_argument *arguments;
    bool chains;
    bool (*check)(const struct key_provider *provider, struct diags *why); /* without any I/O */
    bool (*make)(const struct key_request *request, struct str *key, struct json_writer *meta,
                 struct diags *why);
    /* `meta` is NULL if none was stored. */
    bool (*recover)(const struct key_request *request, const struct json *meta, struct str *key,
                    struct diags *why);
};

/* `model` has the members before the mutex. */
struct key_provider *key_provider_new(const struct key_provider *model);

/* Sets `new_key` and `new_meta`, which then never change, here and along the chain. */
bool key_provider_make(struct key_provider *provider, struct diags *why);

/* `metas` is a document's object of metadata in base64, by name. */
bool key_provider_recover(struct key_provider *provider, const struct json *metas, struct str *key,
                          struct diags *why);

/* For metadata: a member that holds bytes as base64. Reading gives false for a missing one. */
void json_field_bytes(struct json_writer *json, struct arena *arena, const char *key,
                      struct str bytes);
bool json_get_bytes(struct arena *arena, const struct json *object, const char *key,
                    struct str *bytes);

#endif
