#include "install/providers/package.h"

#include <sys/stat.h>

#include "addr/provider_source.h"
#include "install/fetch/package_hash.h"
#include "install/fetch/remote.h"
#include "install/fetch/unpack.h"
#include "install/platform.h"
#include "os/dirs.h"
#include "os/file.h"

bool package_matches(const struct package *package, const struct cstrs *hashes)
{
    return hashes->len == 0 ||
           (package->contents_hash && cstrs_contain(hashes, package->contents_hash)) ||
           (package->zip_hash && cstrs_contain(hashes, package->zip_hash));
}

bool package_check_lock(const struct package *package, const struct provider_lock *lock,
                        struct diags *why)
{
    if (!lock || package_matches(package, &lock->hashes))
        return true;
    return diag_because(
        why, "the package does not match any of the checksums in the dependency lock file. If they "
             "were recorded only for other platforms, add this one with \"tuff providers lock\"; "
             "otherwise the package has changed since it was locked");
}

static bool all_are_zip_hashes(const struct cstrs *hashes)
{
    VEC_EACH (hash, hashes)
        if (!cstr_starts_with(*hash, "zh:"))
            return false;
    return true;
}

static bool keeps_promise(const struct package *package, const struct package_offer *offer,
                          struct diags *why)
{
    return package_matches(package, &offer->expected) ||
           diag_because(why, "the download has the wrong checksum: it is %s, but should be %s",
                        package->contents_hash ? package->contents_hash : package->zip_hash,
                        cstrs_join(why->arena, &offer->expected, " or "));
}

static bool open_zip(struct arena *arena, const struct package_offer *offer,
                     struct package *package, struct diags *why)
{
    package->zip_hash = package_hash_zip(arena, package->zip);
    if (!package->zip_hash)
        return diag_because_errno(why, "read", package->zip);
    /* Where the zip alone settles it, a forged one is never opened. */
    return (!all_are_zip_hashes(&offer->expected) || keeps_promise(package, offer, why)) &&
           unpack_archive(arena, package->zip, package->dir, why);
}

bool package_fetch(struct installer *installer, const struct package_query *query,
                   const struct package_offer *offer, const char *staging, struct package *package,
                   struct diags *why)
{
    struct arena *arena = installer->arena;
    *package = (struct package){.dir = offer->location};
    if (offer->kind == OFFER_URL) {
        struct http_response response;
        package->zip = filepath_join(arena, staging, "package.zip");
        struct remote_request request = {.url = offer->location,
                                         .token_host = offer->token_host,
                                         .use_netrc = true,
                                         .download_to = package->zip,
                                         .label = provider_source_display(query->source)};
        if (!remote_get(installer, &request, &response, why))
            return false;
    } else if (offer->kind == OFFER_ZIP) {
        package->zip = offer->location;
    }
    if (package->zip) {
        package->dir = filepath_join(arena, staging, "package");
        if (!open_zip(arena, offer, package, why))
            return false;
    }
    package->contents_hash = package_hash_dir(arena, package->dir);
    return package->contents_hash ? keeps_promise(package, offer, why)
                                  : diag_because_errno(why, "read", package->dir);
}

const char *package_executable(struct arena *arena, const char *dir, const char *source)
{
    const char *prefix = cstr_format(arena, "terraform-provider-%s", filepath_base(source));
    struct cstrs names = {0};
    dir_list(arena, dir, &names);
    VEC_EACH (name, &names) {
        struct stat info;
        const char *path = filepath_join(arena, dir, *name);
        if (cstr_starts_with(*name, prefix) && strchr("_.", (*name)[strlen(prefix)]) &&
            stat(path, &info) == 0 && S_ISREG(info.st_mode))
            return path;
    }
    return NULL;
}

const char *package_installed_dir(struct arena *arena, const char *source, const char *version)
{
    return package_dir(arena, data_dir_path(arena, "providers"),
                       &(struct package_query){
                           .source = source, .version = version, .platform = CURRENT_PLATFORM});
}
