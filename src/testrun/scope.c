#include "testrun/scope.h"

#include "addr/reference.h"
#include "funcs/funcs.h"
#include "value/marks.h"

enum { MAX_VARIABLE_DEPTH = 100 };

struct file_variable {
    bool evaluating;
    const struct input_value *input;
};

static const struct input_value *evaluate(struct file_scope *scope,
                                          const struct attribute *attribute, struct diags *diags)
{
    struct eval eval = file_scope_eval(scope, diags);
    struct input_value input = {.name = attribute->name,
                                .value = eval_expr(&eval, attribute->expr),
                                .range = expr_range(attribute->expr)};

    return input.value ? CLONE(scope->arena, &input) : NULL;
}

/* A value given to the command, as the file's `variable` block, if any, makes it. */
static bool find_given(struct file_scope *scope, const char *name,
                       const struct variable_decl *in_module, const struct input_value **input,
                       struct diags *diags)
{
    const struct variable_decl *declared = map_get(&scope->file->declared, name);
    const struct test_host *host = scope->host;
    struct diags why = {.arena = scope->arena};

    if (!host->given(host->context, scope->file, name, declared ? declared : in_module, input,
                     diags))
        return false;
    if (!declared || (!*input && !declared->default_value))
        return true;

    struct input_value result = {
        .name = name, .value = declared->default_value, .range = declared->range};
    if (*input)
        result.value = variable_convert(scope->arena, declared, (*input)->value, &why);
    if (!result.value)
        return diag_fail(diags, declared->range, "Invalid value for input variable",
                         "The value given for var.%s does not fit its type: %s.", name,
                         diags_cause(&why));
    result.value = value_mark(scope->arena, result.value, declared->sensitive ? MARK_SENSITIVE : 0);
    *input = CLONE(scope->arena, &result);
    return true;
}

/* `*input` stays NULL if the variable has no value. False after reporting. */
static bool find_variable(struct file_scope *scope, const char *name,
                          const struct variable_decl *in_module, const struct input_value **input,
                          struct diags *diags)
{
    const struct attribute *attribute = map_get(&scope->file->variables, name);
    struct file_variable *variable = map_get(&scope->variables, name);

    if (!attribute || (variable && variable->evaluating))
        return find_given(scope, name, in_module, input, diags);
    if (scope->depth >= MAX_VARIABLE_DEPTH)
        return diag_fail(diags, attribute->range, "Variables nested too deeply",
                         "A chain of variables that use each other can be %d long.",
                         MAX_VARIABLE_DEPTH);
    if (!variable) {
        variable = NEW(scope->arena, struct file_variable);
        map_put(scope->arena, &scope->variables, attribute->name, variable);
    }
    if (!variable->input) {
        variable->evaluating = true;
        scope->depth++;
        variable->input = evaluate(scope, attribute, diags);
        scope->depth--;
        variable->evaluating = false;
    }
    *input = variable->input;
    return *input != NULL;
}

static const struct value *resolve_in_file(struct file_scope *scope,
                                           const struct traversal *traversal, size_t *used,
                                           struct diags *diags)
{
    const char *root = traversal->steps[0].name;
    const char *name = traversal->count > 1 ? traversal->steps[1].name : NULL;
    const struct input_value *input = NULL;

    *used = 2;
    if (name && cstr_equal(root, "run")) {
        const struct value *outputs = map_get(&scope->run_outputs, name);
        if (!map_get(&scope->file->runs, name))
            diag_error(diags, traversal->range, "Reference to unknown run block",
                       "This file has no run named \"%s\".", name);
        else if (!outputs)
            diag_error(diags, traversal->range, "Reference to unavailable run block",
                       "No run named \"%s\" has finished before this point.", name);
        return outputs;
    }
    if (!name || !cstr_equal(root, "var"))
        diag_error(diags, traversal->range, "Invalid reference",
                   "Here, only variables (var.NAME) and the outputs of earlier runs (run.NAME) can "
                   "be used.");
    else if (find_variable(scope, name, NULL, &input, diags) && !input)
        diag_error(diags, traversal->range, "Reference to unavailable variable",
                   "var.%s gets no value from the file's variables block or from the command.",
                   name);
    return input ? input->value : NULL;
}

