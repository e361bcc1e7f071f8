#include "install/providers/hosts.h"

#include "addr/provider_source.h"
#include "install/providers/needs.h"
#include "install/providers/origin/origin.h"

static bool method_has(struct installer *installer, const struct install_method *method,
                       const char *source)
{
    struct versions versions = {0};
    if (install_method_covers(method, source))
        origin_of(method)->versions(installer, method, source, &versions, NULL);
    return versions.len > 0;
}

static const char *host_for_new_provider(struct installer *installer, const char *on_terraform,
                                         const char *on_opentofu)
{
    const struct cli_config *config = installer->config;
    VEC_EACH (method, &config->methods) {
        if (method->kind == METHOD_DIRECT)
            continue;
        if (method_has(installer, method, on_terraform))
            return TERRAFORM_REGISTRY_HOST;
        if (method_has(installer, method, on_opentofu))
            return OPENTOFU_REGISTRY_HOST;
    }
    return installer_default_host(installer);
}

static const char *decide(const struct host_chooser *chooser, const char *name)
{
    const char *on_terraform = cstr_format(chooser->arena, TERRAFORM_REGISTRY_HOST "/%s", name);
    const char *on_opentofu = cstr_format(chooser->arena, OPENTOFU_REGISTRY_HOST "/%s", name);
    if (chooser->switching || map_get(chooser->locks, on_opentofu))
        return OPENTOFU_REGISTRY_HOST;
    if (map_get(chooser->locks, on_terraform))
        return TERRAFORM_REGISTRY_HOST;
    if (cstrs_contain(&chooser->state_sources, on_opentofu))
        return OPENTOFU_REGISTRY_HOST;
    /* A provider that needs no download gets the address that every engine can read. */
    if (cstrs_contain(&chooser->state_sources, on_terraform) || !chooser->installer)
        return TERRAFORM_REGISTRY_HOST;
    return host_for_new_provider(chooser->installer, on_terraform, on_opentofu);
}

const char *host_choose(struct host_chooser *chooser, const char *namespace, const char *type)
{
    const char *name = cstr_format(chooser->arena, "%s/%s", namespace, type);
    if (!map_get(&chooser->chosen, name))
        map_put(chooser->arena, &chooser->chosen, name, decide(chooser, name));
    return map_get(&chooser->chosen, name);
}

static bool is_in_config(const struct map *needs, const char *source)
{
    const struct provider_need *need = map_get(needs, source);
    return need && need->in_config;
}

const char *host_current_source(struct arena *arena, const char *source, const struct map *needs,
                                const struct map *locks)
{
    const char *twin = provider_source_twin(arena, source);
    if (!twin || is_in_config(needs, source))
        return source;
    bool moved = is_in_config(needs, twin) || (map_get(locks, twin) && !map_get(locks, source));
    return moved ? twin : source;
}

void hosts_update_state(struct state *state, const struct map *needs, const struct map *locks)
{
    struct arena *arena = state->arena;
    struct map current = {0}; /* of const struct provider_addr, by the stored one's text */
    struct state_objects renamed = {0};
    MAP_EACH (const struct state_object *, object, &state->objects) {
        const struct provider_addr *stored = object->provider;
        const struct provider_addr *provider = map_get(&current, stored->text);
        if (!provider) {
            const char *source = host_current_source(arena, stored->source, needs, locks);
            provider = provider_addr_with_key(
                arena, provider_addr_new(arena, stored->module, source, stored->alias),
                stored->key);
            map_put(arena, &current, stored->text, provider);
        }
        if (cstr_equal(provider->source, stored->source))
            continue;
        struct state_object *copy = CLONE(arena, object);
        copy->provider = provider;
        VEC_PUSH(arena, &renamed, copy);
    }
    VEC_EACH (object, &renamed)
        state_put(state, *object);
}
