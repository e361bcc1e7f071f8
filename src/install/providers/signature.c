#include "install/providers/signature.h"

#include <fcntl.h>
#include <pthread.h>
#include <rnp/rnp.h>
#include <rnp/rnp_err.h>
#include <time.h>
#include <unistd.h>

#include "install/providers/signature_math.h"
#include "os/dynlib.h"
#include "os/file.h"

/* clang-format off */
#define RNP_FUNCTIONS(X) \
    X(rnp_ffi_create) X(rnp_ffi_destroy) X(rnp_input_from_memory) X(rnp_input_destroy) \
    X(rnp_import_keys) X(rnp_op_verify_detached_create) X(rnp_op_verify_execute) \
    X(rnp_op_verify_destroy) X(rnp_op_verify_get_signature_count) \
    X(rnp_op_verify_get_signature_at) X(rnp_op_verify_signature_get_status) \
    X(rnp_op_verify_signature_get_key) X(rnp_key_get_keyid) X(rnp_key_handle_destroy) \
    X(rnp_buffer_destroy) X(rnp_add_security_rule) X(rnp_op_verify_signature_get_handle) \
    X(rnp_op_verify_signature_get_times) X(rnp_signature_packet_to_json) \
    X(rnp_signature_handle_destroy) X(rnp_key_packets_to_json) X(rnp_key_valid_till64) \
    X(rnp_key_is_revoked) X(rnp_key_get_primary_fprint) X(rnp_locate_key) X(rnp_key_allows_usage)
/* clang-format on */
DYNLIB_DEFINE(librnp, RNP_FUNCTIONS, SYSTEM_LIBRARY("rnp", 0));

static rnp_input_t input_of(struct str bytes)
{
    rnp_input_t input = NULL;
    librnp.rnp_input_from_memory(&input, (const uint8_t *)bytes.ptr, bytes.len, false);
    return input;
}

enum { HASH_SHA1 = 2, WITH_NUMBERS = RNP_JSON_DUMP_MPI | RNP_JSON_DUMP_RAW };

/* Releases `text`. */
static const struct json *first_packet(struct arena *arena, char *text)
{
    const struct json *packets = json_parse(arena, str_copy(arena, str_from(text)), NULL);

    librnp.rnp_buffer_destroy(text);
    return packets && packets->count ? &packets->items[0] : NULL;
}

static const struct json *signature_packet(struct arena *arena, rnp_op_verify_signature_t signature)
{
    rnp_signature_handle_t handle = NULL;
    char *text = NULL;

    if (librnp.rnp_op_verify_signature_get_handle(signature, &handle) == RNP_SUCCESS)
        librnp.rnp_signature_packet_to_json(handle, WITH_NUMBERS, &text);
    librnp.rnp_signature_handle_destroy(handle);
    return first_packet(arena, text);
}

static const struct json *key_packet(struct arena *arena, rnp_key_handle_t key)
{
    char *text = NULL;

    librnp.rnp_key_packets_to_json(key, false, WITH_NUMBERS, &text);
    return first_packet(arena, text);
}

/* Itself, or the primary key of which it is a subkey. */
static bool is_revoked(rnp_ffi_t keyring, rnp_key_handle_t key)
{
    rnp_key_handle_t primary = NULL;
    char *fingerprint = NULL;
    bool revoked = true;

    librnp.rnp_key_is_revoked(key, &revoked);
    if (!revoked && librnp.rnp_key_get_primary_fprint(key, &fingerprint) == RNP_SUCCESS &&
        fingerprint && librnp.rnp_locate_key(keyring, "fingerprint", fingerprint, &primary) == 0)
        librnp.rnp_key_is_revoked(primary, &revoked);
    librnp.rnp_key_handle_destroy(primary);
    librnp.rnp_buffer_destroy(fingerprint);
    return revoked;
}

static bool signed_after_expiry(rnp_ffi_t keyring, rnp_key_handle_t key,
                                rnp_op_verify_signature_t signature)
{
    uint64_t valid_until = 0; /* stays 0 for a key that never was */
    uint32_t made = 0, lifetime = 0;
    bool may_sign = false;

    librnp.rnp_key_valid_till64(key, &valid_until);
    librnp.rnp_key_allows_usage(key, "sign", &may_sign);
    librnp.rnp_op_verify_signature_get_times(signature, &made, &lifetime);
    return valid_until && made > valid_until && may_sign && !is_revoked(keyring, key) &&
           (!lifetime || (time_t)made + lifetime > time(NULL));
}

