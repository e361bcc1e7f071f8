#include "install/modules/batch.h"

#include "install/fetch/staging.h"
#include "install/modules/fetch.h"
#include "install/modules/folder.h"
#include "install/modules/registry.h"
#include "net/url.h"
#include "os/dirs.h"
#include "os/file.h"

struct release {
    const struct module_request *request; /* the first to ask */
    struct module_release found;
    bool resolved;
};

struct fetched {
    const struct module_request *request; /* the first to ask */
    const char *address;
    const char *dir;    /* in the staging folder, until a call takes it over */
    const char *subdir; /* NULL until it has been fetched */
    bool taken;
};

struct item {
    const struct module_request *request;
    const struct release *release; /* NULL unless it is from a registry */
    struct fetched *package;
    const char *folder; /* within the package */
};

struct batch {
    struct module_store *store;
    struct arena *arena;
    const char *staging;
    VEC(struct item) items;
    VEC(struct release *) to_resolve;
    VEC(struct fetched *) to_fetch;
};

static bool download_failed(struct arena *arena, const struct module_request *request,
                            const char *address, const struct diags *why, struct diags *diags)
{
    return diag_fail(diags, request->call->range, "Failed to download module",
                     "tuff could not get the module \"%s\" from %s: %s.", request->call->name,
                     url_redact(arena, address), diags_cause(why));
}

static void resolve_job(void *context, size_t index, struct diags *diags)
{
    struct batch *batch = context;
    struct release *release = batch->to_resolve.items[index];
    release->resolved =
        module_registry_resolve(batch->store->installer, release->request, &release->found, diags);
}

static void fetch_job(void *context, size_t index, struct diags *diags)
{
    struct batch *batch = context;
    struct fetched *package = batch->to_fetch.items[index];
    struct diags why = {.arena = batch->arena};
    if (!module_fetch(batch->store->installer, package->address, package->dir, &package->subdir,
                      &why))
        download_failed(batch->arena, package->request, package->address, &why, diags);
}

static const struct release *release_for(struct batch *batch, const struct module_request *request)
{
    const char *key = cstr_format(batch->arena, "%s %s", request->source.package,
                                  version_constraints_text(batch->arena, &request->constraints));
    struct release *release = map_get(&batch->store->releases, key);
    if (!release) {
        release = NEW(batch->arena, struct release);
        release->request = request;
        map_put(batch->arena, &batch->store->releases, key, release);
        VEC_PUSH(batch->arena, &batch->to_resolve, release);
    }
    return release;
}

static struct fetched *package_for(struct batch *batch, const struct item *item)
{
    const struct module_request *request = item->request;
    const char *address =
        (item->release ? &item->release->found.source : &request->source)->package;
    struct fetched *package = map_get(&batch->store->packages, address);
    if (package)
        return package;
    package = NEW(batch->arena, struct fetched);
    *package = (struct fetched){
        .request = request,
        .address = address,
        .dir = cstr_format(batch->arena, "%s/%zu", batch->staging, batch->to_fetch.len)};
    map_put(batch->arena, &batch->store->packages, address, package);
    VEC_PUSH(batch->arena, &batch->to_fetch, package);

    const char *shown = item->release ? cstr_format(batch->arena, "%s %s", request->call->source,
                                                    item->release->found.version)
                                      : url_redact(batch->arena, address);
    installer_say(batch->store->installer, "Downloading %s for %s...", shown, request->key);
    return package;
}

static const char *wanted_subdir(struct arena *arena, const struct item *item)
{
    return filepath_clean(arena,
                          cstr_format(arena, "./%s/%s/%s", item->package->subdir,
                                      item->release ? item->release->found.source.subdir : "",
                                      item->request->source.subdir));
}

/* Leaves `folder` set in each item that is ready to be put in place. */
static void gather(struct batch *batch, struct diags *diags)
{
    struct installer *installer = batch->store->installer;
    VEC_EACH (item, &batch->items)
        if (item->request->source.kind == MODULE_REGISTRY)
            item->release = release_for(batch, item->request);
    installer_run_jobs(installer, batch->to_resolve.len, resolve_job, batch, diags);
    VEC_EACH (item, &batch->items)
        if (!item->release || item->release->resolved)
            item->package = package_for(batch, item);
    installer_run_jobs(installer, batch->to_fetch.len, fetch_job, batch, diags);
    VEC_EACH (item, &batch->items)
        if (item->package && item->package->subdir)
            item->folder = module_folder_find(
                batch->arena, item->package->dir, wanted_subdir(batch->arena, item),
                item->request->kind, item->request->call->source_range, diags);
}

