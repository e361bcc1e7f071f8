#include <pthread.h>

#include "base/buf.h"
#include "base/clock.h"
#include "engine/walk/schedule.h"
#include "os/capacity.h"
#include "unit.h"

static atomic_bool halted;
static atomic_size_t ticks;

struct probe {
    size_t ran_at; /* 0 if it never ran */
    bool fails, halts;
    size_t items;
    atomic_size_t items_done;
    pthread_barrier_t *meeting;
};

static void run_item(struct task *task, void *data, size_t index)
{
    struct probe *probe = data;

    (void)task, (void)index;
    if (probe->meeting)
        pthread_barrier_wait(probe->meeting);
    probe->items_done++;
    ticks++;
}

static void run_probe(struct task *task, void *data)
{
    struct probe *probe = data;

    probe->ran_at = ++ticks;
    if (probe->halts)
        halted = true;
    if (probe->fails)
        diag_error(task->diags, NO_RANGE, "Failed", "As asked.");
    task_fan_out(task, &(struct fan_out){run_item, probe, probe->items,
                                         .width = probe->meeting ? probe->items : 0});
}

static struct schedule *fresh_schedule(void)
{
    halted = false;
    ticks = 0;
    return schedule_new(test_arena(), &halted);
}

static struct job *add(struct schedule *schedule, struct probe *probe, const char *label)
{
    return schedule_add(schedule, &(struct job_spec){run_probe, probe, label});
}

TEST(a_job_waits_for_the_whole_fan_out_before_it)
{
    struct schedule *schedule = fresh_schedule();
    struct probe first = {.items = 1000}, second = {0};
    const struct job *later = add(schedule, &second, "second");

    schedule_order(schedule, add(schedule, &first, "first"), later, ORDER_REQUIRED);
    assert_true(schedule_run(schedule, 10, diags_new(test_arena())));
    assert_int_equal(second.ran_at, 1002);
}

TEST(a_failure_skips_what_follows_it_and_nothing_else)
{
    struct schedule *schedule = fresh_schedule();
    struct probe failing = {.fails = true, .items = 3}, follower = {0}, other = {0};
    struct diags *diags = diags_new(test_arena());
    const struct job *barrier = schedule_add(schedule, &(struct job_spec){0});

    schedule_order(schedule, add(schedule, &failing, "a"), barrier, ORDER_REQUIRED);
    schedule_order(schedule, barrier, add(schedule, &follower, "b"), ORDER_REQUIRED);
    add(schedule, &other, "c");
    assert_false(schedule_run(schedule, 1, diags));
    assert_int_equal(diags->errors, 1);
    assert_int_equal(failing.items_done, 0);
    assert_int_equal(follower.ran_at, 0);
    assert_int_not_equal(other.ran_at, 0);
}

TEST(nothing_starts_after_a_halt)
{
    struct schedule *schedule = fresh_schedule();
    struct probe halting = {.halts = true}, other = {0};

    add(schedule, &halting, "a");
    add(schedule, &other, "b");
    assert_false(schedule_run(schedule, 1, diags_new(test_arena())));
    assert_int_equal(other.ran_at, 0);
}

TEST(the_weakest_order_in_a_cycle_is_given_up)
{
    struct schedule *schedule = fresh_schedule();
    struct probe a = {0}, b = {0};
    const struct job *job_a = add(schedule, &a, "a"), *job_b = add(schedule, &b, "b");
    size_t wished = schedule_order(schedule, job_a, job_b, ORDER_WISHED);
    size_t preferred = schedule_order(schedule, job_b, job_a, ORDER_PREFERRED);

    assert_true(schedule_run(schedule, 2, diags_new(test_arena())));
    assert_false(schedule_kept(schedule, wished));
    assert_true(schedule_kept(schedule, preferred));
    assert_true(b.ran_at < a.ran_at);
}

TEST(a_required_cycle_is_named_and_nothing_runs)
{
    struct schedule *schedule = fresh_schedule();
    struct probe probe = {0};
    struct diags *diags = diags_new(test_arena());
    const struct job *a = add(schedule, &probe, "a"), *b = add(schedule, &probe, "b");

    add(schedule, &probe, "bystander");
    schedule_order(schedule, a, b, ORDER_REQUIRED);
    schedule_order(schedule, b, a, ORDER_REQUIRED);
    assert_false(schedule_run(schedule, 2, diags));
    assert_string_equal(diags->list.items[0]->summary, "Cycle: a, b");
    assert_int_equal(probe.ran_at, 0);
}

TEST(a_long_chain_needs_no_deep_stack)
{
    enum { LENGTH = 200000 };
    struct schedule *schedule = fresh_schedule();
    struct probe last = {0};
    const struct job *after = add(schedule, &last, "last");

    for (int i = 0; i < LENGTH; i++) {
        const struct job *before = schedule_add(schedule, &(struct job_spec){0});
        schedule_order(schedule, before, after, ORDER_REQUIRED);
        after = before;
    }
    assert_true(schedule_run(schedule, 2, diags_new(test_arena())));
    assert_int_equal(last.ran_at, 1);
}

