/* config: the arguments of the `cloud` block and of the `remote` backend. */
#include "addr/provider_source.h"
#include "os/dirs.h"
#include "state/backend/hcp/hcp.h"

static const struct backend_argument cloud_workspaces[] = {
    {"name", &type_string},
    {"project", &type_string},
    {"tags", &type_dynamic},
    {0},
};

static const struct backend_argument cloud_arguments[] = {
    {"hostname", &type_string},
    {"organization", &type_string},
    {"token", &type_string},
    {"workspaces", .nested = cloud_workspaces, .is_block = true},
    {0},
};

static const struct backend_argument remote_workspaces[] = {
    {"name", &type_string},
    {"prefix", &type_string},
    {0},
};

static const struct backend_argument remote_arguments[] = {
    {"hostname", &type_string},
    {"organization", &type_string},
    {"token", &type_string},
    {"workspaces", .nested = remote_workspaces, .is_block = true},
    {0},
};

static bool configure_host(struct hcp *hcp, const struct backend_spec *spec, const char *host)
{
    struct backend *backend = &hcp->base;

    hcp->host = registry_host_normalize(backend->arena, str_from(host ? host : HCP_DEFAULT_HOST));
    hcp->token = setting_text(spec->config, "token", NULL);
    hcp->creates = spec->creates;
    hcp->find_host = spec->find_host;
    if (!hcp->host)
        return diag_because(backend->why,
                            "\"hostname\" must be a host's name, with no scheme or path");
    if (!hcp->organization)
        return diag_because(backend->why, "\"organization\" is required");
    backend->location = cstr_format(backend->arena, "%s/%s%s%s", hcp->host, hcp->organization,
                                    hcp->name ? "/" : "", hcp->name ? hcp->name : "");
    return true;
}

static bool read_tags(struct hcp *hcp, const struct value *tags)
{
    enum type_kind kind = tags->type->kind;
    bool has_keys = kind == TYPE_OBJECT || kind == TYPE_MAP;
    bool fits = has_keys || kind == TYPE_TUPLE || kind == TYPE_LIST || kind == TYPE_SET;

    for (size_t i = 0; fits && i < tags->count; i++) {
        fits = value_is_present(tags->items[i]) && tags->items[i]->type == &type_string;
        const char *text = fits ? value_as_str(tags->items[i]).ptr : "";
        VEC_PUSH(hcp->base.arena, &hcp->tags,
                 has_keys ? (struct hcp_tag){tags->keys[i].ptr, text} : (struct hcp_tag){text});
    }
    return fits || diag_because(hcp->base.why, "\"tags\" must be a list or a map of strings");
}

/* Here a workspace has the same name as on the host, so there is no default one. */
static bool cloud_configure(struct backend *backend, const struct backend_spec *spec)
{
    struct hcp *hcp = (struct hcp *)backend;
    const struct value *workspaces = value_get(spec->config, "workspaces");
    const struct value *tags = value_is_present(workspaces) ? value_get(workspaces, "tags") : NULL;

    if (tags && value_is_present(tags) && !read_tags(hcp, tags))
        return false;
    const char *name = setting_text(workspaces, "name", hcp->tags.len ? NULL : "TF_WORKSPACE");
    if (!name == !hcp->tags.len)
        return diag_because(backend->why,
                            "its \"workspaces\" block needs either \"name\" or \"tags\"");
    if (name && env_text("TF_WORKSPACE") && !cstr_equal(name, env_text("TF_WORKSPACE")))
        return diag_because(backend->why,
                            "it names the workspace \"%s\", but TF_WORKSPACE names \"%s\"", name,
                            env_text("TF_WORKSPACE"));
    backend->naming = (struct workspace_naming){
        .only = name, .lacks_default = !cstr_equal(name, DEFAULT_WORKSPACE)};
    if (cstr_equal(backend->workspace, name ? name : backend->workspace) &&
        (name || !cstr_equal(backend->workspace, DEFAULT_WORKSPACE)))
        hcp->name = backend->workspace;
    hcp->organization = setting_text(spec->config, "organization", "TF_CLOUD_ORGANIZATION");
    hcp->project = setting_text(workspaces, "project", "TF_CLOUD_PROJECT");
    hcp->prefix = "";
    return configure_host(hcp, spec, setting_text(spec->config, "hostname", "TF_CLOUD_HOSTNAME"));
}

static bool remote_configure(struct backend *backend, const struct backend_spec *spec)
{
    struct hcp *hcp = (struct hcp *)backend;
    const struct value *workspaces = value_get(spec->config, "workspaces");
    const char *name = setting_text(workspaces, "name", NULL);
    bool is_default = cstr_equal(backend->workspace, DEFAULT_WORKSPACE);

    hcp->prefix = setting_text(workspaces, "prefix", NULL);
    if (!name == !hcp->prefix)
        return diag_because(backend->why,
                            "its \"workspaces\" block needs either \"name\" or \"prefix\"");
    backend->naming =
        (struct workspace_naming){.only = name ? DEFAULT_WORKSPACE : NULL, .lacks_default = !name};
    if (is_default)
        hcp->name = name;
    else if (hcp->prefix)
        hcp->name = cstr_starts_with(backend->workspace, hcp->prefix)
                        ? backend->workspace
                        : cstr_format(backend->arena, "%s%s", hcp->prefix, backend->workspace);
    hcp->organization = setting_text(spec->config, "organization", NULL);
    return configure_host(hcp, spec, setting_text(spec->config, "hostname", NULL));
}

#define HCP_OPERATIONS                                                                             \
    .size = sizeof(struct hcp), .list = hcp_list, .read = hcp_read, .write = hcp_write,            \
    .create = hcp_create, .remove = hcp_remove, .lock = hcp_lock, .unlock = hcp_unlock,            \
    .force_unlock = hcp_force_unlock, .is_executed_here = hcp_is_executed_here

const struct backend_type backend_cloud = {
    .name = "cloud", .arguments = cloud_arguments, .configure = cloud_configure, HCP_OPERATIONS};

const struct backend_type backend_remote = {
    .name = "remote", .arguments = remote_arguments, .configure = remote_configure, HCP_OPERATIONS};
