#include "engine/apply/order.h"

#include "base/bytes.h"
#include "engine/actions/actions.h"
#include "engine/apply/applying.h"
#include "engine/apply/destroy_order.h"
#include "engine/apply/durations.h"
#include "engine/plan/deferral.h"
#include "engine/plan/planning.h"
#include "engine/walk/targets.h"

struct builder {
    struct walk *walk;
    const struct plan *plan;
    struct arena *scratch;
    VEC(struct work *) works;
    struct destroy_order *destroy_order;
    struct map keyed; /* of struct job: after the builds of one key of a block */
};

static struct job *add_barrier(const struct builder *builder)
{
    return schedule_add(builder->walk->schedule, &(struct job_spec){0});
}

static void require(const struct builder *builder, const struct job *before,
                    const struct job *after)
{
    schedule_order(builder->walk->schedule, before, after, ORDER_REQUIRED);
}

/* The instance's own jobs, among themselves and after what they need to run at all. */
static void order_within_instance(const struct builder *builder, struct work *work,
                                  const struct work *current)
{
    const struct walk *walk = builder->walk;

    if (work->build)
        require(builder, work->step->start, work->build);
    if (!work->destroy)
        return;
    require(builder, walk_step(walk, work->provider)->done, work->destroy);
    if (work->change->action != ACTION_DELETE_THEN_CREATE) {
        if (current && current->build)
            require(builder, current->build, work->destroy);
        return;
    }
    require(builder, work->destroy, work->build);
    work->checks_first = guarding_has_rules(walk->engine->guarding, work->change->addr->type);
    if (work->checks_first)
        work->check_ticket =
            schedule_order(walk->schedule, work->step->start, work->destroy, ORDER_WISHED);
}

static const char *new_deposed_key(const struct walk *walk, const struct resource_addr *addr)
{
    const char *key;

    do
        key = bytes_to_hex(walk->arena, bytes_random(walk->arena, 4));
    while (state_get(walk->stored, addr, key));
    return key;
}

static bool builds(enum action action)
{
    return action != ACTION_NONE && action != ACTION_DELETE && action != ACTION_FORGET;
}

static bool destroys(enum action action)
{
    return action_destroys(action) || action == ACTION_FORGET;
}

static bool add_work(struct builder *builder, const struct block_record *record,
                     const struct change *change, struct diags *diags)
{
    struct walk *walk = builder->walk;
    struct work *work = NEW(walk->arena, struct work);
    const struct node *node = map_get(&walk->graph->resources, record->address);

    *work = (struct work){.walk = walk,
                          .change = change,
                          .provider = provider_of(walk, record, change->provider),
                          .stored = state_get(walk->stored, change->addr, change->deposed),
                          .deposed = change->deposed};
    if (builds(change->action) && record_is_declared(walk, record))
        work->step = walk_step(walk, node);
    if (!work->provider || (builds(change->action) && !work->step) ||
        (change->action != ACTION_CREATE && change->action != ACTION_READ && !work->stored))
        return diag_fail(diags, NO_RANGE, "Invalid plan",
                         "The plan's change to %s does not fit its own configuration and state.",
                         change->addr->text);
    if (change->action == ACTION_CREATE_THEN_DELETE)
        work->deposed = new_deposed_key(walk, change->addr);
    if (work->step)
        work->step->selected = true;
    walk_step(walk, work->provider)->selected = true;
    VEC_PUSH(builder->scratch, &builder->works, work);
    return true;
}

static struct job *add_timed(const struct builder *builder, const struct work *work,
                             const struct job_spec *spec, enum operation operation)
{
    const struct walk *walk = builder->walk;
    const struct change *change = work->change;

    if (change->action == ACTION_READ || change->action == ACTION_FORGET)
        return schedule_add(walk->schedule, spec);
    struct timed_operation timed = {.operation = operation,
                                    .block =
                                        resource_addr_config_text(builder->scratch, change->addr),
                                    .type = change->addr->type,
                                    .traits = engine_traits(walk->engine, work->provider->package)};
    return durations_add_job(walk->engine->durations, walk->schedule, *spec, &timed);
}

