#include "provider/native/native.h"

#include "base/map.h"
#include "provider/stored.h"

struct described_type {
    const struct native_type *type;
    struct resource_schema schema;
};

struct native_package {
    struct provider_package base;
    struct arena *arena;
    const struct native_definition *definition;
    void *context;
    const struct schema *config;
    struct map types[MODE_ACTION + 1]; /* struct described_type by name, for each mode */
};

struct native_provider {
    struct provider base;
    const struct native_package *package;
    void *state;
};

const struct value *native_with(struct arena *arena, const struct value *object, const char *name,
                                const struct value *item)
{
    return path_set(arena, object, &(struct path){.name = str_from(name)}, item);
}

const struct value *native_object_with_id(struct provider_call *call, struct str id)
{
    return native_with(call->arena, schema_empty_value(call->arena, call->schema->body), "id",
                       value_string(call->arena, id));
}

static const struct native_definition *definition_of(struct provider *provider)
{
    return ((struct native_provider *)provider)->package->definition;
}

static void *state_of(struct provider *provider)
{
    return ((struct native_provider *)provider)->state;
}

static const struct native_type *type_of(struct provider *provider, enum resource_mode mode,
                                         const struct provider_call *call)
{
    const struct native_package *package = ((struct native_provider *)provider)->package;
    const struct described_type *described = map_get(&package->types[mode], call->type);

    ENSURE(described);
    return described->type;
}

static bool validate_provider(struct provider *provider, struct provider_call *call,
                              const struct value *config)
{
    const struct native_definition *definition = definition_of(provider);
    return !definition->validate || definition->validate(call, config);
}

static bool configure(struct provider *provider, struct provider_call *call,
                      const struct value *config)
{
    const struct native_definition *definition = definition_of(provider);
    return !definition->configure || definition->configure(state_of(provider), call, config);
}

static bool validate(struct provider *provider, struct provider_call *call, enum resource_mode mode,
                     const struct value *config)
{
    const struct native_type *type = type_of(provider, mode, call);
    return !type->validate || type->validate(state_of(provider), call, config);
}

static const struct value *decode_stored(struct provider_call *call,
                                         const struct stored_attributes *stored,
                                         const struct type *type)
{
    struct diags why = {.arena = call->arena};
    const struct value *value = NULL;

    if (stored->flat)
        diag_set_cause(&why, "it is in the flat format of Terraform 0.11");
    else
        value = stored_decode(call->arena, stored->json, type, &why);
    if (!value)
        provider_fail(call, NULL, "Failed to decode resource from state",
                      "The stored object is not a valid %s: %s.", call->type, diags_cause(&why));
    return value;
}

static bool upgrade(struct provider *provider, struct provider_call *call,
                    const struct stored_attributes *stored, const struct value **upgraded)
{
    const struct native_type *type = type_of(provider, MODE_MANAGED, call);

    *upgraded = decode_stored(call, stored, call->schema->body->type);
    if (!*upgraded)
        return false;
    if (type->upgrade && value_is_present(*upgraded))
        *upgraded = type->upgrade(state_of(provider), call, *upgraded);
    return *upgraded != NULL;
}

static bool upgrade_identity(struct provider *provider, struct provider_call *call,
                             const struct stored_attributes *stored, const struct value **upgraded)
{
    (void)provider;
    *upgraded = NULL;
    if (!call->schema->identity)
        return true;
    *upgraded = decode_stored(call, stored, call->schema->identity->type);
    return *upgraded != NULL;
}

static bool read_object(struct provider *provider, struct provider_call *call,
                        const struct remote_object *prior, struct remote_object *current)
{
    const struct native_type *type = type_of(provider, MODE_MANAGED, call);

    *current = *prior;
    if (type->read)
        current->value = type->read(state_of(provider), call, prior->value);
    return current->value != NULL;
}

static bool plan(struct provider *provider, struct provider_call *call,
                 const struct change_request *request, struct change_reply *reply)
{
    *reply = (struct change_reply){
        .object = {.value = request->planned.value, .private_data = request->prior.private_data}};
    return type_of(provider, MODE_MANAGED, call)->plan(state_of(provider), call, request, reply);
}

static bool apply(struct provider *provider, struct provider_call *call,
                  const struct change_request *request, struct change_reply *reply)
{
    *reply = (struct change_reply){.object.private_data = request->planned.private_data};
    return type_of(provider, MODE_MANAGED, call)->apply(state_of(provider), call, request, reply);
}

static bool import(struct provider *provider, struct provider_call *call, struct str id,
                   const struct value *identity, struct remote_object *object)
{
    const struct native_type *type = type_of(provider, MODE_MANAGED, call);

    if (identity) {
        const struct value *given = value_is_present(identity) ? value_get(identity, "id") : NULL;
        if (!given || !value_is_present(given))
            return provider_fail(call, NULL, "Invalid import identity",
                                 "The identity of a %s must have an \"id\".", call->type);
        id = value_as_str(given);
    }
    *object = (struct remote_object){.value = type->import(call, id)};
    return object->value != NULL;
}

static bool move(struct provider *provider, struct provider_call *call,
                 const struct move_request *request, struct remote_object *object)
{
    const struct native_type *type = type_of(provider, MODE_MANAGED, call);

    if (!type->move)
        return provider_fail(call, NULL, "Unsupported `moved` across resource types",
                             "A %s cannot take over an object of another type.", call->type);
    *object = (struct remote_object){.value = type->move(call, request)};
    return object->value != NULL;
}

