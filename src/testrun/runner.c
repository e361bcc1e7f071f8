#include "testrun/runner.h"

#include <errno.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "os/file.h"
#include "os/signals.h"
#include "os/thread.h"
#include "state/file/sealed.h"
#include "testrun/stand_ins.h"
#include "testrun/turns.h"
#include "testrun/verdict.h"
#include "value/marks.h"

/* The objects that runs with one state key share, and the last run that changed them. */
struct test_state {
    struct state *state;
    const struct test_run *run;
    struct map inputs;
};

/* A run holds the lock except while its engine works, so all here has one user at a time. */
struct file_run {
    pthread_mutex_t lock;
    pthread_cond_t run_ended;
    struct file_scope scope;
    struct map states; /* of struct test_state, by key */
    size_t running;
    enum test_status status; /* the worst so far */
};

/* One run's engine, from validation to assertions. */
struct attempt {
    struct file_run *file;
    const struct test_run *run;
    struct arena *arena;
    struct diags *diags;
    struct stand_ins *stand_ins;
    struct engine *engine;
    struct map inputs;
    struct expectations expectations;
    const struct plan *plan;
    bool plan_only;        /* as the run asks, or because an expected finding has stopped it */
    struct state *applied; /* NULL unless an apply was begun */
};

static struct attempt attempt_of(struct file_run *file, const struct test_run *run)
{
    struct arena *arena = file->scope.arena;

    return (struct attempt){.file = file,
                            .run = run,
                            .arena = arena,
                            .diags = diags_new(arena),
                            .expectations = expectations_new(arena, run)};
}

static bool open_engine(struct attempt *attempt)
{
    const struct test_host *host = attempt->file->scope.host;

    attempt->stand_ins = stand_ins_open(&attempt->file->scope, attempt->run, attempt->diags);
    attempt->engine =
        engine_new(attempt->arena,
                   &(struct engine_options){
                       .config = attempt->stand_ins->config,
                       .packages = host->packages,
                       .workspace = "default",
                       .original_dir = host->original_dir,
                       .parallelism = host->parallelism,
                       /* Made-up zones and sizes would break the services' rules for no reason. */
                       .guards = host->guards && (attempt->file->scope.file->tests_rules ||
                                                  !attempt->stand_ins->fakes_anything),
                       .under_test = true,
                       .overrides = &attempt->stand_ins->hooks,
                   });
    return attempt->diags->errors == 0;
}

static void close_engine(struct attempt *attempt)
{
    attempt->file->scope.host->unwatch(attempt->engine);
    engine_close(attempt->engine);
    stand_ins_close(attempt->stand_ins);
}

static struct test_state *state_for(struct file_run *file, const struct test_run *run)
{
    struct test_state *kept = map_get(&file->states, run->state_key);

    if (!kept) {
        kept = NEW(file->scope.arena, struct test_state);
        kept->state = state_new(file->scope.arena);
        map_put(file->scope.arena, &file->states, run->state_key, kept);
    }
    return kept;
}

static bool make_plan(struct attempt *attempt, const struct state *state)
{
    const struct test_run *run = attempt->run;
    const struct plan_options options = {.mode = run->mode,
                                         .skip_refresh = run->skip_refresh,
                                         .inputs = attempt->inputs,
                                         .targets = run->targets,
                                         .replace = run->replace};
    struct diags *reported = diags_new(attempt->arena);

    pthread_mutex_unlock(&attempt->file->lock);
    if (engine_validate(attempt->engine, attempt->diags))
        attempt->plan = engine_plan(attempt->engine, state, &options, reported);
    pthread_mutex_lock(&attempt->file->lock);
    attempt->plan_only = expectations_take_findings(&attempt->expectations, reported);
    attempt->plan_only |= run->plan_only;
    if (attempt->plan_only) {
        expectations_filter(&attempt->expectations, reported, attempt->diags);
        return attempt->diags->errors == 0;
    }

    /* Check blocks have their say after the apply. */
    VEC_EACH (diag, &reported->list)
        if (!diag_is_check_failure(*diag))
            diags_add_copy(attempt->diags, *diag);

    struct expectations early = expectations_new(attempt->arena, run);
    if (expectations_filter(&early, reported, diags_new(attempt->arena)))
        diag_warning(
            attempt->diags, NO_RANGE, "Expected failure while planning",
            "A failure that this run expects came during the plan, so the apply that it asks "
            "for could not happen. To test for this failure, write command = plan.");
    return attempt->plan && attempt->diags->errors == 0;
}