/* Each call has a copy of its own, since modules may write into their folders. */
static bool put_in_place(struct batch *batch, const struct item *item, const char *target,
                         struct diags *why)
{
    struct fetched *package = item->package;
    const char *ready = package->dir;
    if (package->taken) {
        ready = cstr_format(batch->arena, "%s/copy-%td", batch->staging, item - batch->items.items);
        if (!staging_copy(batch->arena, package->dir, ready, why))
            return false;
    }
    if (!staging_publish(batch->arena, ready, target, why))
        return false;
    package->dir = target;
    package->taken = true;
    return true;
}

static void install_item(struct batch *batch, const struct item *item, struct diags *diags)
{
    struct arena *arena = batch->arena;
    const struct module_request *request = item->request;
    const char *target = data_dir_path(arena, cstr_format(arena, "modules/%s", request->key));
    struct diags why = {.arena = arena};
    if (!put_in_place(batch, item, target, &why)) {
        download_failed(arena, request, item->package->address, &why, diags);
        return;
    }
    struct module_record record = {.key = request->key,
                                   .source = request->source.text,
                                   .version = item->release ? item->release->found.version : NULL,
                                   .dir = filepath_join(arena, target, item->folder)};
    manifest_put(batch->store->manifest, &record);
    installer_say(batch->store->installer, "- %s in %s", record.key, record.dir);
}

/* Records go before folders change, so that none ever describes the wrong contents. */
static void install_items(struct batch *batch, struct diags *diags)
{
    struct manifest *manifest = batch->store->manifest;
    bool any = false;
    VEC_EACH (item, &batch->items) {
        any |= item->folder != NULL;
        if (item->folder)
            manifest_forget(manifest, item->request->key);
    }
    if (!any || !manifest_write(manifest, diags))
        return;
    VEC_EACH (item, &batch->items)
        if (item->folder)
            install_item(batch, item, diags);
    manifest_write(manifest, diags);
}

static bool open_batch(struct batch *batch, struct diags *diags)
{
    struct diags why = {.arena = batch->arena};
    return staging_create(batch->arena, data_dir_path(batch->arena, "modules"), &batch->staging,
                          &why) ||
           diag_fail(diags, NO_RANGE, "Failed to create local modules directory", "tuff %s.",
                     diags_cause(&why));
}

bool module_batch_install(struct module_store *store, const struct module_requests *requests,
                          struct diags *diags)
{
    struct batch batch = {.store = store, .arena = store->installer->arena};
    size_t errors = diags->errors;
    if (!open_batch(&batch, diags))
        return false;
    VEC_EACH (request, requests)
        VEC_PUSH(batch.arena, &batch.items, {request});
    gather(&batch, diags);
    install_items(&batch, diags);
    remove_tree(batch.staging);
    return diags->errors == errors;
}

static const char *fetch_for_copy(struct batch *batch, const struct module_request *request,
                                  struct diags *diags)
{
    if (request->source.kind == MODULE_LOCAL)
        return request->source.package;
    VEC_PUSH(batch->arena, &batch->items, {request});
    gather(batch, diags);
    const struct item *item = &batch->items.items[0];
    return item->folder ? filepath_join(batch->arena, item->package->dir, item->folder) : NULL;
}

bool module_copy_here(struct installer *installer, const char *source, struct diags *diags)
{
    struct arena *arena = installer->arena;
    struct batch batch = {.store = &(struct module_store){.installer = installer}, .arena = arena};
    struct call_decl call = {.name = "root", .source = source};
    struct module_request request;
    if (!module_request_parse(arena, call.name, &call, &request, diags) ||
        !open_batch(&batch, diags))
        return false;
    const char *dir = fetch_for_copy(&batch, &request, diags);
    struct diags why = {.arena = arena};
    if (dir && module_folder_is_inside(dir, "."))
        diag_set_cause(&why, "the working directory is inside it");
    else if (dir)
        staging_copy(arena, cstr_format(arena, "%s/.", dir), ".", &why);
    remove_tree(batch.staging);
    return why.errors ? download_failed(arena, &request, source, &why, diags) : dir != NULL;
}
