#include "cloud/google/token.h"

#include <errno.h>

#include "base/clock.h"
#include "base/encoding.h"
#include "cloud/jwt.h"
#include "net/url.h"
#include "os/dirs.h"
#include "os/file.h"
#include "value/codec/json.h"

#define STORAGE_SCOPE "https://www.googleapis.com/auth/devstorage.read_write"
#define PLATFORM_SCOPE "https://www.googleapis.com/auth/cloud-platform"
#define METADATA_HOST "169.254.169.254"
enum {
    MAX_FILE_BYTES = 1 << 20,
    LIFETIME_SECONDS = 3600,
    METADATA_SECONDS = 5,
    TOKEN_SECONDS = 60
};

bool google_search_read(struct google_search *search, const char *path, struct str *text)
{
    if (!file_read(search->arena, path, MAX_FILE_BYTES, text))
        return diag_because_errno(search->why, "read", path);
    return encoding_decode(search->arena, *text, text, NULL) ||
           diag_because(search->why, "%s is not in UTF-8", path);
}

bool google_search_ask(struct google_search *search, struct http_request *request, struct str *body)
{
    struct http_response response;

    if (!request->timeout) {
        request->timeout = TOKEN_SECONDS;
        request->retry = (struct retry){.count = 3, .pause = 0.25, .longest_pause = 5};
    }
    bool ok = http_send(search->arena, request, &response) && http_succeeded(&response);
    *body = response.body;
    return ok || diag_because(search->why, "asking %s failed: %s",
                              url_redact(search->arena, request->url),
                              google_error_text(search->arena, &response));
}

/* The service that impersonates spells its reply otherwise than the rest. */
static bool ask_for_token(struct google_search *search, struct http_request request)
{
    struct str body;

    if (!google_search_ask(search, &request, &body))
        return false;
    const struct json *reply = json_parse(search->arena, body, NULL);
    const char *value = json_get_cstr(reply, "access_token"),
               *end = json_get_cstr(reply, "expireTime");
    int64_t lifetime = json_get_int(reply, "expires_in", 0);
    search->token.value = value ? value : json_get_cstr(reply, "accessToken");
    if (!end || !clock_parse(end, &search->token.expires))
        search->token.expires =
            time(NULL) + (lifetime > 0 && lifetime < INT32_MAX ? lifetime : LIFETIME_SECONDS);
    return search->token.value || diag_because(search->why, "%s answered without an access token",
                                               url_redact(search->arena, request.url));
}

static const char *member_or(const struct json *object, const char *name, const char *fallback)
{
    const char *text = json_get_cstr(object, name);

    return text && *text ? text : fallback;
}

static const char *escaped(struct google_search *search, const char *text)
{
    return url_escape(search->arena, str_from(text));
}

static const char *token_url(struct google_search *search, const struct json *credentials)
{
    const char *usual =
        cstr_format(search->arena, "https://oauth2.%s/token", search->session->domain);

    return member_or(credentials, "token_uri", member_or(credentials, "token_url", usual));
}

/* Exchanges the token found so far. */
static bool impersonate(struct google_search *search, const char *url,
                        const struct cstrs *delegates, const char *scope)
{
    struct arena *arena = search->arena;
    struct buf body = {.arena = arena};
    struct json_writer json = {.out = &body};

    json_begin_object(&json);
    json_field_array(&json, "scope");
    json_cstr(&json, scope);
    json_end_array(&json);
    json_field_array(&json, "delegates");
    VEC_EACH (name, delegates)
        json_cstr(&json, strchr(*name, '/')
                             ? *name
                             : cstr_format(arena, "projects/-/serviceAccounts/%s", *name));
    json_end_array(&json);
    json_end_object(&json);
    struct http_request request = {.method = "POST", .url = url, .body = buf_str(&body)};
    http_add_header(arena, &request, "Content-Type", "application/json");
    http_add_bearer(arena, &request, search->token.value);
    return ask_for_token(search, request);
}

