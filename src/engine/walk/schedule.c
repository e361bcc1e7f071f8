#include <math.h>

#include "base/clock.h"
#include "engine/walk/schedule_private.h"
#include "os/capacity.h"
#include "value/number/number.h"

/* The lanes that callers add share MOST_LANE_THREADS. */
enum { QUICK_BATCH = 64, MOST_LANE_THREADS = 256 };

struct queue {
    struct job *head, *tail;
};

struct schedule *schedule_new(struct arena *arena, const atomic_bool *halted)
{
    struct schedule *schedule = NEW(arena, struct schedule);
    schedule->arena = arena;
    schedule->halted = halted;
    schedule->begun.earlier = schedule->begun.later = &schedule->begun;
    return schedule;
}

struct job *schedule_add(struct schedule *schedule, const struct job_spec *spec)
{
    struct job *job = NEW(schedule->arena, struct job);

    job->spec = *spec;
    job->memory.range = spec->range;
    job->id = (uint32_t)schedule->jobs.len;
    VEC_PUSH(schedule->arena, &schedule->jobs, job);
    return job;
}

size_t schedule_order(struct schedule *schedule, const struct job *before, const struct job *after,
                      enum firmness firmness)
{
    ENSURE(before != after);
    VEC_PUSH(schedule->arena, &schedule->orders, {{before->id, after->id}, firmness});
    return schedule->orders.len - 1;
}

bool schedule_kept(const struct schedule *schedule, size_t ticket)
{
    return !schedule->orders.items[ticket].given_up;
}

static struct digraph link_jobs(struct arena *arena, const struct schedule *schedule)
{
    struct arcs arcs = {.items = NEW_ARRAY(arena, struct arc, schedule->orders.len)};

    VEC_EACH (order, &schedule->orders) {
        if (!order->given_up)
            arcs.items[arcs.len++] = order->arc;
    }
    return digraph_new(arena, schedule->jobs.len, &arcs);
}

static void report_cycles(struct arena *arena, const struct schedule *schedule,
                          const uint32_t *components, struct diags *diags)
{
    struct vertex_name *names = NEW_ARRAY(arena, struct vertex_name, schedule->jobs.len);

    for (size_t i = 0; i < schedule->jobs.len; i++) {
        const struct job_spec *spec = &schedule->jobs.items[i]->spec;
        names[i].range = spec->range;
        names[i].text = spec->label_suffix
                            ? cstr_format(arena, "%s %s", spec->label, spec->label_suffix)
                            : spec->label;
    }
    digraph_report_cycles(arena, components, names, schedule->jobs.len, diags);
}

/*
 * An order lies on a cycle exactly if its ends are in one strongly connected component. Each round
 * gives up all such orders of one firmness, so the outcome does not depend on which came first.
 */
bool schedule_settle(struct schedule *schedule, struct diags *diags)
{
    struct arena *scratch = arena_new_scratch();
    bool cyclic = true;

    for (int weakest = ORDER_WISHED; cyclic && weakest <= ORDER_REQUIRED; weakest++) {
        struct digraph graph = link_jobs(scratch, schedule);
        const uint32_t *components = digraph_components(scratch, &graph, &cyclic);
        if (cyclic && weakest == ORDER_REQUIRED) {
            report_cycles(scratch, schedule, components, diags);
        } else if (cyclic) {
            VEC_EACH (order, &schedule->orders) {
                order->given_up |= order->firmness == weakest &&
                                   components[order->arc.from] == components[order->arc.to];
            }
        }
    }
    arena_free(scratch);
    return !cyclic;
}

static void queue_add(struct queue *queue, struct job *job)
{
    job->next = NULL;
    *(queue->head ? &queue->tail->next : &queue->head) = job;
    queue->tail = job;
}

void schedule_ignore_widths(struct schedule *schedule)
{
    schedule->ignores_widths = true;
}

struct lane *schedule_lane(struct schedule *schedule, size_t width)
{
    struct lane *lane = NEW(schedule->arena, struct lane);

    lane->width = width;
    return lane;
}

void lane_set_width(struct lane *lane, size_t width)
{
    lane->width = width;
}

static bool can_start(const struct lane *lane)
{
    return lane->ready.len && lane->running < lane->width;
}

static void open_lane(struct schedule *schedule, struct lane *lane)
{
    if (lane->open || !can_start(lane))
        return;
    lane->open = true;
    lane->next = NULL;
    *(schedule->first_open ? &schedule->last_open->next : &schedule->first_open) = lane;
    schedule->last_open = lane;
}

static void *work_as_helper(void *data);

