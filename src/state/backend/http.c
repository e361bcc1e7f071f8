/* http: a state behind a REST endpoint, locked through two more if they are given. */
#include "net/http.h"

#include <ctype.h>
#include <strings.h>

#include "base/digest.h"
#include "net/url.h"
#include "state/backend/backend.h"
#include "state/file/file.h"

enum { DEFAULT_RETRIES = 2, DEFAULT_MIN_WAIT = 1, DEFAULT_MAX_WAIT = 30 };

struct endpoint {
    const char *method, *url;
};

struct rest {
    struct backend base;
    struct http_request common;
    struct endpoint update, lock, unlock;
    const char *lock_id; /* while it is held */
};

static const struct backend_argument arguments[] = {
    {"address", &type_string},
    {"update_method", &type_string},
    {"lock_address", &type_string},
    {"lock_method", &type_string},
    {"unlock_address", &type_string},
    {"unlock_method", &type_string},
    {"username", &type_string},
    {"password", &type_string},
    {"skip_cert_verification", &type_bool},
    {"retry_max", &type_number},
    {"retry_wait_min", &type_number},
    {"retry_wait_max", &type_number},
    {"client_ca_certificate_pem", &type_string},
    {"client_certificate_pem", &type_string},
    {"client_private_key_pem", &type_string},
    {"headers", &type_map_of_string, .opentofu = true},
    {0},
};

static bool check_endpoint(struct backend *backend, struct endpoint *endpoint, const char *argument,
                           const char *usual_method)
{
    struct url url;

    if (!endpoint->method)
        endpoint->method = usual_method;
    if (!hcl_is_identifier(str_from(endpoint->method)))
        return diag_because(backend->why, "the method for \"%s\" must be one word", argument);
    if (!endpoint->url || (url_parse(backend->arena, endpoint->url, &url) &&
                           (cstr_equal(url.scheme, "http") || cstr_equal(url.scheme, "https"))))
        return true;
    return diag_because(backend->why, "\"%s\" must be an http or https URL", argument);
}

static struct http_request common_request(const struct value *config)
{
    int64_t retries = setting_number(config, "retry_max", "TF_HTTP_RETRY_MAX", DEFAULT_RETRIES);
    int64_t least =
        setting_number(config, "retry_wait_min", "TF_HTTP_RETRY_WAIT_MIN", DEFAULT_MIN_WAIT);
    int64_t most =
        setting_number(config, "retry_wait_max", "TF_HTTP_RETRY_WAIT_MAX", DEFAULT_MAX_WAIT);

    return (struct http_request){
        .username = setting_text(config, "username", "TF_HTTP_USERNAME"),
        .password = setting_text(config, "password", "TF_HTTP_PASSWORD"),
        .tls.insecure = setting_flag(config, "skip_cert_verification", NULL, false),
        .tls.ca_pem = str_from(
            setting_text(config, "client_ca_certificate_pem", "TF_HTTP_CLIENT_CA_CERTIFICATE_PEM")),
        .tls.client_cert_pem = str_from(
            setting_text(config, "client_certificate_pem", "TF_HTTP_CLIENT_CERTIFICATE_PEM")),
        .tls.client_key_pem = str_from(
            setting_text(config, "client_private_key_pem", "TF_HTTP_CLIENT_PRIVATE_KEY_PEM")),
        .retry.count = retries > 0 ? (unsigned)retries : 0,
        .retry.pause = least > 0 ? (double)least : 0.5,
        .retry.longest_pause = most > 0 ? (double)most : DEFAULT_MAX_WAIT,
        .max_bytes = STATE_MAX_BYTES,
    };
}

