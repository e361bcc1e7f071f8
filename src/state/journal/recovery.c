/*
 * recovery: what becomes of a journal that a store finds on opening.
 *
 *   - If it belongs to the stored state, it is replayed. A command that may write stores the
 *     result and only then removes the journal. Any other keeps the result in memory.
 *   - If the state holds all of it already, the apply got as far as its last write.
 *   - Otherwise someone has changed the state since. The two are merged, unless both changed one
 *     object: then only the user can tell which is right.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "os/system.h"
#include "state/file/file.h"
#include "state/journal/announcements.h"
#include "state/journal/merge.h"
#include "state/store_private.h"

struct recovery {
    struct state_store *store;
    const struct store_options *options;
    struct diags *diags;
    const char *path; /* of the journal */
    struct state *replayed;
    struct journal_replay replay;
    struct diags *why;      /* the journal is of no use at all */
    struct cstrs conflicts; /* if a merge was tried */
};

/* As one word of a shell's command line. */
void intent_warn(const struct state_intent *intent, struct diags *diags)
{
    struct arena *arena = diags->arena;
    const char *word = shell_quote(arena, intent->addr->text);
    const char *subject = intent->deposed
                              ? cstr_format(arena, "the deposed object %s", intent->deposed)
                              : "this object";
    const char *advice =
        intent->operation == OPERATION_CREATE
            ? cstr_format(arena,
                          "The object may exist although the state does not hold it, and creating "
                          "it again may make a second. If it exists, adopt it:\n  tuff import %s "
                          "ID\nIf it does not, or once you have dealt with it:",
                          word)
            : "The state holds the object as it was before. The next apply that refreshes it will "
              "settle this. To drop the warning sooner:";

    diag_warning(diags, NO_RANGE, "Operation with unknown outcome",
                 "At %s tuff asked the provider to %s %s, and has no record of an answer. %s\n"
                 "  tuff state dismiss %s",
                 intent->started, operation_name(intent->operation), subject, advice, word)
        ->address = cstr_copy(arena, intent->addr->text);
}

/* The addresses about which the journal knows something that the state does not. */
static struct cstrs differences(struct arena *arena, const struct state *stored,
                                const struct state *replayed)
{
    struct cstrs found = {0};

    MAP_EACH (const struct state_object *, object, &replayed->objects)
        if (!state_objects_equal(object, state_get(stored, object->addr, object->deposed)))
            VEC_PUSH(arena, &found, object->addr->text);
    MAP_EACH (const struct state_object *, object, &stored->objects)
        if (!state_get(replayed, object->addr, object->deposed))
            VEC_PUSH(arena, &found, object->addr->text);
    MAP_EACH (const struct state_intent *, intent, &replayed->intents)
        if (!map_get(&stored->intents, intent->id))
            VEC_PUSH(arena, &found, intent->addr->text);
    cstrs_sort_unique(&found);
    return found;
}

/* Renames the journal, so that it is kept but not found again. NULL after reporting. */
static const char *set_aside(const struct recovery *recovery)
{
    const struct state_store *store = recovery->store;
    const char *kept = cstr_format(store->arena, "%s.%s", recovery->path,
                                   clock_format(store->arena, time(NULL), "%Y%m%dT%H%M%SZ"));

    if (rename(recovery->path, kept) == 0)
        return kept;
    return diag_fail_null(recovery->diags, NO_RANGE, "Failed to set the journal aside",
                          "Cannot rename %s: %s.", recovery->path, strerror(errno));
}

static const char *describe_misfit(const struct recovery *recovery)
{
    struct arena *arena = recovery->store->arena;
    const struct state *stored = recovery->store->current;
    const struct journal_header *header = &recovery->replay.header;

    if (recovery->why->errors)
        return cstr_format(arena, "%s.", diags_cause(recovery->why));
    struct cstrs addresses = recovery->conflicts.len
                                 ? recovery->conflicts
                                 : differences(arena, stored, recovery->replayed);
    return cstr_format(
        arena,
        "it follows serial %lld of lineage %s, but the state is now serial %lld of lineage %s. The "
        "two disagree about:\n  %s",
        (long long)header->serial, header->lineage, (long long)stored->serial,
        stored->lineage ? stored->lineage : "(none)", cstrs_join(arena, &addresses, "\n  "));
}

static bool handle_misfit(const struct recovery *recovery)
{
    const char *path = recovery->path;

    if (recovery->options->discard_journal) {
        const char *kept = set_aside(recovery);
        if (kept)
            diag_warning(recovery->diags, NO_RANGE, "Journal set aside",
                         "It is kept as %s. It was not applied because %s", kept,
                         describe_misfit(recovery));
        return kept != NULL;
    }
    bool writes = recovery->options->operation != NULL;
    (writes ? diag_error : diag_warning)(
        recovery->diags, NO_RANGE, "Journal does not fit the state",
        "An interrupted apply left %s, which tuff has not applied because %s\n\nThe journal holds "
        "the id of each object that the apply made. Set it aside with \"tuff state dismiss "
        "-journal\", then import whatever exists and the state lacks.",
        path, describe_misfit(recovery));
    return !writes;
}

static bool retire_journal(const struct recovery *recovery)
{
    if (!recovery->replay.damaged) {
        /* Should it stay, the next command finds that the state holds all of it. */
        unlink(recovery->path);
        return true;
    }
    const char *kept = set_aside(recovery);
    if (kept)
        diag_warning(recovery->diags, NO_RANGE, "Journal was damaged",
                     "%zu of its records could not be read, so the state may lack what they said. "
                     "The others were recovered, and the journal is kept as %s.",
                     recovery->replay.damaged, kept);
    return kept != NULL;
}

