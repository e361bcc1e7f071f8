#include "install/fetch/login.h"

#include <errno.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/digest.h"
#include "cloud/jwt.h"
#include "net/callback.h"
#include "net/url.h"

enum { FIRST_PORT = 1024, LAST_PORT = 65535, VERIFIER_BYTES = 32, TIMEOUT_SECONDS = 60 };

struct grant {
    struct arena *arena;
    const struct json *client;
    const char *id, *authorize_url, *token_url;
    const char *redirect, *state, *verifier;
};

static const char *endpoint(struct arena *arena, const struct remote_service *service,
                            const char *name)
{
    const char *given = json_get_cstr(service->description, name);

    return given ? url_resolve(arena, service->origin, given) : NULL;
}

static int port_bound(const struct json *client, size_t index, int fallback)
{
    const struct json *ports = json_get(client, "ports");
    int64_t port;

    return ports && ports->count == 2 && str_to_int64(ports->items[index].raw, &port) &&
                   port >= FIRST_PORT && port <= LAST_PORT
               ? (int)port
               : fallback;
}

static const char *authorization_url(const struct grant *grant)
{
    struct arena *arena = grant->arena;
    const struct json *listed = json_get(grant->client, "scopes");
    struct cstrs scopes = {0};

    for (size_t i = 0; listed && i < listed->count; i++)
        if (listed->items[i].kind == JSON_STRING)
            VEC_PUSH(arena, &scopes, listed->items[i].string.ptr);
    const struct http_header parameters[] = {
        {"response_type", "code"},
        {"client_id", grant->id},
        {"redirect_uri", grant->redirect},
        {"state", grant->state},
        {"code_challenge",
         jwt_base64(arena, digest_of(arena, DIGEST_SHA256, str_from(grant->verifier)))},
        {"code_challenge_method", "S256"},
        {"scope", cstrs_join(arena, &scopes, " ")},
    };
    const char *url = grant->authorize_url;
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        if (*parameters[i].value)
            url = url_with_param(arena, url, parameters[i].name, parameters[i].value);
    return url;
}

static bool redeem(const struct grant *grant, const char *target, const char **token,
                   struct diags *why)
{
    struct arena *arena = grant->arena;
    struct url answer = {.query = strchr(target, '?') + 1};
    const char *code = url_take_param(arena, &answer, "code");
    struct http_response response;

    if (!cstr_equal(url_take_param(arena, &answer, "state"), grant->state))
        return diag_because(why, "the browser came back from another login than this one");
    if (!code)
        return diag_because(why, "the host did not grant the login");
    struct http_request request = http_form_request(
        arena, grant->token_url,
        cstr_format(arena,
                    "grant_type=authorization_code&code=%s&code_verifier=%s&client_id=%s"
                    "&redirect_uri=%s",
                    url_escape(arena, str_from(code)), grant->verifier,
                    url_escape(arena, str_from(grant->id)),
                    url_escape(arena, str_from(grant->redirect))));
    request.timeout = TIMEOUT_SECONDS;
    if (!http_send(arena, &request, &response))
        return diag_because(why, "%s", response.error);
    *token = json_get_cstr(json_parse(arena, response.body, NULL), "access_token");
    return (http_succeeded(&response) && *token) ||
           diag_because(why, "the host gave no token, with status %d", response.status);
}

bool login_by_browser(struct installer *installer, const struct remote_service *service,
                      const char **token, struct diags *why)
{
    struct arena *arena = installer->arena;
    struct grant grant = {
        .arena = arena,
        .client = service->description,
        .id = json_get_cstr(service->description, "client"),
        .authorize_url = endpoint(arena, service, "authz"),
        .token_url = endpoint(arena, service, "token"),
        .state = bytes_random_uuid(arena),
        .verifier = jwt_base64(arena, bytes_random(arena, VERIFIER_BYTES)),
    };
    int port = port_bound(grant.client, 0, FIRST_PORT);

    if (!grant.id || !grant.authorize_url || !grant.token_url)
        return diag_because(
            why, "the host offers no login by authorization code, which is the only kind tuff has");
    int listener = callback_listen(&port, port_bound(grant.client, 1, LAST_PORT));
    if (listener < 0)
        return diag_because(why, "cannot listen for the browser's return: %s", strerror(errno));
    grant.redirect = cstr_format(arena, "http://localhost:%d/login", port);
    installer_say(installer, "Open this address in a browser on this machine:\n\n    %s\n",
                  authorization_url(&grant));
    const char *target = callback_await(arena, listener, "/login?",
                                        "You can close this page and go back to tuff.\n");
    close(listener);
    return target ? redeem(&grant, target, token, why) : diag_because(why, "it was interrupted");
}

bool login_check_token(struct arena *arena, const char *api_url, const char *token,
                       const char **user, struct diags *why)
{
    struct http_request request = {.url = cstr_format(arena, "%saccount/details", api_url),
                                   .timeout = TIMEOUT_SECONDS};
    struct http_response response;

    http_add_bearer(arena, &request, token);
    if (!http_send(arena, &request, &response))
        return diag_because(why, "%s", response.error);
    const struct json *data = json_get(json_parse(arena, response.body, NULL), "data");
    *user = str_from(json_get_cstr(json_get(data, "attributes"), "username")).ptr;
    return http_succeeded(&response) ||
           diag_because(why, "the host refused the token, with status %d", response.status);
}
