#include <errno.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "os/signals.h"
#include "os/system.h"
#include "state/file/sealed.h"
#include "state/journal/appender.h"
#include "state/journal/journal.h"
#include "state/journal/recorder_private.h"
#include "state/store_private.h"

struct recorder *recorder_start(struct arena *arena, struct state_store *store, struct state *state,
                                const struct recorder_options *options, struct diags *diags)
{
    struct recorder *recorder = NEW(arena, struct recorder);

    if (store && !(state_prepare_key(store->backend->codec, diags) &&
                   state_store_write(store, state, diags)))
        return NULL;
    recorder->arena = arena;
    recorder->store = store;
    recorder->state = state;
    recorder->initial = store ? store->current : NULL;
    recorder->id = bytes_to_hex(arena, bytes_random(arena, 8));
    recorder->options = *options;
    recorder->ahead = (struct announcements){
        .arena = arena, .journal = recorder->id, .forecaster = options->forecaster};
    pthread_mutex_init(&recorder->mutex, NULL);
    pthread_cond_init(&recorder->sent, NULL);
    pthread_cond_init(&recorder->wake, NULL);
    return recorder;
}

/* Called with the mutex, straight after the failure. Returns false. */
static bool fail(struct recorder *recorder, struct diags *diags)
{
    const char *reason = errno == EEXIST ? "another apply is using it" : strerror(errno);

    if (!recorder->failed)
        diag_error(diags, NO_RANGE, "Failed to write the journal",
                   "Cannot write %s: %s. tuff starts no operation that it cannot record.",
                   recorder->store->journal_path, reason);
    recorder->failed = true;
    return false;
}

/* Called with the mutex. */
static bool open_journal(struct recorder *recorder, struct diags *diags)
{
    if (recorder->journal)
        return true;
    struct journal_header header = {.id = recorder->id,
                                    .lineage = recorder->initial->lineage,
                                    .serial = recorder->initial->serial};
    struct str record = journal_seal(recorder->arena, recorder->store->backend->codec,
                                     journal_format_header(recorder->arena, &header));
    recorder->journal = journal_file_create(recorder->arena, recorder->store->journal_path, record);
    if (!recorder->journal)
        return fail(recorder, diags);
    if (!thread_start(&recorder->thread, recorder_take_snapshots, recorder))
        arena_out_of_memory();
    return true;
}

/* Called with the mutex. */
static bool append(struct recorder *recorder, struct arena *scratch, struct str record,
                   struct diags *diags)
{
    if (!open_journal(recorder, diags))
        return false;
    recorder->changed_since_snapshot = true;
    record = journal_seal(scratch, recorder->store->backend->codec, record);
    return journal_file_append(recorder->journal, record) || fail(recorder, diags);
}

/* Called with the mutex. */
static bool store_keeps_up(struct recorder *recorder, struct diags *diags)
{
    if (!recorder->refusing && recorder->failed_snapshots >= MOST_FAILED_SNAPSHOTS) {
        recorder->refusing = true;
        diag_error(diags, NO_RANGE, "Apply stopped because the state cannot be saved",
                   "%s. That was attempt %u, so tuff starts nothing new: only this disk would "
                   "know of it.",
                   recorder->store_error, recorder->failed_snapshots);
    }
    return !recorder->refusing;
}

bool recorder_may_begin(struct recorder *recorder, struct diags *diags)
{
    if (recorder->failed_snapshots < MOST_FAILED_SNAPSHOTS && !recorder->refusing)
        return true;
    pthread_mutex_lock(&recorder->mutex);
    bool ok = store_keeps_up(recorder, diags);
    pthread_mutex_unlock(&recorder->mutex);
    return ok;
}

/* Called with the mutex, which it releases while it waits. */
static bool await_announcement(struct recorder *recorder, const struct resource_addr *addr,
                               struct diags *diags)
{
    struct announcements *ahead = &recorder->ahead;

    if (!open_journal(recorder, diags))
        return false;
    announcements_ask(ahead, addr);
    if (ahead->urgent)
        pthread_cond_signal(&recorder->wake);
    while (store_keeps_up(recorder, diags) && !announcements_cover(ahead, addr) &&
           !signals_stop_asked())
        system_wait(&recorder->sent, &recorder->mutex, RECORDER_POLL);
    announcements_end(ahead, addr);
    recorder->changed_since_snapshot = true;
    if (signals_stop_asked())
        return diag_fail(diags, NO_RANGE, "Create not begun",
                         "tuff was asked to stop before it began to create %s.", addr->text);
    return !recorder->refusing;
}

/* Called with the mutex. Any other operation is on an object that the store holds or names. */
static bool clear_to_begin(struct recorder *recorder, const struct resource_addr *addr,
                           enum operation operation, struct diags *diags)
{
    if (recorder->failed)
        return false;
    if (operation == OPERATION_CREATE && recorder->store->backend->type != &backend_local)
        return await_announcement(recorder, addr, diags);
    return store_keeps_up(recorder, diags);
}

bool recorder_sync(struct recorder *recorder, struct diags *diags)
{
    pthread_mutex_lock(&recorder->mutex);
    struct journal_file *journal = recorder->journal;
    recorder->acted = true;
    pthread_mutex_unlock(&recorder->mutex);
    if (!journal || journal_file_sync(journal))
        return true;
    pthread_mutex_lock(&recorder->mutex);
    fail(recorder, diags);
    pthread_mutex_unlock(&recorder->mutex);
    return false;
}

