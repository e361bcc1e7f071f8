/* What every function call goes through, so that bodies see only what they declared. */
#include "hcl/eval/function.h"

#include "hcl/eval/sharing.h"
#include "value/convert.h"
#include "value/marks.h"

void *func_fail(struct func_call *call, ptrdiff_t arg, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    call->failure = cstr_vformat(call->arena, format, args);
    va_end(args);
    call->failed_arg = arg;
    return NULL;
}

size_t func_param_count(const struct func_def *def)
{
    const struct func_param *params = def->long_params ? def->long_params : def->params;
    size_t count = 0;

    while ((def->long_params || count < FUNC_MAX_PARAMS) && params[count].name)
        count++;
    return count;
}

const struct func_param *func_param_at(const struct func_def *def, size_t index)
{
    if (index >= func_param_count(def))
        return &def->variadic;
    return def->long_params ? &def->long_params[index] : &def->params[index];
}

/* What the arguments mean for the result, before the body is asked. */
struct admission {
    unsigned marks;
    bool unknown;
    bool untyped;
    bool secret;
};

/* One step in getting an argument ready. */
struct preparation {
    struct arena *arena;
    const struct value *arg;
    const struct type *type; /* to convert to; NULL to take the marks off */
    struct diags *why;
};

static const struct value *run_preparation(const struct eval *eval, void *context)
{
    struct preparation *step = context;

    (void)eval;
    return step->type ? value_convert(step->arena, step->arg, step->type, step->why)
                      : value_unmark_deep(step->arena, step->arg, MARKS_ALL);
}

/* A large argument is often the same from call to call, though the others differ. */
static const struct value *prepare(const struct func_call *call, struct preparation *step)
{
    static const char operation[] = "prepare";
    const struct value *inputs[] = {step->arg, step->type ? step->type->null : NULL};

    step->arena = call->arena;
    if (!call->eval || call->eval->arena != call->arena || (step->type && step->type->has_optional))
        return run_preparation(NULL, step);
    return eval_shared(call->eval, &(struct computation){.operation = operation,
                                                         .inputs = inputs,
                                                         .count = COUNT_OF(inputs),
                                                         .run = run_preparation,
                                                         .context = step});
}

static const struct value *admit(struct func_call *call, size_t index, struct admission *admission)
{
    const struct func_param *param = func_param_at(call->def, index);
    const struct value *arg = call->args[index];

    if (arg->type != param->type && param->type != &type_dynamic) {
        struct diags why = {.arena = call->arena};
        struct preparation conversion = {.arg = arg, .type = param->type, .why = &why};
        arg = prepare(call, &conversion);
        if (!arg)
            return func_fail(call, (ptrdiff_t)index, "%s", diags_cause(&why));
    }
    if (value_is_null(arg) && !(param->flags & PARAM_NULL) && !admission->untyped)
        return func_fail(call, (ptrdiff_t)index, "it must not be null");
    admission->unknown |= !value_is_known(arg) && !(param->flags & PARAM_UNKNOWN);
    admission->untyped |= arg->type == &type_dynamic && !(param->flags & PARAM_DYNAMIC);
    admission->secret |= arg->deep_marks != 0;
    if (!arg->deep_marks || (param->flags & PARAM_MARKED))
        return arg;
    admission->marks |= arg->deep_marks;
    return prepare(call, &(struct preparation){.arg = arg});
}

/* Lets a rule see which resource split(",", cluster.brokers) comes from. */
static const struct value *derived_unknown(const struct func_call *call)
{
    const struct value *result =
        value_unknown(call->arena, call->result ? call->result : &type_dynamic);
    const struct origin *source = NULL;
    for (size_t i = 0; i < call->count; i++) {
        if (value_is_wholly_known(call->args[i]))
            continue;
        if (source || value_is_known(call->args[i]) || !call->args[i]->origin)
            return result;
        source = call->args[i]->origin;
    }
    if (!source)
        return result;

    struct origin *origin = CLONE(call->arena, source);
    origin->derived = true;
    struct value *derived = CLONE(call->arena, result);
    derived->origin = origin;
    derived->lasting = false;
    return derived;
}

static const struct value *run(struct func_call *call, const struct admission *admission)
{
    const struct func_def *def = call->def;

    if (admission->untyped)
        return &value_untyped_unknown;
    call->result = def->result_type ? def->result_type(call) : def->result;
    if (def->result_type && !call->result)
        return NULL;
    if (admission->unknown)
        return derived_unknown(call);
    return def->body(call);
}

const struct value *func_invoke(struct func_call *call)
{
    const struct func_def *def = call->def;
    size_t wanted = func_param_count(def);
    struct admission admission = {.secret = call->eval && call->eval->unmarked_secrets};

    call->failed_arg = -1;
    if (call->count < wanted || (call->count > wanted && !def->variadic.name))
        return func_fail(call, -1, "it cannot take %zu arguments", call->count);
    if (def->takes_exprs)
        return run(call, &admission);

    const struct value **args = NEW_ARRAY(call->arena, const struct value *, call->count);
    for (size_t i = 0; i < call->count; i++) {
        args[i] = admit(call, i, &admission);
        if (!args[i])
            return NULL;
    }
    call->args = args;
    call->secret = admission.secret;
    const struct value *result = run(call, &admission);
    if (!result) {
        /* A body that was given no marks may have quoted a secret. */
        if (admission.secret && call->failure && !call->over_limit)
            call->failure =
                "the reason is hidden, because a sensitive or ephemeral value is involved";
        return NULL;
    }
    if (!value_is_known(result) && !def->may_return_null && result->type != &type_dynamic)
        result = value_not_null(call->arena, result);
    return admission.marks ? value_mark(call->arena, result, admission.marks) : result;
}
