#include "net/http.h"

#include "net/http_transfer.h"
#include "net/url.h"

enum { MAX_REDIRECTS = 10 };

void http_add_header(struct arena *arena, struct http_request *request, const char *name,
                     const char *value)
{
    VEC_PUSH(arena, &request->headers, {name, value});
}

void http_add_bearer(struct arena *arena, struct http_request *request, const char *token)
{
    http_add_header(arena, request, "Authorization", cstr_format(arena, "Bearer %s", token));
}

struct http_request http_form_request(struct arena *arena, const char *url, const char *form)
{
    struct http_request request = {.method = "POST", .url = url, .body = str_from(form)};

    http_add_header(arena, &request, "Content-Type", "application/x-www-form-urlencoded");
    return request;
}

const char *http_header(const struct http_response *response, const char *name)
{
    VEC_EACH (header, &response->headers)
        if (strcasecmp(header->name, name) == 0)
            return header->value;
    return NULL;
}

static bool send_with_retries(struct arena *arena, const struct http_request *request,
                              struct http_response *response)
{
    for (struct retry retry = request->retry;;) {
        enum transfer_outcome outcome = http_transfer(arena, request, response);
        bool may_pass =
            outcome == TRANSFER_BROKEN || (outcome == TRANSFER_DONE && http_is_busy(response));
        int64_t asked;
        bool told =
            str_to_int64(str_from(http_header(response, "retry-after")), &asked) && asked >= 0;
        if (!may_pass || !(told ? retry_after(&retry, (double)asked) : retry_again(&retry)))
            return outcome == TRANSFER_DONE;
    }
}

/* After the other kinds a write would be sent again as a GET, and so seem to have worked. */
static bool is_redirect(const struct http_request *request, const struct http_response *response)
{
    int status = response->status;
    bool reads = !request->method || cstr_equal(request->method, "GET") ||
                 cstr_equal(request->method, "HEAD");

    return (status == 307 || status == 308 || (reads && status >= 301 && status <= 303)) &&
           http_header(response, "location");
}

/* The same origin, or the same host over https instead of http. */
static bool is_same_party(struct arena *arena, const struct url *from, const struct url *to)
{
    const char *from_port, *to_port, *usual = cstr_equal(to->scheme, "https") ? "443" : "80";

    if (!cstr_equal(url_host_name(arena, from->host, &from_port),
                    url_host_name(arena, to->host, &to_port)))
        return false;
    return !cstr_equal(from->scheme, to->scheme) ||
           cstr_equal(from_port ? from_port : usual, to_port ? to_port : usual);
}

/* Returns whether there were any. */
static bool drop_credentials(struct arena *arena, struct http_request *request)
{
    struct http_headers kept = {0};

    VEC_EACH (header, &request->headers)
        if (strncasecmp(header->name, "Content-", strlen("Content-")) == 0)
            VEC_PUSH(arena, &kept, *header);
    bool dropped = request->username || kept.len < request->headers.len;
    request->headers = kept;
    request->username = request->password = NULL;
    return dropped;
}

static bool refuse_redirect(struct http_response *response, const char *cause)
{
    response->error = cause;
    return false;
}

/* Points `request` at where `response` sends it. */
static bool follow(struct arena *arena, struct http_request *request,
                   struct http_response *response, bool *as_stranger)
{
    struct url from, to;
    const char *next = url_resolve(arena, request->url, http_header(response, "location"));
    if (!next || !url_parse(arena, request->url, &from) || !url_parse(arena, next, &to))
        return refuse_redirect(response, "the server redirected to a malformed address");
    if (cstr_equal(from.scheme, "https") && !cstr_equal(to.scheme, "https"))
        return refuse_redirect(response,
                               "the server redirected from https to an unencrypted address");
    if (!is_same_party(arena, &from, &to))
        *as_stranger |= drop_credentials(arena, request) || from.userinfo;
    else if (!to.userinfo)
        to.userinfo = from.userinfo;
    request->url = url_text(arena, &to);
    return true;
}

bool http_send(struct arena *arena, const struct http_request *request,
               struct http_response *response)
{
    struct http_request current = *request;
    bool as_stranger = false;

    for (unsigned hops = 0; send_with_retries(arena, &current, response); hops++) {
        response->as_stranger = as_stranger;
        if (!request->follow_redirects || !is_redirect(request, response))
            return true;
        if (hops == MAX_REDIRECTS)
            return refuse_redirect(response, "the server redirected too many times");
        if (!follow(arena, &current, response, &as_stranger))
            break;
    }
    return false;
}
