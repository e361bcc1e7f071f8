#include "config/early.h"

#include "addr/reference.h"
#include "config/loading.h"
#include "funcs/funcs.h"
#include "value/marks.h"

enum { MAX_REFERENCE_DEPTH = 100 };

/* One expression being evaluated. */
struct computation {
    const struct early *early;
    struct map values; /* of struct remembered: the variables and locals met */
    struct range range;
    unsigned depth;
};

struct early_scope {
    struct computation *computation;
    const struct config_node *node;
};

struct remembered {
    const struct value *value; /* NULL while it is being evaluated, and after a failure */
};

static const struct value *resolve(const struct eval *eval, const struct traversal *traversal,
                                   size_t *used);

static const struct value *eval_in(struct early_scope scope, const struct expr *expr)
{
    const struct eval eval = {
        .arena = scope.computation->early->arena,
        .diags = scope.computation->early->diags,
        .bindings = scope.computation->depth ? NULL : scope.computation->early->bindings,
        .resolve = resolve,
        .find_function = funcs_find_for_eval,
        .env = &(struct func_env){.pure_only = true},
        .context = &scope,
    };
    return eval_expr(&eval, expr);
}

static const struct value *not_early(const struct early_scope *scope, const char *what)
{
    const struct early *early = scope->computation->early;

    return diag_fail_null(early->diags, scope->computation->range, early->summary,
                          "%s can use only literals, functions, path.module, path.root and "
                          "declared variables, directly or through locals. %s is none of these.",
                          early->subject, what);
}

/* `*value` stays NULL if none is given. False after reporting. */
static bool given_value(const struct early_scope *scope, const char *name,
                        const struct value **value)
{
    const struct early *early = scope->computation->early;
    const struct config_node *node = scope->node;

    if (node->parent) {
        const struct attribute *argument = map_get(&node->call->arguments, name);
        if (argument)
            *value =
                eval_in((struct early_scope){scope->computation, node->parent}, argument->expr);
        return !argument || *value;
    }
    const struct map *inputs = early->inputs(early->context, node->module);
    const struct input_value *input = inputs ? map_get(inputs, name) : NULL;
    *value = input ? input->value : NULL;
    return inputs != NULL;
}

static const struct value *variable_value(const struct early_scope *scope,
                                          const struct variable_decl *variable)
{
    const struct early *early = scope->computation->early;
    const struct value *value = NULL;
    struct diags why = {.arena = early->arena};

    if (!given_value(scope, variable->name, &value))
        return NULL;
    if (!value || (value_is_null(value) && !variable->nullable))
        value = variable->default_value;
    if (!value && early->ask && !scope->node->parent)
        value = early->ask(early->context, variable);
    if (!value)
        return diag_fail_null(early->diags, variable->range, "No value for required variable",
                              "%s needs var.%s, which has no value and no default.", early->subject,
                              variable->name);
    value = variable_convert(early->arena, variable, value, &why);
    if (!value)
        return diag_fail_null(early->diags, variable->range, "Invalid value for input variable",
                              "The value of var.%s does not fit its type: %s.", variable->name,
                              variable->sensitive || variable->ephemeral ? "it is not shown"
                                                                         : diags_cause(&why));
    return value_mark(early->arena, value,
                      (variable->sensitive ? MARK_SENSITIVE : 0) |
                          (variable->ephemeral ? MARK_EPHEMERAL : 0));
}

/* NULL if it is none that can be used. */
static const char *setting(const struct early_scope *scope, const struct reference *reference)
{
    const struct config_node *node = scope->node;

    if (reference->kind == REF_TERRAFORM && cstr_equal(reference->name, "workspace"))
        return scope->computation->early->workspace;
    if (reference->kind != REF_PATH)
        return NULL;
    if (cstr_equal(reference->name, "module"))
        return node->module->dir;
    while (node->parent)
        node = node->parent;
    return cstr_equal(reference->name, "root") ? node->module->dir : NULL;
}

static const struct value *named_value(const struct early_scope *scope,
                                       const struct reference *reference, const char *text)
{
    const struct module *module = scope->node->module;
    const struct variable_decl *variable =
        reference->kind == REF_VARIABLE ? map_get(&module->variables, reference->name) : NULL;
    const struct local_decl *local =
        reference->kind == REF_LOCAL ? map_get(&module->locals, reference->name) : NULL;

    if (variable)
        return variable_value(scope, variable);
    if (local)
        return eval_in(*scope, local->expr);
    const char *fixed = setting(scope, reference);
    return fixed ? value_cstr(scope->computation->early->arena, fixed) : not_early(scope, text);
}

static const struct value *resolve(const struct eval *eval, const struct traversal *traversal,
                                   size_t *used)
{
    const struct early_scope *scope = eval->context;
    struct computation *computation = scope->computation;
    struct arena *arena = computation->early->arena;
    struct reference reference;

    if (!reference_parse(traversal, &reference, eval->diags))
        return NULL;
    *used = reference.used;

    const char *text = str_to_cstr(arena, range_text(reference.range));
    const char *key = cstr_format(arena, "%s %s", scope->node->addr->text, text);
    struct remembered *known = map_get(&computation->values, key);
    if (known && known->value)
        return known->value;
    if (known || computation->depth >= MAX_REFERENCE_DEPTH)
        return not_early(scope, text);

    known = NEW(arena, struct remembered);
    map_put(arena, &computation->values, key, known);
    computation->depth++;
    known->value = named_value(scope, &reference, text);
    computation->depth--;
    return known->value;
}

bool early_is_needed(struct arena *arena, const struct expr *expr)
{
    struct traversals references = {0};
    struct cstrs functions = {0};

    expr_traversals(arena, expr, &references);
    expr_function_names(arena, expr, &functions);
    return references.len > 0 || functions.len > 0;
}

const struct value *early_evaluate(const struct early *early, const struct config_node *node,
                                   const struct expr *expr)
{
    struct computation computation = {.early = early, .range = expr_range(expr)};

    return eval_in((struct early_scope){&computation, node}, expr);
}

const struct config_node *early_load_root(struct arena *arena, const char *dir, struct diags *diags)
{
    struct config_node root = {.addr = &module_addr_root};
    struct diags *found = diags_new(arena);
    struct file_reader reader;
    struct module_files files;

    file_reader_init(&reader, arena, NULL, found);
    if (file_reader_list(&reader, dir, NO_RANGE, &files))
        root.module = load_module(&reader, &(struct config_loader){0}, dir, &files);
    if (root.module)
        return CLONE(arena, &root);
    diags_append(diags, found); /* mere warnings are left to whoever loads the whole tree */
    return NULL;
}
