/* Each call of the provider interface, as a request to a plugin and a reply from it. */
#include "base/version.h"
#include "provider/plugin/session.h"
#include "provider/plugin/wire/transfer.h"
#include "provider/stored.h"

/* Never changed, but messages point at their parts without `const`. */
static const Wire__ClientCapabilities our_capabilities = {
    .base = PROTOBUF_C_MESSAGE_INIT(&wire__client_capabilities__descriptor),
    .has_write_only = true,
    .write_only = true};
#define CAPABILITIES ((Wire__ClientCapabilities *)&our_capabilities)

#define SET_BYTES(request, field, text)                                                            \
    ((request).has_##field = (text).len > 0, (request).field = str_to_wire(text))

static struct plugin_package *package_of(struct provider *provider)
{
    return ((struct plugin_session *)provider)->package;
}

static bool can(struct provider *provider, enum capability capability)
{
    return package_of(provider)->image->capabilities & capability;
}

static void *send_request(struct provider *provider, struct provider_call *call, enum method method,
                          const ProtobufCMessage *request)
{
    return session_call((struct plugin_session *)provider, call, method, request);
}

/* The reply, or NULL after any error. */
static void *request_or_fail(struct provider *provider, struct provider_call *call,
                             enum method method, const ProtobufCMessage *request)
{
    void *reply = send_request(provider, call, method, request);
    return reply && reply_report(call, reply) ? reply : NULL;
}

static Wire__Value *object_to_wire(const struct provider_call *call, const struct value *object)
{
    return value_to_wire(call->arena, object, call->schema->body->type);
}

static Wire__Value *meta_to_wire(struct provider *provider, const struct provider_call *call)
{
    const struct schema *meta = package_of(provider)->meta;
    return meta ? value_to_wire(call->arena, call->meta, meta->type) : NULL;
}

static const struct value *take_value(struct provider *provider, struct provider_call *call,
                                      const Wire__Value *wire, const struct schema *schema)
{
    struct diags why = {.arena = call->arena};
    const struct value *value = value_from_wire(call->arena, wire, schema->type, &why);

    if (!value)
        provider_fail(call, NULL, "Provider produced invalid object",
                      "The provider %s returned a value that does not fit its own schema for %s: "
                      "%s. This is a bug in the provider.",
                      provider->package->source, call->type, diags_cause(&why));
    return value;
}

/* Leaves `identity` NULL if there is none. */
static bool take_identity(struct provider *provider, struct provider_call *call,
                          const Wire__Identity *wire, const struct value **identity)
{
    *identity = NULL;
    if (!wire || !wire->data || !call->schema->identity)
        return true;

    const struct value *value = take_value(provider, call, wire->data, call->schema->identity);
    if (value && !value_is_null(value))
        *identity = value;
    return value != NULL;
}

static bool take_object(struct provider *provider, struct provider_call *call,
                        const Wire__Value *state, const Wire__Identity *identity,
                        ProtobufCBinaryData private_data, struct remote_object *object)
{
    *object = (struct remote_object){
        .value = take_value(provider, call, state, call->schema->body),
        .private_data = str_from_wire(private_data),
    };
    return object->value && take_identity(provider, call, identity, &object->identity);
}

static bool not_deferred(struct provider *provider, struct provider_call *call,
                         const Wire__Empty *deferred)
{
    return !deferred ||
           provider_fail(call, NULL, "Invalid Deferred Response",
                         "The provider %s put off its answer, which tuff does not offer. This is a "
                         "bug in the provider.",
                         provider->package->source);
}

static Wire__Value *provider_config_to_wire(struct provider *provider, struct provider_call *call,
                                            const struct value *config)
{
    struct provider_package *package = &package_of(provider)->base;
    return value_to_wire(call->arena, config, package->ops->config_schema(package)->type);
}

static bool validate_provider(struct provider *provider, struct provider_call *call,
                              const struct value *config)
{
    Wire__ValidateProviderRequest request = WIRE__VALIDATE_PROVIDER_REQUEST__INIT;

    request.config = provider_config_to_wire(provider, call, config);
    return request_or_fail(provider, call, METHOD_VALIDATE_PROVIDER, &request.base);
}

static bool configure(struct provider *provider, struct provider_call *call,
                      const struct value *config)
{
    Wire__ConfigRequest request = WIRE__CONFIG_REQUEST__INIT;

    request.name = TERRAFORM_VERSION;
    request.config = provider_config_to_wire(provider, call, config);
    request.capabilities = CAPABILITIES;
    return request_or_fail(provider, call, METHOD_CONFIGURE, &request.base);
}

static bool validate(struct provider *provider, struct provider_call *call, enum resource_mode mode,
                     const struct value *config)
{
    Wire__ConfigRequest request = WIRE__CONFIG_REQUEST__INIT;

    request.name = (char *)call->type;
    request.config = object_to_wire(call, config);
    request.capabilities = mode == MODE_MANAGED ? CAPABILITIES : NULL;
    return request_or_fail(provider, call, METHOD_VALIDATE_RESOURCE + mode, &request.base);
}

static void *request_upgrade(struct provider *provider, struct provider_call *call,
                             enum method method, const struct stored_attributes *stored)
{
    Wire__UpgradeRequest request = WIRE__UPGRADE_REQUEST__INIT;

    request.type = (char *)call->type;
    request.has_version = true;
    request.version = stored->version;
    request.stored = stored_to_wire(call, stored);
    return request.stored ? request_or_fail(provider, call, method, &request.base) : NULL;
}

static bool upgrade(struct provider *provider, struct provider_call *call,
                    const struct stored_attributes *stored, const struct value **upgraded)
{
    struct stored_attributes pruned = *stored;

    if (!stored->flat && stored->version == call->schema->version)
        pruned.json = stored_prune(call->arena, stored->json, call->schema->body->type);

    const Wire__UpgradeReply *reply = request_upgrade(provider, call, METHOD_UPGRADE, &pruned);
    *upgraded = reply ? take_value(provider, call, reply->state, call->schema->body) : NULL;
    return *upgraded != NULL;
}

static bool upgrade_identity(struct provider *provider, struct provider_call *call,
                             const struct stored_attributes *stored, const struct value **upgraded)
{
    *upgraded = NULL;
    if (!call->schema->identity)
        return true;

    const Wire__UpgradeIdentityReply *reply =
        request_upgrade(provider, call, METHOD_UPGRADE_IDENTITY, stored);
    return reply && take_identity(provider, call, reply->identity, upgraded);
}

static bool read_object(struct provider *provider, struct provider_call *call,
                        const struct remote_object *prior, struct remote_object *current)
{
    Wire__ReadRequest request = WIRE__READ_REQUEST__INIT;

    request.type = (char *)call->type;
    request.state = object_to_wire(call, prior->value);
    SET_BYTES(request, private_data, prior->private_data);
    request.meta = meta_to_wire(provider, call);
    request.capabilities = CAPABILITIES;
    request.identity = identity_to_wire(call, prior->identity);

    const Wire__ReadReply *reply = request_or_fail(provider, call, METHOD_READ, &request.base);
    return reply && not_deferred(provider, call, reply->deferred) &&
           take_object(provider, call, reply->state, reply->identity, reply->private_data, current);
}

static bool plan(struct provider *provider, struct provider_call *call,
                 const struct change_request *change, struct change_reply *planned)
{
    Wire__PlanRequest request = WIRE__PLAN_REQUEST__INIT;

    *planned = (struct change_reply){0};
    if (value_is_null(change->planned.value) && !can(provider, CAN_PLAN_DESTROY)) {
        planned->object.value = change->planned.value;
        planned->object.private_data = change->prior.private_data;
        return true;
    }

    request.type = (char *)call->type;
    request.prior = object_to_wire(call, change->prior.value);
    request.proposed = object_to_wire(call, change->planned.value);
    request.config = object_to_wire(call, change->config);
    SET_BYTES(request, private_data, change->prior.private_data);
    request.meta = meta_to_wire(provider, call);
    request.capabilities = CAPABILITIES;
    request.identity = identity_to_wire(call, change->prior.identity);

    const Wire__PlanReply *reply = request_or_fail(provider, call, METHOD_PLAN, &request.base);
    if (!reply || !not_deferred(provider, call, reply->deferred))
        return false;
    planned->legacy_type_system = reply->legacy_type_system;
    for (size_t i = 0; i < reply->n_requires_replace; i++)
        VEC_PUSH(call->arena, &planned->requires_replace,
                 path_from_wire(call->arena, reply->requires_replace[i]));
    return take_object(provider, call, reply->state, reply->identity, reply->private_data,
                       &planned->object);
}

static bool apply(struct provider *provider, struct provider_call *call,
                  const struct change_request *change, struct change_reply *applied)
{
    Wire__ApplyRequest request = WIRE__APPLY_REQUEST__INIT;

    request.type = (char *)call->type;
    request.prior = object_to_wire(call, change->prior.value);
    request.planned = object_to_wire(call, change->planned.value);
    request.config = object_to_wire(call, change->config);
    SET_BYTES(request, private_data, change->planned.private_data);
    request.meta = meta_to_wire(provider, call);
    request.identity = identity_to_wire(call, change->planned.identity);

    *applied = (struct change_reply){0};
    const Wire__ApplyReply *reply = send_request(provider, call, METHOD_APPLY, &request.base);
    if (!reply)
        return false;

    /* A reply with errors still says what exists now. */
    bool succeeded = reply_report(call, reply);
    bool understood = take_object(provider, call, reply->state, reply->identity,
                                  reply->private_data, &applied->object);
    applied->legacy_type_system = reply->legacy_type_system;
    call->outcome_unknown = !applied->object.value;
    return succeeded && understood;
}

/* Old providers may add related objects of other types, which have no address to go to. */
static const Wire__Imported *choose_imported(struct provider_call *call,
                                             const Wire__ImportReply *reply)
{
    const Wire__Imported *chosen = NULL;

    for (size_t i = 0; i < reply->n_objects; i++) {
        const Wire__Imported *object = reply->objects[i];

        if (object->type && *object->type && !cstr_equal(object->type, call->type)) {
            provider_report(call, SEVERITY_WARNING, NULL, "Related object not imported",
                            "The provider also offered a %s. Import it under its own address.",
                            object->type);
        } else if (chosen) {
            provider_fail(call, NULL, "Multiple import states not supported",
                          "The provider found more than one %s for this import.", call->type);
            return NULL;
        } else {
            chosen = object;
        }
    }
    if (!chosen)
        provider_fail(call, NULL, "Import returned no resources",
                      "The provider found no %s for this import.", call->type);
    return chosen;
}

static bool import(struct provider *provider, struct provider_call *call, struct str id,
                   const struct value *identity, struct remote_object *object)
{
    Wire__ImportRequest request = WIRE__IMPORT_REQUEST__INIT;

    request.type = (char *)call->type;
    request.capabilities = CAPABILITIES;
    request.identity = identity_to_wire(call, identity);
    if (!request.identity)
        SET_BYTES(request, id, id);

    const Wire__ImportReply *reply = request_or_fail(provider, call, METHOD_IMPORT, &request.base);
    if (!reply || !not_deferred(provider, call, reply->deferred))
        return false;
    const Wire__Imported *chosen = choose_imported(call, reply);
    return chosen && take_object(provider, call, chosen->state, chosen->identity,
                                 chosen->private_data, object);
}

static bool generate_config(struct provider *provider, struct provider_call *call,
                            const struct value *object, const struct value **config)
{
    Wire__ConfigRequest request = WIRE__CONFIG_REQUEST__INIT;

    if (!can(provider, CAN_GENERATE_CONFIG))
        return true;
    request.name = (char *)call->type;
    request.config = object_to_wire(call, object);

    const Wire__UpgradeReply *reply =
        request_or_fail(provider, call, METHOD_GENERATE_CONFIG, &request.base);
    *config = reply ? take_value(provider, call, reply->state, call->schema->body) : NULL;
    return *config != NULL;
}

static bool move(struct provider *provider, struct provider_call *call,
                 const struct move_request *source, struct remote_object *object)
{
    Wire__MoveRequest request = WIRE__MOVE_REQUEST__INIT;

    if (!can(provider, CAN_MOVE_STATE))
        return provider_fail(call, NULL, "Unsupported `moved` across resource types",
                             "The provider %s cannot turn an object of one type into another.",
                             provider->package->source);

    request.source_provider = (char *)source->source_provider;
    request.source_type = (char *)source->source_type;
    request.type = (char *)call->type;
    request.has_version = request.has_identity_version = true;
    request.version = source->attributes.version;
    request.identity_version = source->identity.version;
    request.stored = stored_to_wire(call, &source->attributes);
    request.identity = source->identity.json.len ? stored_to_wire(call, &source->identity) : NULL;
    SET_BYTES(request, private_data, source->private_data);

    const Wire__MoveReply *reply =
        request.stored ? request_or_fail(provider, call, METHOD_MOVE, &request.base) : NULL;
    return reply &&
           take_object(provider, call, reply->state, reply->identity, reply->private_data, object);
}

static bool read_data(struct provider *provider, struct provider_call *call,
                      const struct value *config, const struct value **result)
{
    Wire__ReadDataRequest request = WIRE__READ_DATA_REQUEST__INIT;

    request.type = (char *)call->type;
    request.config = object_to_wire(call, config);
    request.meta = meta_to_wire(provider, call);
    request.capabilities = CAPABILITIES;

    const Wire__ReadDataReply *reply =
        request_or_fail(provider, call, METHOD_READ_DATA, &request.base);
    *result = reply && not_deferred(provider, call, reply->deferred)
                  ? take_value(provider, call, reply->state, call->schema->body)
                  : NULL;
    return *result != NULL;
}

/* Some providers send Go's zero time, in the year 1, for "never". */
static int64_t renewal_time(const Wire__Timestamp *time)
{
    return time && time->seconds > 0 ? time->seconds : 0;
}

static bool open_ephemeral(struct provider *provider, struct provider_call *call,
                           const struct value *config, struct ephemeral_object *object)
{
    Wire__ConfigRequest request = WIRE__CONFIG_REQUEST__INIT;

    request.name = (char *)call->type;
    request.config = object_to_wire(call, config);
    request.capabilities = CAPABILITIES;

    const Wire__OpenReply *reply = request_or_fail(provider, call, METHOD_OPEN, &request.base);
    if (!reply || !not_deferred(provider, call, reply->deferred))
        return false;
    *object = (struct ephemeral_object){
        .value = take_value(provider, call, reply->result, call->schema->body),
        .private_data = str_from_wire(reply->private_data),
        .renew_at = renewal_time(reply->renew_at),
    };
    return object->value != NULL;
}

static void *request_lease(struct provider *provider, struct provider_call *call,
                           enum method method, struct str private_data)
{
    Wire__LeaseRequest request = WIRE__LEASE_REQUEST__INIT;

    request.type = (char *)call->type;
    SET_BYTES(request, private_data, private_data);
    return request_or_fail(provider, call, method, &request.base);
}

static bool renew_ephemeral(struct provider *provider, struct provider_call *call,
                            struct ephemeral_object *object)
{
    const Wire__RenewReply *reply =
        request_lease(provider, call, METHOD_RENEW, object->private_data);
    if (!reply)
        return false;
    object->private_data = str_from_wire(reply->private_data);
    object->renew_at = renewal_time(reply->renew_at);
    return true;
}

static bool close_ephemeral(struct provider *provider, struct provider_call *call,
                            struct str private_data)
{
    return request_lease(provider, call, METHOD_CLOSE, private_data);
}

static Wire__ConfigRequest action_request(const struct provider_call *call,
                                          const struct value *config)
{
    Wire__ConfigRequest request = WIRE__CONFIG_REQUEST__INIT;

    request.name = (char *)call->type;
    request.config = object_to_wire(call, config);
    request.capabilities = CAPABILITIES;
    return request;
}

static bool plan_action(struct provider *provider, struct provider_call *call,
                        const struct value *config)
{
    Wire__ConfigRequest request = action_request(call, config);
    const Wire__PlanActionReply *reply =
        request_or_fail(provider, call, METHOD_PLAN_ACTION, &request.base);

    return reply && not_deferred(provider, call, reply->deferred);
}

struct invoking {
    const struct action_listener *listener;
    const Wire__PlainReply *completed;
};

static bool take_action_event(void *context, const void *message)
{
    struct invoking *invoking = context;
    const Wire__ActionEvent *event = message;

    if (event->progress && event->progress->message)
        invoking->listener->progress(invoking->listener->context, event->progress->message);
    if (event->completed)
        invoking->completed = event->completed;
    return true;
}

static bool invoke_action(struct provider *provider, struct provider_call *call,
                          const struct value *config, const struct action_listener *listener)
{
    Wire__ConfigRequest request = action_request(call, config);
    struct invoking invoking = {.listener = listener};

    if (!session_stream((struct plugin_session *)provider, call, METHOD_INVOKE_ACTION,
                        &request.base, &(struct event_listener){take_action_event, &invoking}))
        return false;
    if (invoking.completed)
        return reply_report(call, invoking.completed);
    return provider_fail(call, NULL, "Plugin error",
                         "The provider %s ended the action without saying how it went.",
                         provider->package->source);
}

struct list_reader {
    struct provider *provider;
    struct provider_call *call;
    const struct list_request *request;
    struct list_results *results;
    bool failed;
};

static bool take_listed(const struct list_reader *reader, const Wire__ListEvent *event)
{
    struct provider_call call = *reader->call;
    struct list_result result = {.display_name = event->display_name ? event->display_name : ""};

    call.schema = reader->request->resource;
    if (!reply_report(&call, event) ||
        !take_identity(reader->provider, &call, event->identity, &result.object.identity))
        return false;
    if (!result.object.identity && event->n_diagnostics)
        return true; /* it only warns */
    if (!result.object.identity || !value_is_wholly_known(result.object.identity))
        return provider_fail(
            &call, NULL, "Provider produced invalid object",
            "The provider %s listed a %s without an identity. This is a bug in the provider.",
            reader->provider->package->source, call.type);
    result.object.value =
        event->object && reader->request->with_objects
            ? take_value(reader->provider, &call, event->object, call.schema->body)
            : value_null(call.arena, call.schema->body->type);
    if (!result.object.value)
        return false;
    result.object.value = value_unknowns_as_null(call.arena, result.object.value);
    VEC_PUSH(call.arena, reader->results, result);
    return true;
}

static bool take_list_event(void *context, const void *event)
{
    struct list_reader *reader = context;

    reader->failed = !take_listed(reader, event);
    return !reader->failed && (int64_t)reader->results->len < reader->request->limit;
}

static bool list(struct provider *provider, struct provider_call *call,
                 const struct list_request *wanted, struct list_results *results)
{
    Wire__ListRequest request = WIRE__LIST_REQUEST__INIT;
    struct list_reader reader = {
        .provider = provider, .call = call, .request = wanted, .results = results};

    request.type = (char *)call->type;
    request.config = object_to_wire(call, wanted->config);
    request.has_with_objects = request.has_limit = true;
    request.with_objects = wanted->with_objects;
    request.limit = wanted->limit;
    return session_stream((struct plugin_session *)provider, call, METHOD_LIST, &request.base,
                          &(struct event_listener){take_list_event, &reader}) &&
           !reader.failed;
}

/* False if an argument holds an unknown that its parameter does not accept. */
static bool add_arguments(Wire__FunctionRequest *request, const struct func_def *def,
                          const struct func_call *call)
{
    const struct func_param *next = def->long_params ? def->long_params : def->params;

    request->n_args = call->count;
    request->args = NEW_ARRAY(call->arena, Wire__Value *, call->count);
    for (size_t i = 0; i < call->count; i++) {
        const struct func_param *param = next->name ? next++ : &def->variadic;

        if (!value_is_wholly_known(call->args[i]) && !(param->flags & PARAM_UNKNOWN))
            return false;
        request->args[i] = value_to_wire(call->arena, call->args[i], param->type);
    }
    return true;
}

static const struct value *call_function(struct provider *provider, const char *name,
                                         struct func_call *call)
{
    const struct func_def *def = &catalog_function(package_of(provider)->catalog, name)->def;
    Wire__FunctionRequest request = WIRE__FUNCTION_REQUEST__INIT;

    request.name = (char *)name;
    if (!add_arguments(&request, def, call))
        return value_unknown(call->arena, def->result);

    struct provider_call plain = {.arena = call->arena, .diags = diags_new(call->arena)};
    const Wire__FunctionReply *reply =
        send_request(provider, &plain, METHOD_FUNCTION, &request.base);
    if (!reply)
        return func_fail(call, -1, "%s", plain.diags->list.items[0]->detail);

    const Wire__FunctionError *error = reply->error;
    if (error) {
        bool blames = error->has_arg && error->arg >= 0 && (size_t)error->arg < call->count;
        return func_fail(call, blames ? error->arg : -1, "%s", error->text ? error->text : "");
    }

    struct diags why = {.arena = call->arena};
    const struct value *result = value_from_wire(call->arena, reply->result, def->result, &why);
    return result ? result
                  : func_fail(call, -1, "the provider %s returned an invalid result: %s",
                              provider->package->source, diags_cause(&why));
}

const struct provider_ops session_ops = {
    .validate_provider = validate_provider,
    .configure = configure,
    .validate = validate,
    .upgrade = upgrade,
    .upgrade_identity = upgrade_identity,
    .read = read_object,
    .plan = plan,
    .apply = apply,
    .import = import,
    .generate_config = generate_config,
    .move = move,
    .read_data = read_data,
    .open_ephemeral = open_ephemeral,
    .renew_ephemeral = renew_ephemeral,
    .close_ephemeral = close_ephemeral,
    .plan_action = plan_action,
    .invoke_action = invoke_action,
    .list = list,
    .call_function = call_function,
    .stop = session_stop,
    .close = session_close,
    .carry_over = session_carry_over,
};
