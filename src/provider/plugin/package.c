#include "provider/plugin/package.h"

#include <stdatomic.h>

#include "provider/log.h"
#include "provider/plugin/plugin.h"
#include "provider/plugin/schema/cache.h"
#include "provider/plugin/session.h"

static struct plugin_package *as_plugin(struct provider_package *package)
{
    return (struct plugin_package *)package;
}

/* Needs the lock. */
static struct server *ensure_spare(struct plugin_package *package)
{
    if (!package->spare) {
        const char *source = package->base.source;
        package->spare = package->endpoint
                             ? server_attach(package->arena, source, package->endpoint)
                             : server_launch(package->arena, source, package->executable);
        VEC_PUSH(package->arena, &package->servers, package->spare);
    }
    return package->spare;
}

static struct server *spare_server(struct plugin_package *package, bool take)
{
    pthread_mutex_lock(&package->lock);
    struct server *server = ensure_spare(package);
    if (take)
        package->spare = NULL;
    pthread_mutex_unlock(&package->lock);
    return server;
}

static void warm_up(struct provider_package *package)
{
    spare_server(as_plugin(package), false);
}

static const void *ask(struct server *server, struct provider_call *call, enum method method)
{
    const void *reply = server_call(server, call, method, STR(""));
    return reply && reply_report(call, reply) ? reply : NULL;
}

static struct image *fetch_image(struct server *server, struct provider_call *call)
{
    const Wire__SchemaReply *schemas = ask(server, call, METHOD_SCHEMA);
    const Wire__IdentitySchemaReply *identities =
        schemas ? ask(server, call, METHOD_IDENTITY_SCHEMAS) : NULL;
    struct diags why = {.arena = call->arena};

    if (identities) {
        server->gave_schema = true;
        struct image *image = image_build(call->arena, server->protocol, schemas, identities);
        if (catalog_check(image, &why))
            return image;
    } else {
        diag_set_cause(&why, "it reported the errors shown");
    }
    provider_fail(call, NULL, "Failed to load plugin schemas",
                  "The provider %s gave no usable schema: %s.", server->source, diags_cause(&why));
    return NULL;
}

static void adopt_image(struct plugin_package *package, const struct image *image)
{
    package->image = image;
    package->catalog = catalog_new(package->arena, image);
    package->needs_schema_call = !(image->capabilities & CAN_SKIP_SCHEMA);

    const struct resource_schema *meta = catalog_schema(package->catalog, IMAGE_META, "");
    package->meta = meta ? meta->body : NULL;
}

static const struct schema *config_schema(struct provider_package *package)
{
    return catalog_schema(as_plugin(package)->catalog, IMAGE_CONFIG, "")->body;
}

/* True if it gave a new schema. The server stays the spare, to save the first provider a start. */
static bool load_from_server(struct plugin_package *package, struct diags *diags)
{
    struct server *server = spare_server(package, false);
    if (!server_await(server, diags))
        return false;

    struct provider_call call = {.arena = arena_new(), .diags = diags};
    struct image *image = fetch_image(server, &call);
    bool is_new = image && !(package->image && image_has_same_schemas(image, package->image));
    if (is_new) {
        adopt_image(package, arena_copy(package->arena, image, image->size));
        if (package->hash)
            schema_cache_store(package->base.source, package->hash, image,
                               config_schema(&package->base));
    }
    arena_free(call.arena);
    return is_new;
}

static bool renew_schema(struct provider_package *base)
{
    struct plugin_package *package = as_plugin(base);

    pthread_mutex_lock(&package->load_lock);
    bool renewed = package->may_be_stale && load_from_server(package, diags_new(package->arena));
    package->may_be_stale = false;
    pthread_mutex_unlock(&package->load_lock);
    if (renewed)
        provider_log(LOG_INFO, base->source, "its cached schema was stale, and has been replaced");
    return renewed;
}

static bool load(struct provider_package *base, struct diags *diags)
{
    struct plugin_package *package = as_plugin(base);

    pthread_mutex_lock(&package->load_lock);
    if (!package->load_diags) {
        const struct image *cached =
            package->hash ? schema_cache_map(base->source, package->hash) : NULL;

        package->load_diags = diags_new(package->arena);
        package->cached = cached;
        package->may_be_stale = cached != NULL;
        if (cached)
            adopt_image(package, cached);
        else
            load_from_server(package, package->load_diags);
    }
    pthread_mutex_unlock(&package->load_lock);

    if (!package->image)
        diags_append(diags, package->load_diags);
    return package->image != NULL;
}

