/* A network mirror: HOST/NAMESPACE/TYPE/index.json lists versions, and VERSION.json archives. */
#include "install/providers/origin/origin.h"

#include "addr/provider_source.h"
#include "install/fetch/remote.h"
#include "net/url.h"

static const char *host_of(struct arena *arena, const char *text)
{
    struct url url;
    bool secure = url_parse(arena, text, &url) && cstr_equal(url.scheme, "https");
    return secure ? registry_host_normalize(arena, str_from(url.host)) : NULL;
}

/* Leaves `document` NULL if the mirror does not have it. */
static bool get_document(struct installer *installer, const struct install_method *method,
                         const char *source, const char *name, struct http_response *response,
                         const struct json **document, struct diags *why)
{
    struct arena *arena = installer->arena;
    const char *base = method->location;
    const char *url = cstr_format(arena, "%s%s%s/%s.json", base,
                                  cstr_ends_with(base, "/") ? "" : "/", source, name);
    *document = NULL;
    return remote_get_json(installer, url, host_of(arena, base), response, document, why) ||
           response->status == 404;
}

static bool list_versions(struct installer *installer, const struct install_method *method,
                          const char *source, struct versions *versions, struct diags *why)
{
    struct http_response response;
    const struct json *index;
    bool ok = get_document(installer, method, source, "index", &response, &index, why);
    const struct json *listed = json_get(index, "versions");
    for (size_t i = 0; listed && listed->kind == JSON_OBJECT && i < listed->count; i++)
        versions_add_text(installer->arena, versions, listed->keys[i].string.ptr);
    return ok;
}

static bool find_offer(struct installer *installer, const struct install_method *method,
                       const struct package_query *query, struct package_offer *offer,
                       struct diags *why)
{
    struct arena *arena = installer->arena;
    struct http_response response;
    const struct json *release;
    bool ok =
        get_document(installer, method, query->source, query->version, &response, &release, why);
    const struct json *archive = json_get(json_get(release, "archives"), query->platform);
    if (!archive)
        return ok;
    const char *url = json_get_cstr(archive, "url");
    if (!url || !(url = url_resolve(arena, response.url, url)))
        return diag_because(why, "the mirror gives no valid address for the package");

    *offer = (struct package_offer){.kind = OFFER_URL, .location = url};
    if (cstr_equal(host_of(arena, url), host_of(arena, method->location)))
        offer->token_host = host_of(arena, url);
    const struct json *hashes = json_get(archive, "hashes");
    for (size_t i = 0; hashes && hashes->kind == JSON_ARRAY && i < hashes->count; i++)
        if (hashes->items[i].kind == JSON_STRING)
            VEC_PUSH(arena, &offer->expected, hashes->items[i].string.ptr);
    return true;
}

const struct origin_ops origin_network_mirror = {list_versions, find_offer};