TEST(wide_work_is_not_bounded_by_parallelism)
{
    enum { WIDTH = 40 };
    struct schedule *schedule = fresh_schedule();
    pthread_barrier_t meeting;
    struct probe wide = {.items = WIDTH, .meeting = &meeting};

    pthread_barrier_init(&meeting, NULL, WIDTH);
    add(schedule, &wide, "wide");
    assert_true(schedule_run(schedule, 1, diags_new(test_arena())));
    assert_int_equal(wide.items_done, WIDTH);
    pthread_barrier_destroy(&meeting);
}

static void meet(struct task *task, void *data)
{
    struct probe *probe = data;

    (void)task;
    pthread_barrier_wait(probe->meeting);
    probe->items_done++;
}

TEST(a_quick_job_does_not_queue_behind_slow_ones)
{
    struct schedule *schedule = fresh_schedule();
    pthread_barrier_t meeting;
    struct probe both = {.meeting = &meeting};

    pthread_barrier_init(&meeting, NULL, 2);
    schedule_add(schedule, &(struct job_spec){.run = meet, .data = &both});
    schedule_add(schedule, &(struct job_spec){.run = meet, .data = &both, .quick = true});
    assert_true(schedule_run(schedule, 1, diags_new(test_arena())));
    assert_int_equal(both.items_done, 2);
    pthread_barrier_destroy(&meeting);
}

struct crowd {
    atomic_size_t present;
    atomic_bool exceeded;
    size_t limit;
};

static void join_crowd(struct task *task, void *data)
{
    struct crowd *crowd = data;

    (void)task;
    if (++crowd->present > crowd->limit)
        crowd->exceeded = true;
    clock_pause(0.001);
    crowd->present--;
}

static void add_crowd(struct schedule *schedule, struct crowd *crowd, bool quick)
{
    for (int i = 0; i < 50; i++)
        schedule_add(schedule,
                     &(struct job_spec){.run = join_crowd, .data = crowd, .quick = quick});
}

TEST(quick_jobs_take_no_more_threads_than_there_are_processors)
{
    struct schedule *schedule = fresh_schedule();
    struct crowd crowd = {.limit = processor_count()};

    add_crowd(schedule, &crowd, true);
    assert_true(schedule_run(schedule, 1000, diags_new(test_arena())));
    assert_false(crowd.exceeded);
}

TEST(a_hard_limit_counts_quick_jobs_too)
{
    struct schedule *schedule = fresh_schedule();
    struct crowd crowd = {.limit = 1};

    schedule_ignore_widths(schedule);
    add_crowd(schedule, &crowd, true);
    add_crowd(schedule, &crowd, false);
    assert_true(schedule_run(schedule, 1, diags_new(test_arena())));
    assert_false(crowd.exceeded);
}

struct lookout {
    struct schedule *schedule;
    struct buf coming;
    double seconds_left;
};

static bool note_coming(void *context, const struct job_spec *spec)
{
    buf_puts(&((struct lookout *)context)->coming, spec->label);
    return true;
}

static void look_out(struct task *task, void *data)
{
    struct lookout *lookout = data;

    (void)task;
    schedule_forecast(lookout->schedule, note_coming, lookout);
    lookout->seconds_left = schedule_time_left(lookout->schedule);
}

TEST(the_longest_way_starts_first_and_is_foreseen_so)
{
    static const char *const labels[] = {"a", "b", "c", "d", "e", "f"};
    static const double seconds[] = {20, 5, 30, 10, 40, 20};
    static const size_t turns[] = {4, 1, 3, 6, 2, 5};
    struct lookout lookout = {.schedule = fresh_schedule(), .coming = {.arena = test_arena()}};
    struct probe probes[COUNT_OF(labels)] = {0};
    const struct job *jobs[COUNT_OF(labels)];

    for (size_t i = 0; i < COUNT_OF(labels); i++)
        jobs[i] =
            schedule_add(lookout.schedule, &(struct job_spec){run_probe, &probes[i], labels[i],
                                                              .seconds = seconds[i]});
    schedule_order(lookout.schedule, jobs[1], jobs[4], ORDER_REQUIRED);
    schedule_add(lookout.schedule, &(struct job_spec){look_out, &lookout, "!", .seconds = 1000});
    assert_true(schedule_run(lookout.schedule, 1, diags_new(test_arena())));
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        assert_int_equal(probes[i].ran_at, turns[i]);
    assert_string_equal(buf_cstr(&lookout.coming), "!becafd");
    assert_in_range((int)lookout.seconds_left, 1001, 1125);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_waits_for_the_whole_fan_out_before_it),
        cmocka_unit_test(a_failure_skips_what_follows_it_and_nothing_else),
        cmocka_unit_test(nothing_starts_after_a_halt),
        cmocka_unit_test(the_longest_way_starts_first_and_is_foreseen_so),
        cmocka_unit_test(the_weakest_order_in_a_cycle_is_given_up),
        cmocka_unit_test(a_required_cycle_is_named_and_nothing_runs),
        cmocka_unit_test(a_long_chain_needs_no_deep_stack),
        cmocka_unit_test(wide_work_is_not_bounded_by_parallelism),
        cmocka_unit_test(a_quick_job_does_not_queue_behind_slow_ones),
        cmocka_unit_test(quick_jobs_take_no_more_threads_than_there_are_processors),
        cmocka_unit_test(a_hard_limit_counts_quick_jobs_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