/* Sees that one more thread is on its way. If none can be started, the present ones will do. */
static void summon(struct schedule *schedule)
{
    size_t most =
        schedule->narrow.width + schedule->wide.width + schedule->quick.width + MOST_LANE_THREADS;
    struct thread thread;

    if (schedule->idle) {
        pthread_cond_signal(&schedule->wake);
    } else if (!schedule->starting && schedule->threads.len < most &&
               thread_start(&thread, work_as_helper, schedule)) {
        schedule->starting = true;
        VEC_PUSH(schedule->arena, &schedule->threads, thread);
    }
}

static struct lane *choose_lane(struct schedule *schedule, const struct job *job)
{
    size_t width = job->fanning ? job->fan.width : job->spec.width;

    if (job->fan.lane)
        return job->fan.lane;
    if (schedule->ignores_widths)
        return &schedule->narrow;
    if (job->fanning ? job->fan.quick : job->spec.quick)
        return &schedule->quick;
    if (width > schedule->wide.width)
        schedule->wide.width = width;
    return width ? &schedule->wide : &schedule->narrow;
}

static void enqueue(struct schedule *schedule, struct job *job)
{
    job->lane = choose_lane(schedule, job);
    ranking_add(schedule->arena, &job->lane->ready,
                (struct ranked){.way = job->way, .arrival = schedule->arrivals++, .job = job});
    open_lane(schedule, job->lane);
}

static void note_begun(struct schedule *schedule, struct job *job)
{
    job->began = clock_seconds();
    job->later = &schedule->begun;
    job->earlier = schedule->begun.earlier;
    job->earlier->later = job->later->earlier = job;
}

/* Releases the followers of `job`. Barriers and skipped jobs finish on the spot. */
static void finish(struct schedule *schedule, struct job *job)
{
    const struct digraph *followers = &schedule->followers;
    struct queue finished = {0};

    if (job->later) {
        job->finished = clock_seconds();
        job->earlier->later = job->later;
        job->later->earlier = job->earlier;
    }
    for (queue_add(&finished, job); finished.head; finished.head = finished.head->next) {
        const struct job *done = finished.head;
        schedule->failed |= done->failed;
        schedule->unfinished--;
        schedule->backlog -= job_load(schedule, done, done->spec.seconds);
        for (uint32_t i = followers->first[done->id]; i < followers->first[done->id + 1]; i++) {
            struct job *follower = schedule->jobs.items[followers->targets[i]];
            follower->failed |= done->failed;
            if (done->cause && (!follower->cause || done->cause->id < follower->cause->id))
                follower->cause = done->cause;
            if (--follower->waiting)
                continue;
            if (follower->failed || !follower->spec.run)
                queue_add(&finished, follower);
            else
                enqueue(schedule, follower);
        }
    }
    if (!schedule->unfinished)
        pthread_cond_broadcast(&schedule->wake);
}

/* Runs the job's own code, or one item of its fan-out, without the lock. False if it failed. */
static bool run_piece(struct schedule *schedule, struct arena *scratch, struct job *job,
                      const size_t *item)
{
    struct diags diags = {.arena = scratch};
    struct task task = {.arena = scratch, .diags = &diags, .job = job};

    if (*schedule->halted || schedule->starved)
        return false;
    struct memory_user *outer = memory_use_for(&job->memory);
    if (memory_is_short())
        memory_report_shortage(&diags, job->spec.range);
    else if (item)
        job->fan.run(&task, job->fan.data, *item);
    else
        job->spec.run(&task, job->spec.data);
    if (diags.list.len) {
        pthread_mutex_lock(&schedule->lock);
        diags_append(schedule->diags, &diags);
        if (diags.errors)
            job->cause = job;
        pthread_mutex_unlock(&schedule->lock);
    }
    if (diags.errors && memory_is_short())
        schedule->starved = true;
    arena_reset(scratch);
    memory_use_for(outer);
    return diags.errors == 0;
}

/*
 * Takes work from the head of the lane, and holds the lock except while doing it.
 *
 * Nothing runs twice: a piece is claimed under the lock, and a job leaves the queue with its last
 * piece. A job finishes once: `ended` counts returned items, so only the last thread back sees the
 * full count. `fan` is written by the job's own code, while the job is in no queue, and is read by
 * others only after `fanning` is set under the lock. No work is stranded: a lane is opened whenever
 * it gains work or room, whoever leaves one open summons a thread, which does the same, and every
 * thread looks again before it sleeps. So one thread on its way, woken or new, is always enough.
 */
