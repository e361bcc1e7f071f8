#include "install/providers/release.h"

#include "addr/provider_source.h"
#include "install/fetch/staging.h"
#include "install/providers/package.h"
#include "install/providers/search.h"
#include "os/dirs.h"
#include "os/file.h"
#include "value/codec/json.h"

enum { MAX_INDEX_BYTES = 16 << 20 };

struct job {
    struct installer *installer;
    const struct release_fetch *fetch;
    const struct provider_need *need;
    struct provider_lock lock;
};

/* Sets `key` within the object `section` of an index file, keeping its other members. */
static bool update_index(struct arena *arena, const char *path, const char *section,
                         const char *key, struct str value, struct diags *why)
{
    struct str text;
    const struct json *old = file_read(arena, path, MAX_INDEX_BYTES, &text)
                                 ? json_get(json_parse(arena, text, NULL), section)
                                 : NULL;
    struct cstrs keys = {0};
    VEC_PUSH(arena, &keys, key);
    for (size_t i = 0; old && old->kind == JSON_OBJECT && i < old->count; i++)
        if (json_get(old, old->keys[i].string.ptr))
            VEC_PUSH(arena, &keys, old->keys[i].string.ptr);
    cstrs_sort_unique(&keys);

    struct buf out = {.arena = arena};
    struct json_writer json = {.out = &out, .indent = 2};
    json_begin_object(&json);
    json_field_object(&json, section);
    VEC_EACH (each, &keys) {
        json_key(&json, *each);
        json_raw(&json, cstr_equal(*each, key) ? value : json_get(old, *each)->raw);
    }
    json_end_object(&json);
    json_end_object(&json);
    return file_replace(path, buf_str(&out), 0644) || diag_because_errno(why, "write", path);
}

static struct str describe_archive(struct arena *arena, const char *name, const char *hash)
{
    struct buf out = {.arena = arena};
    struct json_writer json = {.out = &out};
    json_begin_object(&json);
    json_field_array(&json, "hashes");
    json_cstr(&json, hash);
    json_end_array(&json);
    json_field_cstr(&json, "url", name);
    json_end_object(&json);
    return buf_str(&out);
}

static bool add_to_mirror(const struct job *job, const struct package_query *query,
                          const struct package *package, struct diags *why)
{
    struct arena *arena = job->installer->arena;
    const char *dir = filepath_join(arena, job->fetch->mirror_dir, query->source);
    const char *name = package_zip_name(arena, query);
    return staging_publish(arena, package->zip, filepath_join(arena, dir, name), why) &&
           update_index(arena, cstr_format(arena, "%s/%s.json", dir, query->version), "archives",
                        query->platform, describe_archive(arena, name, package->contents_hash),
                        why) &&
           update_index(arena, filepath_join(arena, dir, "index.json"), "versions", query->version,
                        STR("{}"), why);
}

static bool take_offer(struct job *job, const struct package_query *query,
                       const struct package_offer *offer, struct diags *why)
{
    struct arena *arena = job->installer->arena;
    const char *mirror = job->fetch->mirror_dir, *temporary = env_text("TMPDIR"), *staging;
    if (!staging_create(arena, mirror ? mirror : temporary ? temporary : "/tmp", &staging, why))
        return false;
    struct package package;
    bool ok = package_fetch(job->installer, query, offer, staging, &package, why) &&
              (!mirror || add_to_mirror(job, query, &package, why));
    remove_tree(staging);
    if (!ok)
        return false;
    VEC_PUSH(arena, &job->lock.hashes, package.contents_hash);
    VEC_APPEND(arena, &job->lock.hashes, &offer->vouched);
    return true;
}

static bool fetch_platform(struct job *job, const char *platform, struct diags *diags)
{
    struct installer *installer = job->installer;
    const char *name = provider_source_display(job->need->source);
    struct package_query query = {.source = job->need->source,
                                  .version = version_text(installer->arena, &job->lock.version),
                                  .platform = platform};
    struct package_offer offer;
    installer_say(installer, "- Fetching %s %s for %s...", name, query.version, platform);
    if (!provider_find_offer(installer, job->need, &query, &offer, diags))
        return false;
    struct diags why = {.arena = installer->arena};
    if (!take_offer(job, &query, &offer, &why))
        return provider_install_failed(&query, &why, diags);
    installer_say(installer, "- Retrieved %s %s for %s (%s)", name, query.version, platform,
                  offer_trust(installer->arena, &offer));
    return true;
}

static void run_job(void *context, size_t index, struct diags *diags)
{
    struct job *job = (struct job *)context + index;
    struct arena *arena = job->installer->arena;
    const struct provider_lock *previous = map_get(job->fetch->locks, job->need->source);
    job->lock.source = job->need->source;
    job->lock.constraints = version_constraints_text(arena, &job->need->constraints);
    if (!provider_select_version(job->installer, job->need, previous, &job->lock.version, diags))
        return;
    if (previous)
        VEC_APPEND(arena, &job->lock.hashes, &previous->hashes);
    VEC_EACH (platform, &job->fetch->platforms)
        if (!fetch_platform(job, *platform, diags))
            return;
    cstrs_sort_unique(&job->lock.hashes);
}

bool releases_fetch(struct installer *installer, struct release_fetch *fetch, struct diags *diags)
{
    VEC(struct job) jobs = {0};
    MAP_EACH (const struct provider_need *, need, fetch->needs)
        VEC_PUSH(installer->arena, &jobs, {installer, fetch, need});
    if (!installer_run_jobs(installer, jobs.len, run_job, jobs.items, diags))
        return false;
    VEC_EACH (job, &jobs)
        map_put(installer->arena, &fetch->new_locks, job->lock.source, &job->lock);
    return true;
}
