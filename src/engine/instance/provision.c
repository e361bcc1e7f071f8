#include "engine/instance/provision.h"

#include "engine/plan/planning.h"
#include "engine/provisioners/connection.h"
#include "engine/walk/scope.h"
#include "os/signals.h"
#include "value/marks.h"

static const struct provisioner_kind *kind_of(const struct provisioner_decl *decl)
{
    static const struct provisioner_kind *const kinds[] = {
        [PROVISIONER_LOCAL_EXEC] = &local_exec_provisioner,
        [PROVISIONER_REMOTE_EXEC] = &remote_exec_provisioner,
        [PROVISIONER_FILE] = &file_provisioner,
    };

    return kinds[decl->kind];
}

static const struct decoder *decoder_for(struct arena *arena, const struct body *body,
                                         const struct schema_field *fields, size_t count,
                                         struct diags *diags)
{
    struct schema *schema = NEW(arena, struct schema);

    schema->fields = arena_copy(arena, fields, count * sizeof(*fields));
    schema->count = count;
    schema_finish(schema);
    return decoder_new(arena, body, schema, diags);
}

const struct provisioner_decoders *provisioner_decoders(struct arena *arena,
                                                        const struct provisioner_decls *decls,
                                                        struct diags *diags)
{
    struct provisioner_decoders *decoders =
        NEW_ARRAY(arena, struct provisioner_decoders, decls->len);

    for (size_t i = 0; i < decls->len; i++) {
        const struct provisioner_decl *decl = &decls->items[i];
        const struct provisioner_kind *kind = kind_of(decl);
        decoders[i].body = decoder_for(arena, decl->body, kind->fields, kind->field_count, diags);
        if (decl->connection)
            decoders[i].connection = decoder_for(arena, decl->connection, connection_fields,
                                                 connection_field_count, diags);
    }
    return decoders;
}

static const struct value *evaluate(const struct scope *scope, const struct provisioner_decl *decl,
                                    const struct decoder *body)
{
    const struct provisioner_kind *kind = kind_of(decl);
    const struct value *config = decoder_eval(body, &scope->eval);

    return config && (!kind->check || kind->check(config, decl->range, scope->eval.diags)) ? config
                                                                                           : NULL;
}

void provisioners_validate(const struct scope *scope, const struct provisioner_decls *decls,
                           const struct provisioner_decoders *decoders)
{
    for (size_t i = 0; i < decls->len; i++) {
        evaluate(scope, &decls->items[i], decoders[i].body);
        if (decoders[i].connection)
            decoder_eval(decoders[i].connection, &scope->eval);
    }
}

bool provisioners_include(const struct provisioner_decls *decls, bool on_destroy)
{
    VEC_EACH (decl, decls) {
        if (decl->on_destroy == on_destroy)
            return true;
    }
    return false;
}

static bool execute(struct execution *execution)
{
    if (!value_is_wholly_known(execution->config) ||
        (execution->connection && !value_is_wholly_known(execution->connection)))
        return diag_because(execution->why, "Its arguments must be known by the time it runs.");
    if (execution->secret)
        execution_notify(execution, EVENT_OUTPUT,
                         STR("(output suppressed due to sensitive value in config)"));
    return execution->kind->run(execution);
}

static bool run_one(const struct subject *subject, const struct scope *scope,
                    const struct provisioner_decl *decl, struct provisioner_decoders decoders)
{
    struct task *task = subject->task;
    const struct value *config = evaluate(scope, decl, decoders.body);
    struct execution execution = {.subject = subject,
                                  .arena = task->arena,
                                  .kind = kind_of(decl),
                                  .output = {.arena = task->arena},
                                  .why = diags_new(task->arena)};

    if (!config || (execution.kind->remote && !connection_foresee(decl, &scope->eval)))
        return false;
    if (execution.kind->remote && decoders.connection &&
        !(execution.connection = decoder_eval(decoders.connection, &scope->eval)))
        return false;
    execution.secret = config->deep_marks != 0;
    execution.config = value_unmark_deep(task->arena, config, MARKS_ALL);

    execution_notify(&execution, EVENT_STARTED, STR(""));
    bool ok = execute(&execution);
    execution_notify(&execution, ok ? EVENT_FINISHED : EVENT_FAILED, STR(""));
    if (ok || (decl->continue_on_failure && !signals_stop_asked()))
        return true;
    diag_error(task->diags, decl->range,
               cstr_format(task->arena, "%s provisioner error", decl->type), "%s",
               diags_first_error(execution.why)->detail)
        ->address = subject->addr->text;
    return false;
}