static void add_jobs(struct builder *builder, struct work *work)
{
    const struct change *change = work->change;
    struct job_spec spec = {.run = apply_build,
                            .data = work,
                            .label = change->addr->text,
                            .width = work->provider->package->batch_width};

    if (builds(change->action)) {
        spec.quick = work->provider->package->in_memory && change->action != ACTION_READ &&
                     !work->step->node->resource->provisioners.len;
        work->build =
            add_timed(builder, work, &spec,
                      change->action == ACTION_UPDATE ? OPERATION_UPDATE : OPERATION_CREATE);
        require(builder, work->build, work->step->done);
    }
    if (destroys(change->action) && !change->leaves_deposed) {
        spec.run = apply_destroy;
        spec.quick = false;
        spec.label_suffix = "(destroy)";
        work->destroy = add_timed(builder, work, &spec, OPERATION_DELETE);
    }
    if (change->action != ACTION_FORGET)
        destroy_order_enrol(builder->destroy_order, work);
}

/* A resource's step is done when its own job is, and all the work on its instances. */
static void widen_steps(const struct builder *builder)
{
    struct walk *walk = builder->walk;

    VEC_EACH (each, &walk->graph->ordered) {
        struct step *step = walk_step(walk, *each);
        if (!step->selected || step->node->kind != NODE_RESOURCE || walk_recalls(walk) ||
            step->node->resource->mode == MODE_EPHEMERAL)
            continue;
        const struct resource_decl *decl = step->node->resource;
        step->done = add_barrier(builder);
        require(builder, step->start, step->done);
        if (decl->preconditions.len || decl->postconditions.len) {
            const struct job *check =
                schedule_add(walk->schedule, &(struct job_spec){.run = check_idle_instances,
                                                                .data = step,
                                                                .label = step->node->address,
                                                                .label_suffix = "(conditions)"});
            require(builder, step->start, check);
            require(builder, check, step->done);
        }
    }
}

static const char *keyed_name(const struct builder *builder, const struct node *node,
                              struct instance_key key)
{
    return cstr_format(builder->scratch, "%s%s", node->address,
                       instance_key_text(builder->scratch, key));
}

/* A reference to `a[0]` waits only for that instance, if there is work on it. */
static void find_keyed_inputs(struct builder *builder)
{
    struct map wanted = {0};

    VEC_EACH (node, &builder->walk->graph->nodes) {
        VEC_EACH (edge, &(*node)->inputs) {
            if (edge->key.kind != KEY_NONE)
                map_put(builder->scratch, &wanted, keyed_name(builder, edge->node, edge->key),
                        edge);
        }
    }
    for (size_t i = 0; wanted.len && i < builder->works.len; i++) {
        const struct work *work = builder->works.items[i];
        const char *name =
            work->build ? keyed_name(builder, work->step->node, work->change->addr->key) : NULL;
        if (!name || !map_get(&wanted, name))
            continue;
        if (!map_get(&builder->keyed, name))
            map_put(builder->scratch, &builder->keyed, name, add_barrier(builder));
        require(builder, work->build, map_get(&builder->keyed, name));
    }
}

static void order_steps(struct builder *builder)
{
    const struct walk *walk = builder->walk;

    find_keyed_inputs(builder);
    VEC_EACH (node, &walk->graph->ordered) {
        const struct step *step = walk_step(walk, *node);
        VEC_EACH (edge, &(*node)->inputs) {
            const struct step *input = walk_step(walk, edge->node);
            if (!step->selected || !input->selected)
                continue;
            const struct job *keyed =
                edge->key.kind == KEY_NONE
                    ? NULL
                    : map_get(&builder->keyed, keyed_name(builder, edge->node, edge->key));
            require(builder, keyed ? keyed : input->done, step->start);
        }
    }
}

static bool is_check_read(const struct work *work)
{
    return work->step && work->step->node->resource->check;
}

