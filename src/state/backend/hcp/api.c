/* api: requests to the host, in JSON:API. */
#include "net/url.h"
#include "state/backend/hcp/hcp.h"

void hcp_body_begin(struct hcp_body *body, struct arena *arena, const char *type)
{
    *body = (struct hcp_body){.text.arena = arena, .json.out = &body->text};
    json_begin_object(&body->json);
    json_field_object(&body->json, "data");
    json_field_cstr(&body->json, "type", type);
    json_field_object(&body->json, "attributes");
}

struct str hcp_body_end(struct hcp_body *body)
{
    while (body->json.depth)
        json_end_object(&body->json);
    return buf_str(&body->text);
}

static bool find_api(struct hcp *hcp)
{
    const char *url = NULL;

    if (!hcp->find_host(hcp->base.arena, hcp->host, &url, &hcp->token, hcp->base.why))
        return false;
    if (!hcp->token)
        return diag_because(hcp->base.why, "there is no token for %s. Run \"tuff login %s\"",
                            hcp->host, hcp->host);
    hcp->api_url = url;
    return true;
}

/* A state's address may be elsewhere, and then carries its own authority. */
static bool is_on_api_host(struct arena *arena, const struct hcp *hcp, const char *text)
{
    struct url api, url;

    return url_parse(arena, hcp->api_url, &api) && url_parse(arena, text, &url) &&
           cstr_equal(api.scheme, url.scheme) && cstr_equal(api.host, url.host);
}

bool hcp_send(struct hcp *hcp, struct arena *arena, struct http_request request,
              struct http_response *response)
{
    if (!hcp->api_url && !find_api(hcp))
        return false;
    request.url = url_resolve(arena, hcp->api_url, request.url);
    if (!request.url)
        return diag_because(hcp->base.why, "the host gave a malformed address");
    request.retry = (struct retry){.count = 7, .pause = 0.25, .longest_pause = 30};
    request.follow_redirects = true;
    if (request.method)
        http_add_header(arena, &request, "Content-Type", "application/vnd.api+json");
    if (is_on_api_host(arena, hcp, request.url))
        http_add_bearer(arena, &request, hcp->token);
    return http_send(arena, &request, response) ||
           diag_because(hcp->base.why, "%s", response->error);
}

bool hcp_fail(struct hcp *hcp, const char *action, const struct http_response *response)
{
    const struct json *errors =
        json_get(json_parse(hcp->base.arena, response->body, NULL), "errors");
    const struct json *first = errors && errors->count ? &errors->items[0] : NULL;
    const char *reason = json_get_cstr(first, json_get_cstr(first, "detail") ? "detail" : "title");

    if (response->status == 401)
        reason = "the token is not valid; \"tuff login\" stores another";
    else if (response->status == 404)
        reason = "it does not exist, or the token has no right to it";
    diag_set_cause(hcp->base.why, "%s failed: HTTP %d (%.500s)", action, response->status,
                   reason ? reason : "no reason given");
    backend_note_refusal(&hcp->base, !http_is_busy(response));
    return false;
}

const struct json *hcp_data(struct arena *arena, const struct http_response *response)
{
    return http_succeeded(response) ? json_get(json_parse(arena, response->body, NULL), "data")
                                    : NULL;
}

const char *hcp_attribute(const struct json *data, const char *name)
{
    return json_get_cstr(json_get(data, "attributes"), name);
}
