/* Evaluates import blocks: which instance each one means, and which remote object. */
#include "engine/plan/generate.h"
#include "engine/plan/planning.h"
#include "engine/walk/deferring.h"
#include "engine/walk/scope.h"
#include "value/convert.h"

/* What a plan can show and rely on: NULL after reporting anything else, or deferring the step. */
static const struct value *eval_plain(const struct eval *eval, struct step *step,
                                      const struct expr *expr, const struct type *type,
                                      const char *summary, unsigned allowed_marks)
{
    const struct value *value = eval_expr(eval, expr);
    struct diags why = {.arena = eval->arena};

    if (!value)
        return NULL;
    if (!value_is_wholly_known(value)) {
        if (!step_defer(step, DEFERRED_IMPORT_UNKNOWN))
            diag_error(eval->diags, expr_range(expr), summary,
                       "An import block cannot use this value: it depends on a value that cannot "
                       "be determined until apply. " DEFERRAL_ADVICE);
        return NULL;
    }
    if (value_is_null(value))
        diag_set_cause(&why, "it is null");
    else if (value->deep_marks & ~allowed_marks)
        diag_set_cause(&why, "it is sensitive or ephemeral");
    else if ((value = value_convert(eval->arena, value, type, &why)))
        return value;
    return diag_fail_null(eval->diags, expr_range(expr), summary,
                          "An import block cannot use this value: %s.", diags_cause(&why));
}

static const struct resource_addr *eval_target(const struct scope *scope, struct step *step,
                                               const struct import_decl *import)
{
    static const char summary[] = "Invalid import 'to' expression";
    const struct eval *eval = &scope->eval;
    struct open_traversal steps = {0};
    struct target_addr target;

    expr_as_open_traversal(eval->arena, import->to, &steps);
    struct traversal_step *fixed = NEW_ARRAY(eval->arena, struct traversal_step, steps.len);
    for (size_t i = 0; i < steps.len; i++) {
        fixed[i] =
            (struct traversal_step){.name = steps.items[i].name, .range = expr_range(import->to)};
        if (steps.items[i].key &&
            !(fixed[i].key = eval_plain(eval, step, steps.items[i].key, &type_dynamic, summary, 0)))
            return NULL;
    }
    struct traversal traversal = {
        .steps = fixed, .count = steps.len, .range = expr_range(import->to)};
    if (!target_addr_from_traversal(eval->arena, &traversal, &target, eval->diags))
        return NULL;
    return resource_addr_parse(scope->walk->arena, target_addr_text(&target), eval->diags);
}

/* An identity may leave out the attributes that are not required for import. */
static const struct type *identity_constraint(struct arena *arena, const struct schema *identity)
{
    struct type_attr *attrs = NEW_ARRAY(arena, struct type_attr, identity->count);

    for (size_t i = 0; i < identity->count; i++) {
        const struct schema_field *field = &identity->fields[i];
        attrs[i] = (struct type_attr){
            .name = str_from(field->name), .type = field->type, .optional = !field->required};
    }
    return type_object(attrs, identity->count);
}

static struct import_request *eval_request(const struct scope *scope, struct step *step,
                                           const struct import_decl *import)
{
    const struct eval *eval = &scope->eval;
    const struct node *node = step->node;
    struct arena *lasting = scope->walk->arena;
    struct import_request *request = NEW(lasting, struct import_request);
    struct import_origin *origin = &request->origin;

    if (import->provider.alias)
        origin->provider =
            cstr_format(lasting, "%s.%s", import->provider.name, import->provider.alias);
    else if (!cstr_starts_with(import->block->type, import->provider.name))
        origin->provider = import->provider.name;
    if (import->id) {
        const struct value *id = eval_plain(eval, step, import->id, &type_string,
                                            "Invalid import id argument", MARK_SENSITIVE);
        if (id && !value_as_str(id).len)
            diag_error(eval->diags, expr_range(import->id), "Invalid import id argument",
                       "The id is empty.");
        if (!id || !value_as_str(id).len)
            return NULL;
        request->id = str_copy(lasting, value_as_str(id));
        origin->id = id->marks ? STR("(sensitive value)") : request->id;
        return request;
    }
    if (!node->schema->identity)
        return diag_fail_null(eval->diags, expr_range(import->identity),
                              "Invalid import identity argument",
                              "%s has no identity, so import it by id.", import->block->type);
    const struct value *identity = eval_plain(
        eval, step, import->identity, identity_constraint(eval->arena, node->schema->identity),
        "Invalid import identity argument", 0);
    origin->identity = identity ? value_promote(lasting, identity) : NULL;
    return identity ? request : NULL;
}

