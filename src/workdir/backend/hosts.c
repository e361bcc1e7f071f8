#include "workdir/backend/hosts.h"

#include "install/fetch/remote.h"
#include "install/settings/credentials.h"

bool backend_find_host(struct arena *arena, const char *host, const char **api_url,
                       const char **token, struct diags *why)
{
    struct diags *diags = diags_new(arena);
    struct installer *installer = installer_new(arena, &(struct install_observer){0}, diags);

    if (!installer)
        return diag_because(why, "the CLI configuration is invalid: %s", diags_cause(diags));
    if (!*token && !credentials_token(installer, host, token, why))
        return false;
    /* Each name is of a later release of the same API, and a host need not list them all. */
    return remote_service_url(installer, host, "tfe.v2.1", "", api_url, why) ||
           remote_service_url(installer, host, "tfe.v2", "", api_url, why);
}
