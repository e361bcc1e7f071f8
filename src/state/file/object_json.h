/*
 * object_json: the pieces of JSON that the state file and the journal share.
 *
 * Readers copy what they keep, so the text may be freed afterwards. They return NULL or false with
 * a cause in reader->why.
 */
#ifndef TUFF_STATE_FILE_OBJECT_JSON_H
#define TUFF_STATE_FILE_OBJECT_JSON_H

#include "state/state.h"
#include "value/codec/json.h"

struct state_reader {
    struct arena *arena;   /* for results */
    struct arena *scratch; /* the caller may reset it between calls */
    struct map providers;  /* these three save parsing and keeping the same text again */
    struct map modules;
    struct map dependencies;
    struct diags *why;     /* empty at first */
    const char *failed_at; /* in the text */
};

/* Keeps only the first cause, and its place. Always returns false. */
bool reader_fail(struct state_reader *reader, const struct json *where, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* A member of that kind, or NULL if it is missing or null. Another kind fails. */
const struct json *reader_member(struct state_reader *reader, const struct json *object,
                                 const char *key, enum json_kind kind);
const char *reader_text(struct state_reader *reader, const struct json *object, const char *key);

/* A copy of the node's JSON without white space. */
struct str reader_compact(struct state_reader *reader, const struct json *node);

/* Each reads the member of `object` that its name suggests. */
const struct provider_addr *reader_provider(struct state_reader *reader, const struct json *object);
const struct module_addr *reader_module(struct state_reader *reader, const struct json *object);
const struct resource_addr *reader_address(struct state_reader *reader, const struct json *object);

/* One item of a resource's "instances". Any key in `resource` is replaced by the item's own. */
struct state_object *object_read(struct state_reader *reader, const struct json *item,
                                 const struct resource_addr *resource,
                                 const struct provider_addr *provider);
void object_write(struct json_writer *json, struct arena *scratch,
                  const struct state_object *object);

const struct state_intent *intent_read(struct state_reader *reader, const struct json *item);
void intent_write(struct json_writer *json, const struct state_intent *intent);

/* The "address" and "deposed" members. */
void place_write(struct json_writer *json, const struct resource_addr *addr, const char *deposed);

/* The state file's words for enum check_kind and enum check_status. */
extern const char *const check_kind_words[4], *const check_status_words[4];

#endif
