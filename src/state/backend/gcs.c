/*
 * gcs: a state in a bucket of Google Cloud Storage, locked by an object beside it.
 *
 * To people, as in Terraform, the lock's id is the generation of that object.
 */
#include "base/bytes.h"
#include "base/digest.h"
#include "cloud/google/storage.h"
#include "net/url.h"
#include "os/dirs.h"
#include "os/file.h"
#include "state/backend/backend.h"
#include "state/file/file.h"
#include "value/codec/json.h"

#define STATE_SUFFIX ".tfstate"
enum { CUSTOMER_KEY_BYTES = 32, MAX_KEY_FILE_BYTES = 4096 };

struct gcs {
    struct backend base;
    struct google_bucket bucket;
    const char *prefix; /* with its slash, or "" */
    const char *state, *lock;
    const char *kms_key;
    struct http_headers key_headers;
};

static const struct backend_argument arguments[] = {
    {"access_token", &type_string},
    {"bucket", &type_string},
    {"credentials", &type_string},
    {"encryption_key", &type_string},
    {"impersonate_service_account", &type_string},
    {"impersonate_service_account_delegates", &type_list_of_string},
    {"kms_encryption_key", &type_string},
    {"prefix", &type_string},
    {"storage_custom_endpoint", &type_string},
    {"universe_domain", &type_string, .opentofu = true},
    {0},
};

/* Or else from GOOGLE_BACKEND_`variable`, or from GOOGLE_`variable`, which the provider shares. */
static const char *google_setting(struct arena *arena, const struct value *config, const char *name,
                                  const char *variable)
{
    const char *text =
        setting_text(config, name, cstr_format(arena, "GOOGLE_BACKEND_%s", variable));

    return text ? text : env_text(cstr_format(arena, "GOOGLE_%s", variable));
}

static bool read_encryption(struct gcs *gcs, const struct value *config)
{
    struct arena *arena = gcs->base.arena;
    const char *given = setting_text(config, "encryption_key", "GOOGLE_ENCRYPTION_KEY");
    struct str encoded, key;

    gcs->kms_key = setting_text(config, "kms_encryption_key", "GOOGLE_KMS_ENCRYPTION_KEY");
    if (!given)
        return true;
    if (gcs->kms_key)
        return diag_because(gcs->base.why,
                            "\"encryption_key\" and \"kms_encryption_key\" exclude each other");
    if (!file_read(arena, given, MAX_KEY_FILE_BYTES, &encoded))
        encoded = str_from(given);
    if (!bytes_from_base64(arena, encoded, &key) || key.len != CUSTOMER_KEY_BYTES)
        return diag_because(gcs->base.why, "\"encryption_key\" must be 32 bytes in base64");
    VEC_PUSH(arena, &gcs->key_headers, {"x-goog-encryption-algorithm", "AES256"});
    VEC_PUSH(arena, &gcs->key_headers, {"x-goog-encryption-key", bytes_to_base64(arena, key).ptr});
    VEC_PUSH(arena, &gcs->key_headers,
             {"x-goog-encryption-key-sha256", digest_base64(arena, DIGEST_SHA256, key)});
    return true;
}

static struct google_session session_of(struct arena *arena, const struct value *config)
{
    const char *domain = setting_text(config, "universe_domain", "GOOGLE_BACKEND_UNIVERSE_DOMAIN");

    if (!domain)
        domain = env_text("GOOGLE_CLOUD_UNIVERSE_DOMAIN");
    return (struct google_session){
        .arena = arena,
        .domain = domain ? domain : GOOGLE_DOMAIN,
        .access_token = setting_text(config, "access_token", "GOOGLE_OAUTH_ACCESS_TOKEN"),
        .credentials = google_setting(arena, config, "credentials", "CREDENTIALS"),
        .impersonate = google_setting(arena, config, "impersonate_service_account",
                                      "IMPERSONATE_SERVICE_ACCOUNT"),
        .delegates = setting_texts(arena, config, "impersonate_service_account_delegates"),
    };
}

