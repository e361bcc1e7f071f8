#include "rules/survey.h"

#include "funcs/funcs.h"
#include "funcs/support/pattern.h"
#include "hcl/syntax/calls.h"
#include "rules/scope.h"

enum { MAX_ALIASES = 8 };

struct surveyor {
    struct arena *arena;
    const struct rule *rule;
    const struct module *root;
    struct diags *diags;
    struct rule_survey result;
    struct map seen; /* locals, with the stance that they were met in */
};

/* How an expression comes to be evaluated. */
struct stance {
    const struct rule_file *file;
    bool optional, guarded, decisive, pointer;
};

static void survey_expr(struct surveyor *surveyor, const struct expr *expr, struct stance stance);

static bool is_among(const char *name, const char *words)
{
    STR_EACH_PART (word, str_from(words), " ")
        if (str_is(word, name))
            return true;
    return false;
}

static void add_steps(struct arena *arena, const struct traversal *reference, size_t first,
                      struct cstrs *steps)
{
    for (size_t i = first; i < reference->count; i++) {
        const struct traversal_step *step = &reference->steps[i];
        bool named = !step->name && step->key->type == &type_string && value_is_present(step->key);
        VEC_PUSH(arena, steps, step->name ? step->name : named ? step->key->string.ptr : "*");
    }
}

static void keep_read(struct surveyor *surveyor, struct rule_read read)
{
    struct rule_survey *survey = &surveyor->result;
    struct rule_reads *reads = read.listed ? &survey->listings : &survey->reads;

    VEC_PUSH(surveyor->arena, reads, read);
}

/* `value` and `self` are ways into the resource too: one for each of the rule's paths. */
static void add_reads_at(struct surveyor *surveyor, bool of_self, struct rule_read inside)
{
    VEC_EACH (path, &surveyor->rule->at) {
        struct rule_read read = inside;
        size_t count = path->steps.len;
        while (of_self && cstr_equal(path->steps.items[count - 1], "*"))
            count--;
        read.steps = (struct cstrs){0};
        for (size_t i = 0; i < count - of_self; i++)
            VEC_PUSH(surveyor->arena, &read.steps, path->steps.items[i]);
        VEC_APPEND(surveyor->arena, &read.steps, &inside.steps);
        read.implicit = read.steps.len;
        keep_read(surveyor, read);
    }
}

/* `after` is the steps that follow `reference`, when that is what a local stands for. */
static void add_read(struct surveyor *surveyor, const struct traversal *reference,
                     struct stance stance, struct rule_read after, size_t depth)
{
    struct arena *arena = surveyor->arena;
    const char *root = reference->steps[0].name;
    bool is_local = cstr_equal(root, "local");
    struct rule_read read = after;

    read.steps = (struct cstrs){0};
    add_steps(arena, reference, is_local ? 2 : 1, &read.steps);
    VEC_APPEND(arena, &read.steps, &after.steps);
    if (is_among(root, "config before after") && (read.steps.len > 0 || read.listed)) {
        keep_read(surveyor, read);
    } else if (is_among(root, "value self")) {
        add_reads_at(surveyor, cstr_equal(root, "self"), read);
    } else if (is_local && depth < MAX_ALIASES) {
        struct rule_local local = rule_file_local(stance.file, reference, diags_new(arena));
        const struct traversal *alias = local.expr ? expr_as_traversal(arena, local.expr) : NULL;
        stance.file = local.file;
        if (alias)
            add_read(surveyor, alias, stance, read, depth + 1);
    }
}

static void survey_local(struct surveyor *surveyor, const struct traversal *reference,
                         struct stance stance)
{
    struct arena *arena = surveyor->arena;
    struct rule_local local = rule_file_local(stance.file, reference,
                                              stance.optional ? diags_new(arena) : surveyor->diags);
    const char *key = cstr_format(arena, "%p %d %d %d", (const void *)local.expr, stance.optional,
                                  stance.guarded, stance.decisive);