static bool read_headers(struct rest *rest, const struct value *headers)
{
    for (size_t i = 0; value_is_present(headers) && i < headers->count; i++) {
        const char *name = headers->keys[i].ptr;
        if (strcasecmp(name, "Content-Type") == 0 || strcasecmp(name, "Content-MD5") == 0)
            return diag_because(rest->base.why, "\"headers\" cannot set %s", name);
        if (rest->common.username && strcasecmp(name, "Authorization") == 0)
            return diag_because(rest->base.why,
                                "\"username\" and an Authorization header exclude each other");
        if (value_is_present(headers->items[i]))
            http_add_header(rest->base.arena, &rest->common, name,
                            value_as_str(headers->items[i]).ptr);
    }
    rest->common.headers.capacity = rest->common.headers.len; /* so that adding one copies them */
    return true;
}

/* These change from one job to the next, and say nothing of which state is meant. */
static bool is_credential(struct arena *arena, struct str name)
{
    static const char *const endings[] = {"token",     "secret",     "password", "passwd",
                                          "signature", "credential", "apikey",   "api_key",
                                          "api-key",   "expires"};
    static const char *const names[] = {"auth", "code", "jwt", "se", "sig", "st", "x-amz-date"};
    char *lower = arena_alloc(arena, name.len + 1);

    for (size_t i = 0; i < name.len; i++)
        lower[i] = (char)tolower((unsigned char)name.ptr[i]);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (cstr_ends_with(lower, endings[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (cstr_equal(lower, names[i]))
            return true;
    return false;
}

static const char *without_credentials(struct arena *arena, const char *address)
{
    struct cstrs kept = {0};
    struct url url;

    if (!url_parse(arena, address, &url))
        return "";
    struct str rest = str_from(url.query), param, name, value;
    for (bool more = rest.len > 0; more;) {
        more = str_cut(rest, STR("&"), &param, &rest);
        str_cut(param, STR("="), &name, &value);
        if (!is_credential(arena, name))
            VEC_PUSH(arena, &kept, str_to_cstr(arena, param));
    }
    url.userinfo = NULL;
    url.query = cstrs_join(arena, &kept, "&");
    return url_text(arena, &url);
}

static bool rest_configure(struct backend *backend, const struct backend_spec *spec)
{
    struct rest *rest = (struct rest *)backend;
    const struct value *config = spec->config;

    rest->common = common_request(config);
    rest->update = (struct endpoint){setting_text(config, "update_method", "TF_HTTP_UPDATE_METHOD"),
                                     setting_text(config, "address", "TF_HTTP_ADDRESS")};
    rest->lock = (struct endpoint){setting_text(config, "lock_method", "TF_HTTP_LOCK_METHOD"),
                                   setting_text(config, "lock_address", "TF_HTTP_LOCK_ADDRESS")};
    rest->unlock =
        (struct endpoint){setting_text(config, "unlock_method", "TF_HTTP_UNLOCK_METHOD"),
                          setting_text(config, "unlock_address", "TF_HTTP_UNLOCK_ADDRESS")};
    if (!rest->update.url)
        return diag_because(backend->why, "\"address\" is required");
    if (!rest->common.tls.client_cert_pem.len != !rest->common.tls.client_key_pem.len)
        return diag_because(backend->why,
                            "\"client_certificate_pem\" and \"client_private_key_pem\" must "
                            "be given together");
    backend->location = url_redact(backend->arena, rest->update.url);
    backend->first_location = url_redact_as_parsed(backend->arena, rest->update.url);
    backend->server = without_credentials(backend->arena, rest->update.url);
    return read_headers(rest, value_get(config, "headers")) &&
           check_endpoint(backend, &rest->update, "address", "POST") &&
           check_endpoint(backend, &rest->lock, "lock_address", "LOCK") &&
           check_endpoint(backend, &rest->unlock, "unlock_address", "UNLOCK");
}

static bool call(struct rest *rest, struct arena *arena, struct endpoint endpoint, struct str body,
                 struct http_response *response)
{
    struct http_request request = rest->common;

    request.method = endpoint.method;
    request.url = endpoint.url;
    request.body = body;
    request.follow_redirects = true;
    if (body.len) {
        http_add_header(arena, &request, "Content-Type", "application/json");
        http_add_header(arena, &request, "Content-MD5", digest_base64(arena, DIGEST_MD5, body));
    }
    if (http_send(arena, &request, response))
        return true;
    /* The reason would name what was taken for the host and the port. */
    return diag_because(rest->base.why, "%s",
                        url_is_ambiguous(endpoint.url) ? "the request failed" ESCAPING_ADVICE
                                                       : response->error);
}

/* The reply's text is left out, because a server may quote the state in it. */
static bool fail_with_status(struct rest *rest, const char *method, int status)
{
    return diag_because(rest->base.why, "the server answered %s with HTTP %d%s", method, status,
                        status == 401 || status == 403 ? ", so check the username and password"
                                                       : "");
}

static bool rest_read(struct backend *backend, struct arena *arena, struct str *text)
{
    struct rest *rest = (struct rest *)backend;
    struct http_response response;

    if (!call(rest, arena, (struct endpoint){"GET", rest->update.url}, STR(""), &response))
        return false;
    *text = response.status == 200 ? response.body : STR("");
    if (response.as_stranger && !text->len)
        return diag_because(
            backend->why,
            "it redirects to %s, which is not sent the credentials and answered with "
            "HTTP %d. If that server is the right one, make it the \"address\"",
            url_redact(arena, response.url), response.status);
    return response.status == 200 || response.status == 204 || response.status == 404 ||
           fail_with_status(rest, "GET", response.status);
}

static bool send_json(struct rest *rest, struct endpoint endpoint, struct str body)
{
    struct http_response response;

    return call(rest, rest->base.arena, endpoint, body, &response) &&
           (http_succeeded(&response) || fail_with_status(rest, endpoint.method, response.status));
}

static bool rest_write(struct backend *backend, struct str text)
{
    struct rest *rest = (struct rest *)backend;
    struct endpoint endpoint = rest->update;

    if (rest->lock_id)
        endpoint.url = url_with_param(backend->arena, endpoint.url, "ID", rest->lock_id);
    return send_json(rest, endpoint, text);
}

static enum lock_result rest_lock(struct backend *backend, const struct lock_info *lock,
                                  struct str *holder)
{
    struct rest *rest = (struct rest *)backend;
    struct http_response response;

    if (!rest->lock.url)
        return LOCK_TAKEN;
    if (!call(rest, backend->arena, rest->lock, lock_info_json(backend->arena, lock), &response))
        return LOCK_FAILED;
    if (response.status == 409 || response.status == 423) {
        *holder = response.body;
        if (!lock_info_is(backend->arena, *holder, lock->id))
            return LOCK_BUSY;
    } else if (!http_succeeded(&response)) {
        fail_with_status(rest, rest->lock.method, response.status);
        backend_note_refusal(backend, !http_is_busy(&response));
        return LOCK_FAILED;
    }
    rest->lock_id = lock->id;
    return LOCK_TAKEN;
}

static bool rest_unlock(struct backend *backend, const struct lock_info *lock)
{
    struct rest *rest = (struct rest *)backend;

    return !rest->lock_id || !rest->unlock.url ||
           send_json(rest, rest->unlock, lock_info_json(backend->arena, lock));
}

static bool rest_force_unlock(struct backend *backend, const char *id)
{
    struct rest *rest = (struct rest *)backend;
    struct lock_info lock = lock_info_new(backend->arena, "force-unlock", backend->location);

    if (!rest->unlock.url)
        return diag_because(backend->why, "it has no \"unlock_address\"");
    lock.id = id;
    return send_json(rest, rest->unlock, lock_info_json(backend->arena, &lock));
}

const struct backend_type backend_http = {
    .name = "http",
    .arguments = arguments,
    .size = sizeof(struct rest),
    .configure = rest_configure,
    .read = rest_read,
    .write = rest_write,
    .lock = rest_lock,
    .unlock = rest_unlock,
    .force_unlock = rest_force_unlock,
};
