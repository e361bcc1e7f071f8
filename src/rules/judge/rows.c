/* The simple checks that a row can make, and their wording. */
#include <strings.h>

#include "base/buf.h"
#include "funcs/support/pattern.h"
#include "rules/judge/trial.h"
#include "value/convert.h"
#include "value/marks.h"
#include "value/number/number.h"
#include "value/partial.h"
#include "value/text.h"

/* One check at one place. */
struct check {
    struct trial *trial;
    struct arena *arena;
    const struct rule_place *place;
    const struct value *value;   /* the place's */
    const struct expr *expr;     /* what the row gives the check, */
    const struct value *operand; /* and its value */
};

/* The rule's condition as it is written, without the words that only rules need. */
static void add_condition(struct buf *out, const struct expr *when, const char *lead)
{
    static const char *const roots[] = {"config.", "after.", "self."};
    struct str text = range_text(expr_range(when));

    buf_puts(out, lead);
    for (size_t at = 0; at < text.len; at++) {
        bool starts_name = at == 0 || strchr(" (![", text.ptr[at - 1]);
        for (size_t i = 0; starts_name && i < COUNT_OF(roots); i++)
            if (str_starts_with(str_skip(text, at), str_from(roots[i])))
                at += strlen(roots[i]);
        if (at < text.len)
            buf_putc(out, text.ptr[at]);
    }
}

static const char *word_breach(const struct check *check, const char *fact, const char *demand)
{
    const struct rule *rule = check->trial->rule;
    struct buf out = {.arena = check->arena};

    buf_printf(&out, "%s %s, but %s", check->place->where, fact, demand);
    if (rule->group_when && !rule->fix)
        add_condition(&out, rule->group_when, " when ");
    if (rule->when && !rule->fix)
        add_condition(&out, rule->when, rule->group_when ? " and " : " when ");
    buf_putc(&out, '.');
    if (rule->fix)
        buf_printf(&out, " %s", trial_message(check->trial, rule->fix));
    return buf_cstr(&out);
}

static void undecided(const struct check *check)
{
    trial_undecided(check->trial, check->place->argument);
}

/* "`where` `fact`, but `demand`." */
static void breach(const struct check *check, const char *fact, const char *demand)
{
    struct trial *trial = check->trial;
    const struct expr *own = trial->rule->message;

    if (trial->may_not_apply)
        undecided(check);
    else
        trial_breach(trial, (struct breach){.message = own ? trial_message(trial, own)
                                                           : word_breach(check, fact, demand),
                                            .argument = check->place->argument,
                                            .in_set = check->place->blurred});
}

static const char *is_value(const struct check *check)
{
    return cstr_format(check->arena, "is %s", finding_show(check->arena, check->value));
}

/* NULL if it is not of that type. */
static const struct value *read_as(const struct check *check, const struct value *value,
                                   const struct type *type)
{
    if (!value_is_known(value))
        undecided(check);
    return value_is_present(value) ? value_convert(check->arena, value, type, NULL) : NULL;
}

static void check_required(const struct check *check)
{
    bool no_blocks = check->place->schema && value_is_present(check->value) && !check->value->count;

    if (value_is_null(check->value) || no_blocks)
        breach(check, "is not set", "it must be");
    else if (!partial_is_not_null(check->value))
        undecided(check);
}

static bool is_empty(const struct value *value)
{
    if (!value_is_present(value))
        return false;
    return value->type == &type_string ? value->string.len == 0
                                       : !type_is_primitive(value->type) && value->count == 0;
}

static void check_not_empty(const struct check *check)
{
    if (is_empty(check->value))
        breach(check, "is empty", "it must not be");
    else if (!value_is_known(check->value))
        undecided(check);
}

static enum verdict is_listed(const struct check *check)
{
    const struct value *text = read_as(check, check->value, &type_string);
    int (*compare)(const char *, const char *) =
        check->trial->rule->ignore_case ? strcasecmp : strcmp;

