/* local: a state in a file, with Terraform's lock, backup and folder of workspaces. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "os/file.h"
#include "os/system.h"
#include "state/backend/local/file.h"
#include "state/disk.h"
#include "state/encryption/codec.h"

#define STATE_NAME "terraform.tfstate"

struct local {
    struct backend base;
    const char *workspace_dir;
    const char *in, *out;
    const char *backup;   /* NULL if none is wanted, or once it is made */
    const char *original; /* the file that holds what was read */
    int fd;               /* of `out`, once `is_open` */
    bool is_open, locked;
    bool may_be_emptied;
    bool created; /* only to be locked, so far */
};

static const struct backend_argument arguments[] = {
    {"path", &type_string},
    {"workspace_dir", &type_string},
    {0},
};

static const char *backup_path(const struct local *local, const struct backend_spec *spec)
{
    if (spec->paths.backup)
        return cstr_equal(spec->paths.backup, "-") ? NULL : spec->paths.backup;
    if (spec->paths.dated_backup)
        return cstr_format(local->base.arena, "%s.%lld.backup", local->out, (long long)time(NULL));
    return cstr_format(local->base.arena, "%s.backup", local->out);
}

static bool local_configure(struct backend *backend, const struct backend_spec *spec)
{
    struct local *local = (struct local *)backend;
    const char *path = setting_text(spec->config, "path", NULL);
    const char *workspace_dir = setting_text(spec->config, "workspace_dir", NULL);

    local->workspace_dir = workspace_dir ? workspace_dir : STATE_NAME ".d";
    if (!cstr_equal(backend->workspace, DEFAULT_WORKSPACE))
        path = cstr_format(backend->arena, "%s/%s/" STATE_NAME, local->workspace_dir,
                           backend->workspace);
    if (spec->paths.in)
        path = spec->paths.in;
    local->in = path ? path : STATE_NAME;
    local->out = spec->paths.out ? spec->paths.out : local->in;
    local->backup = backup_path(local, spec);
    local->may_be_emptied = spec->paths.may_be_emptied;
    backend->location = filepath_clean(backend->arena, local->in);
    backend->writes_elsewhere =
        !cstr_equal(backend->location, filepath_clean(backend->arena, local->out));
    backend->journal_path = local_file_sibling(backend->arena, local->out, "journal");
    return true;
}

static void local_close(struct backend *backend)
{
    struct local *local = (struct local *)backend;

    if (local->is_open)
        close(local->fd);
    local->is_open = local->locked = false;
}

static bool local_create(struct backend *backend)
{
    const char *dir = filepath_dir(backend->arena, ((struct local *)backend)->out);

    return dir_create_all(dir, 0755) || diag_because_errno(backend->why, "create", dir);
}

static bool open_for_writing(struct local *local)
{
    if (local->is_open)
        return true;
    if (!local_create(&local->base))
        return false;
    local->created = !file_exists(local->out);
    local->fd = open(local->out, O_RDWR | O_CREAT | O_CLOEXEC, DISK_PRIVATE_FILE);
    local->is_open = local->fd >= 0;
    return local->is_open || diag_because_errno(local->base.why, "open", local->out);
}

static bool local_list(struct backend *backend, struct cstrs *names)
{
    const char *dir = ((struct local *)backend)->workspace_dir;
    struct cstrs entries = {0};

    if (!dir_list(backend->arena, dir, &entries) && errno != ENOENT)
        return diag_because_errno(backend->why, "list", dir);
    VEC_EACH (name, &entries)
        if (dir_exists(filepath_join(backend->arena, dir, *name)))
            VEC_PUSH(backend->arena, names, *name);
    return true;
}

static bool has_content(const char *path)
{
    struct stat info;

    return stat(path, &info) == 0 && info.st_size > 0;
}

/* Terraform empties the file before each write, and a crash just then leaves it so. */
static bool check_not_emptied(struct local *local)
{
    const char *backup = cstr_format(local->base.arena, "%s.backup", local->in);

    if (local->created || local->may_be_emptied || !has_content(backup))
        return true;
    return diag_because(local->base.why,
                        "the file is empty although %s holds an earlier state, so a write was "
                        "probably cut short. Copy the backup over it, or delete the empty file to "
                        "start afresh",
                        backup);
}

