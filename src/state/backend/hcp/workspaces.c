/* workspaces: finding, listing and making them on the host. */
#include "net/url.h"
#include "os/dirs.h"
#include "state/backend/hcp/hcp.h"

static const char *organization_path(const struct hcp *hcp, const char *rest)
{
    struct arena *arena = hcp->base.arena;

    return cstr_format(arena, "organizations/%s/%s", url_escape(arena, str_from(hcp->organization)),
                       rest);
}

const char *hcp_workspace_path(const struct hcp *hcp, const char *rest)
{
    struct arena *arena = hcp->base.arena;

    return cstr_format(arena, "workspaces/%s%s",
                       url_escape(arena, str_from(json_get_cstr(hcp->workspace, "id"))), rest);
}

/* The "data" of the reply, or NULL on failure. */
static const struct json *post(struct hcp *hcp, const char *action, const char *path,
                               struct hcp_body *body)
{
    struct http_request request = {.method = "POST", .url = path, .body = hcp_body_end(body)};
    struct http_response response;

    if (!hcp_send(hcp, hcp->base.arena, request, &response))
        return NULL;
    const struct json *data = hcp_data(hcp->base.arena, &response);
    if (!data)
        hcp_fail(hcp, action, &response);
    return data;
}

struct hcp_records VEC_OF(const struct json *);

static bool get_pages(struct hcp *hcp, const char *action, const char *path,
                      struct hcp_records *records)
{
    struct arena *arena = hcp->base.arena;
    struct http_response response;

    path = url_with_param(arena, path, "page[size]", "100");
    for (int64_t number = 1, last = 0; number > last;) {
        const char *url = url_with_param(arena, path, "page[number]",
                                         cstr_format(arena, "%lld", (long long)number));
        if (!hcp_send(hcp, arena, (struct http_request){.url = url}, &response))
            return false;
        const struct json *page = json_parse(arena, response.body, NULL);
        const struct json *data = json_get(page, "data");
        if (!http_succeeded(&response) || !data)
            return hcp_fail(hcp, action, &response);
        for (size_t i = 0; i < data->count; i++)
            VEC_PUSH(arena, records, &data->items[i]);
        last = number;
        number = json_get_int(json_get(json_get(page, "meta"), "pagination"), "next-page", 0);
    }
    return true;
}

/* Leaves `id` NULL if there is no such project. */
static bool find_project(struct hcp *hcp, const char **id)
{
    const char *path = url_with_param(hcp->base.arena, organization_path(hcp, "projects"),
                                      "filter[names]", hcp->project);
    struct hcp_records projects = {0};

    if (!get_pages(hcp, "listing the projects", path, &projects))
        return false;
    VEC_EACH (project, &projects)
        if (cstr_equal(hcp_attribute(*project, "name"), hcp->project))
            *id = json_get_cstr(*project, "id");
    return true;
}

static bool ensure_project(struct hcp *hcp, const char **id)
{
    struct hcp_body body;

    if (!find_project(hcp, id))
        return false;
    if (*id)
        return true;
    hcp_body_begin(&body, hcp->base.arena, "projects");
    json_field_cstr(&body.json, "name", hcp->project);
    const struct json *made =
        post(hcp, "creating the project", organization_path(hcp, "projects"), &body);
    *id = json_get_cstr(made, "id");
    return made != NULL;
}