struct import_target {
    const struct resource_addr *addr;
    struct import_request *request;
};

struct import_targets VEC_OF(struct import_target);

static bool is_configurable(const struct step *step, const struct resource_addr *addr)
{
    if (step->node->kind == NODE_RESOURCE)
        return step_find_instance(step, addr) != NULL;
    return step->walk->planning->options->generate_config && !addr->module->parent &&
           addr->key.kind == KEY_NONE;
}

static void add_target(const struct scope *scope, struct step *step,
                       const struct import_decl *import, struct import_targets *targets)
{
    const struct resource_addr *addr = eval_target(scope, step, import);
    struct import_request *request = addr ? eval_request(scope, step, import) : NULL;

    if (!request)
        return;
    if (state_get(step->walk->stored, addr, NULL)) {
        if (step->node->kind == NODE_IMPORT)
            diag_error(scope->eval.diags, import->range, "Resource has no configuration",
                       "%s has been imported, but has no resource block. Write one, or remove this "
                       "import block to have the object destroyed.",
                       addr->text);
    } else if (!is_configurable(step, addr)) {
        diag_error(scope->eval.diags, expr_range(import->to),
                   "Configuration for import target does not exist",
                   "%s does not exist in the configuration. Declare it first; for a resource of "
                   "the root module without a key, -generate-config-out can write its block.",
                   addr->text);
    } else if (map_get(&step->imports, addr->text)) {
        diag_error(scope->eval.diags, import->range, "Duplicate import configuration",
                   "%s is the target of more than one import.", addr->text);
    } else {
        map_put(step->walk->arena, &step->imports, addr->text, request);
        VEC_PUSH(scope->eval.arena, targets, {addr, request});
    }
}

static void add_targets(struct scope *scope, struct step *step, const struct import_decl *import,
                        const struct diags *faults, struct import_targets *targets)
{
    static const char summary[] = "Invalid for_each argument";
    const struct eval *eval = &scope->eval;

    if (!import->for_each) {
        add_target(scope, step, import, targets);
        return;
    }
    const struct value *each = eval_plain(eval, step, import->for_each, &type_dynamic, summary, 0);
    if (each && type_is_primitive(each->type))
        diag_error(eval->diags, expr_range(import->for_each), summary,
                   "for_each must be a collection, but this is a %s.",
                   type_describe(eval->arena, each->type));
    else if (each && each->count && faults)
        diags_append(eval->diags, faults);
    for (size_t i = 0; each && !eval->diags->errors && i < each->count; i++) {
        scope->repeats = KEY_NAME;
        scope->repetition.each_value = each->items[i];
        scope->each_key = each->type->kind == TYPE_SET ? each->items[i]
                          : type_is_keyed(each->type)  ? value_string(eval->arena, each->keys[i])
                                                       : value_int(eval->arena, (int64_t)i);
        add_target(scope, step, import, targets);
    }
}

static struct import_targets find_targets(struct task *task, struct step *step)
{
    struct walk *walk = step->walk;
    struct import_targets targets = {0};
    struct scope scope;

    if (walk->planning->plan->mode != PLAN_NORMAL)
        return targets;
    for (size_t i = 0; i < step->node->imports.len; i++) {
        scope_init(&scope, task, walk, walk->modules[walk->graph->root->id].list.items[0]);
        add_targets(&scope, step, step->node->imports.items[i], step->node->import_faults.items[i],
                    &targets);
    }
    return step->deferral ? (struct import_targets){0} : targets;
}

bool evaluate_imports(struct task *task, struct step *step)
{
    find_targets(task, step);
    step->expanded &= !step->deferral;
    return !task_failed(task) && !step->deferral;
}

void plan_undeclared_imports(struct task *task, struct step *step)
{
    struct import_targets targets = find_targets(task, step);
    struct subject subject;
    struct object object;

    VEC_EACH (target, &targets) {
        if (!subject_for_object(&subject, task, step->walk, step->node->provider, target->addr,
                                NULL) ||
            !object_import(&subject, target->request, &object))
            continue;
        const struct value *value = object_marked(&subject, &object);
        struct change *change = planning_change(&subject, value, value);
        target->request->origin.generate_config = true;
        target->request->origin.config = generate_config(&subject, &object);
        change->importing = &target->request->origin;
        if (object.remote.identity)
            change->before_identity = change->after_identity =
                value_promote(step->walk->arena, object.remote.identity);
        planning_store(&subject, &object);
        planning_add(&subject, change);
    }
}
