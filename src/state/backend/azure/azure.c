/* azure: a state in a blob, locked by an endless lease whose holder is in the blob's metadata. */
#include "state/backend/azure/azure.h"

#include "base/bytes.h"
#include "base/digest.h"
#include "net/url.h"
#include "net/xml.h"
#include "state/file/file.h"

#define METADATA_PREFIX "x-ms-meta-"
#define HOLDER_HEADER METADATA_PREFIX "terraformlockid"
#define WORKSPACE_INFIX "env:"

static const struct backend_argument arguments[] = {
    {"access_key", &type_string},
    {"ado_pipeline_service_connection_id", &type_string},
    {"client_certificate", &type_string, .refused = true},
    {"client_certificate_password", &type_string, .refused = true},
    {"client_certificate_path", &type_string, .refused = true},
    {"client_id", &type_string},
    {"client_id_file_path", &type_string},
    {"client_secret", &type_string},
    {"client_secret_file_path", &type_string},
    {"container_name", &type_string},
    {"endpoint", &type_string, .refused = true},
    {"environment", &type_string},
    {"key", &type_string},
    {"lookup_blob_endpoint", &type_bool},
    {"metadata_host", &type_string},
    {"msi_endpoint", &type_string},
    {"oidc_request_token", &type_string},
    {"oidc_request_url", &type_string},
    {"oidc_token", &type_string},
    {"oidc_token_file_path", &type_string},
    {"resource_group_name", &type_string},
    {"sas_token", &type_string},
    {"snapshot", &type_bool},
    {"storage_account_name", &type_string},
    {"subscription_id", &type_string},
    {"tenant_id", &type_string},
    {"use_aks_workload_identity", &type_bool},
    {"use_azuread_auth", &type_bool},
    {"use_cli", &type_bool},
    {"use_msi", &type_bool},
    {"use_oidc", &type_bool},
    {"ado_service_connection_id", &type_string, .opentofu = true},
    {"customer_provided_key", &type_string, .opentofu = true},
    {"encryption_scope", &type_string, .opentofu = true},
    {"timeout_seconds", &type_number, .opentofu = true},
    {0},
};

static bool read_encryption(struct azure *azure)
{
    enum { KEY_BYTES = 32 };
    struct arena *arena = azure->base.arena;
    struct http_headers *headers = &azure->key_headers;
    const char *encoded =
        setting_text(azure->config, "customer_provided_key", "ARM_CUSTOMER_PROVIDED_KEY");
    struct str key;

    azure->encryption_scope =
        setting_text(azure->config, "encryption_scope", "ARM_ENCRYPTION_SCOPE");
    if (!encoded)
        return true;
    if (azure->encryption_scope)
        return diag_because(
            azure->base.why,
            "\"customer_provided_key\" and \"encryption_scope\" exclude each other");
    if (!bytes_from_base64(arena, str_from(encoded), &key) || key.len != KEY_BYTES)
        return diag_because(azure->base.why,
                            "\"customer_provided_key\" must be 32 bytes in base64");
    VEC_PUSH(arena, headers, {"x-ms-encryption-algorithm", "AES256"});
    VEC_PUSH(arena, headers, {"x-ms-encryption-key", bytes_to_base64(arena, key).ptr});
    VEC_PUSH(arena, headers,
             {"x-ms-encryption-key-sha256", digest_base64(arena, DIGEST_SHA256, key)});
    return true;
}

static bool azure_configure(struct backend *backend, const struct backend_spec *spec)
{
    struct azure *azure = (struct azure *)backend;
    struct arena *arena = backend->arena;

    azure->config = spec->config;
    azure->account = setting_text(spec->config, "storage_account_name", NULL);
    azure->container = setting_text(spec->config, "container_name", NULL);
    azure->default_blob = setting_text(spec->config, "key", NULL);
    if (!azure->account || !azure->container || !azure->default_blob)
        return diag_because(
            backend->why, "\"storage_account_name\", \"container_name\" and \"key\" are required");
    if (!cstr_equal(azure->account, url_escape(arena, str_from(azure->account))))
        return diag_because(backend->why, "\"storage_account_name\" must be letters and digits");
    azure->blob = cstr_equal(backend->workspace, DEFAULT_WORKSPACE)
                      ? azure->default_blob
                      : cstr_format(arena, "%s" WORKSPACE_INFIX "%s", azure->default_blob,
                                    backend->workspace);
    backend->location =
        cstr_format(arena, "%s/%s/%s", azure->account, azure->container, azure->blob);
    const char *cloud = setting_text(spec->config, "metadata_host", "ARM_METADATA_HOSTNAME");
    cloud = cloud ? cloud : setting_text(spec->config, "environment", "ARM_ENVIRONMENT");
    backend->server = azure_cloud_name(cloud);
    backend->patience = backend_pauses(16, 1, 61);
    return read_encryption(azure);
}