    if (!local.expr || map_get(&surveyor->seen, key))
        return;
    map_put(arena, &surveyor->seen, key, key);
    stance.file = local.file;
    survey_expr(surveyor, local.expr, stance);
}

static void survey_reference(struct surveyor *surveyor, const struct traversal *reference,
                             struct stance stance)
{
    const char *root = reference->steps[0].name;
    struct rule_read read = {.range = reference->range,
                             .optional = stance.optional,
                             .guarded = stance.guarded,
                             .decisive = stance.decisive,
                             .pointer = stance.pointer};

    add_read(surveyor, reference, stance, read, 0);
    if (cstr_equal(root, "local"))
        survey_local(surveyor, reference, stance);
    else if (cstr_equal(root, "var") && !stance.optional)
        rule_check_variable(surveyor->root, reference, surveyor->diags);
    else if (!is_among(root, "config value self where param each var resource_type terraform"))
        surveyor->result.needs_plan |= stance.decisive;
    surveyor->result.needs_others |= cstr_equal(root, "twins");
}

/* Its value, if that takes nothing but literals and locals. */
static const struct value *resolve_constant(const struct eval *eval,
                                            const struct traversal *reference, size_t *used)
{
    struct stance *stance = eval->context;
    struct rule_local local = {0};

    *used = 2;
    if (cstr_equal(reference->steps[0].name, "local"))
        local = rule_file_local(stance->file, reference, eval->diags);
    const struct value *value =
        local.expr ? eval_constant(eval->arena, local.expr, eval->diags) : NULL;
    return value ? value : &value_untyped_unknown;
}

static void keep_pattern(struct surveyor *surveyor, const struct expr *expr, struct stance stance,
                         bool between_slashes)
{
    struct eval eval = {.arena = surveyor->arena,
                        .diags = diags_new(surveyor->arena),
                        .resolve = resolve_constant,
                        .context = &stance};
    const struct value *value = eval_expr(&eval, expr);
    if (!value || value->type != &type_string || !value_is_present(value))
        return;

    struct str text = value->string;
    struct diags why = {.arena = surveyor->diags->arena};
    if (between_slashes && (text.len < 2 || text.ptr[0] != '/' || text.ptr[text.len - 1] != '/'))
        return;
    if (!pattern_keep(between_slashes ? str_slice(text, 1, text.len - 1) : text, &why))
        diag_error(surveyor->diags, expr_range(expr), "Invalid pattern in a rule",
                   "This regular expression does not compile: %s. The syntax is RE2's, which has "
                   "no look-ahead, look-behind or back-reference.",
                   diags_cause(&why));
}

static void survey_call(struct surveyor *surveyor, const struct written_call *call,
                        struct stance stance)
{
    static const char self_contained[] = "known show as_list members kind_of version_at_least "
                                         "version_major cidr cidr_contains cidr_overlaps";
    static const char mere_text[] =
        "parts known_prefix known_suffix known_text json is_json json_size arn count_ids identity";

    if (is_among(call->name, "regex regexall") && call->args.len > 0)
        keep_pattern(surveyor, call->args.items[0], stance, false);
    if (cstr_equal(call->name, "replace") && call->args.len > 1)
        keep_pattern(surveyor, call->args.items[1], stance, true);
    if (is_among(call->name, "keys lookup") && call->args.len > 0) {
        const struct traversal *asked = expr_as_traversal(surveyor->arena, call->args.items[0]);
        if (asked)
            add_read(surveyor, asked, stance, (struct rule_read){.listed = true}, 0);
    }
    if (!rule_function(call->name)) {
        if (!funcs_find(call->name))
            diag_error(surveyor->diags,
                       call->args.len ? expr_range(call->args.items[0]) : surveyor->rule->range,
                       "Call to unknown function", "Rules have no function named \"%s\".",
                       call->name);
    } else if (!is_among(call->name, self_contained)) {
        surveyor->result.needs_others = true;
        surveyor->result.needs_plan |= stance.decisive && !is_among(call->name, mere_text);
    }
}