static bool local_read(struct backend *backend, struct arena *arena, struct str *text)
{
    struct local *local = (struct local *)backend;
    bool unfinished;

    if (!local_file_read(backend, arena, local->in, text, &unfinished))
        return false;
    const char *pending = local_file_sibling(backend->arena, local->in, "pending");
    local->original = unfinished ? pending : local->in;
    if (!local->locked || backend->writes_elsewhere)
        return true;
    /* With a wrong key nothing is touched. The store says why. */
    if (text->len && file_exists(pending) &&
        !codec_open(arena, backend->codec, *text, &(struct opened){0}, diags_new(arena)))
        return true;
    local->original = local->in;
    if (unfinished)
        return local_file_finish(backend, local->fd, local->out);
    unlink(pending);
    return text->len || check_not_emptied(local);
}

/* The backup is of what is about to be overwritten, or failing that of what was read. */
static bool make_backup(struct local *local)
{
    const char *source =
        local->base.writes_elsewhere && has_content(local->out) ? local->out : local->original;

    if (local->backup && source && has_content(source) &&
        !disk_copy_state(source, local->backup, local->base.codec))
        return diag_because_errno(local->base.why, "write", local->backup);
    local->backup = NULL;
    return true;
}

static bool local_stream(struct backend *backend, const struct state *state)
{
    struct local *local = (struct local *)backend;

    if (local->is_open && !disk_is_at(local->fd, local->out))
        return diag_because(backend->why, "%s was removed or replaced while in use", local->out);
    return make_backup(local) && open_for_writing(local) &&
           local_file_write(backend, local->fd, local->out, state);
}

static bool local_remove(struct backend *backend)
{
    const char *dir = filepath_dir(backend->arena, ((struct local *)backend)->out);

    ENSURE(!cstr_equal(backend->workspace, DEFAULT_WORKSPACE));
    return remove_tree(dir) || diag_because_errno(backend->why, "remove", dir);
}

static const char *lock_info_path(const struct local *local)
{
    return local_file_sibling(local->base.arena, local->in, "lock.info");
}

static enum lock_result local_lock(struct backend *backend, const struct lock_info *lock,
                                   struct str *holder)
{
    enum { MAX_INFO_BYTES = 1 << 16 };
    struct local *local = (struct local *)backend;

    /* The last holder may have removed a file that it made only to lock. */
    do {
        local_close(backend);
        if (!open_for_writing(local))
            return LOCK_FAILED;
        if (!system_lock(local->fd)) {
            bool busy = errno == EAGAIN;
            diag_set_cause(backend->why, "cannot lock %s: %s", local->out, strerror(errno));
            file_read(backend->arena, lock_info_path(local), MAX_INFO_BYTES, holder);
            return busy ? LOCK_BUSY : LOCK_FAILED;
        }
    } while (!disk_is_at(local->fd, local->out));
    local->locked = true;
    /* It only describes the holder, so a full disk need not stop a command here. */
    file_replace(lock_info_path(local), lock_info_json(backend->arena, lock), DISK_PRIVATE_FILE);
    return LOCK_TAKEN;
}

static bool local_unlock(struct backend *backend, const struct lock_info *lock)
{
    struct local *local = (struct local *)backend;
    struct stat info;

    (void)lock;
    unlink(lock_info_path(local));
    if (local->created && lstat(local->out, &info) == 0 && info.st_size == 0)
        unlink(local->out);
    local_close(backend);
    return true;
}

static bool local_force_unlock(struct backend *backend, const char *id)
{
    (void)id;
    return diag_because(backend->why,
                        "a local state's lock ends with the process that holds it, and no "
                        "other process can release it");
}

const struct backend_type backend_local = {
    .name = "local",
    .arguments = arguments,
    .size = sizeof(struct local),
    .configure = local_configure,
    .close = local_close,
    .list = local_list,
    .read = local_read,
    .stream = local_stream,
    .create = local_create,
    .remove = local_remove,
    .lock = local_lock,
    .unlock = local_unlock,
    .force_unlock = local_force_unlock,
};