static const char *error_code(const struct http_response *response)
{
    return str_from(http_header(response, "x-ms-error-code")).ptr;
}

static bool fail(struct azure *azure, const char *action, const struct http_response *response)
{
    diag_set_cause(azure->base.why, "%s failed: HTTP %d %s", action, response->status,
                   error_code(response));
    backend_note_refusal(&azure->base, !http_is_busy(response));
    return false;
}

/* Only after azure_connect(). It quotes the lease, if one is held. */
static struct http_request blob_request(const struct azure *azure, const char *method,
                                        const char *query)
{
    struct arena *arena = azure->base.arena;
    struct http_request request = {
        .method = method,
        .url = cstr_format(arena, "%s/%s%s", azure->container_url,
                           url_escape_path(arena, str_from(azure->blob)), query),
        .max_bytes = STATE_MAX_BYTES,
    };

    if (azure->lease)
        http_add_header(arena, &request, "x-ms-lease-id", azure->lease);
    if (cstr_equal(method, "DELETE") || cstr_equal(query, "?comp=lease"))
        return request;
    VEC_APPEND(arena, &request.headers, &azure->key_headers);
    if (azure->encryption_scope && cstr_equal(method, "PUT"))
        http_add_header(arena, &request, "x-ms-encryption-scope", azure->encryption_scope);
    return request;
}

static bool perform(struct azure *azure, const char *action, const struct http_request *request)
{
    struct http_response response;

    return azure_send(azure, azure->base.arena, request, &response) &&
           (http_succeeded(&response) || fail(azure, action, &response));
}

static bool azure_list(struct backend *backend, struct cstrs *names)
{
    struct azure *azure = (struct azure *)backend;
    struct arena *arena = backend->arena;
    const char *prefix = cstr_format(arena, "%s" WORKSPACE_INFIX, azure->default_blob),
               *marker = "";
    struct http_response response;

    if (!azure_connect(azure))
        return false;
    const char *first = url_with_param(
        arena, cstr_format(arena, "%s?restype=container&comp=list", azure->container_url), "prefix",
        prefix);
    do {
        struct http_request request = {
            .method = "GET",
            .url = *marker ? url_with_param(arena, first, "marker", marker) : first};
        if (!azure_send(azure, arena, &request, &response))
            return false;
        const char *next = str_from(xml_first(arena, response.body, "NextMarker")).ptr;
        if (response.status != 200 || (*next && cstr_equal(next, marker)))
            return fail(azure, "listing the blobs", &response);
        marker = next;
        for (const char *name; (name = xml_next(arena, &response.body, "Name"));)
            if (cstr_starts_with(name, prefix) && !strchr(name + strlen(prefix), '/'))
                VEC_PUSH(arena, names, name + strlen(prefix));
    } while (*marker);
    return true;
}

/* A 404 is left for the caller only if it is the blob that is missing, and not its container. */
static bool fetch_blob(struct azure *azure, struct arena *arena, const char *method,
                       struct http_response *response)
{
    if (!azure_connect(azure))
        return false;
    struct http_request request = blob_request(azure, method, "");
    return azure_send(azure, arena, &request, response) &&
           (response->status == 200 || cstr_equal(error_code(response), "BlobNotFound") ||
            fail(azure, "reading the blob", response));
}

static bool azure_read(struct backend *backend, struct arena *arena, struct str *text)
{
    struct http_response response;

    if (!fetch_blob((struct azure *)backend, arena, "GET", &response))
        return false;
    *text = response.status == 200 ? response.body : STR("");
    return true;
}

/* Each write replaces all metadata, so what is there must be sent again. */
static void keep_metadata(struct arena *arena, struct http_request *request,
                          const struct http_response *properties, const char *except)
{
    VEC_EACH (header, &properties->headers)
        if (cstr_starts_with(header->name, METADATA_PREFIX) && !cstr_equal(header->name, except))
            http_add_header(arena, request, header->name, header->value);
}

static struct http_request upload_request(const struct azure *azure, struct str text)
{
    struct arena *arena = azure->base.arena;
    struct http_request request = blob_request(azure, "PUT", "");

    request.body = text;
    http_add_header(arena, &request, "x-ms-blob-type", "BlockBlob");
    http_add_header(arena, &request, "Content-Type", "application/json");
    http_add_header(arena, &request, "Content-MD5", digest_base64(arena, DIGEST_MD5, text));
    return request;
}