/* A check looks at the world as the apply leaves it. */
static void order_check_reads(const struct builder *builder)
{
    const struct job *end = NULL;

    VEC_EACH (work, &builder->works) {
        if (!is_check_read(*work))
            continue;
        end = end ? end : add_barrier(builder);
        schedule_order(builder->walk->schedule, end, (*work)->build, ORDER_WISHED);
    }
    for (size_t i = 0; end && i < builder->works.len; i++) {
        const struct work *work = builder->works.items[i];
        if (work->build && !is_check_read(work))
            require(builder, work->build, end);
        if (work->destroy)
            require(builder, work->destroy, end);
    }
}

static void order_works(struct builder *builder)
{
    const struct work *current = NULL;

    VEC_EACH (each, &builder->works) {
        struct work *work = *each;
        /* Changes are in order, so a deposed object comes straight after its current one. */
        if (!work->change->deposed)
            current = work;
        else if (current && !cstr_equal(current->change->addr->text, work->change->addr->text))
            current = NULL;
        order_within_instance(builder, work, current);
        if (work->change->action != ACTION_FORGET)
            destroy_order_place(builder->destroy_order, work);
    }
    order_check_reads(builder);
}

static bool add_invocations(const struct builder *builder, struct diags *diags)
{
    VEC_EACH (each, &builder->works) {
        const struct work *work = *each;
        struct change_jobs jobs = {.build = work->build, .begun = &work->asked};
        if (work->change->action == ACTION_DELETE_THEN_CREATE)
            jobs.destroy = work->destroy;
        if (work->build &&
            !schedule_invocations(builder->walk, builder->plan, work->change->addr, &jobs, diags))
            return false;
    }
    return schedule_invocations(builder->walk, builder->plan, NULL, NULL, diags);
}

static bool schedule_apply(struct builder *builder, struct diags *diags)
{
    struct walk *walk = builder->walk;

    if (!walk_recalls(walk))
        select_targets(walk, builder->plan);
    if (builder->plan->deferred.len)
        deferral_deselect(walk, builder->plan);
    MAP_EACH (const struct block_record *, record, &walk->records) {
        VEC_EACH (change, &record->changes) {
            if ((*change)->action != ACTION_NONE && !add_work(builder, record, *change, diags))
                return false;
        }
    }
    walk_add_jobs(walk);
    widen_steps(builder);
    builder->destroy_order = destroy_order_new(builder->scratch, walk);
    VEC_EACH (work, &builder->works)
        add_jobs(builder, *work);
    order_steps(builder);
    order_works(builder);
    return add_invocations(builder, diags);
}

struct walk *apply_order_build(struct engine *engine, const struct plan *plan,
                               const struct map *inputs, struct diags *diags)
{
    if (!find_stored_providers(engine, plan->prior_state, diags))
        return NULL;
    graph_note_orphans(engine->graph, NULL);
    enum walk_kind kind = plan->mode == PLAN_DESTROY ? WALK_APPLY_DESTROY : WALK_APPLY;
    struct builder builder = {
        .walk = walk_new(engine, kind, inputs), .plan = plan, .scratch = arena_new()};
    struct walk *walk = builder.walk;

    walk->visit_resource = walk_recalls(walk) ? visit_stored_resource : visit_applied_resource;
    walk->visit_action = walk_recalls(walk) ? NULL : visit_applied_action;
    walk->env.plan_timestamp = plan->timestamp;
    walk_use_state(walk, plan->prior_state, &plan->changes);
    bool ok = schedule_apply(&builder, diags);
    arena_free(builder.scratch);
    return ok ? walk : NULL;
}

void apply_order_check(struct engine *engine, const struct plan *plan, struct diags *diags)
{
    /* Without destroys or actions, the order is the configuration's own, which has no cycle. */
    VEC_EACH (change, &plan->changes) {
        if (!destroys((*change)->action) && !plan->invocations.len)
            continue;
        struct walk *walk = apply_order_build(engine, plan, NULL, diags);
        if (walk)
            schedule_settle(walk->schedule, diags);
        return;
    }
}
