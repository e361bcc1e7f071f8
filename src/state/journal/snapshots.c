/*
 * The journal is what makes a result safe. Snapshots are for those who will not see it: Terraform,
 * and a team whose runner has vanished with its disk. A thread of their own takes them, so that a
 * slow upload holds up as little as it can. Each carries the journal's id, the operations in
 * flight, and the creates that may begin before the next.
 */
#include <math.h>

#include "base/clock.h"
#include "net/retry.h"
#include "os/dirs.h"
#include "os/signals.h"
#include "os/system.h"
#include "state/errored.h"
#include "state/journal/appender.h"
#include "state/journal/journal.h"
#include "state/journal/recorder_private.h"
#include "state/store_private.h"
#include "value/number/number.h"

#define LOCAL_SNAPSHOT_INTERVAL 2.0
#define REMOTE_SNAPSHOT_INTERVAL 5.0
/* However large the state, periodic snapshots take about one part in this many of the time. */
#define SNAPSHOT_REST_FACTOR 20.0
#define FIRST_RETRY_PAUSE 0.5
#define LONGEST_RETRY_PAUSE 10.0

static double snapshot_interval(const struct recorder *recorder)
{
    int64_t seconds;

    if (str_to_int64(str_from(env_text("TF_STATE_PERSIST_INTERVAL")), &seconds) && seconds > 0)
        return (double)(seconds < INT32_MAX ? seconds : INT32_MAX);
    return recorder->store->backend->type == &backend_local ? LOCAL_SNAPSHOT_INTERVAL
                                                            : REMOTE_SNAPSHOT_INTERVAL;
}

void recorder_add_in_flight(const struct recorder *recorder, struct state *state)
{
    VEC_EACH (intent, &recorder->in_flight)
        map_put(state->arena, &state->intents, (*intent)->id, *intent);
}

static void warn_now(const struct recorder *recorder, const struct diags *failure,
                     const char *consequence)
{
    struct diags *diags = diags_new(failure->arena);

    diag_warning(diags, NO_RANGE, "Failed to save state", "%s. %s", diags_cause(failure),
                 consequence);
    if (recorder->options.warn)
        recorder->options.warn(recorder->options.context, diags);
}

static struct state *compose(struct recorder *recorder, struct arena *arena)
{
    struct state view = *recorder->initial;

    view.objects = recorder->state->objects;
    view.intents = recorder->state->intents;
    struct state *snapshot = state_copy(arena, &view);
    snapshot->journal = recorder->id;
    recorder_add_in_flight(recorder, snapshot);
    announcements_compose(&recorder->ahead, snapshot, signals_stop_asked());
    recorder->changed_since_snapshot = false;
    return snapshot;
}

/* Called with the mutex, which it releases while it writes. The next one makes up for a failure. */
static void take_snapshot(struct recorder *recorder)
{
    struct arena *arena = arena_new();
    struct diags *failure = diags_new(arena);
    struct state *snapshot = compose(recorder, arena);
    int64_t edits = recorder->edits_journalled;
    bool failed_before = recorder->failed_snapshots > 0;
    double began = clock_seconds();

    pthread_mutex_unlock(&recorder->mutex);
    /* A replay would take the state backwards if a power cut left the journal behind it. */
    journal_file_sync(recorder->journal);
    bool stored = store_snapshot(recorder->store, snapshot, failure);
    if (!stored && !failed_before)
        warn_now(recorder, failure,
                 "The latest results are only on this disk. tuff tries again, and will start "
                 "nothing new if that keeps failing.");
    pthread_mutex_lock(&recorder->mutex);

    announcements_sent(&recorder->ahead, stored, clock_seconds() - began);
    recorder->failed_snapshots = stored ? 0 : recorder->failed_snapshots + 1;
    recorder->changed_since_snapshot |= !stored;
    if (stored) /* without this record, a merge is only more wary */
        journal_file_append(recorder->journal, journal_seal(arena, recorder->store->backend->codec,
                                                            journal_format_stored(arena, edits)));
    else
        recorder->store_error = cstr_copy(recorder->arena, diags_cause(failure));
    pthread_cond_broadcast(&recorder->sent);
    arena_free(arena);
}

static double rest_after_snapshot(const struct recorder *recorder, double interval, double spent)
{
    if (!recorder->failed_snapshots)
        return fmax(interval, spent * SNAPSHOT_REST_FACTOR);
    return fmin(ldexp(FIRST_RETRY_PAUSE, (int)recorder->failed_snapshots),
                fmin(interval, LONGEST_RETRY_PAUSE));
}

/* After an interrupt, the runner may be killed at any moment. */
static bool is_wanted_now(const struct recorder *recorder)
{
    return !recorder->failed_snapshots &&
           (recorder->ahead.urgent || (recorder->changed_since_snapshot && signals_stop_asked()));
}

void *recorder_take_snapshots(void *context)
{
    struct recorder *recorder = context;
    double interval = snapshot_interval(recorder), due = clock_seconds() + interval;

    pthread_mutex_lock(&recorder->mutex);
    while (!recorder->finishing) {
        if (clock_seconds() < due && !is_wanted_now(recorder)) {
            system_wait(&recorder->wake, &recorder->mutex, RECORDER_POLL);
            continue;
        }
        double before = clock_thread_seconds();
        if (recorder->changed_since_snapshot || recorder->ahead.by_address.len)
            take_snapshot(recorder);
        else
            recorder->ahead.urgent = false;
        due = clock_seconds() +
              rest_after_snapshot(recorder, interval, clock_thread_seconds() - before);
    }
    pthread_mutex_unlock(&recorder->mutex);
    number_release_thread();
    return NULL;
}

static bool pause_before_retry(struct retry *retry, bool shielded)
{
    signals_shield_thread(shielded);
    bool again = retry_again(retry);
    signals_shield_thread(false);
    return again;
}

bool recorder_store_last(struct recorder *recorder, struct diags *diags)
{
    struct state_store *store = recorder->store;
    struct diags *failure = diags_new(recorder->arena);
    struct retry retry = {.deadline = clock_seconds() + store->backend->patience,
                          .pause = FIRST_RETRY_PAUSE,
                          .longest_pause = LONGEST_RETRY_PAUSE};
    /* An interrupt that came while the store worked was meant for the apply, not for this. */
    bool stopping = signals_stop_asked() && !recorder->failed_snapshots;

    for (bool first = true; !state_store_write(store, recorder->state, failure); first = false) {
        bool hopeful = !backend_was_refused(store->backend) && clock_seconds() < retry.deadline;
        if (hopeful && first && !signals_stop_asked())
            warn_now(recorder, failure,
                     cstr_format(recorder->arena,
                                 "tuff tries again for up to %.0f s. Interrupt it to have the "
                                 "state kept in a file instead.",
                                 store->backend->patience));
        if (!hopeful || !pause_before_retry(&retry, stopping)) {
            diags_append(diags, failure);
            /* Above any that recovery from the journal can reach, so that a push is accepted. */
            recorder->state->serial = store->serial + 1;
            errored_state_keep(store->backend->codec, recorder->state, recorder->id,
                               store->journal_path, diags);
            return false;
        }
        diags_truncate(failure, 0);
    }
    return true;
}
