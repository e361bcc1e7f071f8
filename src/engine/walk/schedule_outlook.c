/* Looks ahead in a running schedule: which jobs come next, and how long all of them will take. */
#include <math.h>

#include "base/clock.h"
#include "engine/walk/schedule_private.h"

static const double SLOW_JOB_SECONDS = 1;
static const size_t NOT_QUEUED = SIZE_MAX;

/* A rehearsal, in which jobs run in waves as wide as -parallelism. */
struct rehearsal {
    struct schedule *schedule;
    bool (*visit)(void *context, const struct job_spec *spec);
    void *context;
    struct arena *arena;
    struct ranking ready; /* `position` is in the job's lane, whose heap is unfolded as needed */
    uint64_t arrivals;
    VEC(const struct job *) wave;
};

static void unfold(struct rehearsal *rehearsal, const struct lane *lane, size_t position)
{
    if (position >= lane->ready.len)
        return;
    struct ranked item = lane->ready.items[position];
    item.position = position;
    ranking_add(rehearsal->arena, &rehearsal->ready, item);
}

static void release_followers(struct rehearsal *rehearsal, const struct job *job)
{
    struct schedule *schedule = rehearsal->schedule;
    const struct digraph *followers = &schedule->followers;

    for (uint32_t i = followers->first[job->id]; i < followers->first[job->id + 1]; i++) {
        struct job *follower = schedule->jobs.items[followers->targets[i]];
        if (follower->forecast != schedule->forecasts)
            follower->foreseen = 0;
        follower->forecast = schedule->forecasts;
        if (++follower->foreseen == follower->waiting && !follower->failed)
            ranking_add(
                rehearsal->arena, &rehearsal->ready,
                (struct ranked){follower->way, rehearsal->arrivals++, follower, NOT_QUEUED});
    }
}

static bool rehearse_begun(struct rehearsal *rehearsal)
{
    const struct job *ring = &rehearsal->schedule->begun;
    double slow_before = clock_seconds() - SLOW_JOB_SECONDS;

    for (const struct job *job = ring->later; job != ring; job = job->later) {
        if (job->failed)
            continue;
        if (!rehearsal->visit(rehearsal->context, &job->spec))
            return false;
        if (job->began > slow_before)
            release_followers(rehearsal, job);
    }
    return true;
}

/* Jobs that are expected to take no time do not hold up their followers for a wave. */
static bool rehearse_wave(struct rehearsal *rehearsal)
{
    rehearsal->wave.len = 0;
    while (rehearsal->ready.len && rehearsal->wave.len < rehearsal->schedule->narrow.width) {
        struct ranked item = ranking_take(&rehearsal->ready);
        if (item.position != NOT_QUEUED) {
            unfold(rehearsal, item.job->lane, item.position * 2 + 1);
            unfold(rehearsal, item.job->lane, item.position * 2 + 2);
        }
        if (item.job->later)
            continue;
        if (!rehearsal->visit(rehearsal->context, &item.job->spec))
            return false;
        if (item.job->spec.seconds > 0)
            VEC_PUSH(rehearsal->arena, &rehearsal->wave, item.job);
        else
            release_followers(rehearsal, item.job);
    }
    VEC_EACH (job, &rehearsal->wave)
        release_followers(rehearsal, *job);
    return rehearsal->ready.len > 0;
}

void schedule_forecast(struct schedule *schedule,
                       bool (*visit)(void *context, const struct job_spec *spec), void *context)
{
    struct rehearsal rehearsal = {
        .schedule = schedule, .visit = visit, .context = context, .arena = arena_new()};

    pthread_mutex_lock(&schedule->lock);
    schedule->forecasts++;
    rehearsal.arrivals = schedule->arrivals;
    unfold(&rehearsal, &schedule->narrow, 0);
    unfold(&rehearsal, &schedule->wide, 0);
    unfold(&rehearsal, &schedule->quick, 0);
    for (bool more = rehearse_begun(&rehearsal); more;)
        more = rehearse_wave(&rehearsal);
    pthread_mutex_unlock(&schedule->lock);
    arena_free(rehearsal.arena);
}

static double longest_ready_way(const struct lane *lane)
{
    return lane->ready.len ? lane->ready.items[0].way : 0;
}

double schedule_time_left(struct schedule *schedule)
{
    double now = clock_seconds();

    pthread_mutex_lock(&schedule->lock);
    double longest = fmax(longest_ready_way(&schedule->narrow), longest_ready_way(&schedule->wide));
    double backlog = schedule->backlog;
    longest = fmax(longest, longest_ready_way(&schedule->quick));
    for (const struct job *job = schedule->begun.later; job != &schedule->begun; job = job->later) {
        double spent = fmin(fmax(now - job->began, 0), job->spec.seconds);
        longest = fmax(longest, job->way - spent);
        backlog -= job_load(schedule, job, spent);
    }
    pthread_mutex_unlock(&schedule->lock);
    return fmax(longest, backlog);
}
