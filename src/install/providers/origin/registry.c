/*
 * The provider registry protocol. Trust runs in a chain: one of the provider's keys signs a list
 * of checksums, the list holds the package's checksum, and the download must have it.
 */
#include "install/providers/origin/origin.h"

#include "addr/provider_source.h"
#include "install/fetch/remote.h"
#include "install/providers/signature.h"
#include "net/url.h"

enum { SHA256_HEX_LENGTH = 64 };

/* Leaves `document` NULL if the registry does not have it. */
static bool get_document(struct installer *installer, const char *source, const char *rest,
                         struct http_response *response, const struct json **document,
                         struct diags *why)
{
    const char *host = provider_source_split(installer->arena, source).host, *url;
    const char *path = cstr_format(installer->arena, "%s/%s", strchr(source, '/') + 1, rest);
    *document = NULL;
    if (!remote_service_url(installer, host, "providers.v1", path, &url, why))
        return false;
    return remote_get_json(installer, url, host, response, document, why) ||
           response->status == 404;
}

static bool list_versions(struct installer *installer, const struct install_method *method,
                          const char *source, struct versions *versions, struct diags *why)
{
    (void)method;
    struct http_response response;
    const struct json *document;
    bool ok = get_document(installer, source, "versions", &response, &document, why);
    const struct json *listed = json_get(document, "versions");
    for (size_t i = 0; listed && i < listed->count; i++)
        versions_add_text(installer->arena, versions, json_get_cstr(&listed->items[i], "version"));
    const struct json *warnings = json_get(document, "warnings");
    for (size_t i = 0; warnings && i < warnings->count; i++)
        if (warnings->items[i].kind == JSON_STRING)
            installer_say(installer, "- The registry warns about %s: %s",
                          provider_source_display(source), warnings->items[i].string.ptr);
    return ok;
}

static bool speaks_our_protocol(const struct json *protocols)
{
    for (size_t i = 0; protocols && i < protocols->count; i++) {
        struct str major, minor;
        str_cut(protocols->items[i].string, STR("."), &major, &minor);
        if (str_is(major, "5") || str_is(major, "6"))
            return true;
    }
    return !protocols || protocols->count == 0;
}

struct release {
    struct installer *installer;
    const struct json *document;
    const char *url; /* of the document */
};

static const char *linked_url(const struct release *release, const char *member)
{
    const char *link = json_get_cstr(release->document, member);
    return link ? url_resolve(release->installer->arena, release->url, link) : NULL;
}

static bool get_linked(const struct release *release, const char *member, struct str *body,
                       struct diags *why)
{
    struct http_response response = {0};
    struct remote_request request = {.url = linked_url(release, member)};
    bool ok = request.url ? remote_get(release->installer, &request, &response, why)
                          : diag_because(why, "the registry gives no %s", member);
    *body = response.body;
    return ok;
}

/* Each line is "<hex SHA-256>  <file name>". */
static bool read_checksums(struct arena *arena, struct str list, const char *filename,
                           struct package_offer *offer, struct diags *why)
{
    bool listed = false;
    for (struct str line, sum, name; list.len > 0;) {
        str_cut(list, STR("\n"), &line, &list);
        if (!str_cut(line, STR(" "), &sum, &name) || sum.len != SHA256_HEX_LENGTH)
            continue;
        const char *hash = cstr_format(arena, "zh:" STR_FMT, STR_ARG(sum));
        VEC_PUSH(arena, &offer->vouched, hash);
        listed |= str_is(str_trim(name), filename) && cstrs_contain(&offer->expected, hash);
    }
    return listed ||
           diag_because(why, "the package's checksum is not in the release's list of checksums");
}

static bool check_signature(const struct release *release, const char *source, struct str list,
                            struct package_offer *offer, struct diags *why)
{
    struct arena *arena = release->installer->arena;
    struct cstrs keys = {0};
    const struct json *listed =
        json_get(json_get(release->document, "signing_keys"), "gpg_public_keys");
    for (size_t i = 0; listed && i < listed->count; i++)
        VEC_PUSH(arena, &keys, json_get_cstr(&listed->items[i], "ascii_armor"));
    /* OpenTofu's registry has no key for many providers, and says so by listing none. */
    if (keys.len == 0)
        return cstr_starts_with(source, OPENTOFU_REGISTRY_HOST "/") ||
               diag_because(why, "the registry lists no key to check the release's signature with");
    struct str signature;
    struct signer signer = {0};
    bool ok = get_linked(release, "shasums_signature_url", &signature, why) &&
              signature_verify(arena, list, signature, &keys, &signer, why);
    offer->signer = signer.key_id;
    offer->caveat = signer.caveat;
    return ok;
}

static bool read_offer(const struct release *release, const char *source,
                       struct package_offer *offer, struct diags *why)
{
    struct arena *arena = release->installer->arena;
    const char *sum = json_get_cstr(release->document, "shasum");
    const char *filename = json_get_cstr(release->document, "filename");
    *offer =
        (struct package_offer){.kind = OFFER_URL, .location = linked_url(release, "download_url")};
    if (!sum || !filename || !offer->location)
        return diag_because(why, "the registry's description of the package is incomplete");
    if (!speaks_our_protocol(json_get(release->document, "protocols")))
        return diag_because(
            why, "this version speaks neither plugin protocol 5 nor 6; choose another version");
    VEC_PUSH(arena, &offer->expected, cstr_format(arena, "zh:%s", sum));

    struct str list;
    return get_linked(release, "shasums_url", &list, why) &&
           check_signature(release, source, list, offer, why) &&
           read_checksums(arena, list, filename, offer, why);
}

static bool find_offer(struct installer *installer, const struct install_method *method,
                       const struct package_query *query, struct package_offer *offer,
                       struct diags *why)
{
    (void)method;
    struct str system, processor;
    str_cut(str_from(query->platform), STR("_"), &system, &processor);
    const char *path = cstr_format(installer->arena, "%s/download/" STR_FMT "/" STR_FMT,
                                   query->version, STR_ARG(system), STR_ARG(processor));
    struct http_response response;
    const struct json *document;
    bool ok = get_document(installer, query->source, path, &response, &document, why);
    if (!document)
        return ok;
    return read_offer(
        &(struct release){.installer = installer, .document = document, .url = response.url},
        query->source, offer, why);
}

const struct origin_ops origin_registry = {list_versions, find_offer};