static bool apply_plan(struct attempt *attempt, struct test_state *kept)
{
    struct diags *reported = diags_new(attempt->arena);
    struct apply_counts counts = {0};

    pthread_mutex_unlock(&attempt->file->lock);
    attempt->applied =
        engine_apply(attempt->engine, attempt->plan, &attempt->inputs, NULL, &counts, reported);
    pthread_mutex_lock(&attempt->file->lock);
    if (attempt->applied)
        *kept = (struct test_state){
            .state = attempt->applied, .run = attempt->run, .inputs = attempt->inputs};
    expectations_take_findings(&attempt->expectations, reported);
    expectations_filter(&attempt->expectations, reported, attempt->diags);
    return attempt->diags->errors == 0;
}

/* Every output that the module declares. One that has no value is null. */
static const struct value *outputs_of(const struct attempt *attempt)
{
    struct arena *arena = attempt->arena;
    struct value_entries entries = {0};

    MAP_EACH (const struct output_decl *, output,
              &attempt->stand_ins->config->root->module->outputs) {
        const struct value *ephemeral = engine_ephemeral_output(attempt->engine, output->name);
        VEC_PUSH(arena, &entries,
                 {str_from(output->name), ephemeral ? ephemeral : &value_untyped_null});
    }
    if (attempt->applied) {
        MAP_EACH (const struct state_output *, output, &attempt->applied->outputs)
            VEC_PUSH(arena, &entries,
                     {str_from(output->name),
                      value_mark(arena, output->value, output->sensitive ? MARK_SENSITIVE : 0)});
    } else if (attempt->plan) {
        VEC_EACH (output, &attempt->plan->outputs)
            VEC_PUSH(
                arena, &entries,
                {str_from(output->name),
                 value_mark(arena, output->after, output->after_sensitive ? MARK_SENSITIVE : 0)});
    }
    return value_object(arena, entries.items, entries.len);
}

static enum test_status judge(struct attempt *attempt, const struct state *state)
{
    struct file_scope *file = &attempt->file->scope;
    struct assert_scope scope = {.file = file,
                                 .root = attempt->stand_ins->config->root->module,
                                 .inputs = &attempt->inputs,
                                 .outputs = outputs_of(attempt)};
    enum test_status status =
        expectations_check(&attempt->expectations, attempt->diags) ? TEST_PASS : TEST_FAIL;

    if (attempt->run->asserts.len) {
        /* Evaluating the module again repeats its failures, which have been dealt with. */
        struct diags *repeated = diags_new(attempt->arena);
        engine_scope(attempt->engine, state, attempt->applied ? NULL : attempt->plan,
                     &attempt->inputs, &scope.module, repeated);
        if (!scope.module.resolve) {
            diags_append(attempt->diags, repeated);
            return TEST_ERROR;
        }
        struct eval eval = assert_scope_eval(&scope, attempt->diags);
        status = test_status_worse(status, assertions_check(attempt->run, &eval));
    }
    map_put(attempt->arena, &file->run_outputs, attempt->run->name, scope.outputs);
    return status;
}

static enum test_status carry_out(struct attempt *attempt)
{
    struct file_run *file = attempt->file;
    struct test_state *kept = state_for(file, attempt->run);

    if (!open_engine(attempt))
        return TEST_ERROR;
    file->scope.host->watch(attempt->engine);
    if (!file_scope_inputs(&file->scope, attempt->run, attempt->stand_ins->config->root->module,
                           &attempt->inputs, attempt->diags) ||
        !make_plan(attempt, kept->state) || (!attempt->plan_only && !apply_plan(attempt, kept)))
        return TEST_ERROR;
    return judge(attempt, kept->state);
}