    for (size_t i = 0; text && i < check->operand->count; i++) {
        const struct value *listed = check->operand->items[i];
        if (value_is_present(listed) && compare(listed->string.ptr, text->string.ptr) == 0)
            return VERDICT_TRUE;
    }
    return text ? VERDICT_FALSE : VERDICT_UNKNOWN;
}

static const char *alternatives(const struct check *check)
{
    struct buf out = {.arena = check->arena};
    size_t count = check->operand->count;

    for (size_t i = 0; i < count; i++) {
        const struct value *item =
            value_mark(check->arena, check->operand->items[i], check->operand->marks);
        const struct value *typed = value_convert(check->arena, item, check->value->type, NULL);
        buf_puts(&out, i == 0 ? "" : i + 1 == count ? " or " : ", ");
        buf_puts(&out, finding_show(check->arena, typed ? typed : item));
    }
    return buf_cstr(&out);
}

static void check_one_of(const struct check *check)
{
    if (is_listed(check) == VERDICT_FALSE)
        breach(check, is_value(check),
               cstr_format(check->arena, "it must be %s", alternatives(check)));
}

static void check_none_of(const struct check *check)
{
    if (is_listed(check) == VERDICT_TRUE)
        breach(check, is_value(check),
               cstr_format(check->arena, "it must not be %s", alternatives(check)));
}

/* What the bounds demand, unless something from `least` to `most` meets them. NULL is no limit. */
static const char *unmet_bounds(const struct check *check, const struct value *least,
                                const struct value *most)
{
    const struct value *bounds = check->operand;
    if (bounds->count != 2)
        return diag_fail_null(check->trial->problems, expr_range(check->expr),
                              "Invalid result in a rule",
                              "This must be [least, most], where either may be null.");
    const struct value *low = value_mark(check->arena, bounds->items[0], bounds->marks);
    const struct value *high = value_mark(check->arena, bounds->items[1], bounds->marks);
    if (!(value_is_present(low) && most && number_compare(most, low) < 0) &&
        !(value_is_present(high) && number_compare(least, high) > 0))
        return NULL;

    const char *from = finding_show(check->arena, low), *to = finding_show(check->arena, high);
    if (value_is_null(low) || value_is_null(high))
        return cstr_format(check->arena, "at %s %s", value_is_null(low) ? "most" : "least",
                           value_is_null(low) ? to : from);
    return value_identical(low, high) ? from : cstr_format(check->arena, "from %s to %s", from, to);
}

static void check_range(const struct check *check)
{
    const struct value *number = read_as(check, check->value, &type_number);
    const char *demand = number ? unmet_bounds(check, number, number) : NULL;

    if (demand)
        breach(check, is_value(check), cstr_format(check->arena, "it must be %s", demand));
}

static struct length_range length_of(struct arena *arena, const struct value *value)
{
    if (value->type != &type_string)
        return type_is_primitive(value->type) || value->type == &type_dynamic
                   ? (struct length_range){.max = SIZE_MAX}
                   : value_length_range(value);

    struct values pieces = partial_pieces(arena, value);
    size_t count = 0;
    VEC_EACH (piece, &pieces)
        count += value_is_present(*piece) ? text_cluster_count((*piece)->string) : 0;
    return (struct length_range){.min = count, .max = value_is_known(value) ? count : SIZE_MAX};
}

static void check_length(const struct check *check)
{
    struct arena *arena = check->arena;
    struct length_range length = length_of(arena, check->value);
    if (check->place->unordered && !value_is_wholly_known(check->value) &&
        value_is_present(check->value)) {
        struct values kept = {0}; /* unknown items of a set may turn out to be one */
        length = partial_distinct(arena, check->value->items, check->value->count, &kept);
    }
    const char *demand =
        unmet_bounds(check, value_int(arena, (int64_t)length.min),
                     length.max == SIZE_MAX ? NULL : value_int(arena, (int64_t)length.max));
    const char *unit = check->value->type == &type_string ? "character" : "item";

    if (demand)
        breach(check,
               check->value->marks ? "has another length"
                                   : cstr_format(arena, "has %s%zu %s%s",
                                                 length.min < length.max ? "at least " : "",
                                                 length.min, unit, length.min == 1 ? "" : "s"),
               cstr_format(arena, "it must have %s", demand));
    else if (length.min < length.max)
        undecided(check);
}

