/* The evaluator's ways in, and its dispatch on the kind of expression. */
#include "base/memory.h"
#include "hcl/eval/evaluate.h"
#include "hcl/eval/sight.h"

const struct value *eval_fail(const struct eval *eval, const struct expr *about, struct range range,
                              const char *summary, const char *detail, ...)
{
    const char *text = "";

    if (!eval->tentative) {
        va_list args;
        va_start(args, detail);
        text = cstr_vformat(eval->arena, detail, args);
        va_end(args);
    }
    struct diag *diag = diag_error(eval->diags, range, summary, "%s", text);
    if (about)
        eval_explain(eval, about, diag);
    return &value_untyped_unknown;
}

const struct value *eval_over_limit(const struct eval *eval, struct range range, const char *detail)
{
    diag_error(eval->diags, range, "Limit exceeded", "%s", detail)->kind = DIAG_LIMIT;
    return &value_untyped_unknown;
}

bool eval_has_room(const struct eval *eval, const struct expr *expr, size_t count, size_t size)
{
    bool fits = arena_has_room(eval->arena, count, size);
    if (fits && !memory_is_short())
        return true;

    /* An error may be passed over, as in the branch not taken, and another time there is room. */
    eval_depends(eval, ON_ANYTHING);
    if (fits) {
        memory_report_shortage(eval->diags, expr->range);
        return false;
    }

    /* The loops around `expr` run out too. Exact repeats of the first report are shown once. */
    const struct diags *diags = eval->diags;
    const struct diag *last = diags->list.len ? diags->list.items[diags->list.len - 1] : NULL;
    struct range range = last && last->kind == DIAG_LIMIT ? last->range : expr->range;
    eval_over_limit(
        eval, range,
        cstr_format(eval->arena,
                    "Computing this would pass the limit of %zu MiB for one object's expressions.",
                    ARENA_SCRATCH_CEILING >> 20));
    return false;
}

struct conversion {
    const struct value *value;
    const struct type *type;
    struct diags why;
};

static const struct value *run_conversion(const struct eval *eval, void *context)
{
    struct conversion *conversion = context;
    return value_convert(eval->arena, conversion->value, conversion->type, &conversion->why);
}

const struct value *eval_require(const struct eval *eval, const struct expr *expr,
                                 const struct value *value, const struct type *type,
                                 const char *summary, const char *role)
{
    static const char operation[] = "convert";

    if (value->type == type)
        return value;
    struct conversion conversion = {.value = value, .type = type, .why.arena = eval->arena};
    const struct value *inputs[] = {value, type->null};
    const struct value *converted =
        eval_shared(eval, &(struct computation){.operation = operation,
                                                .inputs = inputs,
                                                .count = COUNT_OF(inputs),
                                                .run = run_conversion,
                                                .context = &conversion});
    if (!converted)
        eval_fail(eval, expr, expr->range, summary, "%s: %s.", role,
                  eval->unmarked_secrets ? cstr_format(eval->arena, "a %s is required",
                                                       type_describe(eval->arena, type))
                                         : diags_cause(&conversion.why));
    return converted;
}

const char *eval_quote_key(const struct eval *eval, const struct value *key)
{
    if (key->marks || eval->unmarked_secrets)
        return "(a hidden value)";
    return value_describe(eval->arena, key);
}

const struct binding *binding_find(const struct binding *bindings, const char *name)
{
    while (bindings && !cstr_equal(bindings->name, name))
        bindings = bindings->outer;
    return bindings;
}

const struct value *unknown_not_null(struct arena *arena, const struct type *type)
{
    if (type == &type_dynamic)
        return &value_untyped_unknown;
    return value_not_null(arena, value_unknown(arena, type));
}

struct refinement value_certainties(const struct value *value)
{
    struct refinement certain = {.not_null = value_is_present(value)};

    if (!value_is_known(value) && value->refinement)
        return *value->refinement;
    if (certain.not_null && value->type == &type_number) {
        certain.min = certain.max = value;
        certain.min_inclusive = certain.max_inclusive = true;
    } else if (certain.not_null && type_is_collection(value->type)) {
        struct length_range length = value_length_range(value);
        certain.min_length = length.min;
        certain.max_length = length.max;
        certain.has_max_length = true;
    }
    return certain;
}

