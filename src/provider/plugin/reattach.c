/* TF_REATTACH_PROVIDERS: providers that someone else runs, in a debugger or a test. */
#include "addr/provider_source.h"
#include "os/dirs.h"
#include "provider/plugin/package.h"
#include "provider/plugin/plugin.h"
#include "value/codec/json.h"

static const char summary[] = "Invalid TF_REATTACH_PROVIDERS";

static bool read_endpoint(const struct json *entry, struct plugin_endpoint *endpoint,
                          struct diags *why)
{
    const struct json *address = json_get(entry, "Addr");
    const char *transport = json_get_cstr(entry, "Protocol");
    int64_t protocol = json_get_int(entry, "ProtocolVersion", 0);

    if (transport && *transport && !cstr_equal(transport, "grpc"))
        return diag_because(why, "its Protocol must be \"grpc\"");
    if (protocol != 0 && protocol != 5 && protocol != 6)
        return diag_because(why, "its ProtocolVersion must be 5 or 6");
    if (!grpc_address_parse(str_from(json_get_cstr(address, "Network")),
                            str_from(json_get_cstr(address, "String")), &endpoint->address))
        return diag_because(why, "its Addr must give a \"unix\" path or a numeric \"tcp\" address");
    endpoint->protocol = protocol ? (int)protocol : 5;
    return true;
}

static const char *full_source(struct arena *arena, const char *name, struct diags *diags)
{
    struct provider_source source;

    if (!provider_source_parse(arena, name, NO_RANGE, &source, diags))
        return NULL;
    if (!source.host)
        source.host = TERRAFORM_REGISTRY_HOST;
    return provider_source_text(arena, &source);
}

bool plugin_packages_reattached(struct arena *arena, struct map *packages, struct diags *diags)
{
    const char *text = env_text("TF_REATTACH_PROVIDERS");
    if (!text)
        return true;

    const struct json *entries = json_parse(arena, str_from(text), NULL);
    if (!entries || entries->kind != JSON_OBJECT)
        return diag_fail(
            diags, NO_RANGE, summary,
            "This variable must hold a JSON object, as a provider prints it for debugging.");
    for (size_t i = 0; i < entries->count; i++) {
        const char *name = entries->keys[i].string.ptr;
        const char *source = full_source(arena, name, diags);
        struct plugin_endpoint endpoint;
        struct diags why = {.arena = arena};

        if (!read_endpoint(&entries->items[i], &endpoint, &why))
            return diag_fail(diags, NO_RANGE, summary, "For the provider \"%s\", %s.", name,
                             diags_cause(&why));
        if (!source)
            return false;
        if (!map_get(packages, source))
            map_put(arena, packages, source, plugin_package_attached(source, &endpoint));
    }
    return true;
}
