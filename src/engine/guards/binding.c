#include "engine/guards/binding.h"

#include "engine/guards/state.h"
#include "engine/walk/walk.h"
#include "rules/bind.h"
#include "rules/judge/judge.h"
#include "value/marks.h"

void guarding_use_types(struct guarding *guarding, const struct map *types)
{
    struct arena *arena = guarding->book->arena;

    rulebook_use_types(guarding->book, types, diags_new(arena));
    for (size_t i = 0; i < types->used; i++) {
        const char *type = types->entries[i].key.ptr;
        map_put(arena, &guarding->types, type, type);
        guarding->any_rules |= guarding_has_rules(guarding, type);
    }
    guarding->observes_all |= rules_need_others(&guarding->rules, types);
}

bool guarding_bind(struct engine *engine, struct diags *diags)
{
    size_t errors = diags->errors;

    if (engine->guarding)
        rules_check(&engine->guarding->rules, engine->options.packages, diags);
    MAP_EACH (const struct retry_rule *, retry, &engine->retries.by_id)
        rules_check_types(retry->id, &retry->types, retry->range, engine->options.packages, diags);
    return diags->errors == errors;
}

/* From the inputs rather than from the walk, which need not have reached a variable. */
static const struct value *variable_value(const struct walk *walk, const struct variable_decl *decl)
{
    const struct input_value *input = walk->inputs ? map_get(walk->inputs, decl->name) : NULL;
    const struct value *value = decl->default_value;

    if (input && (decl->nullable || !value_is_null(input->value)))
        value = variable_convert(walk->arena, decl, input->value, NULL);
    return value && (decl->sensitive || decl->ephemeral)
               ? value_mark(walk->arena, value, MARK_SENSITIVE)
               : value;
}

void guarding_use_walk(const struct walk *walk)
{
    struct guarding *guarding = walk->engine->guarding;
    if (!guarding)
        return;
    struct map types = {0};

    MAP_EACH (const struct block_record *, record, &walk->records) {
        const struct resource_addr *addr =
            record->objects.len ? record->objects.items[0]->addr : record->changes.items[0]->addr;
        if (addr->mode == MODE_MANAGED && !map_get(&guarding->types, addr->type))
            map_put(walk->arena, &types, cstr_copy(walk->arena, addr->type), addr);
    }
    guarding_use_types(guarding, &types);

    struct map *variables = NEW(walk->arena, struct map);
    MAP_EACH (const struct variable_decl *, decl, &guarding->rules.root->variables)
        map_put(walk->arena, variables, decl->name, variable_value(walk, decl));
    guarding->rules.variables = variables;
    guarding->rules.workspace = walk->engine->options.workspace;
}

/*
 * Validation sees the selected workspace, as Terraform's does. But that is often "default", where
 * nothing is deployed, so only the findings that hold in any workspace are kept.
 */
static void judge_for_any_workspace(struct engine *engine)
{
    bool validated = engine->validated;

    diags_truncate(engine->guarding->config_findings, 0);
    engine->guarding->rules.reported = (struct map){0};
    engine->validated = false;
    engine->workspace_unknown = true;
    engine_validate(engine, diags_new(engine->arena));
    engine->workspace_unknown = false;
    engine->validated = validated;
}

bool engine_validate_with_rules(struct engine *engine, struct diags *diags)
{
    if (!engine_prepare(engine, diags))
        return false;
    if (!engine->guarding)
        return engine_validate(engine, diags);

    struct guarding *guarding = engine->guarding;
    size_t errors = diags->errors;
    guarding->config_findings = diags_new(engine->arena);
    guarding->rules.workspace = engine->options.workspace;
    guarding->rules.validating = true;
    bool valid = engine_validate(engine, diags);
    if (engine->workspace_read && guarding->config_findings->list.len)
        judge_for_any_workspace(engine);
    guarding->rules.validating = false;
    diags_append(diags, guarding->config_findings);
    return valid && diags->errors == errors;
}

static bool is_switched_off(struct arena *arena, const struct resource_decl *decl)
{
    const struct value *count =
        decl->count ? eval_constant(arena, decl->count, diags_new(arena)) : NULL;
    int64_t number;
    return count && count->type == &type_number && value_to_int64(count, &number) && number == 0;
}

void guarding_check_config(struct guarding *guarding, const struct guard_subject *subject)
{
    if (!guarding_has_rules(guarding, subject->addr->type) || !guarding->rules.validating ||
        is_switched_off(subject->arena, subject->decl))
        return;
    struct observation block = {
        .site = guard_subject_site(guarding, subject),
        .schema = subject->schema->body,
        .action = ACTION_CREATE,
        .provider_version = subject->package->version,
        .config = subject->config,
        .before = subject->schema->body->type->null,
        .after = subject->config,
    };
    /* Kept from the task, whose errors would stop the validation of what comes after it. */
    pthread_mutex_lock(&guarding->lock);
    judge_instance(subject->arena, &guarding->rules, &block, guarding->config_findings);
    pthread_mutex_unlock(&guarding->lock);
}