static const struct value *resolve_for_file(const struct eval *eval,
                                            const struct traversal *traversal, size_t *used)
{
    return resolve_in_file(eval->context, traversal, used, eval->diags);
}

struct eval file_scope_eval(struct file_scope *scope, struct diags *diags)
{
    return (struct eval){.arena = scope->arena,
                         .diags = diags,
                         .resolve = resolve_for_file,
                         .find_function = funcs_find_for_eval,
                         .context = scope};
}

static bool asserts_use(struct arena *arena, const struct test_run *run, const char *name)
{
    struct traversals references = {0};

    VEC_EACH (condition, &run->asserts) {
        expr_traversals(arena, condition->test, &references);
        expr_traversals(arena, condition->message, &references);
    }
    VEC_EACH (each, &references) {
        struct reference reference;
        if (reference_parse(*each, &reference, NULL) && reference.kind == REF_VARIABLE &&
            cstr_equal(reference.name, name))
            return true;
    }
    return false;
}

/* Only an earlier run that planned can give an unknown. Another plan can work with it. */
static void check_known(const struct test_run *run, const struct input_value *input,
                        struct diags *diags)
{
    if (!input || value_is_wholly_known(input->value))
        return;
    (run->plan_only ? diag_warning : diag_error)(
        diags, input->range, "Reference to unknown value",
        "The value for var.%s comes from a run that only planned, and is not known before an "
        "apply. %s",
        input->name, run->plan_only ? "Terraform refuses this." : "Let that run apply.");
}

bool file_scope_inputs(struct file_scope *scope, const struct test_run *run,
                       const struct module *root, struct map *inputs, struct diags *diags)
{
    size_t errors = diags->errors;

    MAP_EACH (const struct attribute *, attribute, &run->variables) {
        map_put(scope->arena, inputs, attribute->name, evaluate(scope, attribute, diags));
        if (!map_get(&root->variables, attribute->name) &&
            !asserts_use(scope->arena, run, attribute->name))
            diag_warning(diags, attribute->name_range, "Value for undeclared variable",
                         "The module under test has no variable \"%s\".", attribute->name);
    }
    MAP_EACH (const struct variable_decl *, variable, &root->variables) {
        const struct input_value *input = NULL;
        if (!map_get(&run->variables, variable->name) &&
            find_variable(scope, variable->name, variable, &input, diags))
            map_put(scope->arena, inputs, variable->name, input);
        check_known(run, map_get(inputs, variable->name), diags);
    }
    return diags->errors == errors;
}

/* `eval`, with its place and bindings, but answering as the module does. */
static struct eval as_module(const struct eval *eval)
{
    const struct assert_scope *scope = eval->context;
    struct eval inner = *eval;

    inner.resolve = scope->module.resolve;
    inner.find_function = scope->module.find_function;
    inner.context = scope->module.context;
    return inner;
}

static const struct value *resolve_for_assert(const struct eval *eval,
                                              const struct traversal *traversal, size_t *used)
{
    const struct assert_scope *scope = eval->context;
    const char *root = traversal->steps[0].name;
    const char *name = traversal->count > 1 ? traversal->steps[1].name : NULL;

    if (cstr_equal(root, "run"))
        return resolve_in_file(scope->file, traversal, used, eval->diags);
    if (name && cstr_equal(root, "output")) {
        const struct value *output = value_get(scope->outputs, name);
        *used = 2;
        if (!output)
            diag_error(eval->diags, traversal->range, "Reference to undeclared output value",
                       "The module under test has no output \"%s\".", name);
        return output;
    }
    if (name && cstr_equal(root, "var") && !map_get(&scope->root->variables, name)) {
        const struct input_value *input = map_get(scope->inputs, name);
        *used = 2;
        return input ? input->value : resolve_in_file(scope->file, traversal, used, eval->diags);
    }

    struct eval inner = as_module(eval);
    return inner.resolve(&inner, traversal, used);
}

static const struct func_def *find_function(const struct eval *eval, const char *name,
                                            struct range range)
{
    struct eval inner = as_module(eval);

    return inner.find_function(&inner, name, range);
}

struct eval assert_scope_eval(struct assert_scope *scope, struct diags *diags)
{
    struct eval eval = scope->module;

    eval.diags = diags;
    eval.resolve = resolve_for_assert;
    eval.find_function = find_function;
    eval.context = scope;
    return eval;
}
