#include "testrun/mock.h"

#include "testrun/mock_values.h"
#include "value/codec/codec.h"

struct mock {
    struct provider provider;
    struct mock_backing *backing;
    struct mock_answers answers;
};

struct mock_backing *mock_backing_new(struct arena *arena, struct provider_package *package)
{
    struct mock_backing *backing = NEW(arena, struct mock_backing);

    backing->package = package;
    pthread_mutex_init(&backing->lock, NULL);
    return backing;
}

void mock_backing_close(struct mock_backing *backing)
{
    if (backing->running)
        backing->running->ops->close(backing->running);
    pthread_mutex_destroy(&backing->lock);
}

static const struct mock_answers *answers_of(const struct provider *provider)
{
    return &((const struct mock *)provider)->answers;
}

static struct provider *real_of(struct provider *provider, struct diags *diags)
{
    struct mock_backing *backing = ((struct mock *)provider)->backing;

    pthread_mutex_lock(&backing->lock);
    if (!backing->running)
        backing->running = backing->package->ops->start(backing->package, diags);
    struct provider *real = backing->running;
    pthread_mutex_unlock(&backing->lock);
    return real;
}

static const struct value *fill(struct provider *provider, struct provider_call *call,
                                enum mock_fill how, const struct value *object)
{
    const struct mock_answers *answers = answers_of(provider);
    struct diags why = {.arena = call->arena};
    const struct value *filled =
        mock_fill(call->arena, how, call->schema->body, object, answers->values, &why);

    if (!filled)
        provider_report(call, SEVERITY_ERROR, NULL, "Failed to compute attribute",
                        "The values given at %s do not fit %s: %s.",
                        range_describe(call->arena, answers->range), call->type, diags_cause(&why));
    return filled;
}

static bool accept_configuration(struct provider *provider, struct provider_call *call,
                                 const struct value *config)
{
    (void)provider, (void)call, (void)config;
    return true;
}

static bool validate(struct provider *provider, struct provider_call *call, enum resource_mode mode,
                     const struct value *config)
{
    struct provider *real = real_of(provider, call->diags);

    return real && real->ops->validate(real, call, mode, config);
}

/* A test's state is made by the installed release, so there is never anything to migrate. */
static bool decode_stored(struct provider_call *call, const struct stored_attributes *stored,
                          const struct schema *schema, const struct value **value)
{
    const struct json *json = json_parse(call->arena, stored->json, NULL);

    *value = json ? value_from_json(call->arena, json, schema->type, NULL) : NULL;
    if (!*value)
        provider_report(call, SEVERITY_ERROR, NULL, "Invalid stored object",
                        "What an earlier run stored does not fit the schema of %s.", call->type);
    return *value != NULL;
}

static bool upgrade(struct provider *provider, struct provider_call *call,
                    const struct stored_attributes *stored, const struct value **upgraded)
{
    (void)provider;
    return decode_stored(call, stored, call->schema->body, upgraded);
}

static bool upgrade_identity(struct provider *provider, struct provider_call *call,
                             const struct stored_attributes *stored, const struct value **upgraded)
{
    (void)provider;
    return decode_stored(call, stored, call->schema->identity, upgraded);
}

static bool read_object(struct provider *provider, struct provider_call *call,
                        const struct remote_object *prior, struct remote_object *current)
{
    (void)provider, (void)call;
    *current = *prior;
    return true;
}

static bool plan(struct provider *provider, struct provider_call *call,
                 const struct change_request *request, struct change_reply *reply)
{
    const struct value *planned =
        schema_null_write_only(call->arena, call->schema->body, request->planned.value);

    if (value_is_null(request->prior.value))
        planned = fill(provider, call,
                       answers_of(provider)->known_at_plan ? FILL_NULLS : FILL_NULLS_WITH_UNKNOWNS,
                       planned);
    *reply =
        (struct change_reply){.object = {.value = planned, .identity = request->prior.identity}};
    return planned != NULL;
}

static bool apply(struct provider *provider, struct provider_call *call,
                  const struct change_request *request, struct change_reply *reply)
{
    *reply = (struct change_reply){.object = request->planned};
    reply->object.value = fill(provider, call, FILL_UNKNOWNS, request->planned.value);
    return reply->object.value != NULL;
}

static bool import(struct provider *provider, struct provider_call *call, struct str id,
                   const struct value *identity, struct remote_object *object)
{
    (void)id, (void)identity;
    if (!answers_of(provider)->is_override)
        return provider_fail(
            call, NULL, "Invalid import request",
            "A mock provider cannot import. Add an override_resource block for this.");
    *object =
        (struct remote_object){.value = fill(provider, call, FILL_NULLS,
                                             schema_empty_value(call->arena, call->schema->body))};
    return object->value != NULL;
}

static bool move(struct provider *provider, struct provider_call *call,
                 const struct move_request *request, struct remote_object *object)
{
    struct provider *real = real_of(provider, call->diags);

    return real && real->ops->move(real, call, request, object);
}

static bool read_data(struct provider *provider, struct provider_call *call,
                      const struct value *config, const struct value **result)
{
    *result = fill(provider, call, FILL_NULLS, config);
    return *result != NULL;
}

static bool open_ephemeral(struct provider *provider, struct provider_call *call,
                           const struct value *config, struct ephemeral_object *object)
{
    (void)provider, (void)config, (void)object;
    return provider_fail(call, NULL, "No ephemeral resource types in mock providers",
                         "A mock provider cannot open ephemeral resources.");
}

static const struct value *call_function(struct provider *provider, const char *name,
                                         struct func_call *call)
{
    struct provider *real = real_of(provider, call->eval->diags);

    return real ? real->ops->call_function(real, name, call)
                : func_fail(call, -1, "the provider could not be started");
}

static void do_nothing(struct provider *provider)
{
    (void)provider;
}

/* Nothing ephemeral is ever open, so nothing is renewed or closed. */
static const struct provider_ops mock_ops = {
    .validate_provider = accept_configuration,
    .configure = accept_configuration,
    .validate = validate,
    .upgrade = upgrade,
    .upgrade_identity = upgrade_identity,
    .read = read_object,
    .plan = plan,
    .apply = apply,
    .import = import,
    .move = move,
    .read_data = read_data,
    .open_ephemeral = open_ephemeral,
    .call_function = call_function,
    .stop = do_nothing,
    .close = do_nothing,
};

struct provider *mock_new(struct arena *arena, struct mock_backing *backing,
                          struct mock_answers answers)
{
    struct mock *mock = NEW(arena, struct mock);

    *mock = (struct mock){
        .provider = {&mock_ops, backing->package}, .backing = backing, .answers = answers};
    return &mock->provider;
}
