#include "install/modules/registry.h"

#include "install/fetch/remote.h"
#include "install/modules/fetch.h"

struct lookup {
    struct installer *installer;
    const struct module_request *request;
    struct diags *diags, *why;
    const char *host;
    const char *name; /* namespace/name/system */
    const char *url;  /* of the module in its registry */
};

static bool registry_failed(const struct lookup *lookup)
{
    return diag_fail(lookup->diags, lookup->request->call->range,
                     "Error accessing remote module registry",
                     "tuff could not get the module %s from %s: %s.", lookup->name, lookup->host,
                     diags_cause(lookup->why));
}

/* Returns the version as the registry spells it, which its download address needs. */
static const char *select_version(const struct lookup *lookup, const struct json *listed,
                                  struct version *best)
{
    const char *selected = NULL;
    for (size_t i = 0; i < listed->count; i++) {
        struct version version;
        const char *text = json_get_cstr(&listed->items[i], "version");
        if (text && version_parse(lookup->installer->arena, text, &version) &&
            version_allows(&lookup->request->constraints, &version) &&
            (!selected || version_compare(&version, best) > 0)) {
            *best = version;
            selected = text;
        }
    }
    const struct call_decl *call = lookup->request->call;
    if (!selected)
        diag_error(lookup->diags, call->range, "Unresolvable module version constraint",
                   "No release of %s on %s matches \"%s\".", lookup->name, lookup->host,
                   call->version ? call->version : ">= 0.0.0");
    return selected;
}

static const struct json *list_versions(const struct lookup *lookup)
{
    struct http_response response;
    const struct json *document = NULL;
    const char *url = cstr_format(lookup->installer->arena, "%s/versions", lookup->url);
    bool answered =
        remote_get_json(lookup->installer, url, lookup->host, &response, &document, lookup->why);
    const struct json *modules = json_get(document, "modules");
    const struct json *listed =
        modules && modules->count > 0 ? json_get(&modules->items[0], "versions") : NULL;
    if (!answered && response.status != 404)
        registry_failed(lookup);
    else if (!listed)
        diag_error(lookup->diags, lookup->request->call->range, "Module not found",
                   "The registry %s has no module %s.", lookup->host, lookup->name);
    return listed;
}

static bool locate(const struct lookup *lookup, const char *version, struct module_source *source)
{
    struct arena *arena = lookup->installer->arena;
    struct http_response response;
    struct remote_request request = {.url =
                                         cstr_format(arena, "%s/%s/download", lookup->url, version),
                                     .token_host = lookup->host};
    if (!remote_get(lookup->installer, &request, &response, lookup->why))
        return false;
    const char *location = json_get_cstr(json_parse(arena, response.body, NULL), "location");
    return module_source_from_server(
        arena, response.url, location ? location : http_header(&response, "x-terraform-get"),
        source, lookup->why);
}

bool module_registry_resolve(struct installer *installer, const struct module_request *request,
                             struct module_release *release, struct diags *diags)
{
    struct str host, name;
    str_cut(str_from(request->source.package), STR("/"), &host, &name);
    struct lookup lookup = {.installer = installer,
                            .request = request,
                            .diags = diags,
                            .why = diags_new(installer->arena),
                            .host = str_to_cstr(installer->arena, host),
                            .name = name.ptr};
    if (request->source.implied_host)
        lookup.host = installer_default_host(installer);
    if (!remote_service_url(installer, lookup.host, "modules.v1", lookup.name, &lookup.url,
                            lookup.why))
        return registry_failed(&lookup);

    struct version version;
    const struct json *listed = list_versions(&lookup);
    const char *spelling = listed ? select_version(&lookup, listed, &version) : NULL;
    if (!spelling)
        return false;
    release->version = version_text(installer->arena, &version);
    return locate(&lookup, spelling, &release->source) || registry_failed(&lookup);
}
