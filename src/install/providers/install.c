#include "install/providers/install.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "addr/provider_source.h"
#include "install/fetch/package_hash.h"
#include "install/fetch/staging.h"
#include "install/platform.h"
#include "install/providers/package.h"
#include "install/providers/search.h"
#include "os/dirs.h"
#include "os/file.h"

struct job {
    struct installer *installer;
    const struct provider_need *need;
    const struct provider_lock *previous; /* NULL unless it is for the selected version */
    bool upgrade;
    struct package_query query;
    const char *target;
    struct provider_lock lock;
    bool incomplete;
    struct diags why;
};

static const char *display_name(const struct job *job)
{
    return provider_source_display(job->need->source);
}

static void lock_hashes(struct job *job, const struct cstrs *hashes)
{
    VEC_APPEND(job->installer->arena, &job->lock.hashes, hashes);
}

static bool same_folder(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool link_into_place(struct job *job, const char *dir)
{
    struct arena *arena = job->installer->arena;
    const char *staging;
    if (same_folder(dir, job->target))
        return true;
    if (!staging_create(arena, data_dir_path(arena, "providers"), &staging, &job->why))
        return false;
    const char *link = filepath_join(arena, staging, "link");
    bool ok = staging_link(arena, dir, link, &job->why) &&
              staging_publish(arena, link, job->target, &job->why);
    remove_tree(staging);
    return ok;
}

/* Whether `dir` holds what the lock file pins or, if `trusting`, whatever it does not rule out. */
static bool adopt_folder(struct job *job, const char *dir, bool trusting)
{
    struct arena *arena = job->installer->arena;
    bool pinned = job->previous && job->previous->hashes.len > 0;
    if ((!pinned && !trusting) || !package_executable(arena, dir, job->need->source))
        return false;
    const char *hash = package_hash_dir(arena, dir);
    if (!hash || (pinned && !cstrs_contain(&job->previous->hashes, hash)))
        return false;
    VEC_PUSH(arena, &job->lock.hashes, hash);
    return true;
}

static bool check_package(struct job *job, const struct package *package)
{
    struct arena *arena = job->installer->arena;
    const char *program = package_executable(arena, package->dir, job->need->source);
    if (!package_check_lock(package, job->previous, &job->why))
        return false;
    if (!program)
        return diag_because(&job->why, "the package holds no file named terraform-provider-%s",
                            filepath_base(job->need->source));
    /* Zip files made on Windows mark nothing as executable. */
    if (package->zip && access(program, X_OK) != 0 && chmod(program, 0755) != 0)
        return diag_because_errno(&job->why, "change the mode of", program);
    return true;
}

static bool place_package(struct job *job, const struct package *package, const char *cached)
{
    struct arena *arena = job->installer->arena;
    if (!package->zip)
        return link_into_place(job, package->dir);
    if (!cached)
        return staging_publish(arena, package->dir, job->target, &job->why);
    /* Other runs may be using the cached copy, so an identical one stays where it is. */
    bool identical = cstr_equal(package_hash_dir(arena, cached), package->contents_hash);
    return (identical || staging_publish(arena, package->dir, cached, &job->why)) &&
           link_into_place(job, cached);
}

static bool install_offer(struct job *job, const struct package_offer *offer, const char *cached)
{
    struct installer *installer = job->installer;
    struct arena *arena = installer->arena;
    const char *root =
        cached ? installer->config->plugin_cache_dir : data_dir_path(arena, "providers");
    const char *staging;
    if (!staging_create(arena, root, &staging, &job->why))
        return false;
    struct package package;
    bool ok = package_fetch(installer, &job->query, offer, staging, &package, &job->why) &&
              check_package(job, &package) && place_package(job, &package, cached);
    remove_tree(staging);
    if (!ok)
        return false;
    VEC_PUSH(arena, &job->lock.hashes, package.contents_hash);
    lock_hashes(job, &offer->vouched);
    job->incomplete = !job->previous && offer->vouched.len == 0;
    return true;
}

static void download(struct job *job, const char *cached, struct diags *diags)
{
    struct installer *installer = job->installer;
    struct package_offer offer;
    if (!provider_find_offer(installer, job->need, &job->query, &offer, diags))
        return;
    installer_say(installer, "- Installing %s v%s...", display_name(job), job->query.version);
    if (!install_offer(job, &offer, offer.kind == OFFER_FOLDER ? NULL : cached))
        provider_install_failed(&job->query, &job->why, diags);
    else
        installer_say(installer, "- Installed %s v%s (%s)", display_name(job), job->query.version,
                      offer_trust(installer->arena, &offer));
}

/* Runs that share a cache take turns at each release, so the second finds what the first got. */
static int lock_cache_entry(struct arena *arena, const char *cached)
{
    const char *release = filepath_dir(arena, cached);
    dir_create_all(release, 0777);
    int fd = open(release, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (fd >= 0 && flock(fd, LOCK_EX) != 0 && errno == EINTR)
        continue;
    return fd;
}

static void install_through_cache(struct job *job, struct diags *diags)
{
    struct installer *installer = job->installer;
    const struct cli_config *config = installer->config;
    const char *cached = package_dir(installer->arena, config->plugin_cache_dir, &job->query);
    int turn = lock_cache_entry(installer->arena, cached);
    if (adopt_folder(job, cached, config->cache_may_break_lock_file)) {
        installer_say(installer, "- Using %s v%s from the shared cache directory",
                      display_name(job), job->query.version);
        job->incomplete = !job->previous;
        if (!link_into_place(job, cached))
            provider_install_failed(&job->query, &job->why, diags);
    } else {
        download(job, cached, diags);
    }
    if (turn >= 0)
        close(turn);
}

static void run_job(void *context, size_t index, struct diags *diags)
{
    struct job *job = (struct job *)context + index;
    struct installer *installer = job->installer;
    struct arena *arena = installer->arena;
    const struct provider_need *need = job->need;
    job->lock.source = need->source;
    job->lock.constraints = version_constraints_text(arena, &need->constraints);
    if (!provider_select_version(installer, need, job->upgrade ? NULL : job->previous,
                                 &job->lock.version, diags))
        return;
    if (job->previous && version_compare(&job->previous->version, &job->lock.version) != 0)
        job->previous = NULL;
    if (job->previous)
        lock_hashes(job, &job->previous->hashes);

    const char *version = version_text(arena, &job->lock.version);
    job->query = (struct package_query){
        .source = need->source, .version = version, .platform = CURRENT_PLATFORM};
    job->target = package_installed_dir(arena, need->source, version);
    if (adopt_folder(job, job->target, false))
        installer_say(installer, "- Using previously-installed %s v%s", display_name(job), version);
    else if (installer->config->plugin_cache_dir)
        install_through_cache(job, diags);
    else
        download(job, NULL, diags);
    cstrs_sort_unique(&job->lock.hashes);
}

bool providers_install(struct installer *installer, struct provider_install *install,
                       struct diags *diags)
{
    struct arena *arena = installer->arena;
    VEC(struct job) jobs = {0};
    MAP_EACH (const struct provider_need *, need, install->needs)
        VEC_PUSH(arena, &jobs,
                 {.installer = installer,
                  .need = need,
                  .previous = map_get(install->previous, need->source),
                  .upgrade = install->upgrade,
                  .why.arena = arena});
    if (!installer_run_jobs(installer, jobs.len, run_job, jobs.items, diags))
        return false;
    VEC_EACH (job, &jobs) {
        map_put(arena, &install->locks, job->lock.source, &job->lock);
        if (job->incomplete)
            VEC_PUSH(arena, &install->incomplete, display_name(job));
    }
    cstrs_sort_unique(&install->incomplete);
    return true;
}
