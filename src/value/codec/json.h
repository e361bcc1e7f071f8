/* json: documents as trees that know their place in the text, and a writer. */
#ifndef TUFF_VALUE_CODEC_JSON_H
#define TUFF_VALUE_CODEC_JSON_H

#include "base/buf.h"
#include "base/vec.h"

enum { JSON_MAX_DEPTH = 1000 };

enum json_kind {
    JSON_NULL,
    JSON_BOOL,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
    JSON_RAW
};

struct json {
    enum json_kind kind;
    bool boolean;
    struct str raw;    /* this node's part of the parsed text */
    struct str string; /* JSON_STRING: decoded, followed by a NUL */
    size_t count;      /* of `items`, and for an object of `keys`, in written order */
    const struct json *items;
    const struct json *keys;
};

struct json_error {
    const char *message;
    size_t offset;
    bool over_limit; /* the text may be valid, but is too deep or too large */
};

/* NULL on failure, which is explained in `error` unless that is NULL. The tree points at `text`. */
const struct json *json_parse(struct arena *arena, struct str text, struct json_error *error);

/* Builds `depth` levels of containers; deeper ones are checked but left as JSON_RAW. */
const struct json *json_parse_shallow(struct arena *arena, struct str text, size_t depth,
                                      struct json_error *error);

/* Builds `depth` levels of a parsed node without checking it again. NULL if that is too large. */
const struct json *json_expand(struct arena *arena, const struct json *node, size_t depth);

/* Each accepts NULL or a non-object, and gives NULL or the fallback for a missing or odd member. */
const struct json *json_get(const struct json *object, const char *key);
const char *json_get_cstr(const struct json *object, const char *key);
int64_t json_get_int(const struct json *object, const char *key, int64_t fallback);
bool json_get_bool(const struct json *object, const char *key);

/* `struct json_writer json = {.out = &buf, .indent = 2}`; an indent of 0 writes one line. */
struct json_writer {
    struct buf *out;
    unsigned indent;
    unsigned depth;
    bool has_item; /* in the innermost open container */
    bool after_key;
};

void json_begin_object(struct json_writer *json);
void json_end_object(struct json_writer *json);
void json_begin_array(struct json_writer *json);
void json_end_array(struct json_writer *json);
void json_key_str(struct json_writer *json, struct str key);
void json_null(struct json_writer *json);
void json_bool(struct json_writer *json, bool truth);
void json_int(struct json_writer *json, int64_t number);
void json_str(struct json_writer *json, struct str text); /* escapes as Terraform does: <, >, & */
void json_cstr(struct json_writer *json, const char *text);
void json_raw(struct json_writer *json, struct str valid_json); /* laid out afresh */

static inline void json_key(struct json_writer *json, const char *key)
{
    json_key_str(json, str_from(key));
}

/* A key and its value. A NULL `text` writes nothing. */
void json_field_cstr(struct json_writer *json, const char *key, const char *text);
void json_field_int(struct json_writer *json, const char *key, int64_t number);
void json_field_bool(struct json_writer *json, const char *key, bool truth);
/* Writes nothing for an empty list. */
void json_field_cstrs(struct json_writer *json, const char *key, const struct cstrs *list);

/* Each begins a member, which json_end_object() or json_end_array() ends. */
static inline void json_field_object(struct json_writer *json, const char *key)
{
    json_key(json, key);
    json_begin_object(json);
}

static inline void json_field_array(struct json_writer *json, const char *key)
{
    json_key(json, key);
    json_begin_array(json);
}

#endif