/* Whether it is in an argument of try() that has another after it, or is all that can() is given.
 */
static bool has_fallback(const struct written_calls *calls, struct range reference)
{
    VEC_EACH (call, calls) {
        bool is_try = cstr_equal(call->name, "try"), is_can = cstr_equal(call->name, "can");
        for (size_t i = 0; (is_try || is_can) && i + is_try < call->args.len; i++) {
            struct range arg = expr_range(call->args.items[i]);
            if (is_can ? arg.start == reference.start
                       : arg.start <= reference.start && reference.end <= arg.end)
                return true;
        }
    }
    return false;
}

static bool is_guarded(const struct exprs *guarded, struct range reference)
{
    VEC_EACH (part, guarded)
        if (expr_range(*part).start <= reference.start && reference.end <= expr_range(*part).end)
            return true;
    return false;
}

static void survey_expr(struct surveyor *surveyor, const struct expr *expr, struct stance stance)
{
    struct traversals references = {0};
    struct written_calls calls = {0};
    struct exprs guarded = {0};

    if (!expr)
        return;
    expr_traversals(surveyor->arena, expr, &references);
    expr_calls(surveyor->arena, expr, &calls);
    expr_branches(surveyor->arena, expr, &guarded);
    VEC_EACH (call, &calls) {
        survey_call(surveyor, call, stance);
        if (is_among(call->name, "try can"))
            VEC_APPEND(surveyor->arena, &guarded, &call->args);
    }
    VEC_EACH (reference, &references) {
        struct stance own = stance;
        own.optional |= has_fallback(&calls, (*reference)->range);
        own.guarded |= is_guarded(&guarded, (*reference)->range);
        survey_reference(surveyor, *reference, own);
    }
}

static void survey_row(struct surveyor *surveyor, struct stance deciding)
{
    const struct rule *rule = surveyor->rule;
    struct rule_read read = {.range = rule->range, .decisive = true};
    const struct rule_paths *siblings[] = {&rule->requires, &rule->excludes};

    add_reads_at(surveyor, false, read);
    for (size_t i = 0; i < COUNT_OF(siblings); i++) {
        VEC_EACH (path, siblings[i]) {
            read.steps = path->steps;
            add_reads_at(surveyor, true, read);
        }
    }
    for (size_t i = 0; i < ROW_CHECKS; i++) {
        survey_expr(surveyor, rule->row[i], deciding);
        if (rule->row[i] && (i == ROW_PATTERN || i == ROW_NOT_PATTERN))
            keep_pattern(surveyor, rule->row[i], deciding, false);
    }
}

struct rule_survey rule_survey(struct arena *arena, const struct rule *rule,
                               const struct module *root, struct diags *diags)
{
    struct surveyor surveyor = {.arena = arena, .rule = rule, .root = root, .diags = diags};
    struct stance deciding = {.file = rule->file, .decisive = true}, wording = {.file = rule->file};
    const struct expr *gates[] = {rule->group_when, rule->when, rule->for_each, rule->key};

    survey_row(&surveyor, deciding);
    for (size_t i = 0; i < COUNT_OF(gates); i++)
        survey_expr(&surveyor, gates[i], deciding);
    survey_expr(&surveyor, rule->param.expr,
                (struct stance){.file = rule->param.file, .decisive = true});
    survey_expr(&surveyor, rule->fix, wording);
    if (rule->asserts.len == 0)
        survey_expr(&surveyor, rule->message, wording);
    VEC_EACH (assertion, &rule->asserts) {
        survey_expr(&surveyor, assertion->condition, deciding);
        survey_expr(&surveyor, assertion->message, wording);
        /* Of several types, some may lack the argument that a finding points at. */
        survey_expr(
            &surveyor, assertion->argument,
            (struct stance){.file = rule->file, .optional = rule->types.len > 1, .pointer = true});
    }
    return surveyor.result;
}