static bool from_service_account(struct google_search *search, const struct json *credentials,
                                 const char *scope)
{
    struct arena *arena = search->arena;
    const char *url = token_url(search, credentials);
    struct buf claims = {.arena = arena};
    struct json_writer json = {.out = &claims};
    time_t issued = time(NULL) - 10; /* in case our clock is ahead */

    json_begin_object(&json);
    json_field_cstr(&json, "iss", json_get_cstr(credentials, "client_email"));
    json_field_cstr(&json, "scope", scope);
    json_field_cstr(&json, "aud", url);
    json_field_int(&json, "iat", issued);
    json_field_int(&json, "exp", issued + LIFETIME_SECONDS);
    json_end_object(&json);
    const char *assertion =
        jwt_sign(arena, buf_str(&claims), str_from(json_get_cstr(credentials, "private_key")),
                 json_get_cstr(credentials, "private_key_id"));
    if (!assertion)
        return diag_because(search->why,
                            "the service account's \"private_key\" is no RSA key in PEM");
    const char *form =
        cstr_format(arena, "grant_type=%s&assertion=%s",
                    escaped(search, "urn:ietf:params:oauth:grant-type:jwt-bearer"), assertion);
    return ask_for_token(search, http_form_request(arena, url, form));
}

static bool from_user(struct google_search *search, const struct json *credentials,
                      bool is_external)
{
    const char *id = escaped(search, json_get_cstr(credentials, "client_id"));
    const char *secret = escaped(search, json_get_cstr(credentials, "client_secret"));
    struct buf form = {.arena = search->arena};

    buf_printf(&form, "grant_type=refresh_token&refresh_token=%s",
               escaped(search, json_get_cstr(credentials, "refresh_token")));
    if (!is_external)
        buf_printf(&form, "&client_id=%s&client_secret=%s", id, secret);
    struct http_request request =
        http_form_request(search->arena, token_url(search, credentials), buf_cstr(&form));
    request.username = is_external ? id : NULL;
    request.password = secret;
    return ask_for_token(search, request);
}

static bool from_federation(struct google_search *search, const struct json *credentials,
                            const char *scope)
{
    struct arena *arena = search->arena;
    const char *account = member_or(credentials, "service_account_impersonation_url", NULL);
    const char *project = member_or(credentials, "workforce_pool_user_project", NULL), *subject;
    struct buf form = {.arena = arena};

    if (!google_subject_token(search, credentials, &subject))
        return false;
    buf_printf(&form,
               "grant_type=%s&requested_token_type=%s&audience=%s&scope=%s&subject_token_type=%s"
               "&subject_token=%s",
               escaped(search, "urn:ietf:params:oauth:grant-type:token-exchange"),
               escaped(search, "urn:ietf:params:oauth:token-type:access_token"),
               escaped(search, json_get_cstr(credentials, "audience")),
               escaped(search, account ? PLATFORM_SCOPE : scope),
               escaped(search, json_get_cstr(credentials, "subject_token_type")),
               escaped(search, subject));
    if (project)
        buf_printf(&form, "&options=%s",
                   escaped(search, cstr_format(arena, "{\"userProject\":\"%s\"}",
                                               escaped(search, project))));
    const char *usual = cstr_format(arena, "https://sts.%s/v1/token", search->session->domain);
    struct http_request request =
        http_form_request(arena, member_or(credentials, "token_url", usual), buf_cstr(&form));
    request.username = member_or(credentials, "client_id", NULL);
    request.password = json_get_cstr(credentials, "client_secret");
    return ask_for_token(search, request) &&
           (!account || impersonate(search, account, &(struct cstrs){0}, scope));
}

