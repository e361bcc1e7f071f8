/* token: each source of a Google access token. Private to this folder. */
#ifndef TUFF_CLOUD_GOOGLE_TOKEN_H
#define TUFF_CLOUD_GOOGLE_TOKEN_H

#include "cloud/google/session.h"
#include "value/codec/json.h"

/* Sets the session's token and quota project. A cause holds no secret. */
bool google_find_token(struct google_session *session, struct diags *why);

/* Each step leaves a token, or else returns false and says why. */
struct google_search {
    struct google_session *session;
    struct arena *arena;
    struct oauth_token token;
    const char *quota_project;
    struct diags *why;
};

bool google_search_read(struct google_search *search, const char *path, struct str *text);
bool google_search_ask(struct google_search *search, struct http_request *request,
                       struct str *body);

/* What another identity provider vouches for the workload with, by an external account's source. */
bool google_subject_token(struct google_search *search, const struct json *credentials,
                          const char **token);

#endif