/* A run from before its start until its result has been shown. */
struct run_slot {
    struct attempt attempt;
    struct test_result result;
    struct thread thread;
    enum { RUN_WAITING, RUN_UNDER_WAY, RUN_ENDED } stage;
};

static void *execute_run(void *context)
{
    struct run_slot *slot = context;
    struct file_run *file = slot->attempt.file;
    double start = clock_seconds();

    pthread_mutex_lock(&file->lock);
    slot->result.status = carry_out(&slot->attempt);
    close_engine(&slot->attempt);
    slot->result.seconds = clock_seconds() - start;
    slot->stage = RUN_ENDED;
    file->running--;
    file->status = test_status_worse(file->status, slot->result.status);
    pthread_cond_signal(&file->run_ended);
    pthread_mutex_unlock(&file->lock);
    return NULL;
}

static void start_or_skip(struct file_run *file, const struct test_run *run, struct run_slot *slot)
{
    slot->attempt = attempt_of(file, run);
    slot->result = (struct test_result){.file = file->scope.file, .run = run, .status = TEST_SKIP};
    slot->stage = RUN_ENDED;
    if (file->status == TEST_ERROR || signals_stop_asked())
        return;
    report_run_start(file->scope.host->report, file->scope.file, run);
    if (thread_start(&slot->thread, execute_run, slot)) {
        slot->stage = RUN_UNDER_WAY;
        file->running++;
        return;
    }
    diag_error(slot->attempt.diags, run->range, "Failed to start a run",
               "The system gives no thread for it: %s.", strerror(errno));
    file->status = slot->result.status = TEST_ERROR;
}

static void show_run(const struct test_host *host, struct run_slot *slot)
{
    const struct attempt *attempt = &slot->attempt;

    thread_join(&slot->thread);
    report_run_end(host->report, slot->result, attempt->diags);
    if (slot->result.status != TEST_ERROR)
        report_details(host->report, attempt->plan, attempt->applied, host->packages,
                       attempt->diags);
    report_diags(host->report, slot->result.file, attempt->run, attempt->diags);
}

static bool is_due(const struct turn *turn, const struct run_slot *slots)
{
    VEC_EACH (earlier, &turn->after) {
        if (slots[*earlier].stage != RUN_ENDED)
            return false;
    }
    return true;
}

/* All runs before `first` have ended. */
static void start_due_runs(struct file_run *file, const struct turn *turns, struct run_slot *slots,
                           size_t first)
{
    size_t count = file->scope.file->runs.len;

    for (size_t i = first; i < count && file->running < file->scope.host->parallelism; i++) {
        if (i > first && (turns[i].alone || turns[first].alone))
            return;
        if (slots[i].stage == RUN_WAITING && is_due(&turns[i], slots))
            start_or_skip(file, turns[i].run, &slots[i]);
    }
}

/* Results are shown in written order, whichever run ends first. */
static void execute_runs(struct file_run *file)
{
    size_t count = file->scope.file->runs.len;
    const struct turn *turns = turns_of(file->scope.arena, file->scope.file);
    struct run_slot *slots = NEW_ARRAY(file->scope.arena, struct run_slot, count);

    pthread_mutex_lock(&file->lock);
    for (size_t shown = 0; shown < count;) {
        start_due_runs(file, turns, slots, shown);
        if (slots[shown].stage == RUN_ENDED)
            show_run(file->scope.host, &slots[shown++]);
        else
            pthread_cond_wait(&file->run_ended, &file->lock);
    }
    pthread_mutex_unlock(&file->lock);
}

static struct cstrs managed_objects(struct arena *arena, const struct state *state)
{
    struct state_objects objects = state_sorted_objects(arena, state);
    struct cstrs addresses = {0};

    VEC_EACH (object, &objects)
        if ((*object)->addr->mode == MODE_MANAGED)
            VEC_PUSH(arena, &addresses, (*object)->addr->text);
    return addresses;
}

