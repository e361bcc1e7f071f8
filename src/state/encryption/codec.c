#include "state/encryption/codec.h"

#include "base/encoding.h"
#include "state/encryption/cipher.h"
#include "state/encryption/key_provider.h"

#define ENVELOPE_VERSION "v0"

bool codec_encrypts(const struct codec *codec)
{
    return codec && codec->methods.items[0].keys;
}

const struct codec *codec_or_plain(struct arena *arena, const struct codec *codec)
{
    struct codec *copy = codec ? CLONE(arena, codec) : NULL;

    if (copy)
        copy->reads_plain = true;
    return copy;
}

bool codec_prepare(const struct codec *codec, struct diags *why)
{
    if (!codec_encrypts(codec))
        return true;
    const struct encryption_method *method = &codec->methods.items[0];

    if (!key_provider_make(method->keys, why))
        return false;
    return cipher_takes_key(method->keys->new_key) ||
           diag_because(why, "%s needs a key of 16, 24 or 32 bytes, and %s gives one of %zu",
                        method->address, method->keys->address, method->keys->new_key.len);
}

void codec_seal(const struct codec *codec, struct json_writer *json, struct str plain)
{
    const struct encryption_method *method = &codec->methods.items[0];
    struct arena *arena = arena_new();

    json_field_object(json, "meta");
    for (const struct key_provider *keys = method->keys; keys; keys = keys->chain)
        json_field_cstr(json, keys->meta_name, keys->new_meta.ptr);
    json_end_object(json);
    json_field_bytes(json, arena, "encrypted_data",
                     cipher_seal(arena, method->keys->new_key, method->aad, plain));
    json_field_cstr(json, "encryption_version", ENVELOPE_VERSION);
    arena_free(arena);
}

const struct json *envelope_parse(struct arena *arena, struct str bytes)
{
    struct str text;

    if (!encoding_decode(arena, bytes, &text, NULL) ||
        str_find(text, STR("\"encryption_version\"")) == STR_NOT_FOUND)
        return NULL;
    const struct json *root = json_parse_shallow(arena, text, 2, NULL);
    return json_get(root, "encryption_version") ? root : NULL;
}

static bool open_plain(const struct codec *codec, struct str bytes, struct opened *opened,
                       struct diags *why)
{
    *opened = (struct opened){.plain = bytes, .by_fallback = codec_encrypts(codec)};
    if (!codec || codec->reads_plain)
        return true;
    VEC_EACH (method, &codec->methods)
        if (!method->keys)
            return true;
    return diag_because(
        why,
        "it is not encrypted, or is damaged. To take over what was written without encryption, "
        "add a fallback block with an \"unencrypted\" method");
}

static bool open_with(struct arena *arena, const struct encryption_method *method,
                      const struct json *metas, struct str sealed, struct str *plain,
                      struct diags *why)
{
    struct str key;

    if (!key_provider_recover(method->keys, metas, &key, why))
        return false;
    return cipher_open(arena, key, method->aad, sealed, plain) ||
           diag_because(why, "%s: the key is wrong, or the data is damaged", method->address);
}

bool codec_open(struct arena *arena, const struct codec *codec, struct str bytes,
                struct opened *opened, struct diags *why)
{
    const struct json *envelope = envelope_parse(arena, bytes);
    struct cstrs causes = {0};
    struct str sealed;

    if (!envelope)
        return open_plain(codec, bytes, opened, why);
    if (!cstr_equal(json_get_cstr(envelope, "encryption_version"), ENVELOPE_VERSION))
        return diag_because(why, "it is encrypted in a format that needs a later release of tuff");
    if (!json_get_bytes(arena, envelope, "encrypted_data", &sealed))
        return diag_because(why, "its \"encrypted_data\" is damaged");
    for (size_t i = 0; codec && i < codec->methods.len; i++) {
        const struct encryption_method *method = &codec->methods.items[i];
        if (!method->keys)
            continue;
        struct diags attempt = {.arena = arena};
        opened->by_fallback = i > 0;
        if (open_with(arena, method, json_get(envelope, "meta"), sealed, &opened->plain, &attempt))
            return true;
        VEC_PUSH(arena, &causes, diags_cause(&attempt));
    }
    if (!causes.len)
        return diag_because(
            why,
            "it is encrypted, and neither an encryption block nor TF_ENCRYPTION gives a method "
            "for it");
    return diag_because(why, "it cannot be decrypted (%s)", cstrs_join(arena, &causes, "; "));
}
