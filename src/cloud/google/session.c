#include "cloud/google/session.h"

#include "cloud/google/token.h"
#include "value/codec/json.h"

enum { RENEWAL_MARGIN_SECONDS = 120 };

const char *google_error_text(struct arena *arena, const struct http_response *response)
{
    if (response->error)
        return response->error;

    const struct json *reply = json_parse(arena, response->body, NULL);
    const char *reason = json_get_cstr(json_get(reply, "error"), "message");
    if (!reason)
        reason = json_get_cstr(reply, "error_description");
    if (!reason)
        reason = json_get_cstr(reply, "error");
    return reason ? cstr_format(arena, "HTTP %d (%.500s)", response->status, reason)
                  : cstr_format(arena, "HTTP %d", response->status);
}

/* A token that still works outlasts a failure to renew it early. */
static bool authorise(struct google_session *session, struct arena *arena,
                      struct http_request *request, struct diags *why)
{
    if (session->anonymous)
        return true;
    if (session->token.expires < time(NULL) + RENEWAL_MARGIN_SECONDS &&
        !google_find_token(session, why) && session->token.expires <= time(NULL))
        return diag_because(why, "there are no usable Google credentials: %s", diags_cause(why));
    http_add_bearer(arena, request, session->token.value);
    if (session->quota_project)
        http_add_header(arena, request, "X-Goog-User-Project", session->quota_project);
    return true;
}

bool google_send(struct google_session *session, struct arena *arena,
                 const struct http_request *request, struct http_response *response)
{
    for (bool renewed = false;; renewed = true) {
        struct http_request attempt = *request;
        attempt.headers.capacity = attempt.headers.len; /* so that adding one copies them */
        attempt.retry = GOOGLE_RETRY;
        struct diags why = {.arena = arena};
        if (!authorise(session, arena, &attempt, &why)) {
            *response = (struct http_response){.error = diags_cause(&why)};
            return false;
        }
        if (!http_send(arena, &attempt, response))
            return false;
        if (renewed || response->status != 401)
            return true;
        session->token.expires = 0;
    }
}