bool provisioners_run(const struct subject *subject, const struct scope *scope,
                      const struct provisioner_decls *decls,
                      const struct provisioner_decoders *decoders, bool on_destroy)
{
    for (size_t i = 0; i < decls->len; i++) {
        if (decls->items[i].on_destroy == on_destroy &&
            !run_one(subject, scope, &decls->items[i], decoders[i]))
            return false;
    }
    return true;
}

static bool is_declared(const struct subject *subject)
{
    return subject->node && subject->node->kind == NODE_RESOURCE;
}

/*
 * The provisioners of an object that is to be destroyed, and a scope for them; or NULL. They may
 * refer only to the object and its key, so its module need not exist any more.
 */
static const struct provisioner_decls *
prepare_destroy(const struct subject *subject, const struct value *object, struct scope *scope)
{
    struct arena *arena = subject->task->arena;
    const struct graph_module *module = NULL;
    const struct provisioner_decls *decls;

    if (is_declared(subject)) {
        module = subject->node->module;
        decls = &subject->node->resource->provisioners;
    } else {
        const struct removed_decl *removed =
            find_removed(arena, subject->walk->graph, subject->addr, &module);
        decls = removed ? &removed->provisioners : NULL;
    }
    if (!decls || !provisioners_include(decls, true))
        return NULL;

    struct module_instance *within =
        arena_alloc(arena, sizeof(*within) + module->slots * sizeof(within->slots[0]));
    within->addr = subject->addr->module;
    within->module = module;
    scope_init(scope, subject->task, subject->walk, within);
    scope->repeats = subject->addr->key.kind;
    scope->repetition.key = subject->addr->key;
    scope_set_self(scope, object);
    return decls;
}

bool provisioners_run_before_destroy(const struct subject *subject, const struct value *object)
{
    struct scope scope;
    const struct provisioner_decls *decls = prepare_destroy(subject, object, &scope);

    if (!decls)
        return true;
    const struct provisioner_decoders *decoders =
        is_declared(subject)
            ? subject->node->provisioners
            : provisioner_decoders(subject->walk->arena, decls, subject->task->diags);
    return !task_failed(subject->task) && provisioners_run(subject, &scope, decls, decoders, true);
}

static void foresee(const struct scope *scope, const struct provisioner_decls *decls,
                    bool on_destroy)
{
    VEC_EACH (decl, decls) {
        if (decl->on_destroy == on_destroy && kind_of(decl)->remote &&
            !connection_foresee(decl, &scope->eval))
            return;
    }
}

static bool destroys_sound_object(const struct subject *subject, const struct change *change)
{
    if (!action_destroys(change->action) || subject->deposed)
        return false;
    const struct state_object *stored = state_get(subject->walk->stored, subject->addr, NULL);
    return stored && !stored->tainted;
}

void provisioners_foresee(const struct subject *subject, const struct change *change)
{
    const struct provisioner_decls *decls;
    struct scope scope;

    if (is_declared(subject) && !subject->node->resource->provisioners.len)
        return;
    /* An object that is replaced after its successor is made is deposed by then. */
    if (destroys_sound_object(subject, change) && change->action != ACTION_CREATE_THEN_DELETE &&
        (decls = prepare_destroy(subject, change->before, &scope)))
        foresee(&scope, decls, true);
    if (change->action == ACTION_CREATE || action_is_replace(change->action)) {
        scope_for_instance(&scope, subject->task, subject->instance);
        scope_set_self(&scope, change->after);
        foresee(&scope, &subject->node->resource->provisioners, false);
    }
}