static enum verdict matches(const struct check *check)
{
    const struct value *text = read_as(check, check->value, &type_string);
    if (!text)
        return VERDICT_UNKNOWN;
    struct diags why = {.arena = check->arena};
    const struct pattern *pattern = pattern_acquire(check->arena, check->operand->string, &why);
    if (!pattern) {
        diag_error(check->trial->problems, expr_range(check->expr), "Invalid pattern in a rule",
                   "This regular expression does not compile: %s.", diags_cause(&why));
        return VERDICT_BROKEN;
    }
    struct matcher matcher = matcher_start(check->arena, pattern, text->string);
    bool found = matcher_next(&matcher);
    pattern_release(pattern);
    return found ? VERDICT_TRUE : VERDICT_FALSE;
}

static const char *pattern_demand(const struct check *check, const char *verb)
{
    return cstr_format(check->arena, "it must %s %s", verb,
                       check->operand->marks ? "the rule's pattern" : check->operand->string.ptr);
}

static void check_pattern(const struct check *check)
{
    if (matches(check) == VERDICT_FALSE)
        breach(check, is_value(check), pattern_demand(check, "match"));
}

static void check_not_pattern(const struct check *check)
{
    if (matches(check) == VERDICT_TRUE)
        breach(check, is_value(check), pattern_demand(check, "not match"));
}

static void check_unique(const struct check *check)
{
    struct arena *arena = check->arena;
    const struct value *plain = value_unmark_deep(arena, check->value, MARKS_ALL);
    struct buf key = {.arena = arena};

    buf_printf(&key, "%s ", check->place->list);
    if (value_is_wholly_known(plain)) {
        value_add_sort_key(arena, &key, plain);
    } else if (value_exact_origin(plain)) {
        buf_printf(&key, "%s.%s", plain->origin->address,
                   path_describe(arena, plain->origin->path));
    } else {
        undecided(check);
        return;
    }
    struct str text = {buf_cstr(&key), key.len};
    if (map_get_str(&check->trial->seen, text))
        breach(check, cstr_format(arena, "%s again", is_value(check)), "each must be different");
    map_put_str(arena, &check->trial->seen, text, "");
}

/* Modules pass false, "" and [] for what they do not use, and providers send none of them. */
static enum verdict is_set(const struct value *value, bool zero_counts)
{
    int64_t number;

    if (!value_is_known(value))
        return partial_is_not_null(value) && value->type == &type_string &&
                       partial_is_not_empty(value)
                   ? VERDICT_TRUE
                   : VERDICT_UNKNOWN;
    if (value_is_null(value) || is_empty(value) || (value->type == &type_bool && !value->boolean))
        return VERDICT_FALSE;
    return !zero_counts && value->type == &type_number && value_to_int64(value, &number) &&
                   number == 0
               ? VERDICT_FALSE
               : VERDICT_TRUE;
}

static enum verdict is_set_beside(const struct check *check, const struct rule_path *path,
                                  bool zero_counts)
{
    struct rule_places places = rule_places_beside(check->arena, check->place, path);
    enum verdict verdict = places.incomplete ? VERDICT_UNKNOWN : VERDICT_FALSE;

    VEC_EACH (place, &places.list) {
        enum verdict own = is_set(place->value, zero_counts);
        if (own == VERDICT_TRUE)
            return own;
        if (own == VERDICT_UNKNOWN)
            verdict = own;
    }
    return verdict;
}