static bool read_data(struct provider *provider, struct provider_call *call,
                      const struct value *config, const struct value **result)
{
    *result = type_of(provider, MODE_DATA, call)->read_data(state_of(provider), call, config);
    return *result != NULL;
}

static const struct func_def *find_function(const struct native_definition *definition,
                                            const char *name)
{
    for (const struct func_def *def = definition->functions; def && def->name; def++)
        if (cstr_equal(def->name, name))
            return def;
    return NULL;
}

static const struct value *call_function(struct provider *provider, const char *name,
                                         struct func_call *call)
{
    const struct func_def *def = find_function(definition_of(provider), name);

    ENSURE(def);
    return def->body(call);
}

static void stop(struct provider *provider)
{
    if (definition_of(provider)->stop)
        definition_of(provider)->stop(state_of(provider));
}

static void close_provider(struct provider *provider)
{
    if (definition_of(provider)->close)
        definition_of(provider)->close(state_of(provider));
}

static void finish_plan(struct provider *provider, struct provider_call *call)
{
    if (definition_of(provider)->finish_plan)
        definition_of(provider)->finish_plan(state_of(provider), call);
}

/* No native type is ephemeral, so those calls cannot be reached. */
static const struct provider_ops provider_ops = {
    .validate_provider = validate_provider,
    .configure = configure,
    .validate = validate,
    .upgrade = upgrade,
    .upgrade_identity = upgrade_identity,
    .read = read_object,
    .plan = plan,
    .apply = apply,
    .import = import,
    .move = move,
    .read_data = read_data,
    .call_function = call_function,
    .stop = stop,
    .close = close_provider,
    .finish_plan = finish_plan,
};

static struct native_package *as_native(struct provider_package *package)
{
    return (struct native_package *)package;
}

static bool load(struct provider_package *package, struct diags *diags)
{
    (void)package, (void)diags;
    return true;
}

static const struct schema *config_schema(struct provider_package *package)
{
    return as_native(package)->config;
}

static const struct schema *meta_schema(struct provider_package *package)
{
    (void)package;
    return NULL;
}

static const struct resource_schema *resource_schema(struct provider_package *package,
                                                     enum resource_mode mode, const char *type)
{
    const struct described_type *described = map_get(&as_native(package)->types[mode], type);
    return described ? &described->schema : NULL;
}

static struct cstrs resource_types(struct provider_package *package, struct arena *arena,
                                   enum resource_mode mode)
{
    struct cstrs names = {0};

    MAP_EACH (const struct described_type *, described, &as_native(package)->types[mode])
        VEC_PUSH(arena, &names, described->type->name);
    cstrs_sort_unique(&names);
    return names;
}

static const struct func_def *function(struct provider_package *package, const char *name)
{
    return find_function(as_native(package)->definition, name);
}

static struct cstrs function_names(struct provider_package *package, struct arena *arena)
{
    struct cstrs names = {0};

    for (const struct func_def *def = as_native(package)->definition->functions; def && def->name;
         def++)
        VEC_PUSH(arena, &names, def->name);
    cstrs_sort_unique(&names);
    return names;
}

static struct provider *start(struct provider_package *base, struct diags *diags)
{
    struct native_package *package = as_native(base);
    struct native_provider *provider = NEW(package->arena, struct native_provider);

    (void)diags;
    provider->base = (struct provider){&provider_ops, base};
    provider->package = package;
    provider->state = package->definition->open ? package->definition->open() : package->context;
    return &provider->base;
}

static void close_package(struct provider_package *package)
{
    arena_free(as_native(package)->arena);
}

static const struct package_ops package_ops = {
    .load = load,
    .config_schema = config_schema,
    .meta_schema = meta_schema,
    .resource_schema = resource_schema,
    .resource_types = resource_types,
    .function = function,
    .function_names = function_names,
    .start = start,
    .close = close_package,
};

static const struct schema *schema_from_rows(struct arena *arena, const struct schema_field *rows,
                                             const struct type *(*computed_type)(void))
{
    struct schema *schema = NEW(arena, struct schema);

    while (rows && rows[schema->count].name)
        schema->count++;
    if (rows)
        schema->fields = arena_copy(arena, rows, schema->count * sizeof(*rows));
    for (size_t i = 0; computed_type && i < schema->count; i++)
        if (!schema->fields[i].type)
            schema->fields[i].type = computed_type();
    schema_finish(schema);
    return schema;
}

struct provider_package *native_package_new(struct arena *arena, const char *source,
                                            const struct native_definition *definition,
                                            void *context)
{
    struct native_package *package = NEW(arena, struct native_package);

    package->base = (struct provider_package){.ops = &package_ops,
                                              .source = cstr_copy(arena, source),
                                              .in_memory = definition->in_memory,
                                              .batch_width = definition->batch_width};
    package->arena = arena;
    package->definition = definition;
    package->context = context;
    package->config = schema_from_rows(arena, definition->config, NULL);

    for (const struct native_type *const *each = definition->types; *each; each++) {
        const struct native_type *type = *each;
        struct described_type *described = NEW(arena, struct described_type);

        described->type = type;
        described->schema.body = schema_from_rows(arena, type->fields, type->computed_type);
        described->schema.version = type->version;
        if (type->identity)
            described->schema.identity = schema_from_rows(arena, type->identity, NULL);
        map_put(arena, &package->types[type->mode], type->name, described);
    }
    return &package->base;
}
