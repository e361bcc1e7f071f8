/* regex(), regexall() and replace(). */
#include "funcs/family.h"
#include "funcs/support/pattern.h"
#include "value/text.h"

static const struct pattern *acquire(struct func_call *call, ptrdiff_t blamed, struct str text)
{
    struct diags why = {.arena = call->arena};
    const struct pattern *pattern = pattern_acquire(call->arena, text, &why);
    return pattern ? pattern
                   : func_fail(call, blamed, "invalid regular expression: %s", diags_cause(&why));
}

/* The text without groups, a tuple of unnamed groups, or an object of named ones. */
static const struct value *match_value(struct arena *arena, const struct matcher *matcher)
{
    size_t count = matcher->pattern->names.len;
    const struct value **texts = NEW_ARRAY(arena, const struct value *, count + 1);

    for (size_t i = count > 0; i <= count; i++) {
        struct re2_group group = matcher->groups[i];
        texts[i] = group.start ? value_string(arena, (struct str){group.start, group.length})
                               : value_null(arena, &type_string);
    }
    if (!count)
        return texts[0];
    if (!matcher->pattern->names.items[0].len)
        return value_tuple(arena, texts + 1, count);

    struct value_entry *entries = NEW_ARRAY(arena, struct value_entry, count);
    for (size_t i = 0; i < count; i++)
        entries[i] = (struct value_entry){matcher->pattern->names.items[i], texts[i + 1]};
    return value_object(arena, entries, count);
}

static const struct type *regex_type(struct func_call *call)
{
    if (!value_is_known(call->args[0]))
        return &type_dynamic;
    const struct pattern *pattern = acquire(call, 0, arg_str(call, 0));
    if (!pattern)
        return NULL;

    size_t named = 0;
    VEC_EACH (name, &pattern->names)
        named += name->len > 0;
    struct matcher unmatched = matcher_start(call->arena, pattern, STR(""));
    const struct type *type =
        named && named < pattern->names.len
            ? func_fail(call, 0, "a pattern cannot have both named and unnamed capture groups")
            : match_value(call->arena, &unmatched)->type;
    pattern_release(pattern);
    return type;
}

static const struct type *regexall_type(struct func_call *call)
{
    const struct type *match = regex_type(call);
    return match ? type_list(match) : NULL;
}

static const struct value *fn_regex(struct func_call *call)
{
    const struct pattern *pattern = acquire(call, 0, arg_str(call, 0));
    if (!pattern)
        return NULL;

    struct matcher matcher = matcher_start(call->arena, pattern, arg_str(call, 1));
    const struct value *result =
        matcher_next(&matcher) ? match_value(call->arena, &matcher)
                               : func_fail(call, -1, "the pattern matches no part of the string");
    pattern_release(pattern);
    return result;
}

static const struct value *fn_regexall(struct func_call *call)
{
    const struct pattern *pattern = acquire(call, 0, arg_str(call, 0));
    if (!pattern)
        return NULL;

    struct matcher matcher = matcher_start(call->arena, pattern, arg_str(call, 1));
    struct values matches = {0};
    bool fits = true;
    while (matcher_next(&matcher) && (fits = func_items_fit(call, matches.len)))
        VEC_PUSH(call->arena, &matches, match_value(call->arena, &matcher));
    pattern_release(pattern);
    return fits ? value_list(call->arena, call->result->element, matches.items, matches.len) : NULL;
}

/* The length of the `name` or `{name}` that `text`, which follows a `$`, starts with, or 0. */
static size_t reference_length(struct str text, struct str *name)
{
    size_t start = str_starts_with(text, STR("{"));
    size_t end = start;

    for (size_t next = end; next < text.len; end = next) {
        int32_t rune = text_next_rune(text, &next);
        if (rune != '_' && !rune_is_letter_or_digit(rune))
            break;
    }
    *name = str_slice(text, start, end);
    if (!name->len || (start && !str_starts_with(str_skip(text, end), STR("}"))))
        return 0;
    return end + start;
}

/* Nothing, for a group that does not exist or did not match. */
static struct str referenced_group(const struct matcher *matcher, struct str name)
{
    size_t count = matcher->pattern->names.len;
    int64_t number = -1;

    if ((name.ptr[0] == '0' && name.len > 1) || !str_to_int64(name, &number))
        for (size_t i = count; i > 0; i--)
            if (matcher->groups[i].start && str_equal(matcher->pattern->names.items[i - 1], name))
                number = (int64_t)i;
    if (number < 0 || (size_t)number > count || !matcher->groups[number].start)
        return STR("");
    return (struct str){matcher->groups[number].start, matcher->groups[number].length};
}

static bool add_expansion(struct func_call *call, struct buf *out, const struct matcher *matcher)
{
    struct str rest = arg_str(call, 2);
    struct str literal;

    while (str_cut(rest, STR("$"), &literal, &rest)) {
        struct str name;
        size_t length = reference_length(rest, &name);
        buf_add(out, literal);
        buf_add(out, length ? referenced_group(matcher, name) : STR("$"));
        rest = str_skip(rest, length ? length : str_starts_with(rest, STR("$")));
        if (!func_text_fits(call, out->len))
            return false;
    }
    buf_add(out, literal);
    return func_text_fits(call, out->len);
}

static const struct value *replace_matches(struct func_call *call, const struct pattern *pattern)
{
    struct str text = arg_str(call, 0);
    struct matcher matcher = matcher_start(call->arena, pattern, text);
    struct buf out = {.arena = call->arena};
    size_t copied = 0;

    while (matcher_next(&matcher)) {
        size_t start = (size_t)(matcher.groups[0].start - text.ptr);
        buf_add(&out, str_slice(text, copied, start));
        if (!add_expansion(call, &out, &matcher))
            return NULL;
        copied = start + matcher.groups[0].length;
    }
    buf_add(&out, str_skip(text, copied));
    return value_string(call->arena, buf_str(&out));
}

/* An empty `old` is found before and after each character. */
static const struct value *replace_text(struct func_call *call, struct str old)
{
    struct str rest = arg_str(call, 0);
    struct buf out = {.arena = call->arena};

    for (size_t found; (found = str_find(rest, old)) != STR_NOT_FOUND;) {
        buf_add(&out, str_slice(rest, 0, found));
        buf_add(&out, arg_str(call, 2));
        if (!func_text_fits(call, out.len))
            return NULL;
        if (!rest.len)
            break;
        size_t next = found + old.len;
        if (!old.len) {
            text_next_rune(rest, &next);
            buf_add(&out, str_slice(rest, 0, next));
        }
        rest = str_skip(rest, next);
    }
    buf_add(&out, rest);
    return value_string(call->arena, buf_str(&out));
}

static const struct value *fn_replace(struct func_call *call)
{
    struct str old = arg_str(call, 1);
    if (old.len < 2 || old.ptr[0] != '/' || old.ptr[old.len - 1] != '/')
        return replace_text(call, old);

    const struct pattern *pattern = acquire(call, -1, str_slice(old, 1, old.len - 1));
    if (!pattern)
        return NULL;
    const struct value *result = replace_matches(call, pattern);
    pattern_release(pattern);
    return result;
}

const struct func_def funcs_regex[] = {
    {"regex",
     {{"pattern", &type_string}, {"string", &type_string}},
     .result_type = regex_type,
     .body = fn_regex},
    {"regexall",
     {{"pattern", &type_string}, {"string", &type_string}},
     .result_type = regexall_type,
     .body = fn_regexall},
    {"replace",
     {{"str", &type_string}, {"substr", &type_string}, {"replace", &type_string}},
     .result = &type_string,
     .body = fn_replace},
    {0},
};
