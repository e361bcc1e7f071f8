#include "install/fetch/remote.h"

#include "install/settings/credentials.h"
#include "install/settings/rc_syntax.h"
#include "net/url.h"
#include "os/dirs.h"

enum { DEFAULT_RETRIES = 3, MOST_RETRIES = 20, DEFAULT_TIMEOUT_SECONDS = 30 };

static int64_t env_number(const char *name, int64_t fallback)
{
    int64_t number;
    return str_to_int64(str_from(env_text(name)), &number) && number >= 0 ? number : fallback;
}

struct download {
    const struct install_observer *observer;
    const char *label;
};

static void on_progress(void *context, size_t received, size_t expected)
{
    const struct download *download = context;
    download->observer->on_download(download->observer->context, download->label, received,
                                    expected);
}

static const char *describe_refusal(struct arena *arena, const struct remote_request *request,
                                    int status)
{
    const char *said =
        cstr_format(arena, "%s answered with status %d", url_redact(arena, request->url), status);
    if (!request->token_host || (status != 401 && status != 403))
        return said;
    return cstr_format(arena,
                       "%s; give a valid token for %s in a credentials block of the CLI "
                       "configuration or in a TF_TOKEN_ variable",
                       said, request->token_host);
}

bool remote_get(struct installer *installer, const struct remote_request *request,
                struct http_response *response, struct diags *why)
{
    struct arena *arena = installer->arena;
    struct download download = {&installer->observer, request->label};
    int64_t retries = env_number("TF_REGISTRY_DISCOVERY_RETRY", DEFAULT_RETRIES);
    struct http_request http = {
        .url = request->url,
        .retry = {.count = retries < MOST_RETRIES ? (unsigned)retries : MOST_RETRIES,
                  .pause = 0.5,
                  .longest_pause = 30},
        .follow_redirects = true,
        .use_netrc = request->use_netrc,
        .download_to = request->download_to,
    };
    if (request->download_to) {
        http.max_bytes = DOWNLOAD_MAX_BYTES;
        http.on_progress = on_progress;
        http.context = &download;
    } else {
        http.timeout = (double)env_number("TF_REGISTRY_CLIENT_TIMEOUT", DEFAULT_TIMEOUT_SECONDS);
    }

    *response = (struct http_response){0};
    const char *token = NULL;
    if (request->token_host && !credentials_token(installer, request->token_host, &token, why))
        return false;
    if (token)
        http_add_bearer(arena, &http, token);
    if (!http_send(arena, &http, response))
        return diag_because(why, "the request for %s failed: %s", url_redact(arena, request->url),
                            response->error);
    return http_succeeded(response) ||
           diag_because(why, "%s", describe_refusal(arena, request, response->status));
}

static bool parse_object(struct arena *arena, const struct http_response *response,
                         const struct json **document, struct diags *why)
{
    *document = json_parse(arena, response->body, NULL);
    if (*document && (*document)->kind == JSON_OBJECT)
        return true;
    return diag_because(why, "%s did not answer with a JSON object",
                        url_redact(arena, response->url));
}

bool remote_get_json(struct installer *installer, const char *url, const char *token_host,
                     struct http_response *response, const struct json **document,
                     struct diags *why)
{
    return remote_get(installer, &(struct remote_request){.url = url, .token_host = token_host},
                      response, why) &&
           parse_object(installer->arena, response, document, why);
}

struct discovery {
    pthread_mutex_t lock; /* held during the request, so that a host is asked once */
    struct http_response response;
    const struct json *services;
    struct diags why;
};

static const struct discovery *discover(struct installer *installer, const char *host,
                                        const char *url)
{
    pthread_mutex_lock(&installer->hosts_lock);
    struct discovery *found = map_get(&installer->discovered, host);
    if (!found) {
        found = NEW(installer->arena, struct discovery);
        *found =
            (struct discovery){.lock = PTHREAD_MUTEX_INITIALIZER, .why.arena = installer->arena};
        map_put(installer->arena, &installer->discovered, host, found);
    }
    pthread_mutex_unlock(&installer->hosts_lock);

    pthread_mutex_lock(&found->lock);
    if (!found->services && !found->why.errors)
        remote_get_json(installer, url, host, &found->response, &found->services, &found->why);
    pthread_mutex_unlock(&found->lock);
    return found;
}

bool remote_find_service(struct installer *installer, const char *host, const char *name,
                         struct remote_service *service, struct diags *why)
{
    *service = (struct remote_service){
        .origin = cstr_format(installer->arena, "https://%s/.well-known/terraform.json", host)};
    if (map_get(&installer->config->services, host))
        return true;
    const struct discovery *found = discover(installer, host, service->origin);
    if (found->why.errors)
        return diag_because(why, "%s", diags_cause(&found->why));
    *service = (struct remote_service){json_get(found->services, name), found->response.url};
    return true;
}

bool remote_service_url(struct installer *installer, const char *host, const char *service,
                        const char *path, const char **url, struct diags *why)
{
    struct arena *arena = installer->arena;
    struct remote_service found;
    if (!remote_find_service(installer, host, service, &found, why))
        return false;
    const char *base = found.description && found.description->kind == JSON_STRING
                           ? found.description->string.ptr
                           : rc_get_text(map_get(&installer->config->services, host), service);
    base = base ? url_resolve(arena, found.origin, base) : NULL;
    if (!base)
        return diag_because(why, "the host %s does not offer the service %s", host, service);
    *url = cstr_format(arena, "%s%s%s", base, cstr_ends_with(base, "/") ? "" : "/", path);
    return true;
}
