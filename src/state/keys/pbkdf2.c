/* pbkdf2: a key from a passphrase and a random salt. */
#include <limits.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include "state/keys/keys.h"

enum { LEAST_PASSPHRASE = 16, LEAST_ITERATIONS = 200000, USUAL_ITERATIONS = 600000 };
enum { USUAL_BYTES = 32, MOST_BYTES = 1 << 16 };

static const struct backend_argument arguments[] = {
    {"passphrase", &type_string},  {"key_length", &type_number},    {"iterations", &type_number},
    {"salt_length", &type_number}, {"hash_function", &type_string}, {0},
};

struct derivation {
    struct str salt;
    int64_t iterations, key_length;
    const char *hash;
};

static const EVP_MD *hash_named(const char *name)
{
    return cstr_equal(name, "sha512")   ? EVP_sha512()
           : cstr_equal(name, "sha256") ? EVP_sha256()
                                        : NULL;
}

static bool is_length(int64_t bytes)
{
    return bytes >= 1 && bytes <= MOST_BYTES;
}

/* Zero, which no argument may be, if it is not a whole number. */
static int64_t number_of(const struct value *config, const char *name, int64_t usual)
{
    return value_is_null(value_get(config, name)) ? usual : setting_number(config, name, NULL, 0);
}

static int64_t salt_length(const struct value *config)
{
    return number_of(config, "salt_length", USUAL_BYTES);
}

static struct derivation configured(const struct value *config)
{
    const char *hash = setting_text(config, "hash_function", NULL);

    return (struct derivation){
        .iterations = number_of(config, "iterations", USUAL_ITERATIONS),
        .key_length = number_of(config, "key_length", USUAL_BYTES),
        .hash = hash ? hash : "sha512",
    };
}

static struct str passphrase_of(const struct value *config)
{
    const struct value *passphrase = value_get(config, "passphrase");

    return value_is_present(passphrase) ? value_as_str(passphrase) : STR("");
}

static bool check(const struct key_provider *provider, struct diags *why)
{
    struct str passphrase = passphrase_of(provider->config);
    struct derivation wanted = configured(provider->config);

    if (!passphrase.len == !provider->chain)
        return diag_because(why, "it needs either a \"passphrase\" or a \"chain\"");
    if (!provider->chain && passphrase.len < LEAST_PASSPHRASE)
        return diag_because(why, "\"passphrase\" must have at least 16 characters");
    if (wanted.iterations < LEAST_ITERATIONS || wanted.iterations > INT_MAX)
        return diag_because(why, "\"iterations\" must be from 200000 to 2147483647");
    if (!is_length(wanted.key_length) || !is_length(salt_length(provider->config)))
        return diag_because(why, "\"key_length\" and \"salt_length\" must be from 1 to 65536");
    return hash_named(wanted.hash) ||
           diag_because(why, "\"hash_function\" must be \"sha256\" or \"sha512\"");
}

static bool derive(const struct key_request *request, const struct derivation *how, struct str *key,
                   struct diags *why)
{
    const struct key_provider *provider = request->provider;
    struct str secret = provider->chain ? request->chained : passphrase_of(provider->config);
    unsigned char *bytes = arena_alloc(provider->arena, (size_t)how->key_length);

    if (!PKCS5_PBKDF2_HMAC(secret.ptr, (int)secret.len, (const unsigned char *)how->salt.ptr,
                           (int)how->salt.len, (int)how->iterations, hash_named(how->hash),
                           (int)how->key_length, bytes))
        return diag_because(why, "OpenSSL will not derive a key with these settings");
    *key = (struct str){(const char *)bytes, (size_t)how->key_length};
    return true;
}

static bool make(const struct key_request *request, struct str *key, struct json_writer *meta,
                 struct diags *why)
{
    struct arena *arena = request->provider->arena;
    struct derivation how = configured(request->provider->config);
    size_t length = (size_t)salt_length(request->provider->config);
    unsigned char *salt = arena_alloc(arena, length);

    ENSURE(RAND_bytes(salt, (int)length) == 1);
    how.salt = (struct str){(const char *)salt, length};
    json_field_bytes(meta, arena, "salt", how.salt);
    json_field_int(meta, "iterations", how.iterations);
    json_field_cstr(meta, "hash_function", how.hash);
    json_field_int(meta, "key_length", how.key_length);
    return derive(request, &how, key, why);
}

static bool recover(const struct key_request *request, const struct json *meta, struct str *key,
                    struct diags *why)
{
    struct derivation how = {
        .iterations = json_get_int(meta, "iterations", 0),
        .key_length = json_get_int(meta, "key_length", 0),
        .hash = json_get_cstr(meta, "hash_function"),
    };

    if (!json_get_bytes(request->provider->arena, meta, "salt", &how.salt) ||
        !is_length((int64_t)how.salt.len) || !is_length(how.key_length) || how.iterations < 1 ||
        how.iterations > INT_MAX || !hash_named(how.hash))
        return diag_because(why, "its metadata is damaged");
    return derive(request, &how, key, why);
}

const struct key_provider_type key_provider_pbkdf2 = {
    .name = "pbkdf2",
    .arguments = arguments,
    .chains = true,
    .check = check,
    .make = make,
    .recover = recover,
};
