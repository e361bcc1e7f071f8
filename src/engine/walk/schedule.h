/*
 * schedule: jobs, the order they must keep, and the threads that run them.
 *
 * Each job counts its unfinished inputs and is queued at zero. A job that reports an error has
 * failed, and every job after it is skipped; independent ones go on. Whatever a job wrote is
 * visible to the jobs after it without further locking. Of the jobs that are ready, the one with
 * the longest way to go starts first.
 *
 * Build a schedule from one thread, then run it once.
 */
#ifndef TUFF_ENGINE_WALK_SCHEDULE_H
#define TUFF_ENGINE_WALK_SCHEDULE_H

#include <stdatomic.h>

#include "base/diag.h"

struct job;
struct schedule;

/* What running code works with. The arena is scratch memory, reset when the code returns. */
struct task {
    struct arena *arena;
    struct diags *diags;
    struct job *job;
};

static inline bool task_failed(const struct task *task)
{
    return task->diags->errors > 0;
}

struct job_spec {
    void (*run)(struct task *task, void *data); /* NULL for a barrier */
    void *data;
    const char *label; /* for naming a cycle; may be NULL */
    const char *label_suffix;
    struct range range;
    size_t width;   /* if not 0, runs among up to this many, apart from -parallelism */
    bool quick;     /* it never waits for anything, so more threads than processors only hinder */
    double seconds; /* how long it is expected to take */
};

/* Once `*halted` is set, no further job starts. */
struct schedule *schedule_new(struct arena *arena, const atomic_bool *halted);
void schedule_ignore_widths(struct schedule *schedule); /* so that -parallelism counts for all */
struct job *schedule_add(struct schedule *schedule, const struct job_spec *spec);

/* An order that would close a cycle is given up, the weakest first. */
enum firmness { ORDER_WISHED, ORDER_PREFERRED, ORDER_REQUIRED };

/* Returns a ticket for schedule_kept(). */
size_t schedule_order(struct schedule *schedule, const struct job *before, const struct job *after,
                      enum firmness firmness);
bool schedule_kept(const struct schedule *schedule, size_t ticket);

/* Settles the order. False after reporting a cycle that cannot be broken. */
bool schedule_settle(struct schedule *schedule, struct diags *diags);

/* Settles the order and runs the jobs. False if any failed or was skipped. */
bool schedule_run(struct schedule *schedule, size_t parallelism, struct diags *diags);

/*
 * From a running job: shows `visit` the unfinished jobs in the order they are likely to run, until
 * it returns false. What waits for a job that has proved slow is left out. `visit` holds the
 * schedule's lock.
 */
void schedule_forecast(struct schedule *schedule,
                       bool (*visit)(void *context, const struct job_spec *spec), void *context);

/* After the run. 0 if the job failed or did not run. */
double job_seconds_taken(const struct job *job);

struct job_outcome {
    const struct job_spec *spec;
    bool done;
    /* Otherwise `spec` if it failed, or a failure that it was skipped for, or NULL after a halt. */
    const struct job_spec *cause;
};

struct job_outcomes VEC_OF(struct job_outcome);

/* After the run: of every job but the barriers, in the order they were added. */
struct job_outcomes schedule_outcomes(struct arena *arena, const struct schedule *schedule);

/* From a running job: the seconds until all are done, if each takes as long as expected. */
double schedule_time_left(struct schedule *schedule);

/*
 * A lane runs up to `width` items at once, apart from -parallelism. Any thread may add one. A new
 * width counts from when one of its items next ends, and is at least 1.
 */
struct lane *schedule_lane(struct schedule *schedule, size_t width);
void lane_set_width(struct lane *lane, size_t width);

/* More work for the running job, which is finished only when all of this is. */
struct fan_out {
    void (*run)(struct task *task, void *data, size_t index);
    void *data;
    size_t count;
    bool quick; /* as for a job; a thread also takes many items at a time */
    size_t width;
    struct lane *lane; /* instead of a width, or NULL */
};

/* At most once for each job. It starts when the job's own code returns without errors. */
void task_fan_out(struct task *task, const struct fan_out *fan);

#endif