static bool gcs_configure(struct backend *backend, const struct backend_spec *spec)
{
    struct gcs *gcs = (struct gcs *)backend;
    struct arena *arena = backend->arena;
    const char *bucket = setting_text(spec->config, "bucket", NULL);
    const char *prefix = str_from(setting_text(spec->config, "prefix", NULL)).ptr;

    if (!bucket)
        return diag_because(backend->why, "\"bucket\" is required");
    prefix = filepath_clean(arena, cstr_format(arena, "./%s", prefix));
    gcs->prefix = cstr_equal(prefix, ".") ? "" : cstr_format(arena, "%s/", prefix);
    gcs->state = cstr_format(arena, "%s%s" STATE_SUFFIX, gcs->prefix, backend->workspace);
    gcs->lock = cstr_format(arena, "%s%s.tflock", gcs->prefix, backend->workspace);
    gcs->bucket.session = session_of(arena, spec->config);
    if (!google_bucket_locate(&gcs->bucket, bucket,
                              google_setting(arena, spec->config, "storage_custom_endpoint",
                                             "STORAGE_CUSTOM_ENDPOINT")))
        return diag_because(backend->why, "the storage endpoint is not a URL");
    backend->location = cstr_format(arena, "gs://%s/%s", bucket, gcs->state);
    backend->server = gcs->bucket.objects_url;
    return read_encryption(gcs, spec->config);
}

static bool call(struct gcs *gcs, struct arena *arena, struct http_request request,
                 struct http_response *response)
{
    return google_send(&gcs->bucket.session, arena, &request, response) ||
           diag_because(gcs->base.why, "%s", response->error);
}

static bool fail(struct gcs *gcs, const char *action, const struct http_response *response)
{
    diag_set_cause(gcs->base.why, "%s failed: %s", action,
                   google_error_text(gcs->base.arena, response));
    backend_note_refusal(&gcs->base, !http_is_busy(response));
    return false;
}

static bool list_objects(struct gcs *gcs, const char *prefix, struct cstrs *objects)
{
    return google_bucket_list(&gcs->bucket, prefix, false, objects, gcs->base.why);
}

static bool gcs_list(struct backend *backend, struct cstrs *names)
{
    struct gcs *gcs = (struct gcs *)backend;
    struct cstrs objects = {0};

    if (!list_objects(gcs, gcs->prefix, &objects))
        return false;
    VEC_EACH (object, &objects) {
        struct str name = str_from(*object + strlen(gcs->prefix));
        if (str_ends_with(name, STR(STATE_SUFFIX)))
            VEC_PUSH(
                backend->arena, names,
                str_to_cstr(backend->arena, str_slice(name, 0, name.len - strlen(STATE_SUFFIX))));
    }
    return true;
}

static struct http_request download(const struct gcs *gcs, const char *object)
{
    return (struct http_request){
        .url = url_with_param(gcs->base.arena, google_object_url(&gcs->bucket, object), "alt",
                              "media"),
        .max_bytes = STATE_MAX_BYTES,
    };
}

/* A missing bucket, or a proxy, also gives a 404. So only a listing shows that there is no state.
 */
static bool gcs_read(struct backend *backend, struct arena *arena, struct str *text)
{
    struct gcs *gcs = (struct gcs *)backend;
    struct http_request request = download(gcs, gcs->state);
    struct http_response response;
    struct cstrs objects = {0};

    VEC_APPEND(arena, &request.headers, &gcs->key_headers);
    if (!call(gcs, arena, request, &response))
        return false;
    *text = response.status == 200 ? response.body : STR("");
    if (response.status == 404 && !list_objects(gcs, gcs->state, &objects))
        return false;
    return response.status == 200 ||
           (response.status == 404 && !cstrs_contain(&objects, gcs->state)) ||
           fail(gcs, "reading the state", &response);
}

/* The object's description and then its contents, in `arena`. */
static struct http_request upload(const struct gcs *gcs, struct arena *arena, const char *object,
                                  struct str contents)
{
    const char *boundary = bytes_random_uuid(arena);
    struct buf body = {.arena = arena};
    struct json_writer json = {.out = &body};

    buf_reserve(&body, contents.len + strlen(object) + 1024);
    buf_printf(&body, "--%s\r\nContent-Type: application/json\r\n\r\n", boundary);
    json_begin_object(&json);
    json_field_cstr(&json, "name", object);
    json_field_cstr(&json, "md5Hash", digest_base64(arena, DIGEST_MD5, contents));
    json_end_object(&json);
    buf_printf(&body, "\r\n--%s\r\nContent-Type: application/json\r\n\r\n", boundary);
    buf_add(&body, contents);
    buf_printf(&body, "\r\n--%s--\r\n", boundary);

