#include "state/backend/local/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "net/retry.h"
#include "os/file.h"
#include "os/system.h"
#include "state/disk.h"
#include "state/file/file.h"
#include "value/codec/json.h"

enum { HEAD_BYTES = 96 };

const char *local_file_sibling(struct arena *arena, const char *path, const char *suffix)
{
    return filepath_join(arena, filepath_dir(arena, path),
                         cstr_format(arena, ".%s.%s", filepath_base(path), suffix));
}

static bool read_if_there(struct backend *backend, struct arena *arena, const char *path,
                          struct str *text)
{
    *text = STR("");
    return file_read(arena, path, STATE_MAX_BYTES, text) || errno == ENOENT ||
           diag_because_errno(backend->why, "read", path);
}

static bool same_version(const struct stat *a, const struct stat *b)
{
    return a->st_size == b->st_size && a->st_mtime == b->st_mtime &&
           system_modified(a).tv_nsec == system_modified(b).tv_nsec;
}

/* Reads again if a writer was at work meanwhile. */
static bool read_both(struct backend *backend, struct arena *arena, const char *path,
                      const char *pending_path, struct str *text, struct str *pending)
{
    struct retry retry = {.count = 9, .pause = 0.04, .longest_pause = 0.06};

    do {
        struct stat before = {0}, after = {0};
        stat(path, &before);
        if (!read_if_there(backend, arena, path, text) ||
            !read_if_there(backend, arena, pending_path, pending))
            return false;
        stat(path, &after);
        if (same_version(&before, &after))
            return true;
    } while (retry_again(&retry));
    return diag_because(backend->why, "%s keeps changing while it is read", path);
}

bool local_file_read(struct backend *backend, struct arena *arena, const char *path,
                     struct str *text, bool *unfinished)
{
    const char *pending_path = local_file_sibling(backend->arena, path, "pending");
    struct str pending = {0};

    *unfinished = false;
    if (!read_both(backend, arena, path, pending_path, text, &pending))
        return false;
    if (!pending.len)
        return true;

    const struct json *stored = json_parse_shallow(backend->arena, *text, 1, NULL);
    const struct json *wanted = json_parse_shallow(backend->arena, pending, 1, NULL);
    int64_t stored_serial = json_get_int(stored, "serial", 0);
    int64_t wanted_serial = json_get_int(wanted, "serial", 0);
    bool related = cstr_equal(json_get_cstr(stored, "lineage"), json_get_cstr(wanted, "lineage"));

    if (!wanted || (stored && (!related || stored_serial > wanted_serial)))
        return true;
    if (stored && stored_serial == wanted_serial && !str_equal(stored->raw, wanted->raw))
        return diag_because(backend->why,
                            "an interrupted write left %s, which has the serial of %s but other "
                            "contents. Compare them, then either delete the first or move it over "
                            "the second",
                            pending_path, path);
    *text = pending;
    *unfinished = true;
    return true;
}

static bool write_spaces(int fd, off_t count)
{
    char spaces[16 << 10];

    memset(spaces, ' ', sizeof(spaces));
    for (; count > 0; count -= (off_t)sizeof(spaces))
        if (!file_write_fd(fd,
                           (struct str){spaces, count < (off_t)sizeof(spaces) ? (size_t)count
                                                                              : sizeof(spaces)}))
            return false;
    return true;
}

/* Between these steps the file is never empty, and a longer one's remains are only spaces. */
static bool overwrite(int fd, int pending)
{
    struct stat before, after;

    if (fstat(fd, &before) != 0 || fstat(pending, &after) != 0)
        return false;
    off_t size = after.st_size, head = size < HEAD_BYTES ? size : HEAD_BYTES;
    /* Running out of space is found out before anything is touched, where the system can tell. */
    if (!system_reserve(fd, size) && errno == ENOSPC)
        return false;
    return file_copy_range(pending, fd, head, size) && write_spaces(fd, before.st_size - size) &&
           file_copy_range(pending, fd, 0, head) && ftruncate(fd, size) == 0 &&
           system_sync_data(fd);
}

bool local_file_finish(struct backend *backend, int fd, const char *path)
{
    const char *pending_path = local_file_sibling(backend->arena, path, "pending");

    fchmod(fd, DISK_PRIVATE_FILE); /* fails on another user's file, which is theirs to share */
    int pending = open(pending_path, O_RDONLY | O_CLOEXEC);
    bool ok =
        (pending >= 0 && overwrite(fd, pending)) || diag_because_errno(backend->why, "write", path);
    file_close(pending);
    if (ok)
        unlink(pending_path);
    return ok;
}

bool local_file_write(struct backend *backend, int fd, const char *path, const struct state *state)
{
    const char *pending_path = local_file_sibling(backend->arena, path, "pending");

    if (!disk_store_state(pending_path, backend->codec, state))
        return diag_because_errno(backend->why, "write", pending_path);
    return local_file_finish(backend, fd, path);
}