/* The depth of JSON bounds the recursion. */
static bool from_credentials(struct google_search *search, const struct json *credentials,
                             const char *scope)
{
    const char *type = member_or(credentials, "type", "");
    const struct json *listed = json_get(credentials, "delegates");
    struct cstrs delegates = {0};

    if (cstr_equal(type, "service_account"))
        return from_service_account(search, credentials, scope);
    if (cstr_equal(type, "authorized_user") || cstr_equal(type, "external_account_authorized_user"))
        return from_user(search, credentials, cstr_starts_with(type, "external"));
    if (cstr_equal(type, "external_account"))
        return from_federation(search, credentials, scope);
    if (!cstr_equal(type, "impersonated_service_account"))
        return diag_because(search->why, "tuff does not support credentials of the type \"%.80s\"",
                            type);
    for (size_t i = 0; listed && i < listed->count; i++)
        if (listed->items[i].kind == JSON_STRING)
            VEC_PUSH(search->arena, &delegates, listed->items[i].string.ptr);
    return from_credentials(search, json_get(credentials, "source_credentials"), PLATFORM_SCOPE) &&
           impersonate(search, member_or(credentials, "service_account_impersonation_url", ""),
                       &delegates, scope);
}

static bool from_text(struct google_search *search, struct str text, const char *scope)
{
    const struct json *credentials = json_parse(search->arena, text, NULL);

    search->quota_project = member_or(credentials, "quota_project_id", NULL);
    return credentials
               ? from_credentials(search, credentials, scope)
               : diag_because(search->why,
                              "the credentials are neither JSON nor the path of a file of it");
}

static bool from_metadata(struct google_search *search)
{
    const char *host = env_text("GCE_METADATA_HOST");
    struct http_request request = {
        .url = cstr_format(search->arena,
                           "http://%s/computeMetadata/v1/instance/service-accounts/default/token",
                           host ? host : METADATA_HOST),
        .proxy = "",
        .timeout = METADATA_SECONDS,
        .retry = {.count = 1, .pause = 0.1, .longest_pause = 1},
    };

    http_add_header(search->arena, &request, "Metadata-Flavor", "Google");
    return ask_for_token(search, request) ||
           diag_because(search->why,
                        "none are configured, \"gcloud auth application-default login\" has left "
                        "none, and %s",
                        diags_cause(search->why));
}

/* NULL if there is none. */
static const char *default_file(struct arena *arena)
{
    const char *named = env_text("GOOGLE_APPLICATION_CREDENTIALS");
    const char *usual = home_dir_path(arena, ".config/gcloud/application_default_credentials.json");

    return named ? named : usual && file_exists(usual) ? usual : NULL;
}

static bool from_first_source(struct google_search *search, const char *scope)
{
    const struct google_session *session = search->session;
    const char *path = session->credentials ? session->credentials : default_file(search->arena);
    struct str text = str_from(path);

    if (session->access_token) {
        search->token = (struct oauth_token){session->access_token, time(NULL) + LIFETIME_SECONDS};
        return true;
    }
    if (!path)
        return from_metadata(search);
    if (cstr_starts_with(path, "~/") && env_text("HOME"))
        path = home_dir_path(search->arena, path + 2);
    /* Text that names no file may be a secret, and so is never quoted as a path. */
    return ((session->credentials && !file_exists(path)) ||
            google_search_read(search, path, &text)) &&
           from_text(search, text, scope);
}

bool google_find_token(struct google_session *session, struct diags *why)
{
    struct google_search search = {.session = session, .arena = session->arena, .why = why};

    if (!from_first_source(&search, session->impersonate ? PLATFORM_SCOPE : STORAGE_SCOPE))
        return false;
    if (session->impersonate) {
        const char *url = cstr_format(
            search.arena,
            "https://iamcredentials.%s/v1/projects/-/serviceAccounts/%s:generateAccessToken",
            session->domain, escaped(&search, session->impersonate));
        if (!impersonate(&search, url, &session->delegates, STORAGE_SCOPE))
            return false;
        search.quota_project = NULL;
    }
    session->token = search.token;
    session->quota_project = env_text("GOOGLE_CLOUD_QUOTA_PROJECT")
                                 ? env_text("GOOGLE_CLOUD_QUOTA_PROJECT")
                                 : search.quota_project;
    return true;
}