    const char *url = url_with_param(arena, gcs->bucket.upload_url, "uploadType", "multipart");
    struct http_request request = {.method = "POST",
                                   .url = url_with_param(arena, url, "name", object),
                                   .body = buf_str(&body)};
    http_add_header(arena, &request, "Content-Type",
                    cstr_format(arena, "multipart/related; boundary=%s", boundary));
    return request;
}

static bool gcs_write(struct backend *backend, struct str text)
{
    struct gcs *gcs = (struct gcs *)backend;
    struct arena *arena = arena_new();
    struct http_request request = upload(gcs, arena, gcs->state, text);
    struct http_response response;

    VEC_APPEND(arena, &request.headers, &gcs->key_headers);
    if (gcs->kms_key)
        request.url = url_with_param(arena, request.url, "kmsKeyName", gcs->kms_key);
    bool ok = call(gcs, arena, request, &response) &&
              (http_succeeded(&response) || fail(gcs, "writing the state", &response));
    arena_free(arena);
    return ok;
}

/* Finding it gone, or replaced, means that an earlier attempt got through. */
static bool delete_object(struct gcs *gcs, const char *url)
{
    struct http_response response;

    return call(gcs, gcs->base.arena, (struct http_request){.method = "DELETE", .url = url},
                &response) &&
           (http_succeeded(&response) || response.status == 404 || response.status == 412 ||
            fail(gcs, "deleting an object", &response));
}

static bool gcs_remove(struct backend *backend)
{
    struct gcs *gcs = (struct gcs *)backend;

    return delete_object(gcs, google_object_url(&gcs->bucket, gcs->state));
}

struct gcs_holder {
    const char *id, *generation;
    struct str json; /* with the generation as its id; empty if there is no lock */
};

static bool read_holder(struct gcs *gcs, struct gcs_holder *holder)
{
    struct arena *arena = gcs->base.arena;
    struct http_response response;

    *holder = (struct gcs_holder){0};
    if (!call(gcs, arena, download(gcs, gcs->lock), &response))
        return false;
    if (response.status == 404)
        return true;
    holder->generation = http_header(&response, "x-goog-generation");
    if (response.status != 200 || !holder->generation)
        return fail(gcs, "reading the lock", &response);
    struct lock_info info = lock_info_parse(arena, response.body);
    holder->id = info.id;
    info.id = holder->generation;
    holder->json = lock_info_json(arena, &info);
    return true;
}

static enum lock_result gcs_lock(struct backend *backend, const struct lock_info *lock,
                                 struct str *json)
{
    struct gcs *gcs = (struct gcs *)backend;
    struct arena *arena = backend->arena;
    struct http_request request = upload(gcs, arena, gcs->lock, lock_info_json(arena, lock));
    struct http_response response;
    struct gcs_holder holder;

    request.url = url_with_param(arena, request.url, "ifGenerationMatch", "0");
    if (!call(gcs, arena, request, &response))
        return LOCK_FAILED;
    if (http_succeeded(&response))
        return LOCK_TAKEN;
    if (response.status != 412) {
        fail(gcs, "writing the lock", &response);
        return LOCK_FAILED;
    }
    if (!read_holder(gcs, &holder))
        return LOCK_FAILED;
    *json = holder.json;
    return cstr_equal(holder.id, lock->id) ? LOCK_TAKEN : LOCK_BUSY;
}

static bool gcs_force_unlock(struct backend *backend, const char *id)
{
    struct gcs *gcs = (struct gcs *)backend;
    struct gcs_holder holder;

    if (!read_holder(gcs, &holder))
        return false;
    if (!cstr_equal(id, holder.id) && !cstr_equal(id, holder.generation))
        return backend_fail_not_holder(backend, holder.json, id);
    return delete_object(gcs,
                         url_with_param(backend->arena, google_object_url(&gcs->bucket, gcs->lock),
                                        "ifGenerationMatch", holder.generation));
}

static bool gcs_unlock(struct backend *backend, const struct lock_info *lock)
{
    return gcs_force_unlock(backend, lock->id);
}

const struct backend_type backend_gcs = {
    .name = "gcs",
    .arguments = arguments,
    .size = sizeof(struct gcs),
    .configure = gcs_configure,
    .list = gcs_list,
    .read = gcs_read,
    .write = gcs_write,
    .remove = gcs_remove,
    .lock = gcs_lock,
    .unlock = gcs_unlock,
    .force_unlock = gcs_force_unlock,
};