static struct signer valid_signer(struct arena *arena, rnp_ffi_t keyring, struct str document,
                                  rnp_op_verify_signature_t signature)
{
    struct signer signer = {0};
    rnp_key_handle_t key = NULL;
    char *id = NULL;

    if (librnp.rnp_op_verify_signature_get_key(signature, &key) != RNP_SUCCESS || !key)
        return signer;
    const struct json *packet = signature_packet(arena, signature);
    bool valid = librnp.rnp_op_verify_signature_get_status(signature) == RNP_SUCCESS;
    if (!valid && signed_after_expiry(keyring, key, signature)) {
        valid = signature_fits_key(arena, document, packet, key_packet(arena, key));
        signer.caveat = "The registry's copy of the key had expired when the release was signed.";
    } else if (json_get_int(packet, "hash algorithm", 0) == HASH_SHA1) {
        signer.caveat = "The signature uses SHA-1, which no longer resists forgery.";
    }
    if (valid)
        librnp.rnp_key_get_keyid(key, &id);
    signer.key_id = cstr_copy(arena, id);
    librnp.rnp_buffer_destroy(id);
    librnp.rnp_key_handle_destroy(key);
    return signer;
}

static struct signer find_signer(struct arena *arena, rnp_ffi_t keyring, struct str document,
                                 struct str signature)
{
    rnp_input_t signed_input = input_of(document), signature_input = input_of(signature);
    rnp_op_verify_t check = NULL;
    rnp_op_verify_signature_t each;
    struct signer signer = {0};
    size_t count = 0;
    if (librnp.rnp_op_verify_detached_create(&check, keyring, signed_input, signature_input) ==
        RNP_SUCCESS) {
        /* This fails if any signature does, but one good one is enough. */
        librnp.rnp_op_verify_execute(check);
        librnp.rnp_op_verify_get_signature_count(check, &count);
    }
    for (size_t i = 0; i < count && !signer.key_id; i++)
        if (librnp.rnp_op_verify_get_signature_at(check, i, &each) == RNP_SUCCESS)
            signer = valid_signer(arena, keyring, document, each);
    librnp.rnp_op_verify_destroy(check);
    librnp.rnp_input_destroy(signature_input);
    librnp.rnp_input_destroy(signed_input);
    return signer;
}

/* Some builds of RNP log to standard error, and no call turns that off. -1 if nothing changed. */
static int mute_standard_error(void)
{
    int sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
    int kept = sink < 0 ? -1 : fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);

    if (kept >= 0)
        dup2(sink, STDERR_FILENO);
    file_close(sink);
    return kept;
}

static void restore_standard_error(int kept)
{
    if (kept >= 0)
        dup2(kept, STDERR_FILENO);
    file_close(kept);
}

bool signature_verify(struct arena *arena, struct str document, struct str signature,
                      const struct cstrs *armored_keys, struct signer *signer, struct diags *why)
{
    /* RNP makes no promise about threads, even for separate keyrings. */
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    if (!dynlib_load(&librnp_library, NULL))
        return diag_because(why, "the RNP library, which checks signatures, is not installed");

    rnp_ffi_t keyring = NULL;
    pthread_mutex_lock(&one_at_a_time);
    ENSURE(librnp.rnp_ffi_create(&keyring, "GPG", "GPG") == RNP_SUCCESS);
    librnp.rnp_add_security_rule(keyring, RNP_FEATURE_HASH_ALG, "SHA1", RNP_SECURITY_OVERRIDE, 0,
                                 RNP_SECURITY_DEFAULT);
    int standard_error = mute_standard_error();
    VEC_EACH (key, armored_keys) {
        rnp_input_t input = input_of(str_from(*key));
        librnp.rnp_import_keys(keyring, input, RNP_LOAD_SAVE_PUBLIC_KEYS, NULL);
        librnp.rnp_input_destroy(input);
    }
    *signer = find_signer(arena, keyring, document, signature);
    restore_standard_error(standard_error);
    librnp.rnp_ffi_destroy(keyring);
    pthread_mutex_unlock(&one_at_a_time);
    return signer->key_id ||
           diag_because(why,
                        "the list of checksums has no valid signature from the provider's keys");
}