/* Called with the mutex. NULL if there is no such operation. */
static const struct state_intent *land_intent(struct recorder *recorder,
                                              const struct resource_addr *addr, const char *deposed)
{
    VEC_EACH (each, &recorder->in_flight) {
        const struct state_intent *intent = *each;
        if (cstr_equal(intent->addr->text, addr->text) && cstr_equal(intent->deposed, deposed)) {
            *each = recorder->in_flight.items[--recorder->in_flight.len];
            return intent;
        }
    }
    return NULL;
}

bool recorder_intend(struct recorder *recorder, const struct resource_addr *addr,
                     const char *deposed, enum operation operation, struct diags *diags)
{
    if (!recorder->store)
        return true;
    pthread_mutex_lock(&recorder->mutex);
    if (!clear_to_begin(recorder, addr, operation, diags)) {
        pthread_mutex_unlock(&recorder->mutex);
        return false;
    }
    struct arena *arena = recorder->arena, *scratch = arena_new_scratch();
    struct state_intent *intent = NEW(arena, struct state_intent);
    *intent = (struct state_intent){.id = NULL,
                                    .addr = addr,
                                    .deposed = cstr_copy(arena, deposed),
                                    .operation = operation,
                                    .started = clock_format(arena, time(NULL), CLOCK_RFC3339)};
    intent->id =
        cstr_format(arena, "%s-%llu", recorder->id, (unsigned long long)++recorder->intents_made);
    VEC_PUSH(arena, &recorder->in_flight, intent);
    bool ok = !recorder->failed &&
              append(recorder, scratch, journal_format_intent(scratch, intent), diags);
    pthread_mutex_unlock(&recorder->mutex);
    arena_free(scratch);
    if (ok && recorder_sync(recorder, diags))
        return true;

    /* The caller will not go on, so the outcome is known: nothing happened. */
    recorder_edit(recorder, &(struct state_edit){.addr = addr, .settles = true, .deposed = deposed},
                  diags);
    return false;
}

/* Called with the mutex. This run's intent, and those of earlier runs that the edit answers. */
static struct cstrs settled_by(struct recorder *recorder, struct arena *scratch,
                               const struct state_edit *edit)
{
    const struct state_intent *own =
        edit->settles ? land_intent(recorder, edit->addr, edit->deposed) : NULL;
    struct cstrs ids = {0};

    if (own)
        VEC_PUSH(scratch, &ids, own->id);
    if (!edit->remove && !edit->put[0] && !edit->put[1])
        return ids;
    MAP_EACH (const struct state_intent *, earlier, &recorder->state->intents)
        if (intent_is_settled_by(earlier, edit->addr, edit->deposed,
                                 edit->imports ? SETTLED_BY_IMPORT : SETTLED_BY_READING))
            VEC_PUSH(scratch, &ids, earlier->id);
    return ids;
}

/* Called with the mutex, before `place` changes. */
static void note_what_was(const struct recorder *recorder, struct arena *scratch,
                          const struct state_object *place, struct journal_edit *record)
{
    if (!recorder->store || !place)
        return;
    const struct state_object *was = state_get(recorder->initial, place->addr, place->deposed);
    if (was && state_objects_equal(was, state_get(recorder->state, place->addr, place->deposed)))
        VEC_PUSH(scratch, &record->was, was);
}

bool recorder_edit(struct recorder *recorder, const struct state_edit *edit, struct diags *diags)
{
    struct arena *scratch = arena_new_scratch();
    struct journal_edit record = {.remove = edit->remove};

    for (size_t i = 0; i < COUNT_OF(edit->put); i++)
        if (edit->put[i])
            VEC_PUSH(scratch, &record.put, edit->put[i]);
    thread_lock_busy(&recorder->mutex);
    record.settled = settled_by(recorder, scratch, edit);
    note_what_was(recorder, scratch, edit->remove, &record);
    VEC_EACH (object, &record.put)
        note_what_was(recorder, scratch, *object, &record);
    journal_edit_apply(&record, recorder->state);
    bool ok =
        !recorder->store || append(recorder, scratch, journal_format_edit(scratch, &record), diags);
    recorder->edits_journalled += ok;
    ok = ok && !recorder->failed;
    pthread_mutex_unlock(&recorder->mutex);
    arena_free(scratch);
    return ok;
}

bool recorder_finish(struct recorder *recorder, struct diags *diags)
{
    pthread_mutex_lock(&recorder->mutex);
    recorder->finishing = true;
    pthread_cond_signal(&recorder->wake);
    pthread_mutex_unlock(&recorder->mutex);
    thread_join(&recorder->thread);

    recorder_add_in_flight(recorder, recorder->state);
    VEC_EACH (intent, &recorder->in_flight)
        intent_warn(*intent, diags);
    /* Edits of the state alone can be made again. If this fails, the write below stands in. */
    if (recorder->journal && recorder->acted)
        journal_file_sync(recorder->journal);
    bool stored = !recorder->store || recorder_store_last(recorder, diags);
    if (recorder->journal)
        journal_file_close(recorder->journal, !stored);
    pthread_cond_destroy(&recorder->wake);
    pthread_cond_destroy(&recorder->sent);
    pthread_mutex_destroy(&recorder->mutex);
    return stored;
}
