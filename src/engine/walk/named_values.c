/* Variables, locals and outputs, in every instance of their module. */
#include "engine/walk/conditions.h"
#include "value/convert.h"
#include "value/marks.h"
#include "value/number/number.h"

struct module_work {
    struct step *step;
    void (*run)(struct task *, void *, size_t);
};

static void run_in_module(struct task *task, void *data, size_t index)
{
    const struct module_work *work = data;
    size_t reported = task->diags->list.len;

    work->run(task, work->step, index);
    blame_module(task->diags, reported, walk_modules(work->step)->list.items[index]);
}

static void for_each_module(struct task *task, struct step *step,
                            void (*run)(struct task *, void *, size_t))
{
    struct module_work work = {.step = step, .run = run};

    task_fan_out(task, &(struct fan_out){.run = run_in_module,
                                         .data = CLONE(step->walk->arena, &work),
                                         .count = walk_modules(step)->list.len,
                                         .quick = true});
}

struct conforming {
    const struct value *value;
    const struct type *type;
    const struct type_defaults *defaults;
    struct diags *why;
};

static const struct value *fill_and_convert(const struct eval *eval, void *context)
{
    struct conforming *job = context;
    const struct value *value = job->value;

    if (job->defaults && !value_is_null(value))
        value = type_defaults_apply(eval->arena, job->defaults, value);
    return value_convert(eval->arena, value, job->type, job->why);
}

/* Module instances that are given one value share the outcome. */
static const struct value *conform(const struct eval *eval, const struct value *value,
                                   const struct type *type, const struct type_defaults *defaults,
                                   struct diags *why)
{
    struct conforming job = {.value = value, .type = type, .defaults = defaults, .why = why};

    return eval_shared(eval,
                       &(struct computation){.operation = defaults ? (const void *)defaults : type,
                                             .inputs = &job.value,
                                             .count = 1,
                                             .run = fill_and_convert,
                                             .context = &job});
}

/* What was given for a variable, and where. */
struct given {
    const struct value *value; /* NULL if nothing was */
    struct range range;
};

static bool find_given(struct task *task, const struct step *step,
                       const struct module_instance *module, struct given *given)
{
    const struct variable_decl *decl = step->node->variable;
    const struct call_decl *call = module->module->config->call;
    struct walk *walk = step->walk;

    *given = (struct given){.range = decl->range};
    if (call) {
        const struct attribute *argument = map_get(&call->arguments, decl->name);
        struct scope scope;
        if (!argument)
            return true;
        scope_init(&scope, task, walk, module->parent);
        scope_repeat(&scope, call->count, call->for_each, module->repetition);
        *given = (struct given){eval_expr(&scope.eval, argument->expr), expr_range(argument->expr)};
        return given->value != NULL;
    }
    const struct input_value *input = walk->inputs ? map_get(walk->inputs, decl->name) : NULL;
    if (input)
        *given = (struct given){input->value, input->range.file ? input->range : decl->range};
    else if (walk_is_abstract(walk) || (walk->policy->inputs_optional && !decl->default_value))
        given->value = &value_untyped_unknown;
    return true;
}

static const struct value *final_value(const struct eval *eval, const struct node *node,
                                       const struct given *given)
{
    const struct variable_decl *decl = node->variable;
    const struct value *value = given->value;
    struct diags why = {.arena = eval->arena};

    if (!value || (value_is_null(value) && !decl->nullable)) {
        if (!decl->default_value)
            diag_error(eval->diags, given->range, "Required variable not set",
                       "%s has no default, and may not be %s.", node->address,
                       value ? "set to null" : "left out");
        return decl->default_value;
    }
    if (value->deep_marks & MARK_EPHEMERAL && !decl->ephemeral)
        return diag_fail_null(eval->diags, given->range, "Ephemeral value not allowed",
                              "%s is not declared ephemeral, so it cannot take an ephemeral value.",
                              node->address);
    if (decl->sensitive)
        value = value_mark(eval->arena, value, MARK_SENSITIVE); /* keeps it out of the message */
    value = conform(eval, value, decl->type, decl->defaults, &why);
    if (!value)
        diag_error(eval->diags, given->range, "Invalid value for input variable",
                   "This value does not suit %s, declared at %s: %s.", node->address,
                   range_describe(eval->arena, decl->range), diags_cause(&why));
    return value;
}

static const struct value *see_variable(struct task *task, const struct step *step,
                                        const struct module_instance *module, unsigned marks)
{
    const struct call_decl *call = module->module->config->call;
    const struct attribute *argument =
        call ? map_get(&call->arguments, step->node->variable->name) : NULL;
    struct second_look look;
    struct scope scope;

    if (!argument)
        return NULL;
    scope_init(&scope, task, step->walk, module->parent);
    scope_repeat(&scope, call->count, call->for_each, module->repetition);
    if (!second_look_begin(&look, &scope, module->slots[step->node->slot].value))
        return NULL;
    const struct eval *eval = &look.scope.eval;
    struct given given = {.value = eval_expr(eval, argument->expr)};
    const struct value *seen = given.value ? final_value(eval, step->node, &given) : NULL;
    return second_look_end(&look, value_mark(eval->arena, seen, marks));
}

