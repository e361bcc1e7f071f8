#include "engine/walk/walk.h"

#include "engine/guards/binding.h"
#include "engine/instance/subject.h"
#include "engine/walk/deferring.h"
#include "engine/walk/ephemeral.h"
#include "engine/walk/keyed_providers.h"
#include "engine/walk/scope.h"

static void add_root_instance(struct walk *walk)
{
    const struct graph_module *module = walk->graph->root;
    struct module_instance *root =
        arena_alloc(walk->arena, sizeof(*root) + module->slots * sizeof(root->slots[0]));

    root->addr = &module_addr_root;
    root->module = module;
    VEC_PUSH(walk->arena, &walk->modules[module->id].list, root);
    map_put(walk->arena, &walk->modules[module->id].by_address, root->addr->text, root);
}

struct walk *walk_new(struct engine *engine, enum walk_kind kind, const struct map *inputs)
{
    struct graph *graph = engine->graph;
    struct walk *walk = NEW(engine->arena, struct walk);

    walk->engine = engine;
    walk->arena = engine->arena;
    walk->graph = graph;
    walk->policy = &walk_policies[kind];
    walk->inputs = inputs;
    walk->env.pure_only = walk_is_abstract(walk) || walk->policy->plans;
    walk->schedule = schedule_new(walk->arena, &engine->halted);
    if (!engine->options.paces_reads)
        schedule_ignore_widths(walk->schedule);
    walk->steps = NEW_ARRAY(walk->arena, struct step, graph->nodes.len);
    walk->modules = NEW_ARRAY(walk->arena, struct module_instances, graph->modules.len);
    pthread_mutex_init(&walk->lock, NULL);
    VEC_EACH (node, &graph->nodes) {
        walk_step(walk, *node)->walk = walk;
        walk_step(walk, *node)->node = *node;
    }
    add_root_instance(walk);
    return walk;
}

static struct block_record *find_record(struct walk *walk, struct arena *scratch,
                                        const struct resource_addr *addr)
{
    const char *address = resource_addr_config_text(scratch, addr);
    struct block_record *record = map_get(&walk->records, address);

    if (!record) {
        record = NEW(walk->arena, struct block_record);
        record->address = cstr_copy(walk->arena, address);
        map_put(walk->arena, &walk->records, record->address, record);
        const struct node *node = map_get(&walk->graph->resources, address);
        if (node)
            walk_step(walk, node)->record = record;
    }
    arena_reset(scratch);
    return record;
}

void walk_use_state(struct walk *walk, const struct state *state, const struct changes *changes)
{
    struct arena *scratch = arena_new_scratch();
    struct state_objects objects = state_sorted_objects(walk->arena, state);

    walk->stored = state;
    VEC_EACH (object, &objects) {
        struct block_record *record = find_record(walk, scratch, (*object)->addr);
        VEC_PUSH(walk->arena, &record->objects, *object);
    }
    for (size_t i = 0; changes && i < changes->len; i++) {
        struct block_record *record = find_record(walk, scratch, changes->items[i]->addr);
        VEC_PUSH(walk->arena, &record->changes, changes->items[i]);
    }
    arena_free(scratch);
    guarding_use_walk(walk);
}

bool record_is_declared(const struct walk *walk, const struct block_record *record)
{
    const struct node *node = map_get(&walk->graph->resources, record->address);
    return node && node->kind == NODE_RESOURCE;
}

void walk_select_all(struct walk *walk)
{
    /* A provider runs only if something uses it. */
    VEC_EACH (node, &walk->graph->nodes)
        walk_step(walk, *node)->selected |= (*node)->kind != NODE_PROVIDER;
}

void walk_select_inputs(struct walk *walk)
{
    const struct nodes *ordered = &walk->graph->ordered;

    for (size_t i = ordered->len; i-- > 0;) {
        const struct node *node = ordered->items[i];
        if (!walk_step(walk, node)->selected)
            continue;
        bool needs_provider = !walk_recalls(walk) || node->kind != NODE_RESOURCE ||
                              node->resource->mode != MODE_MANAGED;
        VEC_EACH (edge, &node->inputs)
            walk_step(walk, edge->node)->selected |= edge->node != node->provider || needs_provider;
    }
}

/* An empty block may be completed by the environment, which validation must not rely on. */
static bool passes_over_provider(const struct walk *walk, const struct node *node)
{
    enum provider_use use = walk->policy->providers;
    bool empty = !node->provider_block || node->provider_block->empty;

    return use == PROVIDERS_UNUSED || (use == PROVIDERS_VALIDATED && empty) ||
           provider_override(walk, node->provider_addr, NULL);
}