static void write_tags(const struct hcp *hcp, struct json_writer *json)
{
    const char *type = hcp->tags.items[0].value ? "tag-bindings" : "tags";

    json_field_object(json, type);
    json_field_array(json, "data");
    VEC_EACH (tag, &hcp->tags) {
        json_begin_object(json);
        json_field_cstr(json, "type", type);
        json_field_object(json, "attributes");
        json_field_cstr(json, tag->value ? "key" : "name", tag->key);
        json_field_cstr(json, "value", tag->value);
        json_end_object(json);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

/* The organization's default is usually remote execution, which tuff could make no use of. */
static bool create_workspace(struct hcp *hcp)
{
    const char *project = NULL;
    struct hcp_body body;
    struct json_writer *json = &body.json;

    if (hcp->project && !ensure_project(hcp, &project))
        return false;
    hcp_body_begin(&body, hcp->base.arena, "workspaces");
    json_field_cstr(json, "name", hcp->name);
    json_field_cstr(json, "execution-mode", "local");
    json_end_object(json);
    json_field_object(json, "relationships");
    if (hcp->tags.len)
        write_tags(hcp, json);
    if (project) {
        json_field_object(json, "project");
        json_field_object(json, "data");
        json_field_cstr(json, "type", "projects");
        json_field_cstr(json, "id", project);
    }
    hcp->workspace =
        post(hcp, "creating the workspace", organization_path(hcp, "workspaces"), &body);
    return hcp->workspace != NULL;
}

static bool fail_unselected(struct backend *backend)
{
    if (backend->naming.only)
        return diag_because(
            backend->why,
            "it has only the workspace \"%s\", and none named \"%s\". \"tuff init\" "
            "selects it",
            backend->naming.only, backend->workspace);
    return diag_because(backend->why,
                        "it has no default workspace. Choose one with \"tuff workspace "
                        "select\" or \"tuff workspace new\"");
}

bool hcp_fetch_workspace(struct hcp *hcp)
{
    struct arena *arena = hcp->base.arena;
    struct http_response response;

    if (!hcp->name)
        return fail_unselected(&hcp->base);
    const char *path = organization_path(
        hcp, cstr_format(arena, "workspaces/%s", url_escape(arena, str_from(hcp->name))));
    if (!hcp_send(hcp, arena, (struct http_request){.url = path}, &response))
        return false;
    if (response.status == 404 && hcp->creates && !hcp->workspace)
        return create_workspace(hcp);
    const struct json *data = hcp_data(arena, &response);
    if (!json_get_cstr(data, "id"))
        return hcp_fail(hcp, "reading the workspace", &response);
    hcp->workspace = data;
    return true;
}

bool hcp_find_workspace(struct hcp *hcp)
{
    return hcp->workspace || hcp_fetch_workspace(hcp);
}

bool hcp_create(struct backend *backend)
{
    return hcp_find_workspace((struct hcp *)backend);
}

static const char *with_tags(const struct hcp *hcp, const char *path)
{
    struct arena *arena = hcp->base.arena;
    struct cstrs plain = {0};

    for (size_t i = 0; i < hcp->tags.len; i++) {
        const struct hcp_tag *tag = &hcp->tags.items[i];
        if (!tag->value) {
            VEC_PUSH(arena, &plain, tag->key);
            continue;
        }
        path = url_with_param(arena, path, cstr_format(arena, "filter[tagged][%zu][key]", i),
                              tag->key);
        path = url_with_param(arena, path, cstr_format(arena, "filter[tagged][%zu][value]", i),
                              tag->value);
    }
    return plain.len ? url_with_param(arena, path, "search[tags]", cstrs_join(arena, &plain, ","))
                     : path;
}

bool hcp_list(struct backend *backend, struct cstrs *names)
{
    struct hcp *hcp = (struct hcp *)backend;
    struct arena *arena = backend->arena;
    const char *path = with_tags(hcp, organization_path(hcp, "workspaces")), *project = NULL;
    struct hcp_records found = {0};

    if (backend->naming.only) {
        VEC_PUSH(arena, names, backend->naming.only);
        return true;
    }
    if (hcp->project && !find_project(hcp, &project))
        return false;
    if (hcp->project && !project)
        return true;
    if (project)
        path = url_with_param(arena, path, "filter[project][id]", project);
    if (*hcp->prefix)
        path = url_with_param(arena, path, "search[name]", hcp->prefix);
    if (!get_pages(hcp, "listing the workspaces", path, &found))
        return false;
    VEC_EACH (workspace, &found) {
        const char *name = hcp_attribute(*workspace, "name");
        if (name && cstr_starts_with(name, hcp->prefix) && name[strlen(hcp->prefix)])
            VEC_PUSH(arena, names, name + strlen(hcp->prefix));
    }
    return true;
}

/* An organization that is not entitled to remote runs has none, whatever its workspaces say. */
bool hcp_is_executed_here(struct backend *backend, bool *here)
{
    struct hcp *hcp = (struct hcp *)backend;
    struct http_request request = {.url = organization_path(hcp, "entitlement-set")};
    struct http_response response;

    if (!hcp_find_workspace(hcp))
        return false;
    const char *mode = hcp_attribute(hcp->workspace, "execution-mode");
    *here = env_text("TF_FORCE_LOCAL_BACKEND") ||
            (mode ? cstr_equal(mode, "local")
                  : !json_get_bool(json_get(hcp->workspace, "attributes"), "operations"));
    if (*here)
        return true;
    if (!hcp_send(hcp, backend->arena, request, &response))
        return false;
    const struct json *entitled =
        json_get(json_get(hcp_data(backend->arena, &response), "attributes"), "operations");
    *here = entitled && entitled->kind == JSON_BOOL && !entitled->boolean;
    return true;
}
