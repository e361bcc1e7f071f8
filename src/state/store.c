#include <zlib.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/memory.h"
#include "net/retry.h"
#include "os/file.h"
#include "os/signals.h"
#include "state/file/sealed.h"
#include "state/store_private.h"

static void report_busy(const struct state_store *store, struct str holder_json,
                        struct diags *diags)
{
    struct lock_info holder = lock_info_parse(store->arena, holder_json);

    diag_error(
        diags, NO_RANGE, "Error acquiring the state lock",
        "Another run holds the lock on %s.\n\n%s\n\nWait for it to finish, or have tuff wait "
        "with -lock-timeout. If that run has died and its lock remains, release the lock "
        "with \"tuff force-unlock ID\".",
        store->backend->location,
        *holder.id ? lock_info_describe(store->arena, &holder) : "The backend does not say who.");
}

/* Shielded, since a request that is cut off may be granted all the same. */
static enum lock_result ask_for_lock(struct state_store *store, struct str *holder)
{
    *holder = STR("");
    signals_shield_thread(true);
    enum lock_result result = store->backend->type->lock(store->backend, &store->lock, holder);
    signals_shield_thread(false);
    return result;
}

/*
 * The server may have granted a request whose reply never came. Asking again tells whose the lock
 * is, so that closing the store releases ours, whereas some servers would release anyone's.
 */
static void report_failed_lock(struct state_store *store, struct diags *diags)
{
    struct backend *backend = store->backend;
    struct str holder;

    backend_report(backend, "Error acquiring the state lock", diags);
    /* These two locks end with the process. */
    if (backend->type == &backend_local || backend->type == &backend_pg ||
        backend_was_refused(backend))
        return;
    enum lock_result result = ask_for_lock(store, &holder);
    store->locked = result == LOCK_TAKEN;
    if (result == LOCK_FAILED && !backend_was_refused(backend))
        diag_warning(diags, NO_RANGE, "The lock may have been granted",
                     "If the next run finds a lock with the id %s, it is this run's. Release it "
                     "with \"tuff force-unlock %s\".",
                     store->lock.id, store->lock.id);
}

static bool take_lock(struct state_store *store, const struct store_options *options,
                      struct diags *diags)
{
    struct backend *backend = store->backend;
    struct retry retry = {
        .deadline = clock_seconds() + options->lock_timeout, .pause = 0.05, .longest_pause = 2};
    struct str holder;
    enum lock_result result;

    store->lock = lock_info_new(store->arena, options->operation, backend->location);
    do
        result = ask_for_lock(store, &holder);
    while (result == LOCK_BUSY && retry_again(&retry));
    store->locked = result == LOCK_TAKEN;
    if (result == LOCK_BUSY)
        report_busy(store, holder, diags);
    else if (result == LOCK_FAILED)
        report_failed_lock(store, diags);
    return result == LOCK_TAKEN;
}

static bool read_current(struct state_store *store, struct diags *diags)
{
    struct backend *backend = store->backend;
    struct arena *transient = arena_new();
    struct str text = {0};

    if (backend->type->read(backend, transient, &text))
        store->current = text.len ? state_decode(store->arena, backend->codec, text,
                                                 backend->location, &store->by_fallback, diags)
                                  : state_new(store->arena);
    else
        backend_report(backend, "Failed to load state", diags);
    arena_free(transient);
    if (!store->current)
        return false;
    store->exists = text.len > 0;
    store->serial = store->current->serial;
    store->up_to_date =
        store->current->lineage && !backend->writes_elsewhere && !store->by_fallback;
    return true;
}

static const char *journal_path(const struct state_store *store, const char *data_dir,
                                const char *identity)
{
    const struct backend *backend = store->backend;

    if (backend->journal_path || !data_dir)
        return backend->journal_path;
    return cstr_format(store->arena, "%s/tuff-%s-%08x.journal", data_dir, backend->workspace,
                       (unsigned)crc32_z(0, (const Bytef *)identity, strlen(identity)));
}

/* Where reading has not tried the key, so that a plan does not pass whose apply could not write. */
static bool try_key(const struct state_store *store, const struct store_options *options,
                    struct diags *diags)
{
    return !options->operation || (store->exists && !store->by_fallback) ||
           state_prepare_key(store->backend->codec, diags);
}

