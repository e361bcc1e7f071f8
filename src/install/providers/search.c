#include "install/providers/search.h"

#include "addr/provider_source.h"
#include "net/url.h"

#define QUERY_FAILED "Failed to query available provider packages"

struct search {
    struct install_methods methods;
    bool left_out_hashicorp;
};

/* HashiCorp's terms reserve its registry for Terraform, so tuff asks it only when told to. */
static bool is_off_limits(const struct installer *installer, const struct provider_need *need)
{
    return cstr_starts_with(need->source, TERRAFORM_REGISTRY_HOST "/") && !need->host_is_written &&
           !map_get(&installer->config->services, TERRAFORM_REGISTRY_HOST);
}

static struct search plan_search(struct installer *installer, const struct provider_need *need)
{
    struct search search = {0};
    struct versions local = {0};
    VEC_EACH (method, &installer->config->methods) {
        if (method->implied)
            origin_of(method)->versions(installer, method, need->source, &local, NULL);
        if (!install_method_covers(method, need->source) ||
            (method->kind == METHOD_DIRECT && local.len > 0))
            continue;
        if (method->kind == METHOD_DIRECT && is_off_limits(installer, need))
            search.left_out_hashicorp = true;
        else
            VEC_PUSH(installer->arena, &search.methods, *method);
    }
    return search;
}

static bool report_off_limits(const struct provider_need *need, struct diags *diags)
{
    return diag_fail(
        diags, NO_RANGE, "Provider is pinned to HashiCorp's registry",
        "The lock file, the state or a mirror ties %s to " TERRAFORM_REGISTRY_HOST
        ", and no mirror or cache has the package that is needed. HashiCorp's terms reserve "
        "that registry for Terraform, so tuff does not download from it.\n\n"
        "To get the same version from " OPENTOFU_REGISTRY_HOST " and lock the checksums of "
        "that build instead, run:\n  tuff init -switch-registry\n\n"
        "To keep the pinned checksums, put the package in a provider mirror.",
        provider_source_display(need->source));
}

static const char *describe_places(struct arena *arena, const struct search *search,
                                   const char *source)
{
    struct cstrs places = {0};
    VEC_EACH (method, &search->methods)
        VEC_PUSH(arena, &places,
                 method->kind == METHOD_DIRECT    ? provider_source_split(arena, source).host
                 : method->kind == METHOD_NETWORK ? url_redact(arena, method->location)
                                                  : method->location);
    return places.len == 0
               ? "No provider_installation method covers it."
               : cstr_format(arena, "tuff looked in %s.", cstrs_join(arena, &places, ", "));
}

static bool reuse_locked(struct installer *installer, const struct provider_need *need,
                         const struct provider_lock *lock, struct diags *diags)
{
    const char *name = provider_source_display(need->source);
    installer_say(installer, "- Reusing previous version of %s from the dependency lock file",
                  name);
    if (need->constraints.len == 0 || version_allows_provider(&need->constraints, &lock->version))
        return true;
    return diag_fail(
        diags, NO_RANGE, QUERY_FAILED,
        "The lock file selects %s %s, which does not match configured version constraint "
        "%s. To select a version that does, run:\n  tuff init -upgrade",
        name, version_text(installer->arena, &lock->version),
        version_constraints_text(installer->arena, &need->constraints));
}

static const struct version *newest_allowed(const struct versions *versions,
                                            const struct version_constraints *constraints)
{
    const struct version *best = NULL;
    VEC_EACH (each, versions)
        if (version_allows_provider(constraints, each) &&
            (!best || version_compare(each, best) > 0))
            best = each;
    return best;
}

static bool select_newest(struct installer *installer, const struct provider_need *need,
                          struct version *version, struct diags *diags)
{
    struct arena *arena = installer->arena;
    const char *name = provider_source_display(need->source);
    const char *wanted = version_constraints_text(arena, &need->constraints);
    if (*wanted)
        installer_say(installer, "- Finding %s versions matching \"%s\"...", name, wanted);
    else
        installer_say(installer, "- Finding latest version of %s...", name);

    struct search search = plan_search(installer, need);
    struct versions versions = {0};
    struct diags why = {.arena = arena};
    bool listed = true;
    VEC_EACH (method, &search.methods)
        listed =
            listed && origin_of(method)->versions(installer, method, need->source, &versions, &why);
    const struct version *best = newest_allowed(&versions, &need->constraints);
    const char *places = describe_places(arena, &search, need->source);
    if (!listed)
        diag_error(diags, NO_RANGE, QUERY_FAILED, "tuff could not list the versions of %s: %s.",
                   name, diags_cause(&why));
    else if (best)
        *version = *best;
    else if (search.left_out_hashicorp)
        report_off_limits(need, diags);
    else if (versions.len == 0)
        diag_error(diags, NO_RANGE, QUERY_FAILED,
                   "The provider %s was not found. %s To see which modules ask for it, run:\n"
                   "  tuff providers",
                   need->source, places);
    else
        diag_error(diags, NO_RANGE, QUERY_FAILED,
                   "For %s, no available releases match the given constraints \"%s\". %s", name,
                   wanted, places);
    return best && listed;
}

bool provider_select_version(struct installer *installer, const struct provider_need *need,
                             const struct provider_lock *lock, struct version *version,
                             struct diags *diags)
{
    if (!lock)
        return select_newest(installer, need, version, diags);
    *version = lock->version;
    return reuse_locked(installer, need, lock, diags);
}

bool provider_install_failed(const struct package_query *query, const struct diags *why,
                             struct diags *diags)
{
    return diag_fail(
        diags, NO_RANGE, "Failed to install provider", "tuff could not get %s v%s for %s: %s.",
        provider_source_display(query->source), query->version, query->platform, diags_cause(why));
}

bool provider_find_offer(struct installer *installer, const struct provider_need *need,
                         const struct package_query *query, struct package_offer *offer,
                         struct diags *diags)
{
    struct search search = plan_search(installer, need);
    *offer = (struct package_offer){0};
    VEC_EACH (method, &search.methods) {
        struct diags why = {.arena = installer->arena};
        if (!origin_of(method)->offer(installer, method, query, offer, &why))
            return provider_install_failed(query, &why, diags);
        if (offer->caveat)
            diag_warning(diags, NO_RANGE, "Weak provider signature",
                         "%s v%s is signed by the key %s. %s", need->source, query->version,
                         offer->signer, offer->caveat);
        if (offer->location)
            return true;
    }
    if (search.left_out_hashicorp)
        return report_off_limits(need, diags);
    return diag_fail(diags, NO_RANGE, "Provider package not found", "There is no %s v%s for %s. %s",
                     need->source, query->version, query->platform,
                     describe_places(installer->arena, &search, need->source));
}
