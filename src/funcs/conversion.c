/* Functions that change a value's type or marks, or catch its errors. */
#include "funcs/family.h"
#include "hcl/eval/sight.h"
#include "hcl/eval/typeexpr.h"

static const struct value *fn_to_type(struct func_call *call)
{
    const struct value *value = call->args[0];
    const struct type *wanted = call->def->result;
    struct diags why = {.arena = call->arena};
    const struct value *converted = value_convert(call->arena, value, wanted, &why);

    if (!converted && wanted == &type_number && value->type == &type_string &&
        number_is_well_formed(value->string))
        return func_fail_number_range(call);
    if (!converted)
        return func_fail(call, 0, "cannot convert %s to %s: %s", value_describe(call->arena, value),
                         type_describe(call->arena, wanted), diags_cause(&why));
    /* As in Terraform, an unknown comes out with no more than the function's own type. */
    return value_is_known(value) ? converted : value_retype(call->arena, value, wanted);
}

static bool has_arity(struct func_call *call, size_t least, size_t most)
{
    size_t count = call->exprs->len;

    if (count < least || count > most)
        diag_error(call->eval->diags, call->range,
                   count < least ? "Not enough function arguments" : "Too many function arguments",
                   "Function \"%s\" expects %s %zu argument%s.", call->def->name,
                   least == most ? "exactly" : "at least", least, least == 1 ? "" : "s");
    return count >= least && count <= most;
}

static const struct value *fn_convert(struct func_call *call)
{
    if (!has_arity(call, 2, 2))
        return NULL;

    const struct type_defaults *defaults = NULL;
    const struct value *value = eval_expr(call->eval, call->exprs->items[0]);
    const struct type *wanted =
        value ? typeexpr_parse(call->arena, call->exprs->items[1], &defaults, call->eval->diags)
              : NULL;
    if (!wanted)
        return NULL;
    sight_doubt_if(call->eval, !value_is_wholly_known(value));
    if (!value_is_known(value))
        return value_retype(call->arena, value, wanted);
    if (defaults)
        value = type_defaults_apply(call->arena, defaults, value);

    struct diags why = {.arena = call->arena};
    const struct value *converted = value_convert(call->arena, value, wanted, &why);
    if (!converted) {
        diag_error(call->eval->diags, expr_range(call->exprs->items[0]),
                   "Invalid function argument", "Invalid value for \"value\" parameter: %s.",
                   diags_cause(&why));
        return NULL;
    }
    return value_mark(call->arena, value_unmark_deep(call->arena, converted, MARKS_ALL),
                      value->deep_marks);
}

static const struct value *fn_sensitive(struct func_call *call)
{
    return value_mark(call->arena, call->args[0], MARK_SENSITIVE);
}

static const struct value *fn_nonsensitive(struct func_call *call)
{
    return value_unmark(call->arena, call->args[0], MARK_SENSITIVE);
}

static const struct value *fn_issensitive(struct func_call *call)
{
    if (call->args[0]->marks & MARK_SENSITIVE)
        return value_bool(true);
    return value_is_known(call->args[0]) ? value_bool(false) : func_unknown(call);
}

static const struct value *drop_ephemeral(struct arena *arena, const struct value *value,
                                          const struct path *path, const void *context)
{
    if (!(value->deep_marks & MARK_EPHEMERAL))
        return value;
    if (!(value->marks & MARK_EPHEMERAL))
        return value_rewrite_items(arena, value, path, drop_ephemeral, context);
    return value_mark(arena, value_is_known(value) ? value->type->null : value->type->unknown,
                      value->marks & ~MARK_EPHEMERAL);
}

static const struct value *fn_ephemeralasnull(struct func_call *call)
{
    return drop_ephemeral(call->arena, call->args[0], NULL, NULL);
}

/*
 * NULL if `expr` fails. Passing one of tuff's own limits is reported and sets `*fatal`, because
 * Terraform might have had a value there, and going on to a fallback would give another plan.
 */
static const struct value *attempt(struct func_call *call, const struct expr *expr, bool *fatal)
{
    struct eval quiet = *call->eval;
    quiet.diags = diags_new(call->arena);
    quiet.tentative = true;

    const struct value *value = eval_expr(&quiet, expr);
    VEC_EACH (diag, &quiet.diags->list) {
        if ((*diag)->kind != DIAG_LIMIT)
            continue;
        *fatal = true;
        /* A tentative error may lack detail, so it is had again in full. */
        if (call->eval->tentative || eval_expr(call->eval, expr))
            diags_add_copy(call->eval->diags, *diag);
        return NULL;
    }
    if (quiet.diags->errors)
        return NULL;
    diags_append(call->eval->diags, quiet.diags);
    return value;
}