struct state_store *state_store_open(struct arena *arena, struct backend *backend,
                                     const struct store_options *options, struct diags *diags)
{
    struct state_store *store = NEW(arena, struct state_store);
    bool locks = options->operation && !options->skip_lock;

    store->arena = arena;
    store->backend = backend;
    store->identity = backend_identity(backend, arena);
    store->first_identity = backend_first_identity(backend, arena);
    store->journal_path = journal_path(store, options->data_dir, store->identity);
    store->first_journal_path = journal_path(store, options->data_dir, store->first_identity);
    struct memory_user user = {.name = "the state"};
    struct memory_user *outer = memory_use_for(&user);
    bool opened = (!locks || take_lock(store, options, diags)) && read_current(store, diags) &&
                  try_key(store, options, diags) && store_recover(store, options, diags);
    memory_use_for(outer);
    if (!opened) {
        state_store_close(store, diags);
        return NULL;
    }
    return store;
}

bool state_store_close(struct state_store *store, struct diags *diags)
{
    if (!store)
        return true;
    struct backend *backend = store->backend;

    signals_shield_thread(true);
    bool ok = !store->locked || backend->type->unlock(backend, &store->lock);
    signals_shield_thread(false);
    if (!ok)
        diag_error(diags, NO_RANGE, "Error releasing the state lock",
                   "The %s backend, at %s: %s. If the lock remains, release it with \"tuff "
                   "force-unlock %s\".",
                   backend->type->name, backend->location, diags_cause(backend->why),
                   store->lock.id);
    backend_close(backend);
    return ok;
}

const struct state *state_store_current(const struct state_store *store)
{
    return store->current;
}

bool state_store_exists(const struct state_store *store)
{
    return store->exists;
}

const char *state_store_identity(const struct state_store *store)
{
    return store->identity;
}

bool state_store_is_named(const struct state_store *store, const char *identity)
{
    return cstr_equal(identity, store->identity) || cstr_equal(identity, store->first_identity);
}

const char *state_store_location(const struct state_store *store)
{
    return store->backend->location;
}

bool state_store_is_file(const struct state_store *store, const char *path)
{
    return store->backend->type == &backend_local &&
           cstr_equal(filepath_absolute(store->arena, store->backend->location),
                      filepath_absolute(store->arena, path));
}

static bool send_to_backend(struct state_store *store, const struct state *state,
                            struct diags *diags)
{
    if (!state_prepare_key(store->backend->codec, diags))
        return false;
    store->up_to_date = false;
    store->serial = state->serial;
    signals_shield_thread(true);
    bool written = backend_write(store->backend, state);
    signals_shield_thread(false);
    return written || backend_report(store->backend, "Failed to save state", diags);
}

bool store_snapshot(struct state_store *store, struct state *state, struct diags *diags)
{
    state->serial = store->serial + 1;
    return send_to_backend(store, state, diags);
}

bool state_store_overwrite(struct state_store *store, const struct state *state,
                           struct diags *diags)
{
    struct state *copy = state_copy(store->arena, state);

    if (!copy->lineage)
        copy->lineage = bytes_random_uuid(store->arena);
    if (!send_to_backend(store, copy, diags))
        return false;
    store->current = copy;
    store->up_to_date = store->exists = true;
    return true;
}

bool state_store_write(struct state_store *store, struct state *state, struct diags *diags)
{
    state->lineage = store->current->lineage;
    state->serial = store->serial;
    if (store->up_to_date && state_content_equal(state, store->current))
        return true;
    if (!state->lineage)
        state->lineage = bytes_random_uuid(store->arena);
    state->serial++;
    return state_store_overwrite(store, state, diags);
}

bool state_store_create(struct state_store *store, struct diags *diags)
{
    struct backend *backend = store->backend;

    if (!backend->type->create)
        return store->exists || state_store_write(store, state_new(store->arena), diags);
    return backend->type->create(backend) ||
           backend_report(backend, "Failed to create the workspace", diags);
}

bool state_store_delete(struct state_store *store, struct diags *diags)
{
    return store->backend->type->remove(store->backend) ||
           backend_report(store->backend, "Failed to delete the workspace", diags);
}