void plugin_package_require_schema_call(struct plugin_package *package)
{
    if (atomic_exchange(&package->needs_schema_call, true))
        return;

    struct arena *arena = arena_new();
    struct image *corrected = arena_copy(arena, package->image, package->image->size);
    corrected->capabilities &= ~(uint32_t)CAN_SKIP_SCHEMA;
    if (package->hash)
        schema_cache_store(package->base.source, package->hash, corrected,
                           config_schema(&package->base));
    arena_free(arena);
}

struct server *plugin_package_take_server(struct plugin_package *package, struct diags *diags)
{
    struct server *server = spare_server(package, true);

    if (!server_await(server, diags))
        return NULL;
    if (server->gave_schema || !package->needs_schema_call)
        return server;

    struct provider_call call = {.arena = arena_new(), .diags = diags};
    server->gave_schema = ask(server, &call, METHOD_SCHEMA) != NULL;
    arena_free(call.arena);
    return server->gave_schema ? server : NULL;
}

static struct provider *start(struct provider_package *package, struct diags *diags)
{
    struct server *server =
        load(package, diags) ? plugin_package_take_server(as_plugin(package), diags) : NULL;
    return server ? session_new(as_plugin(package), server) : NULL;
}

static const struct schema *meta_schema(struct provider_package *package)
{
    return as_plugin(package)->meta;
}

static const struct resource_schema *resource_schema(struct provider_package *package,
                                                     enum resource_mode mode, const char *type)
{
    return catalog_schema(as_plugin(package)->catalog, (enum image_kind)mode, type);
}

static struct cstrs resource_types(struct provider_package *package, struct arena *arena,
                                   enum resource_mode mode)
{
    return catalog_names(as_plugin(package)->catalog, arena, (enum image_kind)mode);
}

static const struct func_def *function(struct provider_package *package, const char *name)
{
    const struct described_function *found = catalog_function(as_plugin(package)->catalog, name);
    return found ? &found->def : NULL;
}

static const struct function_docs *function_docs(struct provider_package *package, const char *name)
{
    const struct described_function *found = catalog_function(as_plugin(package)->catalog, name);
    return found ? &found->docs : NULL;
}

static struct cstrs function_names(struct provider_package *package, struct arena *arena)
{
    return catalog_names(as_plugin(package)->catalog, arena, IMAGE_FUNCTION);
}

static void close_package(struct provider_package *base)
{
    struct plugin_package *package = as_plugin(base);

    VEC_EACH (server, &package->servers)
        server_finish(*server);
    VEC_EACH (server, &package->servers)
        server_release(*server);
    if (package->cached)
        schema_cache_unmap(package->cached);
    pthread_mutex_destroy(&package->load_lock);
    pthread_mutex_destroy(&package->lock);
    arena_free(package->arena);
}

static const struct package_ops package_ops = {
    .load = load,
    .config_schema = config_schema,
    .meta_schema = meta_schema,
    .resource_schema = resource_schema,
    .resource_types = resource_types,
    .function = function,
    .function_names = function_names,
    .function_docs = function_docs,
    .renew_schema = renew_schema,
    .warm_up = warm_up,
    .start = start,
    .close = close_package,
};

struct provider_package *plugin_package_new(const char *source, const char *version,
                                            const char *executable, const char *hash)
{
    struct arena *arena = arena_new();
    struct plugin_package *package = NEW(arena, struct plugin_package);

    package->base = (struct provider_package){.ops = &package_ops,
                                              .source = cstr_copy(arena, source),
                                              .version = cstr_copy(arena, version)};
    package->arena = arena;
    package->executable = cstr_copy(arena, executable);
    package->hash = cstr_copy(arena, hash);
    pthread_mutex_init(&package->load_lock, NULL);
    pthread_mutex_init(&package->lock, NULL);
    return &package->base;
}

struct provider_package *plugin_package_attached(const char *source,
                                                 const struct plugin_endpoint *endpoint)
{
    struct plugin_package *package = as_plugin(plugin_package_new(source, NULL, NULL, NULL));

    package->endpoint = CLONE(package->arena, endpoint);
    return &package->base;
}