static void take_turn(struct schedule *schedule, struct lane *lane, struct arena *scratch)
{
    struct job *job = lane->ready.items[0].job;
    bool fanning = job->fanning;
    size_t first = job->taken, end = first;
    bool ok = true;

    if (fanning) {
        end += job->fan.quick ? QUICK_BATCH : 1;
        job->taken = end = end < job->fan.count ? end : job->fan.count;
    } else {
        note_begun(schedule, job);
    }
    if (!fanning || end == job->fan.count)
        ranking_take(&lane->ready);
    lane->running++;
    open_lane(schedule, lane);
    if (schedule->first_open)
        summon(schedule);

    pthread_mutex_unlock(&schedule->lock);
    if (!fanning)
        ok = run_piece(schedule, scratch, job, NULL);
    for (size_t item = first; item < end; item++)
        ok = run_piece(schedule, scratch, job, &item) && ok;
    pthread_mutex_lock(&schedule->lock);

    lane->running--;
    open_lane(schedule, lane);
    job->failed |= !ok;
    job->ended += end - first;
    if (!fanning && ok && job->fan.count) {
        job->fanning = true;
        enqueue(schedule, job);
    } else if (!fanning || job->ended == job->fan.count) {
        finish(schedule, job);
    }
}

/* Called with the lock, which it gives up. */
static void work(struct schedule *schedule)
{
    struct arena *scratch = arena_new_scratch();

    while (schedule->unfinished) {
        struct lane *lane = schedule->first_open;
        if (lane) {
            schedule->first_open = lane->next;
            lane->open = false;
            if (can_start(lane))
                take_turn(schedule, lane, scratch);
        } else {
            schedule->idle++;
            pthread_cond_wait(&schedule->wake, &schedule->lock);
            schedule->idle--;
        }
    }
    pthread_mutex_unlock(&schedule->lock);
    arena_free(scratch);
    number_release_thread();
}

static void *work_as_helper(void *data)
{
    struct schedule *schedule = data;

    pthread_mutex_lock(&schedule->lock);
    schedule->starting = false;
    work(schedule);
    return NULL;
}

/* They are listed beforehand, since finishing a barrier frees, and queues, further jobs. */
static void release_first_jobs(struct schedule *schedule)
{
    VEC(struct job *) first = {0};

    VEC_EACH (order, &schedule->orders)
        schedule->jobs.items[order->arc.to]->waiting += !order->given_up;
    VEC_EACH (job, &schedule->jobs) {
        if (!(*job)->waiting)
            VEC_PUSH(schedule->arena, &first, *job);
    }
    VEC_EACH (job, &first) {
        if ((*job)->spec.run)
            enqueue(schedule, *job);
        else
            finish(schedule, *job);
    }
}

/* Each job is a component of its own, and its followers have lower numbers. */
static void measure_ways(struct schedule *schedule)
{
    const struct digraph *followers = &schedule->followers;
    struct arena *scratch = arena_new_scratch();
    struct job **last_first = NEW_ARRAY(scratch, struct job *, schedule->jobs.len);
    bool cyclic;
    const uint32_t *components = digraph_components(scratch, followers, &cyclic);

    VEC_EACH (job, &schedule->jobs)
        last_first[components[(*job)->id]] = *job;
    for (size_t at = 0; at < schedule->jobs.len; at++) {
        struct job *job = last_first[at];
        for (uint32_t i = followers->first[job->id]; i < followers->first[job->id + 1]; i++)
            job->way = fmax(job->way, schedule->jobs.items[followers->targets[i]]->way);
        job->way += job->spec.seconds;
    }
    arena_free(scratch);
}

bool schedule_run(struct schedule *schedule, size_t parallelism, struct diags *diags)
{
    size_t processors = processor_count();

    if (!schedule_settle(schedule, diags))
        return false;
    schedule->followers = link_jobs(schedule->arena, schedule);
    schedule->diags = diags;
    schedule->unfinished = schedule->jobs.len;
    schedule->narrow.width = parallelism;
    schedule->quick.width = processors < parallelism ? processors : parallelism;
    VEC_EACH (job, &schedule->jobs)
        schedule->backlog += job_load(schedule, *job, (*job)->spec.seconds);
    if (schedule->backlog > 0)
        measure_ways(schedule);
    pthread_mutex_init(&schedule->lock, NULL);
    pthread_cond_init(&schedule->wake, NULL);

    pthread_mutex_lock(&schedule->lock);
    release_first_jobs(schedule);
    work(schedule);

    VEC_EACH (thread, &schedule->threads)
        thread_join(thread);
    pthread_cond_destroy(&schedule->wake);
    pthread_mutex_destroy(&schedule->lock);
    return !schedule->failed;
}

double job_seconds_taken(const struct job *job)
{
    return job->failed ? 0 : job->finished - job->began;
}

struct job_outcomes schedule_outcomes(struct arena *arena, const struct schedule *schedule)
{
    struct job_outcomes outcomes = {0};

    VEC_EACH (each, &schedule->jobs) {
        const struct job *job = *each;
        if (job->spec.run)
            VEC_PUSH(arena, &outcomes,
                     {.spec = &job->spec,
                      .done = job->later && !job->failed,
                      .cause = job->cause ? &job->cause->spec : NULL});
    }
    return outcomes;
}

void task_fan_out(struct task *task, const struct fan_out *fan)
{
    task->job->fan = *fan;
}