/* Where nothing can be referred to, as in a file of variables, a JSON string is not a template. */
static const struct value *evaluate_json_string(const struct eval *eval, const struct expr *expr)
{
    if (!eval->resolve && !eval->find_function && !eval->bindings)
        return expr->json.text;
    if (!expr->json.errors)
        return evaluate(eval, expr->operands.items[0]);
    diags_append(eval->diags, expr->json.errors);
    return &value_untyped_unknown;
}

/* For an operation that gives an unknown only if it could not be carried out yet. */
static const struct value *doubtful(const struct eval *eval, const struct value *value)
{
    sight_doubt_if(eval, !value_is_known(value));
    return value;
}

static const struct value *within_limits(const struct eval *eval, const struct expr *expr,
                                         const struct value *value)
{
    const char *problem = value_limit_exceeded(value);
    return problem ? eval_over_limit(eval, expr->range, problem) : value;
}

const struct value *evaluate(const struct eval *eval, const struct expr *expr)
{
    if (expr->constant)
        return expr->constant;
    switch (expr->kind) {
    case EXPR_REFERENCE:
        return evaluate_reference(eval, expr);
    case EXPR_STEPS:
        return evaluate_steps(eval, expr);
    case EXPR_INDEX:
        return evaluate_index(eval, expr);
    case EXPR_SPLAT:
        return within_limits(eval, expr,
                             doubtful(eval, evaluate_shared(eval, expr, evaluate_splat)));
    case EXPR_SPLAT_ITEM:
        return evaluate_splat_item(eval);
    case EXPR_PARENS:
        return evaluate(eval, expr->operands.items[0]);
    case EXPR_UNARY:
        return doubtful(eval, evaluate_unary(eval, expr));
    case EXPR_BINARY:
        return doubtful(eval, evaluate_binary(eval, expr));
    case EXPR_CONDITIONAL:
        return evaluate_conditional(eval, expr);
    case EXPR_CALL:
        return within_limits(eval, expr, evaluate_call(eval, expr));
    case EXPR_TUPLE:
        return within_limits(eval, expr, evaluate_shared(eval, expr, evaluate_tuple));
    case EXPR_OBJECT:
        return within_limits(eval, expr,
                             doubtful(eval, evaluate_shared(eval, expr, evaluate_object)));
    case EXPR_FOR:
        return within_limits(eval, expr, doubtful(eval, evaluate_shared(eval, expr, evaluate_for)));
    case EXPR_TEMPLATE:
        return evaluate_shared(eval, expr, evaluate_template);
    case EXPR_JOIN:
        return evaluate_join(eval, expr);
    case EXPR_JSON_STRING:
        return evaluate_json_string(eval, expr);
    case EXPR_LITERAL:
    case EXPR_BARE_KEY:
        break;
    }
    BUG("a literal has no value");
}

const struct value *evaluate_aside(const struct eval *eval, const struct expr *expr,
                                   struct diags *aside, bool tentative)
{
    struct eval redirected = *eval;

    *aside = (struct diags){.arena = eval->arena};
    redirected.diags = aside;
    redirected.tentative |= tentative;
    return evaluate(&redirected, expr);
}

/* Of the types that an outermost expression makes, only its result's outlives the scratch arena. */
static const struct value *evaluate_lending(const struct eval *eval, const struct expr *expr)
{
    struct arena *borrower = types_lend_to(eval->arena);
    const struct value *value = evaluate(eval, expr);

    types_lend_to(borrower);
    if (borrower != eval->arena)
        type_keep(value->type);
    return value;
}

const struct value *eval_expr(const struct eval *eval, const struct expr *expr)
{
    size_t errors = eval->diags->errors;
    const struct value *value = eval->sharing && arena_is_scratch(eval->arena)
                                    ? evaluate_lending(eval, expr)
                                    : evaluate(eval, expr);
    return eval->diags->errors > errors ? NULL : value;
}

const struct value *eval_constant(struct arena *arena, const struct expr *expr, struct diags *diags)
{
    if (expr->constant || arena_is_scratch(arena))
        return eval_expr(&(struct eval){.arena = arena, .diags = diags}, expr);

    /* Only a scratch arena has a ceiling. */
    struct arena *scratch = arena_new_scratch();
    const struct value *value = eval_expr(&(struct eval){.arena = scratch, .diags = diags}, expr);
    if (value)
        value = value_promote(arena, value);
    arena_free(scratch);
    return value;
}
