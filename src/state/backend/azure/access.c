/* access: where a storage account is, and how requests to it are authorised. */

#include "base/bytes.h"
#include "base/clock.h"
#include "base/digest.h"
#include "cloud/signing.h"
#include "net/url.h"
#include "state/backend/azure/azure.h"
#include "value/codec/json.h"

#define STORAGE_RESOURCE "https://storage.azure.com"
#define STORAGE_VERSION "2023-11-03"
#define MANAGEMENT_VERSION "2023-01-01"
enum { RENEWAL_MARGIN_SECONDS = 120 };

/* Passes on why signing in failed. */
static bool fail_login(struct azure *azure)
{
    diag_set_cause(azure->base.why, "%s", diags_cause(azure->login.diags));
    diags_truncate(azure->login.diags, 0);
    return false;
}

/* Calls Resource Manager about the account. NULL on failure. */
static const struct json *ask_manager(struct azure *azure, const char *method, const char *action)
{
    struct arena *arena = azure->base.arena;
    const char *subscription =
        setting_text(azure->config, "subscription_id", "ARM_SUBSCRIPTION_ID");
    const char *group = setting_text(azure->config, "resource_group_name", NULL);
    struct oauth_token *token = &azure->manager_token;

    if (group && token->expires < time(NULL) + RENEWAL_MARGIN_SECONDS &&
        !azure_get_token(&azure->login, azure->login.cloud.management, token)) {
        fail_login(azure);
        return NULL;
    }
    if (!subscription)
        subscription = azure->login.subscription;
    if (!group || !subscription) {
        diag_set_cause(
            azure->base.why,
            "looking up the account needs \"resource_group_name\" and \"subscription_id\". "
            "Give those, or \"access_key\", \"sas_token\" or \"use_azuread_auth\"");
        return NULL;
    }
    struct http_request request = {
        .method = method,
        .url = cstr_format(arena,
                           "%s/subscriptions/%s/resourceGroups/%s/providers/Microsoft.Storage/"
                           "storageAccounts/%s%s?api-version=" MANAGEMENT_VERSION,
                           azure->login.cloud.management, url_escape(arena, str_from(subscription)),
                           url_escape(arena, str_from(group)), azure->account, action),
    };
    http_add_bearer(arena, &request, token->value);
    const struct json *reply = azure_fetch_json(&azure->login, "Azure Resource Manager", &request);
    if (!reply)
        fail_login(azure);
    return reply;
}

static bool find_credentials(struct azure *azure)
{
    const char *key = setting_text(azure->config, "access_key", "ARM_ACCESS_KEY");
    const char *sas = setting_text(azure->config, "sas_token", "ARM_SAS_TOKEN");

    if (!key && sas) {
        azure->sas = sas + (sas[0] == '?');
        return true;
    }
    if (!key && setting_flag(azure->config, "use_azuread_auth", "ARM_USE_AZUREAD", false))
        return true;
    if (!key) {
        const struct json *reply = ask_manager(azure, "POST", "/listKeys");
        const struct json *keys = json_get(reply, "keys");
        if (!reply)
            return false;
        key = keys && keys->count ? json_get_cstr(&keys->items[0], "value") : NULL;
    }
    return (bytes_from_base64(azure->base.arena, str_from(key), &azure->access_key) &&
            azure->access_key.len) ||
           diag_because(azure->base.why, "the account's access key is not in base64");
}

/* Whoever may fetch the key but not read the account gets the usual address. NULL on failure. */
static const char *find_endpoint(struct azure *azure)
{
    bool demanded =
        setting_flag(azure->config, "lookup_blob_endpoint", "ARM_USE_DNS_ZONE_ENDPOINT", false);
    bool key_was_looked_up = azure->manager_token.value != NULL;
    const struct json *reply = demanded || key_was_looked_up ? ask_manager(azure, "GET", "") : NULL;
    const char *url =
        json_get_cstr(json_get(json_get(reply, "properties"), "primaryEndpoints"), "blob");

    if (!url && !demanded)
        return cstr_format(azure->base.arena, "https://%s.blob.%s", azure->account,
                           azure->login.cloud.storage_suffix);
    if (reply && !url)
        diag_set_cause(azure->base.why, "the account has no blob endpoint");
    return azure_base_url(azure->base.arena, url);
}

