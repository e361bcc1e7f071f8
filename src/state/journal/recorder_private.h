/* recorder_private: what the recorder shares with the thread that takes its snapshots. */
#ifndef TUFF_STATE_JOURNAL_RECORDER_PRIVATE_H
#define TUFF_STATE_JOURNAL_RECORDER_PRIVATE_H

#include "os/thread.h"
#include "state/journal/recorder.h"

/* With this many failed snapshots in a row, nothing new begins. */
enum { MOST_FAILED_SNAPSHOTS = 4 };

struct recorder {
    struct arena *arena;
    struct state_store *store;
    struct recorder_options options;
    const struct state *initial; /* for the outputs and checks of snapshots */
    const char *id;

    pthread_mutex_t mutex; /* over all below; also keeps the journal in the order of the edits */
    struct state *state;
    struct journal_file *journal; /* from the first record on, as is the thread */
    VEC(const struct state_intent *) in_flight;
    struct announcements ahead;
    uint64_t intents_made;
    int64_t edits_journalled;
    atomic_uint failed_snapshots; /* in a row; may be read without the mutex */
    const char *store_error;      /* why the last of those failed */
    bool failed;                  /* the journal did, and that has been reported */
    atomic_bool refusing;         /* the store did, and that has been reported */
    bool acted;                   /* on the world, and not only on the state */
    bool changed_since_snapshot, finishing;
    pthread_cond_t wake; /* the thread */
    pthread_cond_t sent; /* a snapshot has been stored, or has failed */
    struct thread thread;
};

/* Seconds within which a wait notices an interrupt. */
#define RECORDER_POLL 0.05

void *recorder_take_snapshots(void *recorder); /* the thread, until `finishing` */
void recorder_add_in_flight(const struct recorder *recorder, struct state *state);

/* The last write, once the thread has ended. If it fails, the state is kept in a file. */
bool recorder_store_last(struct recorder *recorder, struct diags *diags);

#endif