static void evaluate_variable(struct task *task, void *data, size_t index)
{
    const struct step *step = data;
    const struct variable_decl *decl = step->node->variable;
    struct walk *walk = step->walk;
    struct module_instance *module = walk_modules(step)->list.items[index];
    const struct value **slot = &module->slots[step->node->slot].value;
    unsigned marks =
        (decl->sensitive ? MARK_SENSITIVE : 0) | (decl->ephemeral ? MARK_EPHEMERAL : 0);
    struct given given;
    struct scope scope;

    scope_init(&scope, task, walk, module);
    const struct value *value = find_given(task, step, module, &given)
                                    ? final_value(&scope.eval, step->node, &given)
                                    : NULL;
    if (!value)
        return;
    if (decl->deprecated && given.value && !value_is_null(given.value) &&
        (module->parent ? walk_is_abstract(walk) : walk->policy->plans))
        diag_warning(task->diags, given.range, "Deprecated variable got a value", "%s",
                     decl->deprecated)
            ->kind = DIAG_DEPRECATION;
    *slot = value_promote(walk->arena, value_mark(task->arena, value, marks));
    module->slots[step->node->slot].seen = see_variable(task, step, module, marks);
    if (walk->policy->checks >= (module->parent ? CHECKS_ABSTRACT : CHECKS_OF_INPUTS))
        conditions_check(&scope, &decl->validations, ROLE_VALIDATION, tally_at(step, index),
                         given.range);
    /* The rest of the module must be valid whatever it is given. */
    if (walk_is_abstract(walk))
        *slot = value_mark(walk->arena,
                           value_unknown(walk->arena, type_without_optional(decl->type)), marks);
}

void visit_variable(struct task *task, struct step *step)
{
    tally_open_per_module(step, step->node->variable->validations.len);
    for_each_module(task, step, evaluate_variable);
}

static void evaluate_local(struct task *task, void *data, size_t index)
{
    const struct step *step = data;
    struct module_instance *module = walk_modules(step)->list.items[index];
    struct scope scope;

    scope_init(&scope, task, step->walk, module);
    const struct value *value = eval_expr(&scope.eval, step->node->local->expr);
    if (value)
        module->slots[step->node->slot].value = value_promote(step->walk->arena, value);
    struct second_look look;
    if (second_look_begin(&look, &scope, value))
        module->slots[step->node->slot].seen =
            second_look_end(&look, eval_expr(&look.scope.eval, step->node->local->expr));
}

void visit_local(struct task *task, struct step *step)
{
    for_each_module(task, step, evaluate_local);
}

static bool holds_infinity(const struct value *value)
{
    if (!value_is_present(value))
        return false;
    for (size_t i = 0; i < value->count; i++)
        if (holds_infinity(value->items[i]))
            return true;
    return value->type == &type_number && number_is_infinite(value);
}

static const struct value *output_value(const struct scope *scope, const struct output_decl *decl)
{
    const struct eval *eval = &scope->eval;
    const struct value *value = eval_expr(eval, decl->expr);
    struct diags why = {.arena = eval->arena};

    if (value && decl->type && !(value = conform(eval, value, decl->type, decl->defaults, &why)))
        diag_error(eval->diags, expr_range(decl->expr), "Invalid output value",
                   "This value does not suit the output's type: %s.", diags_cause(&why));
    if (!value)
        return NULL;
    if (value->deep_marks & MARK_EPHEMERAL && !decl->ephemeral)
        return diag_fail_null(
            eval->diags, expr_range(decl->expr), "Ephemeral value not allowed",
            "This output is not declared ephemeral, so it cannot hold an ephemeral value.");
    if (value->deep_marks & MARK_SENSITIVE && !decl->sensitive && !scope->module->parent)
        return diag_fail_null(
            eval->diags, decl->range, "Output refers to sensitive values",
            "An output of the root module is shown and stored. To confirm that this one is "
            "meant to hold a secret, add:\n    sensitive = true");
    if (!scope->module->parent && !walk_is_abstract(scope->walk) && holds_infinity(value))
        return diag_fail_null(eval->diags, expr_range(decl->expr), "Invalid output value",
                              "This holds an infinite number, which a state cannot store.");
    return value_mark(eval->arena, value,
                      (decl->sensitive ? MARK_SENSITIVE : 0) |
                          (decl->ephemeral ? MARK_EPHEMERAL : 0));
}

/* No plan or state holds these, so the engine keeps them for the test that asks. */
static void keep_ephemeral_output(struct walk *walk, const char *name, const struct value *value)
{
    if (!walk->policy->plans && !walk->policy->applies)
        return;
    pthread_mutex_lock(&walk->lock);
    map_put(walk->arena, &walk->engine->ephemeral_outputs, name, value);
    pthread_mutex_unlock(&walk->lock);
}

static void evaluate_output(struct task *task, void *data, size_t index)
{
    const struct step *step = data;
    const struct output_decl *decl = step->node->output;
    struct module_instance *module = walk_modules(step)->list.items[index];
    struct scope scope;

    scope_init(&scope, task, step->walk, module);
    if (step->walk->policy->checks >= CHECKS_ABSTRACT &&
        !conditions_check(&scope, &decl->preconditions, ROLE_OUTPUT_PRECONDITION,
                          tally_at(step, index), NO_RANGE))
        return;
    const struct value *value = output_value(&scope, decl);
    if (value)
        module->slots[step->node->slot].value = value_promote(step->walk->arena, value);
    if (decl->ephemeral && !module->parent)
        keep_ephemeral_output(step->walk, decl->name, module->slots[step->node->slot].value);
    struct second_look look;
    if (second_look_begin(&look, &scope, value))
        module->slots[step->node->slot].seen =
            second_look_end(&look, output_value(&look.scope, decl));
}

void visit_output(struct task *task, struct step *step)
{
    const struct output_decl *decl = step->node->output;

    if (decl->ephemeral && !step->node->module->parent && !step->walk->engine->options.under_test) {
        diag_error(task->diags, decl->range, "Ephemeral output not allowed",
                   "The root module's outputs are stored in the state, so none can be ephemeral.");
        return;
    }
    tally_open_per_module(step, decl->preconditions.len);
    for_each_module(task, step, evaluate_output);
}