static bool write_leftovers(struct arena *arena, const struct codec *codec,
                            const struct state *state, const char *path, struct diags *why)
{
    struct buf text = {.arena = arena};

    if (!codec_prepare(codec, why))
        return false;
    state_encode(&text, codec, state);
    return file_replace(path, buf_str(&text), 0600) || diag_because(why, "%s", strerror(errno));
}

/* A test's state is only in memory, so objects that survive it must not be forgotten with it. */
static void save_leftovers(struct attempt *attempt, const struct state *state)
{
    struct arena *arena = attempt->arena;
    struct cstrs left = managed_objects(arena, state);
    const char *path = "errored_test.tfstate";

    if (left.len == 0)
        return;
    for (unsigned n = 2; file_exists(path); n++)
        path = cstr_format(arena, "errored_test.%u.tfstate", n);

    struct state *saved = state_copy(arena, state);
    saved->lineage = bytes_random_uuid(arena);
    struct diags why = {.arena = arena};
    const char *whereabouts =
        write_leftovers(arena, attempt->file->scope.host->codec, saved, path, &why)
            ? cstr_format(arena, "Their state is in %s", path)
            : cstr_format(arena, "Their state could not be written to %s: %s", path,
                          diags_cause(&why));
    diag_error(attempt->diags, attempt->run->range, "Test objects left behind",
               "These could not be destroyed and still exist:\n  - %s\n\n%s.",
               cstrs_join(arena, &left, "\n  - "), whereabouts);
}

static const struct state *destroy(struct attempt *attempt, const struct test_state *kept)
{
    const struct plan_options options = {
        .mode = PLAN_DESTROY, .ignore_prevent_destroy = true, .inputs = kept->inputs};
    struct diags *reported = diags_new(attempt->arena);
    const struct state *rest = NULL;
    struct apply_counts counts = {0};

    if (open_engine(attempt)) {
        const struct plan *plan = engine_plan(attempt->engine, kept->state, &options, reported);
        if (plan && reported->errors == 0)
            rest = engine_apply(attempt->engine, plan, &kept->inputs, NULL, &counts, reported);
    }
    close_engine(attempt);
    diags_append(attempt->diags, reported);
    if (attempt->diags->errors == 0)
        diags_truncate(attempt->diags, 0); /* the run showed these warnings */
    return rest ? rest : kept->state;
}

/* Last changed, first destroyed: a later run may build on what an earlier one made. */
static enum test_status tear_down(struct file_run *file)
{
    struct test_report *report = file->scope.host->report;
    const struct test_file *source = file->scope.file;
    enum test_status status = TEST_SKIP;

    report_teardown(report, source, NULL);
    for (size_t i = source->runs.used; i-- > 0;) {
        const struct test_run *run = source->runs.entries[i].value;
        const struct test_state *kept = state_for(file, run);
        if (kept->run != run || managed_objects(file->scope.arena, kept->state).len == 0)
            continue;

        struct attempt attempt = attempt_of(file, run);
        report_teardown(report, source, run);
        signals_shield_process(true);
        save_leftovers(&attempt, destroy(&attempt, kept));
        signals_shield_process(false);
        if (attempt.diags->errors)
            status = TEST_ERROR;
        report_diags(report, source, run, attempt.diags);
    }
    return status;
}

void test_file_run(const struct test_host *host, const struct test_file *source)
{
    struct test_report *report = host->report;
    struct file_run file = {.scope = {.arena = arena_new(), .host = host, .file = source},
                            .status = source->runs.len ? TEST_SKIP : TEST_PASS};

    pthread_mutex_init(&file.lock, NULL);
    pthread_cond_init(&file.run_ended, NULL);
    report_file_start(report, source);
    execute_runs(&file);
    report_file_end(report, source, test_status_worse(file.status, tear_down(&file)));
    pthread_cond_destroy(&file.run_ended);
    pthread_mutex_destroy(&file.lock);
    arena_free(file.scope.arena);
}