static void visit_provider(struct task *task, struct step *step)
{
    const struct node *node = step->node;
    struct walk *walk = step->walk;
    struct scope scope;

    if (!walk_modules(step)->list.len)
        return;
    if (passes_over_provider(walk, node)) {
        if (provider_is_keyed(node) && !walk_is_abstract(walk) &&
            walk->policy->providers != PROVIDERS_UNUSED)
            visit_mocked_provider(task, step);
        return;
    }
    if (provider_is_keyed(node) && !walk_is_abstract(walk)) {
        visit_keyed_provider(task, step);
        return;
    }
    scope_init(&scope, task, walk, walk_modules(step)->list.items[0]);
    if (provider_is_keyed(node)) {
        if (!eval_for_each(&scope.eval, node->provider_block->for_each, true))
            return;
        scope.repeats = KEY_NAME;
    }
    const struct value *config = decoder_eval(node->decoder, &scope.eval);
    if (!config || (!value_is_wholly_known(config) && step_defer(step, DEFERRED_PROVIDER_UNKNOWN)))
        return;
    struct provider_call call = provider_call_for(task, node, node->address);
    struct provider_instance *instance = pool_instance(walk->engine->providers, node);
    if (walk->policy->providers == PROVIDERS_VALIDATED)
        pool_validate(instance, &call, config);
    else
        pool_configure(instance, &call, config);
}

static bool ignores_deprecations(const struct graph_module *module)
{
    return module->parent && (module->config->call->ignore_nested_deprecations ||
                              ignores_deprecations(module->parent));
}

/* Warnings are given once, by validation. */
static void report_problems(struct task *task, const struct step *step)
{
    const struct node *node = step->node;

    if (!node->problems)
        return;
    if (node->kind == NODE_PROVIDER) {
        if (passes_over_provider(step->walk, node))
            return;
        if (!node->provider_block && node->problems->errors)
            diag_error(task->diags, NO_RANGE, "Invalid provider configuration",
                       "%s has required arguments, so the root module needs a provider block.",
                       node->provider_addr->source);
    }
    VEC_EACH (diag, &node->problems->list) {
        bool muted = (*diag)->kind == DIAG_DEPRECATION && ignores_deprecations(node->module);
        if ((walk_is_abstract(step->walk) && !muted) || (*diag)->severity == SEVERITY_ERROR)
            diags_add_copy(task->diags, *diag);
    }
    if (task_failed(task) && node->kind == NODE_RESOURCE && node->schema)
        subject_hint(task, step, 0);
}

static void run_step(struct task *task, void *data)
{
    struct step *step = data;
    void (*const visitors[])(struct task *, struct step *) = {
        [NODE_VARIABLE] = visit_variable,
        [NODE_LOCAL] = visit_local,
        [NODE_OUTPUT] = visit_output,
        [NODE_RESOURCE] = step->walk->visit_resource,
        [NODE_CALL] = visit_call,
        [NODE_PROVIDER] = visit_provider,
        [NODE_CHECK] = visit_check,
        [NODE_IMPORT] = step->walk->visit_resource,
        [NODE_ACTION] = step->walk->visit_action,
        [NODE_TRIGGERS] = step->walk->visit_action,
        [NODE_LIST] = step->walk->visit_action,
    };

    report_problems(task, step);
    if (!task_failed(task) && !step_inherit_deferral(step) && visitors[step->node->kind])
        visitors[step->node->kind](task, step);
}

static bool only_evaluates(const struct node *node)
{
    return node->kind == NODE_VARIABLE || node->kind == NODE_LOCAL || node->kind == NODE_OUTPUT ||
           node->kind == NODE_CALL;
}

void walk_add_jobs(struct walk *walk)
{
    walk_select_inputs(walk);
    VEC_EACH (each, &walk->graph->ordered) {
        const struct node *node = *each;
        struct step *step = walk_step(walk, node);
        struct job_spec spec = {.run =
                                    node->kind == NODE_MODULE && !walk->planning ? NULL : run_step,
                                .data = step,
                                .label = node->address,
                                .range = node->range,
                                .quick = only_evaluates(node)};
        /* So that within a service's lane, what most others wait for is read first. */
        if (walk->paces && node->kind == NODE_RESOURCE)
            spec.seconds = 1;
        if (step->selected)
            step->start = step->done = schedule_add(walk->schedule, &spec);
    }
}

void walk_schedule(struct walk *walk)
{
    walk_add_jobs(walk);
    VEC_EACH (node, &walk->graph->ordered) {
        const struct step *step = walk_step(walk, *node);
        VEC_EACH (edge, &(*node)->inputs) {
            const struct step *input = walk_step(walk, edge->node);
            if (step->selected && input->selected)
                schedule_order(walk->schedule, input->done, step->start, ORDER_REQUIRED);
        }
    }
}

bool walk_run(struct walk *walk, struct diags *diags)
{
    size_t errors = diags->errors;

    walk->ephemerals = ephemerals_new(walk);
    walk->results = results_new(walk->arena);
    bool finished = schedule_run(walk->schedule, walk->engine->options.parallelism, diags);
    walk->results = NULL;
    ephemerals_close(walk->ephemerals, diags);
    if (walk->engine->interrupted)
        diag_error(diags, NO_RANGE, "Operation interrupted",
                   "tuff was asked to stop, so it started nothing more.");
    return finished && diags->errors == errors;
}

void walk_notify(struct walk *walk, const struct event *event)
{
    const struct observer *observer = walk->engine->options.observer;

    if (!observer)
        return;
    pthread_mutex_lock(&walk->lock);
    observer->event(observer->context, event);
    pthread_mutex_unlock(&walk->lock);
}

void walk_expect(const struct walk *walk, size_t count)
{
    const struct observer *observer = walk->engine->options.observer;

    if (observer && observer->expect)
        observer->expect(observer->context, count);
}
