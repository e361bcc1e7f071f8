/*
 * codec: how one kind of document is encrypted, in OpenTofu's envelope:
 *
 *     {"meta":{NAME:BASE64},"encrypted_data":BASE64,"encryption_version":"v0"}
 *
 * A NULL codec writes and reads only plain text. Any thread.
 */
#ifndef TUFF_STATE_ENCRYPTION_CODEC_H
#define TUFF_STATE_ENCRYPTION_CODEC_H

#include "base/diag.h"
#include "value/codec/json.h"

struct key_provider;

struct encryption_method {
    const char *address;       /* method.TYPE.NAME */
    struct key_provider *keys; /* NULL for the method "unencrypted" */
    struct str aad;
};

struct codec {
    VEC(struct encryption_method) methods; /* the first writes; reading tries each in turn */
    bool reads_plain;                      /* whatever the methods are */
};

bool codec_encrypts(const struct codec *codec);

/* A copy that also reads plain text, for a file that the user has named. */
const struct codec *codec_or_plain(struct arena *arena, const struct codec *codec);

/* Gets the key to write with. Once it has succeeded, it always does. */
bool codec_prepare(const struct codec *codec, struct diags *why);

/* Adds the envelope's members to the open object. The codec must encrypt, and be prepared. */
void codec_seal(const struct codec *codec, struct json_writer *json, struct str plain);

/* NULL if `bytes` are no envelope. */
const struct json *envelope_parse(struct arena *arena, struct str bytes);

struct opened {
    struct str plain; /* in the arena given, or the very bytes */
    bool by_fallback; /* so it is not stored as it would be written now */
};

bool codec_open(struct arena *arena, const struct codec *codec, struct str bytes,
                struct opened *opened, struct diags *why);

#endif
