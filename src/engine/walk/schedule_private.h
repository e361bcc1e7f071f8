/* What the scheduler shares with the code that looks ahead in it. */
#ifndef TUFF_ENGINE_WALK_SCHEDULE_PRIVATE_H
#define TUFF_ENGINE_WALK_SCHEDULE_PRIVATE_H

#include "base/memory.h"
#include "engine/graph/digraph.h"
#include "engine/walk/ranking.h"
#include "engine/walk/schedule.h"
#include "os/thread.h"

struct job {
    struct job_spec spec;
    struct fan_out fan;
    struct memory_user memory;
    struct job *next;            /* in a queue */
    struct job *earlier, *later; /* among the jobs that have begun */
    struct lane *lane;           /* where it was last queued */
    const struct job *cause;     /* of its failure: itself, or one before it; NULL after a halt */
    double began, finished;      /* or 0 */
    double way;                  /* seconds from its start to the end of the last job after it */
    uint32_t id;
    uint32_t forecast, foreseen; /* the last forecast to reach it, and by how many inputs */
    uint32_t waiting;            /* inputs that are not finished */
    size_t taken, ended;         /* items of the fan-out */
    bool fanning, failed;        /* `failed` covers skipped jobs too */
};

struct job_order {
    struct arc arc;
    uint8_t firmness;
    bool given_up;
};

struct lane {
    atomic_size_t width;
    struct ranking ready;
    size_t running;
    struct lane *next; /* among the open lanes */
    bool open;
};

struct schedule {
    struct arena *arena;
    const atomic_bool *halted;
    VEC(struct job *) jobs;
    VEC(struct job_order) orders;
    struct digraph followers;
    atomic_bool starved; /* memory is short, and that has been reported */

    pthread_mutex_t lock; /* guards what follows, and every job and lane */
    struct lane narrow, wide, quick;
    bool ignores_widths;
    struct lane *first_open, *last_open; /* those with work and room for it, which take turns */
    VEC(struct thread) threads;          /* started only when there is work and none is idle */
    pthread_cond_t wake;
    size_t idle;
    bool starting;    /* a new thread has yet to look for work */
    struct job begun; /* heads a ring of those that have begun and not finished, the oldest first */
    uint64_t arrivals;
    uint32_t forecasts;
    size_t unfinished;
    double backlog; /* the sum of job_load() over the unfinished jobs */
    bool failed;
    struct diags *diags;
};

/* What so many seconds of a job add to the whole run, while all of its lane is in use. */
static inline double job_load(const struct schedule *schedule, const struct job *job,
                              double seconds)
{
    return seconds / (double)(job->spec.width ? job->spec.width : schedule->narrow.width);
}

#endif
