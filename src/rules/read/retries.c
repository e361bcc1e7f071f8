#include "rules/read/retries.h"

#include "base/clock.h"
#include "config/settings.h"
#include "funcs/support/pattern.h"
#include "hcl/eval/eval.h"
#include "rules/embedded.h"
#include "rules/read/reader.h"

enum { DEFAULT_ATTEMPTS = 3, MOST_ATTEMPTS = 1000, DEFAULT_WAIT = 10 };

static const char *read_pattern(struct reader *reader, const struct body_content *content,
                                const char *name)
{
    const struct attribute *attribute = content_attribute(content, name);
    const char *text = argument_text(reader->arena, attribute, reader->diags);
    struct diags why = {.arena = reader->arena};

    if (text && !*text)
        report_invalid(reader, attribute, "a regular expression that is not empty");
    else if (text && !pattern_keep(str_from(text), &why))
        report_invalid(reader, attribute,
                       cstr_format(reader->arena, "a regular expression (%s)", diags_cause(&why)));
    return text;
}

static unsigned read_attempts(struct reader *reader, const struct attribute *attribute)
{
    const struct value *value =
        attribute ? eval_constant(reader->arena, attribute->expr, reader->diags) : NULL;
    int64_t count = DEFAULT_ATTEMPTS;

    if (value && (value->type != &type_number || !value_is_present(value) ||
                  !value_to_int64(value, &count) || count < 1 || count > MOST_ATTEMPTS))
        report_invalid(reader, attribute,
                       cstr_format(reader->arena, "a whole number from 1 to %d", MOST_ATTEMPTS));
    return (unsigned)count;
}

static double read_wait(struct reader *reader, const struct body_content *content)
{
    const char *text = read_text(reader, content, "wait");
    double seconds = text ? clock_parse_duration(text) : DEFAULT_WAIT;

    if (!(seconds >= 0))
        report_invalid(reader, content_attribute(content, "wait"), "a duration such as \"10s\"");
    return seconds;
}

static const struct retry_rule *read_retry(struct reader *reader, const struct block *block)
{
    static const struct attribute_spec attributes[] = {
        {"resource", true}, {"error", true}, {"unless"},  {"attempts"}, {"wait"},
        {"description"},    {"source"},      {"checked"}, {0}};

    struct body_content content = read_body(reader, block, attributes, NULL);
    struct retry_rule rule = {
        .id = block->labels.items[0],
        .types = read_texts(reader, &content, "resource"),
        .error = read_pattern(reader, &content, "error"),
        .unless = read_pattern(reader, &content, "unless"),
        .attempts = read_attempts(reader, content_attribute(&content, "attempts")),
        .wait = read_wait(reader, &content),
        .range = block->range,
    };
    check_identifier(rule.id, "retry id", block->range, reader->diags);
    return CLONE(reader->arena, &rule);
}

/* `origins` has the folder that each id came from, as "" or a pack's name. */
static void read_file(struct reader *reader, const struct settings_file *file, struct map *by_id,
                      struct map *origins)
{
    struct body_content content = settings_content(reader->arena, file->body);
    const char *origin = file->pack ? file->pack : "";

    VEC_EACH (block, &content.blocks) {
        if (!cstr_equal((*block)->type, "retry"))
            continue;
        const struct retry_rule *rule = read_retry(reader, *block);
        if (cstr_equal(map_get(origins, rule->id), origin))
            report_duplicate(reader, rule->range, "retry", rule->id);
        map_put(reader->arena, origins, rule->id, origin);
        map_put(reader->arena, by_id, rule->id, rule);
    }
}

struct retry_rules retry_rules_read(struct arena *arena, const struct config *config,
                                    bool with_built_in, struct diags *diags)
{
    struct reader reader = {.arena = arena, .diags = diags};
    struct retry_rules rules = {.with_built_in = with_built_in};
    struct map origins = {0};

    VEC_EACH (file, &config->settings)
        read_file(&reader, file, &rules.by_id, &origins);
    return rules;
}

static struct map read_built_in(struct arena *arena, const char *type)
{
    const char *path = cstr_format(arena, "%.*s/retries.hcl", (int)strcspn(type, "_"), type);
    struct reader reader = {.arena = arena, .diags = diags_new(arena)};
    struct map by_id = {0}, origins = {0};

    for (const struct embedded_file *file = embedded_rules; file->path; file++) {
        if (!cstr_equal(file->path, path))
            continue;
        const struct source_file *source = source_new(arena, path, str_from(file->text));
        struct settings_file parsed = {.body = settings_parse(arena, source, reader.diags)};
        read_file(&reader, &parsed, &by_id, &origins);
    }
    ENSURE(!reader.diags->errors);
    return by_id;
}

static bool has_match(struct arena *arena, const char *expression, const char *text)
{
    const struct pattern *pattern = pattern_acquire(arena, str_from(expression), NULL);
    struct matcher matcher = matcher_start(arena, pattern, str_from(text));
    bool found = matcher_next(&matcher);

    pattern_release(pattern);
    return found;
}

static bool applies(struct arena *arena, const struct retry_rule *rule, const char *type,
                    const struct cstrs *errors)
{
    bool concerned = false;

    VEC_EACH (pattern, &rule->types)
        concerned |= rule_type_matches(*pattern, type);
    VEC_EACH (error, errors)
        concerned = concerned && has_match(arena, rule->error, *error) &&
                    !(rule->unless && has_match(arena, rule->unless, *error));
    return concerned && errors->len > 0;
}

const struct retry_rule *retry_rules_find(struct arena *arena, const struct retry_rules *rules,
                                          const char *type, const struct diags *diags, size_t first)
{
    struct cstrs errors = {0};

    for (size_t i = first; i < diags->list.len; i++) {
        const struct diag *diag = diags->list.items[i];
        if (diag->severity == SEVERITY_ERROR)
            VEC_PUSH(arena, &errors,
                     diag->detail && *diag->detail
                         ? cstr_format(arena, "%s: %s", diag->summary, diag->detail)
                         : diag->summary);
    }
    MAP_EACH (const struct retry_rule *, rule, &rules->by_id)
        if (applies(arena, rule, type, &errors))
            return rule;

    struct map built_in = rules->with_built_in ? read_built_in(arena, type) : (struct map){0};
    MAP_EACH (const struct retry_rule *, rule, &built_in)
        if (!map_get(&rules->by_id, rule->id) && applies(arena, rule, type, &errors))
            return rule;
    return NULL;
}