static void check_siblings(const struct check *check, const struct rule_paths *paths, bool wanted)
{
    enum verdict own = is_set(check->value, false);

    VEC_EACH (path, paths) {
        enum verdict other = is_set_beside(check, path, wanted);
        if (own == VERDICT_FALSE || other == (wanted ? VERDICT_TRUE : VERDICT_FALSE))
            continue;
        if (own == VERDICT_UNKNOWN || other == VERDICT_UNKNOWN)
            undecided(check);
        else
            breach(check, check->place->schema ? "is set" : is_value(check),
                   cstr_format(check->arena,
                               wanted ? "it needs %s to be set too"
                                      : "it cannot be set together with %s",
                               path->text));
    }
}

static void check_requires(const struct check *check)
{
    check_siblings(check, &check->trial->rule->requires, true);
}

static void check_excludes(const struct check *check)
{
    check_siblings(check, &check->trial->rule->excludes, false);
}

enum operand { OPERAND_FLAG, OPERAND_TEXT, OPERAND_TEXTS, OPERAND_BOUNDS, OPERAND_PATHS };

static const struct {
    void (*run)(const struct check *check);
    enum operand operand;
    bool itemwise; /* of a list, it judges each item */
} checks[ROW_CHECKS] = {
    [ROW_REQUIRED] = {check_required, OPERAND_FLAG},
    [ROW_NOT_EMPTY] = {check_not_empty, OPERAND_FLAG},
    [ROW_ONE_OF] = {check_one_of, OPERAND_TEXTS, true},
    [ROW_NONE_OF] = {check_none_of, OPERAND_TEXTS, true},
    [ROW_RANGE] = {check_range, OPERAND_BOUNDS, true},
    [ROW_LENGTH] = {check_length, OPERAND_BOUNDS},
    [ROW_PATTERN] = {check_pattern, OPERAND_TEXT, true},
    [ROW_NOT_PATTERN] = {check_not_pattern, OPERAND_TEXT, true},
    [ROW_UNIQUE] = {check_unique, OPERAND_FLAG, true},
    [ROW_REQUIRES] = {check_requires, OPERAND_PATHS},
    [ROW_EXCLUDES] = {check_excludes, OPERAND_PATHS},
};

/* False if the check is not to be made. */
static bool evaluate_operand(struct check *check, enum operand operand)
{
    if (operand == OPERAND_PATHS)
        return true;
    const struct type *type = operand == OPERAND_FLAG    ? &type_bool
                              : operand == OPERAND_TEXT  ? &type_string
                              : operand == OPERAND_TEXTS ? &type_list_of_string
                                                         : type_list(&type_number);
    check->operand = trial_evaluate(check->trial, check->expr, type);
    if (check->operand && !value_is_wholly_known(check->operand))
        undecided(check);
    return check->operand && value_is_wholly_known(check->operand) &&
           (operand != OPERAND_FLAG || value_as_bool(check->operand));
}

static void check_items(struct check check, void (*run)(const struct check *check))
{
    struct rule_places items = rule_places_within(check.arena, check.place);

    if (items.incomplete)
        undecided(&check);
    VEC_EACH (item, &items.list) {
        check.place = item;
        check.value = item->value;
        if (!value_is_null(item->value))
            run(&check);
    }
}

void rows_check(struct trial *trial)
{
    const struct rule_place *place = trial->scope->place;

    for (size_t i = 0; i < ROW_CHECKS; i++) {
        struct check check = {.trial = trial,
                              .arena = trial->scope->arena,
                              .place = place,
                              .value = place->value,
                              .expr = trial->rule->row[i]};
        if (!check.expr || (i != ROW_REQUIRED && value_is_null(place->value)) ||
            !evaluate_operand(&check, checks[i].operand))
            continue;
        if (checks[i].itemwise)
            check_items(check, checks[i].run);
        else
            checks[i].run(&check);
    }
}
