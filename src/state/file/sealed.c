#include "state/file/sealed.h"

#include "state/file/file.h"

bool state_prepare_key(const struct codec *codec, struct diags *diags)
{
    struct diags why = {.arena = diags->arena};

    return codec_prepare(codec, &why) ||
           diag_fail(diags, NO_RANGE, "Failed to get an encryption key",
                     "Nothing has been written: %s.", diags_cause(&why));
}

static void seal(struct buf *out, const struct codec *codec, int64_t serial, const char *lineage,
                 struct str plain)
{
    struct json_writer json = {.out = out};

    json_begin_object(&json);
    json_field_int(&json, "serial", serial);
    json_field_cstr(&json, "lineage", lineage ? lineage : "");
    codec_seal(codec, &json, plain);
    json_end_object(&json);
}

void state_encode(struct buf *out, const struct codec *codec, const struct state *state)
{
    struct buf plain = {0};

    if (!codec_encrypts(codec)) {
        state_format(out, state);
        return;
    }
    state_format(&plain, state);
    seal(out, codec, state->serial, state->lineage, buf_str(&plain));
    buf_release(&plain);
}

struct state *state_decode(struct arena *arena, const struct codec *codec, struct str bytes,
                           const char *name, bool *by_fallback, struct diags *diags)
{
    struct arena *transient = arena_new();
    struct opened opened = {.plain = bytes};
    struct diags why = {.arena = transient};
    /* The parser knows an envelope too, and so a large plain state is not searched for one. */
    bool readable = !codec || codec_open(transient, codec, bytes, &opened, &why);
    struct state *state =
        !readable ? diag_fail_null(diags, NO_RANGE, "Failed to load state",
                                   "tuff cannot read %s: %s. Nothing in it has been changed.", name,
                                   diags_cause(&why))
                  : state_parse(arena, opened.plain, name, diags);

    if (by_fallback)
        *by_fallback = opened.by_fallback;
    arena_free(transient);
    return state;
}

struct str state_reseal(struct arena *arena, const struct codec *codec, struct str bytes)
{
    struct buf out = {.arena = arena};
    struct opened opened;

    if (!codec_encrypts(codec) ||
        !codec_open(arena, codec_or_plain(arena, codec), bytes, &opened, diags_new(arena)) ||
        !opened.by_fallback)
        return bytes;
    const struct json *root = json_parse_shallow(arena, opened.plain, 1, NULL);
    seal(&out, codec, json_get_int(root, "serial", 0), json_get_cstr(root, "lineage"),
         opened.plain);
    return buf_str(&out);
}