static bool azure_write(struct backend *backend, struct str text)
{
    struct azure *azure = (struct azure *)backend;
    struct http_response properties;

    if (!fetch_blob(azure, backend->arena, "HEAD", &properties))
        return false;
    struct http_request snapshot = blob_request(azure, "PUT", "?comp=snapshot");
    if (properties.status == 200 &&
        setting_flag(azure->config, "snapshot", "ARM_SNAPSHOT", false) &&
        !perform(azure, "taking a snapshot", &snapshot))
        return false;
    struct http_request request = upload_request(azure, text);
    keep_metadata(backend->arena, &request, &properties, NULL);
    return perform(azure, "writing the blob", &request);
}

static bool azure_remove(struct backend *backend)
{
    struct azure *azure = (struct azure *)backend;

    if (!azure_connect(azure))
        return false;
    struct http_request request = blob_request(azure, "DELETE", "");
    if (!perform(azure, "deleting the blob", &request))
        return false;
    azure->lease = NULL;
    return true;
}

static struct str holder_in(struct arena *arena, const struct http_response *properties)
{
    struct str holder;

    return bytes_from_base64(arena, str_from(http_header(properties, HOLDER_HEADER)), &holder)
               ? holder
               : STR("");
}

/* With a NULL `lock`, removes it. */
static bool set_holder(struct azure *azure, const struct lock_info *lock)
{
    struct arena *arena = azure->base.arena;
    struct http_response properties;

    if (!fetch_blob(azure, arena, "HEAD", &properties))
        return false;
    struct http_request request = blob_request(azure, "PUT", "?comp=metadata");
    keep_metadata(arena, &request, &properties, HOLDER_HEADER);
    if (lock)
        http_add_header(arena, &request, HOLDER_HEADER,
                        bytes_to_base64(arena, lock_info_json(arena, lock)).ptr);
    return perform(azure, "recording the lock's holder", &request);
}

static bool release(struct azure *azure)
{
    struct http_request request = blob_request(azure, "PUT", "?comp=lease");

    http_add_header(azure->base.arena, &request, "x-ms-lease-action", "release");
    azure->lease = NULL;
    return perform(azure, "releasing the lease", &request);
}

/* Only a blob can be leased. If another run makes it first, this must not empty it again. */
static bool create_empty_blob(struct azure *azure)
{
    struct http_request request = upload_request(azure, STR(""));
    struct http_response response;

    http_add_header(azure->base.arena, &request, "If-None-Match", "*");
    return azure_send(azure, azure->base.arena, &request, &response) &&
           (http_succeeded(&response) || response.status == 409 || response.status == 412 ||
            fail(azure, "creating the blob", &response));
}

static enum lock_result azure_lock(struct backend *backend, const struct lock_info *lock,
                                   struct str *holder)
{
    struct azure *azure = (struct azure *)backend;
    struct arena *arena = backend->arena;
    struct http_response properties, response;

    if (!fetch_blob(azure, arena, "HEAD", &properties) ||
        (properties.status != 200 && !create_empty_blob(azure)))
        return LOCK_FAILED;
    struct http_request request = blob_request(azure, "PUT", "?comp=lease");
    http_add_header(arena, &request, "x-ms-lease-action", "acquire");
    http_add_header(arena, &request, "x-ms-lease-duration", "-1");
    http_add_header(arena, &request, "x-ms-proposed-lease-id", lock->id);
    if (!azure_send(azure, arena, &request, &response))
        return LOCK_FAILED;
    if (response.status == 409) {
        *holder = holder_in(arena, &properties);
        return LOCK_BUSY;
    }
    if (!http_succeeded(&response)) {
        fail(azure, "taking the lease", &response);
        return LOCK_FAILED;
    }
    azure->lease = lock->id;
    if (set_holder(azure, lock))
        return LOCK_TAKEN;
    release(azure);
    return LOCK_FAILED;
}

static bool azure_unlock(struct backend *backend, const struct lock_info *lock)
{
    struct azure *azure = (struct azure *)backend;

    (void)lock;
    if (!azure->lease)
        return true;
    set_holder(azure, NULL); /* a stale name does no harm, unlike a lease that stays */
    return release(azure);
}

/* The service itself refuses an id that is not the lease's. */
static bool azure_force_unlock(struct backend *backend, const char *id)
{
    struct azure *azure = (struct azure *)backend;
    struct http_response properties;

    if (!fetch_blob(azure, backend->arena, "HEAD", &properties))
        return false;
    struct str holder = holder_in(backend->arena, &properties);
    if (holder.len && !lock_info_is(backend->arena, holder, id))
        return backend_fail_not_holder(backend, holder, id);
    azure->lease = id;
    return azure_unlock(backend, NULL);
}

const struct backend_type backend_azurerm = {
    .name = "azurerm",
    .arguments = arguments,
    .size = sizeof(struct azure),
    .configure = azure_configure,
    .list = azure_list,
    .read = azure_read,
    .write = azure_write,
    .remove = azure_remove,
    .lock = azure_lock,
    .unlock = azure_unlock,
    .force_unlock = azure_force_unlock,
};