static bool adopt(const struct recovery *recovery, bool changes)
{
    struct state_store *store = recovery->store;
    /* A copy is free of the gaps that settled intents left in the map. */
    struct state *state = state_copy(store->arena, recovery->replayed);

    if (!recovery->options->operation) {
        state->serial += changes;
        store->current = state;
        return true;
    }
    if (!state_store_write(store, state, recovery->diags))
        return false;
    if (changes)
        diag_warning(recovery->diags, NO_RANGE, "Recovered from an interrupted apply",
                     "The last apply did not finish. The operations that it completed were in its "
                     "journal, and are now in the state.");
    return retire_journal(recovery);
}

static bool merge(struct recovery *recovery)
{
    const struct state_store *store = recovery->store;
    const struct journal_replay *replay = &recovery->replay;

    /* Under the first release's name, it may belong to a copy of this state in another backend. */
    if (replay->damaged || !cstr_equal(recovery->path, store->journal_path) ||
        !cstr_equal(replay->header.lineage, store->current->lineage) ||
        replay->header.serial > store->current->serial)
        return false;
    recovery->conflicts = journal_merge(replay, store->current, recovery->replayed);
    if (recovery->conflicts.len)
        return false;
    state_drop_announcements(recovery->replayed, replay->header.id);
    return true;
}

static bool recover_from(struct recovery *recovery, struct str text)
{
    const struct state *stored = recovery->store->current;

    recovery->replayed = state_copy(recovery->store->arena, stored);
    recovery->why = diags_new(recovery->store->arena);
    recovery->replay = (struct journal_replay){0};
    if (!journal_unseal(recovery->store->arena, recovery->store->backend->codec, &text,
                        recovery->why) ||
        !journal_replay(text, recovery->replayed, &recovery->replay, recovery->why))
        return handle_misfit(recovery);
    const struct journal_header *header = &recovery->replay.header;
    bool changes = !state_content_equal(stored, recovery->replayed);
    bool fits = cstr_equal(header->lineage, stored->lineage) &&
                (header->serial == stored->serial || cstr_equal(header->id, stored->journal));

    if (fits && header->id && !recovery->replay.damaged)
        state_drop_announcements(recovery->replayed, header->id);
    if (fits || merge(recovery))
        return adopt(recovery, !state_content_equal(stored, recovery->replayed));
    if (changes)
        return handle_misfit(recovery);
    return !recovery->options->operation || retire_journal(recovery);
}

enum journal_search { JOURNAL_ABSENT, JOURNAL_LIVE, JOURNAL_LEFT, JOURNAL_UNREADABLE };

static enum journal_search find_journal(const struct state_store *store, const char *path,
                                        struct str *text)
{
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;

    if (fd < 0)
        return !path || errno == ENOENT || errno == ENOTDIR ? JOURNAL_ABSENT : JOURNAL_UNREADABLE;
    enum journal_search found = JOURNAL_LIVE;
    if (!system_is_locked(fd))
        found = file_read_fd(store->arena, fd, STATE_MAX_BYTES, text) ? JOURNAL_LEFT
                                                                      : JOURNAL_UNREADABLE;
    close(fd);
    return found;
}

static void warn_of_announcements(const struct state *state, struct diags *diags)
{
    struct cstrs addresses = {0};

    MAP_EACH (const struct state_intent *, intent, &state->intents)
        if (intent_is_announcement(intent))
            VEC_PUSH(diags->arena, &addresses, intent->addr->text);
    cstrs_sort_unique(&addresses);
    if (addresses.len)
        diag_warning(diags, NO_RANGE, "Creates with unknown outcome",
                     "An apply was about to create these objects, and the state has no record of "
                     "whether it did:\n  %s\n\nEach may exist although the state does not hold it, "
                     "and creating it again may make a second. Adopt those that exist with \"tuff "
                     "import ADDRESS ID\", and drop the rest with \"tuff state dismiss ADDRESS\" "
                     "or \"tuff state dismiss -all\".",
                     cstrs_join(diags->arena, &addresses, "\n  "));
}

static void warn_of_loose_ends(const struct state_store *store, struct diags *diags)
{
    if (store->current->journal)
        diag_warning(diags, NO_RANGE, "State is from an unfinished apply",
                     "This state was stored part-way through an apply whose journal is not here. "
                     "Unless that apply is still running, objects that it made afterwards are "
                     "missing. Run \"tuff plan\" in the directory where it ran to recover them, "
                     "before anything else changes the state.");
    MAP_EACH (const struct state_intent *, intent, &store->current->intents)
        if (!intent_is_announcement(intent))
            intent_warn(intent, diags);
    warn_of_announcements(store->current, diags);
}

bool store_recover(struct state_store *store, const struct store_options *options,
                   struct diags *diags)
{
    const char *path = store->journal_path;
    if (path && !file_exists(path))
        path = store->first_journal_path;
    struct recovery recovery = {.store = store, .options = options, .diags = diags, .path = path};
    struct str text = {0};
    enum journal_search found = find_journal(store, path, &text);

    if (found == JOURNAL_UNREADABLE)
        return diag_fail(diags, NO_RANGE, "Failed to read the journal", "Cannot read %s: %s.", path,
                         strerror(errno));
    if (found == JOURNAL_LIVE)
        return true;
    /* The mark of a snapshot is not content, but must go when its journal does. */
    if (store->current->journal)
        store->up_to_date = false;
    if (found == JOURNAL_LEFT && !recover_from(&recovery, text))
        return false;
    if (!options->quiet)
        warn_of_loose_ends(store, diags);
    return true;
}
