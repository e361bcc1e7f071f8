/*
 * hcp: what the parts of the `cloud` and `remote` backends share. Both keep a state in a workspace
 * of HCP Terraform, or of a service with its API. A failure leaves its cause in base.why.
 */
#ifndef TUFF_STATE_BACKEND_HCP_HCP_H
#define TUFF_STATE_BACKEND_HCP_HCP_H

#include "net/http.h"
#include "state/backend/backend.h"
#include "value/codec/json.h"

struct hcp_tag {
    const char *key, *value; /* no value if it is from a list */
};

struct hcp {
    struct backend base;
    const char *host, *organization, *token;
    const char *name; /* of the workspace on the host; NULL if none has been selected */
    /* Which workspaces belong to this configuration, unless there is only one. */
    const char *prefix, *project;
    VEC(struct hcp_tag) tags;
    bool creates;
    backend_host_finder *find_host;

    const char *api_url;          /* once the host has been asked */
    const struct json *workspace; /* as last fetched */
    bool locked;
    const char *lineage; /* of the state last read or written, with its serial */
    int64_t serial;
};

/* The body of a request: `attributes` is left open by the first and closed by the second. */
struct hcp_body {
    struct buf text;
    struct json_writer json;
};
void hcp_body_begin(struct hcp_body *body, struct arena *arena, const char *type);
struct str hcp_body_end(struct hcp_body *body);

/* `request->url` is relative to the API's. True for any whole response. */
bool hcp_send(struct hcp *hcp, struct arena *arena, struct http_request request,
              struct http_response *response);
bool hcp_fail(struct hcp *hcp, const char *action, const struct http_response *response);

/* The "data" of a reply, or NULL. */
const struct json *hcp_data(struct arena *arena, const struct http_response *response);
const char *hcp_attribute(const struct json *data, const char *name);

/* Fetches the workspace, after creating it if that is wanted. The first does so only once. */
bool hcp_find_workspace(struct hcp *hcp);
bool hcp_fetch_workspace(struct hcp *hcp);
const char *hcp_workspace_path(const struct hcp *hcp, const char *rest);

bool hcp_list(struct backend *backend, struct cstrs *names);
bool hcp_create(struct backend *backend);
bool hcp_is_executed_here(struct backend *backend, bool *here);

bool hcp_read(struct backend *backend, struct arena *arena, struct str *text);
bool hcp_write(struct backend *backend, struct str text);
bool hcp_remove(struct backend *backend);
enum lock_result hcp_lock(struct backend *backend, const struct lock_info *lock,
                          struct str *holder);
bool hcp_unlock(struct backend *backend, const struct lock_info *lock);
bool hcp_force_unlock(struct backend *backend, const char *id);

#endif
