#include "state/encryption/key_provider.h"

#include "base/bytes.h"

void json_field_bytes(struct json_writer *json, struct arena *arena, const char *key,
                      struct str bytes)
{
    json_key(json, key);
    json_str(json, bytes_to_base64(arena, bytes));
}

bool json_get_bytes(struct arena *arena, const struct json *object, const char *key,
                    struct str *bytes)
{
    const struct json *member = json_get(object, key);

    return member && member->kind == JSON_STRING &&
           bytes_from_base64(arena, member->string, bytes) && bytes->len;
}

struct key_provider *key_provider_new(const struct key_provider *model)
{
    struct key_provider *provider = CLONE(model->arena, model);

    pthread_mutex_init(&provider->mutex, NULL);
    return provider;
}

static bool blame(const struct key_provider *provider, struct diags *why)
{
    return diag_because(why, "%s: %s", provider->address, diags_cause(why));
}

static const char *cache_name(const struct key_request *request, const char *encoded_meta)
{
    struct arena *arena = request->provider->arena;

    return cstr_format(arena, "%s %s", bytes_to_hex(arena, request->chained),
                       encoded_meta ? encoded_meta : "");
}

/* Called with the mutex. */
static bool make(struct key_provider *provider, struct diags *why)
{
    struct arena *arena = provider->arena;
    struct key_request request = {provider, provider->chain ? provider->chain->new_key : STR("")};
    struct buf meta = {.arena = arena};
    struct json_writer json = {.out = &meta};
    struct str key;

    json_begin_object(&json);
    if (!provider->type->make(&request, &key, &json, why))
        return false;
    json_end_object(&json);
    provider->new_key = key;
    provider->new_meta = bytes_to_base64(arena, buf_str(&meta));
    map_put(arena, &provider->recovered, cache_name(&request, provider->new_meta.ptr),
            &provider->new_key);
    return true;
}

bool key_provider_make(struct key_provider *provider, struct diags *why)
{
    if (provider->chain && !key_provider_make(provider->chain, why))
        return false;
    pthread_mutex_lock(&provider->mutex);
    bool ok = provider->new_key.len || make(provider, why);
    pthread_mutex_unlock(&provider->mutex);
    return ok || blame(provider, why);
}

/* Called with the mutex. */
static bool recover(struct key_provider *provider, const struct key_request *request,
                    const struct json *metas, struct str *key, struct diags *why)
{
    struct arena *arena = provider->arena;
    const char *encoded = json_get_cstr(metas, provider->meta_name);
    const char *name = cache_name(request, encoded);
    const struct str *known = map_get(&provider->recovered, name);
    const struct json *meta = NULL;
    struct str text;

    if (known) {
        *key = *known;
        return true;
    }
    if (json_get_bytes(arena, metas, provider->meta_name, &text))
        meta = json_parse(arena, text, NULL);
    if (encoded && !meta)
        return diag_because(why, "its metadata is damaged");
    if (provider->type->recover(request, meta, key, why)) {
        map_put(arena, &provider->recovered, name, CLONE(arena, key));
        return true;
    }
    if (!encoded)
        diag_set_cause(why, "no metadata is stored under the name \"%s\"", provider->meta_name);
    return false;
}

bool key_provider_recover(struct key_provider *provider, const struct json *metas, struct str *key,
                          struct diags *why)
{
    struct key_request request = {provider, STR("")};

    if (provider->chain && !key_provider_recover(provider->chain, metas, &request.chained, why))
        return false;
    pthread_mutex_lock(&provider->mutex);
    bool ok = recover(provider, &request, metas, key, why);
    pthread_mutex_unlock(&provider->mutex);
    return ok || blame(provider, why);
}