bool azure_connect(struct azure *azure)
{
    struct arena *arena = azure->base.arena;

    if (azure->container_url)
        return true;
    azure->login =
        (struct azure_login){.arena = arena, .config = azure->config, .diags = diags_new(arena)};
    if (!azure_find_cloud(&azure->login))
        return fail_login(azure);
    const char *endpoint = find_credentials(azure) ? find_endpoint(azure) : NULL;
    if (endpoint)
        azure->container_url =
            cstr_format(arena, "%s/%s", endpoint, url_escape(arena, str_from(azure->container)));
    return endpoint != NULL;
}

static struct str text_to_sign(const struct azure *azure, const struct http_request *request)
{
    static const char *const standard[] = {
        "content-md5",   "content-type",        "date",  "if-modified-since", "if-match",
        "if-none-match", "if-unmodified-since", "range",
    };
    struct arena *arena = azure->base.arena;
    struct http_response sorted = {.headers = signing_headers(arena, &request->headers)};
    struct buf out = {.arena = arena};
    struct url url = {.path = ""};

    url_parse(arena, request->url, &url);
    buf_printf(&out, "%s\n\n\n%s\n", request->method,
               request->body.len ? cstr_format(arena, "%zu", request->body.len) : "");
    for (size_t i = 0; i < COUNT_OF(standard); i++)
        buf_printf(&out, "%s\n", str_from(http_header(&sorted, standard[i])).ptr);
    VEC_EACH (header, &sorted.headers)
        if (cstr_starts_with(header->name, "x-ms-"))
            buf_printf(&out, "%s:%s\n", header->name, header->value);
    buf_printf(&out, "/%s%s", azure->account, url.path);
    struct http_headers parameters = signing_parameters(arena, url.query);
    VEC_EACH (parameter, &parameters)
        buf_printf(&out, "\n%s:%s", parameter->name,
                   url_unescape(arena, str_from(parameter->value)));
    return buf_str(&out);
}

static bool authorise(struct azure *azure, struct http_request *request)
{
    struct arena *arena = azure->base.arena;

    http_add_header(arena, request, "x-ms-date",
                    clock_format(arena, time(NULL), "%a, %d %b %Y %H:%M:%S GMT"));
    http_add_header(arena, request, "x-ms-version", STORAGE_VERSION);
    if (azure->sas) {
        request->url = cstr_format(arena, "%s%c%s", request->url,
                                   strchr(request->url, '?') ? '&' : '?', azure->sas);
        return true;
    }
    if (azure->access_key.len) {
        struct str signature =
            digest_hmac(arena, DIGEST_SHA256, azure->access_key, text_to_sign(azure, request));
        http_add_header(arena, request, "Authorization",
                        cstr_format(arena, "SharedKey %s:%s", azure->account,
                                    bytes_to_base64(arena, signature).ptr));
        return true;
    }
    if (azure->token.expires < time(NULL) + RENEWAL_MARGIN_SECONDS &&
        !azure_get_token(&azure->login, STORAGE_RESOURCE, &azure->token))
        return fail_login(azure);
    http_add_bearer(arena, request, azure->token.value);
    return true;
}

bool azure_send(struct azure *azure, struct arena *arena, const struct http_request *request,
                struct http_response *response)
{
    for (bool renewed = false;; renewed = true) {
        struct http_request attempt = *request;
        attempt.headers.capacity = attempt.headers.len; /* so that adding one copies them */
        attempt.retry = AZURE_RETRY;
        attempt.timeout =
            (double)setting_number(azure->config, "timeout_seconds", "ARM_TIMEOUT_SECONDS", 0);
        if (!authorise(azure, &attempt))
            return false;
        if (!http_send(arena, &attempt, response))
            return diag_because(azure->base.why, "%s", response->error);
        if (renewed || !azure->token.value || response->status != 401)
            return true;
        azure->token.expires = 0;
    }
}
