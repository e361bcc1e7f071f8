/*
 * journal: what an apply has done since it began, for the next command to recover.
 *
 * Each record is one line: eight hex digits of CRC-32, a space, and the JSON that was summed. The
 * first is a header that ties the journal to one state. The rest are intents and edits:
 *
 *     {"version":1,"id":ID,"lineage":L,"serial":N}
 *     {"intent":{"id":I,"address":A,"deposed":D,"operation":O,"started":T}}
 *     {"settled":[I],"remove":{"address":A,"deposed":D},
 *      "put":[{"address":A,"provider":P,"held":H,"instance":{as in the state file}}],
 *      "was":[as in "put"]}
 *     {"settled":[],"put":[],"stored":N}
 *
 * Every record sets places outright. Replaying them all therefore gives the same result on the
 * state that the apply began with as on any snapshot that it took along the way.
 *
 * "was" and "stored" serve only to merge with a state that others have changed since. The one gives
 * what the apply found in a place, the other how many edits a stored snapshot holds.
 *
 * In an encrypted journal each line, the header's too, is instead the sum and an envelope that
 * holds one such line: {"version":2,"meta":M,"encrypted_data":D,"encryption_version":"v0"}.
 *
 * A writer keeps the file locked, which tells a live journal from one left behind.
 */
#ifndef TUFF_STATE_JOURNAL_JOURNAL_H
#define TUFF_STATE_JOURNAL_JOURNAL_H

#include "base/buf.h"
#include "state/state.h"

enum { JOURNAL_VERSION = 1, SEALED_JOURNAL_VERSION = 2 };

struct codec;

struct journal_header {
    const char *id;
    const char *lineage;
    int64_t serial;
};

struct journal_edit {
    struct cstrs settled; /* the ids of intents */
    const struct state_object *remove;
    struct state_objects put;
    struct state_objects
        was; /* of the apply's first state, which this edit is the first to touch */
};

/* Each gives one record, in `arena`. Any thread. */
struct str journal_format_header(struct arena *arena, const struct journal_header *header);
struct str journal_format_intent(struct arena *arena, const struct state_intent *intent);
struct str journal_format_edit(struct arena *arena, const struct journal_edit *edit);
struct str journal_format_stored(struct arena *arena, int64_t edits);

/* The record as it is written. The codec must be prepared. */
struct str journal_seal(struct arena *arena, const struct codec *codec, struct str record);

/* Replaces `text` with its plain records, damaged lines apart. */
bool journal_unseal(struct arena *arena, const struct codec *codec, struct str *text,
                    struct diags *why);

void journal_edit_apply(const struct journal_edit *edit, struct state *state);

/* What a journal tells of the place of one object. */
struct journal_place {
    const struct resource_addr *addr;
    const char *deposed;
    bool existed;                      /* it held an object when the apply began */
    const struct state_object *before; /* that object, if the journal has it */
    VEC(struct journal_version {
        int64_t edit;                      /* counted from 1 */
        const struct state_object *object; /* NULL if it was removed */
    }) versions;
};

struct journal_replay {
    struct journal_header header; /* zeroed if the journal never got as far as a whole header */
    size_t damaged;               /* records that were skipped, not counting a torn end */
    struct map places;            /* of struct journal_place */
    int64_t edits, stored_edits;
};

/* Applies the journal `text` to `state`, whatever its header says. False if it is of no use. */
bool journal_replay(struct str text, struct state *state, struct journal_replay *replay,
                    struct diags *why);

#endif
