/* A filesystem mirror: HOST/NAMESPACE/TYPE holds VERSION/PLATFORM folders, zip files, or both. */
#include "install/providers/origin/origin.h"

#include "os/file.h"

/* Folders are often named in a registry's spelling, such as "Mongey", and addresses ignore case. */
static const char *provider_folder(struct arena *arena, const char *root, const char *source)
{
    const char *dir = filepath_join(arena, root, source);
    if (dir_exists(dir))
        return dir;
    dir = root;
    for (struct str part, rest = str_from(source); rest.len > 0 && dir;) {
        struct cstrs names = {0};
        const char *parent = dir;
        str_cut(rest, STR("/"), &part, &rest);
        dir_list(arena, parent, &names);
        dir = NULL;
        VEC_EACH (name, &names)
            if (strcasecmp(*name, str_to_cstr(arena, part)) == 0)
                dir = filepath_join(arena, parent, *name);
    }
    return dir;
}

static bool holds_a_platform(struct arena *arena, const char *dir)
{
    struct cstrs names = {0};
    dir_list(arena, dir, &names);
    VEC_EACH (name, &names)
        if (strchr(*name, '_') && dir_exists(filepath_join(arena, dir, *name)))
            return true;
    return false;
}

static bool list_versions(struct installer *installer, const struct install_method *method,
                          const char *source, struct versions *versions, struct diags *why)
{
    struct arena *arena = installer->arena;
    struct cstrs names = {0};
    if (!dir_exists(method->location))
        return diag_because(why, "there is no folder %s", method->location);
    const char *dir = provider_folder(arena, method->location, source);
    const char *prefix = cstr_format(arena, "terraform-provider-%s_", filepath_base(source));
    if (dir)
        dir_list(arena, dir, &names);
    VEC_EACH (name, &names) {
        if (cstr_starts_with(*name, prefix) && cstr_ends_with(*name, ".zip")) {
            const char *start = *name + strlen(prefix);
            versions_add_text(arena, versions,
                              str_to_cstr(arena, (struct str){start, strcspn(start, "_")}));
        } else if (holds_a_platform(arena, filepath_join(arena, dir, *name))) {
            versions_add_text(arena, versions, *name);
        }
    }
    return true;
}

static bool find_offer(struct installer *installer, const struct install_method *method,
                       const struct package_query *query, struct package_offer *offer,
                       struct diags *why)
{
    (void)why;
    struct arena *arena = installer->arena;
    const char *dir = provider_folder(arena, method->location, query->source);
    if (!dir)
        return true;
    const char *unpacked = cstr_format(arena, "%s/%s/%s", dir, query->version, query->platform);
    const char *zip = filepath_join(arena, dir, package_zip_name(arena, query));
    if (dir_exists(unpacked))
        *offer = (struct package_offer){.kind = OFFER_FOLDER, .location = unpacked};
    else if (file_exists(zip))
        *offer = (struct package_offer){.kind = OFFER_ZIP, .location = zip};
    return true;
}

const struct origin_ops origin_folder = {list_versions, find_offer};
