#include "engine/lookups/request.h"

#include "engine/walk/keyed_providers.h"
#include "funcs/support/pattern.h"
#include "provider/log.h"
#include "rules/view.h"
#include "value/convert.h"

struct provider_instance *lookup_provider(const struct walk *walk, const struct provider_addr *addr,
                                          const struct resource_addr *user)
{
    const struct node *node = map_get(&walk->graph->providers, addr->block_text);
    struct provider_call call = {.arena = walk->arena, .diags = diags_new(walk->arena)};

    if (!node)
        return NULL;
    struct provider_instance *instance =
        provider_is_keyed(node) ? keyed_provider_get(walk_step(walk, node), addr, user, &call)
                                : pool_instance(walk->engine->providers, node);
    return instance && pool_configuration(instance) ? instance : NULL;
}

static const struct value *complete_body(struct arena *arena, const struct schema *schema,
                                         const struct value *given, struct diags *why);

static const struct value *complete_field(struct arena *arena, const struct schema_field *field,
                                          const struct value *given, struct diags *why)
{
    if (field->nested && type_is_sequence(given->type)) {
        const struct value **blocks = NEW_ARRAY(arena, const struct value *, given->count);
        for (size_t i = 0; i < given->count; i++)
            if (!(blocks[i] = complete_body(arena, field->nested, given->items[i], why)))
                return NULL;
        given = value_tuple(arena, blocks, given->count);
    } else if (field->nesting == NESTING_SINGLE || field->nesting == NESTING_GROUP) {
        return complete_body(arena, field->nested, given, why);
    }
    const struct value *converted = value_convert(arena, given, field->type, NULL);
    return converted ? converted
                     : diag_because_null(why, "\"%s\" must be a %s", field->name,
                                         type_describe(arena, field->type));
}

/* A null argument counts as left out, even if this version of the provider lacks it. */
static const struct value *complete_body(struct arena *arena, const struct schema *schema,
                                         const struct value *given, struct diags *why)
{
    const struct value **items = NEW_ARRAY(arena, const struct value *, schema->count);

    if (!value_is_present(given) || !type_is_keyed(given->type))
        return diag_because_null(why, "an object is required");
    for (size_t i = 0; i < given->count; i++) {
        if (!value_is_null(given->items[i]) && !schema_field(schema, given->keys[i].ptr))
            return diag_because_null(why, "there is no argument \"%s\"", given->keys[i].ptr);
    }
    for (size_t i = 0; i < schema->count; i++) {
        const struct schema_field *field = &schema->fields[i];
        const struct value *item = value_get(given, field->name);
        items[i] = item && !value_is_null(item) ? complete_field(arena, field, item, why)
                                                : schema_field_empty_value(arena, field);
        if (!items[i])
            return NULL;
    }
    return value_object_like(arena, schema->type, items);
}

static bool fit_to_provider(const struct walk *walk, struct lookup_request *request,
                            struct diags *why)
{
    const struct account_lookup *lookup = request->lookup;
    const struct node *node = map_get(&walk->graph->providers, lookup->provider->block_text);
    struct provider_package *package = node->package;
    bool is_data = lookup->mode == MODE_DATA;

    request->schema = package->ops->resource_schema(package, lookup->mode, lookup->type);
    if (!request->schema)
        return diag_because(why, "the provider %s has no such type", package->source);
    if (traits_effect(engine_traits(walk->engine, package), lookup->mode, lookup->type) ==
        EFFECT_ACTS)
        return diag_because(why, "reading it runs or sends something, and a look-up only reads");
    const struct schema *shape = is_data ? request->schema->body : request->schema->identity;
    if (!is_data && lookup->query->type == &type_string)
        request->query = lookup->query;
    else if (shape)
        request->query = complete_body(walk->arena, shape, lookup->query, why);
    else
        diag_set_cause(why, "it has no identity, so give an import id");
    return request->query != NULL;
}

struct lookup_request *lookup_prepare(const struct walk *walk, struct account_lookup *lookup)
{
    struct lookup_request *request = NEW(walk->arena, struct lookup_request);
    struct provider_instance *instance = lookup_provider(walk, lookup->provider, lookup->asker);

    request->lookup = lookup;
    request->provider = instance ? pool_get(instance, diags_new(walk->arena)) : NULL;
    request->state = request->provider ? LOOKUP_PENDING : LOOKUP_FAILED;
    struct diags why = {.arena = walk->arena};
    if (request->provider && !fit_to_provider(walk, request, &why)) {
        request->problem =
            cstr_format(walk->arena, "cannot look up %s: %s", lookup->type, diags_cause(&why));
        request->state = LOOKUP_INVALID;
    }
    return request;
}

/* Each gives the object, or a null, or NULL after an error. */
static const struct value *read_data(const struct lookup_request *request,
                                     struct provider_call *call)
{
    struct provider *provider = request->provider;
    const struct value *result = NULL;

    return provider->ops->validate(provider, call, MODE_DATA, request->query) &&
                   provider->ops->read_data(provider, call, request->query, &result)
               ? result
               : NULL;
}

static const struct value *read_object(const struct lookup_request *request,
                                       struct provider_call *call)
{
    struct provider *provider = request->provider;
    bool by_id = request->query->type == &type_string;
    struct remote_object named = {0}, current = {0};

    if (!provider->ops->import(provider, call, by_id ? value_as_str(request->query) : STR(""),
                               by_id ? NULL : request->query, &named))
        return NULL;
    if (!named.value || value_is_null(named.value))
        return named.value;
    return provider->ops->read(provider, call, &named, &current) ? current.value : NULL;
}

/* A provider's error has no kind, so only its words tell "there is none" from "denied". */
static bool says_absent(const struct provider_call *call, const char *absent)
{
    const struct pattern *pattern = absent && call->diags->errors && !call->outcome_unknown
                                        ? pattern_acquire(call->arena, str_from(absent), NULL)
                                        : NULL;
    if (!pattern)
        return false;
    const struct diag *error = diags_first_error(call->diags);
    const char *text = cstr_format(call->arena, "%s: %s", error->summary, error->detail);
    struct matcher matcher = matcher_start(call->arena, pattern, str_from(text));
    bool matches = matcher_next(&matcher);
    pattern_release(pattern);
    return matches;
}

void lookup_make(struct lookup_request *request, struct arena *lasting, struct arena *scratch,
                 const struct latch *abandon)
{
    const struct account_lookup *lookup = request->lookup;
    struct provider_call call = {.arena = scratch,
                                 .diags = diags_new(scratch),
                                 .type = lookup->type,
                                 .schema = request->schema,
                                 .abandon = abandon};
    const struct value *result =
        lookup->mode == MODE_DATA ? read_data(request, &call) : read_object(request, &call);

    if (result && value_is_present(result)) {
        struct observation found = {.schema = request->schema->body, .before = result};
        request->object = value_promote(lasting, rule_view_before(scratch, &found));
        request->state = LOOKUP_FOUND;
    } else {
        request->state =
            result || says_absent(&call, lookup->absent) ? LOOKUP_ABSENT : LOOKUP_FAILED;
    }
    provider_log(LOG_DEBUG, "tuff", "look-up of %s for %s: %s", lookup->type, lookup->asker->text,
                 request->state == LOOKUP_FOUND    ? "found"
                 : request->state == LOOKUP_ABSENT ? "absent"
                                                   : "failed");
}