/* attempt(), which also tells whether the outcome stays as it is once everything is known. */
static const struct value *attempt_settled(struct func_call *call, const struct expr *expr,
                                           bool *fatal, bool *settled)
{
    struct sight *sight = call->eval->sight;
    size_t doubts = sight ? sight->doubts : 0;
    const struct value *value = attempt(call, expr, fatal);

    *settled = !value || value_is_wholly_known(value) || (sight && sight->doubts == doubts);
    if (sight)
        sight->doubts = doubts;
    return value;
}

static void report_all_failed(struct func_call *call)
{
    struct eval again = *call->eval;
    struct buf reasons = {.arena = call->arena};

    again.diags = diags_new(call->arena);
    for (size_t i = 0; !call->eval->tentative && i < call->exprs->len; i++)
        eval_expr(&again, call->exprs->items[i]);
    VEC_EACH (each, &again.diags->list)
        buf_printf(&reasons, "\n- %s (at %s)\n  %s", (*each)->summary,
                   range_describe(call->arena, (*each)->range), (*each)->detail);
    diag_error(call->eval->diags, call->range, "Error in function call",
               "Call to function \"try\" failed: every expression has an error.%s",
               buf_cstr(&reasons));
}

static const struct value *fn_try(struct func_call *call)
{
    bool fatal = false, settled;

    if (!has_arity(call, 1, SIZE_MAX))
        return NULL;
    VEC_EACH (expr, call->exprs) {
        const struct value *value = attempt_settled(call, *expr, &fatal, &settled);
        if (fatal)
            return NULL;
        if (!value)
            continue;
        if (settled)
            return value;
        sight_doubt_if(call->eval, true);
        /* Once it is known it may still fail, so not even its type is certain. */
        if (!value_is_known(value))
            return value_unmark(call->arena, value_retype(call->arena, value, &type_dynamic),
                                MARKS_ALL);
        return &value_untyped_unknown;
    }
    report_all_failed(call);
    return NULL;
}

static const struct value *fn_can(struct func_call *call)
{
    bool fatal = false, settled;

    if (!has_arity(call, 1, 1))
        return NULL;
    const struct value *value = attempt_settled(call, call->exprs->items[0], &fatal, &settled);
    if (fatal)
        return NULL;
    return settled ? value_bool(value != NULL) : type_bool.unknown;
}

#define TO_TYPE(name, type)                                                                        \
    {                                                                                              \
        name, {{"v", &type_dynamic, PARAM_ANYTHING}}, .result = &(type), .may_return_null = true,  \
                                                      .body = fn_to_type                           \
    }
#define SAME_TYPE(name, function)                                                                  \
    {                                                                                              \
        name, {{"value", &type_dynamic, PARAM_ANYTHING}},                                          \
            .result_type = func_type_of_first, .may_return_null = true, .body = (function)         \
    }

const struct func_def funcs_conversion[] = {
    {"can",
     {{"expression", &type_dynamic}},
     .result = &type_bool,
     .takes_exprs = true,
     .body = fn_can},
    {"convert",
     {{"value", &type_dynamic, PARAM_NULL}, {"type", &type_dynamic}},
     .result = &type_dynamic,
     .takes_exprs = true,
     .body = fn_convert},
    SAME_TYPE("ephemeralasnull", fn_ephemeralasnull),
    {"issensitive",
     {{"value", &type_dynamic, PARAM_ANYTHING}},
     .result = &type_bool,
     .may_return_null = true,
     .body = fn_issensitive},
    SAME_TYPE("nonsensitive", fn_nonsensitive),
    SAME_TYPE("sensitive", fn_sensitive),
    TO_TYPE("tobool", type_bool),
    TO_TYPE("tolist", type_list_of_dynamic),
    TO_TYPE("tomap", type_map_of_dynamic),
    TO_TYPE("tonumber", type_number),
    TO_TYPE("toset", type_set_of_dynamic),
    TO_TYPE("tostring", type_string),
    {"try", .variadic = {"expressions", &type_dynamic}, .result = &type_dynamic,
     .takes_exprs = true, .body = fn_try},
    {0},
};
