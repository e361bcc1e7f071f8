/*
 * remote: requests to registries and mirrors, with their tokens, service discovery and retries.
 *
 * Any thread. A cause holds no secret.
 */
#ifndef TUFF_INSTALL_FETCH_REMOTE_H
#define TUFF_INSTALL_FETCH_REMOTE_H

#include "install/installer.h"
#include "net/http.h"
#include "value/codec/json.h"

#define DOWNLOAD_MAX_BYTES ((size_t)2 << 30)

struct remote_request {
    const char *url;
    const char *token_host;  /* whose token to send, or NULL */
    const char *download_to; /* a file, instead of response->body */
    const char *label;       /* for the download's progress */
    bool use_netrc;
};

/* Fails unless the status is 2xx. response->status tells a 404 from other failures. */
bool remote_get(struct installer *installer, const struct remote_request *request,
                struct http_response *response, struct diags *why);

/* The same, for a JSON object. */
bool remote_get_json(struct installer *installer, const char *url, const char *token_host,
                     struct http_response *response, const struct json **document,
                     struct diags *why);

struct remote_service {
    const struct json *description; /* NULL if discovery does not list it */
    const char *origin;             /* what its addresses are relative to */
};

/* For a service that is described by more than a URL. A `host` block describes none. */
bool remote_find_service(struct installer *installer, const char *host, const char *name,
                         struct remote_service *service, struct diags *why);

/* Sets `url` to `path` under a host's service, such as "providers.v1". */
bool remote_service_url(struct installer *installer, const char *host, const char *service,
                        const char *path, const char **url, struct diags *why);

#endif
