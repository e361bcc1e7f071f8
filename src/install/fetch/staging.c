#include "install/fetch/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "os/file.h"
#include "os/system.h"

#define STAGING_PREFIX ".staging-"

enum { ABANDONED_AFTER_SECONDS = 24 * 60 * 60 };

static void sweep(struct arena *arena, const char *parent)
{
    struct cstrs names = {0};
    dir_list(arena, parent, &names);
    VEC_EACH (name, &names) {
        if (!cstr_starts_with(*name, STAGING_PREFIX))
            continue;
        struct stat info;
        const char *path = filepath_join(arena, parent, *name);
        if (lstat(path, &info) == 0 && time(NULL) - info.st_mtime > ABANDONED_AFTER_SECONDS)
            remove_tree(path);
    }
}

bool staging_create(struct arena *arena, const char *parent, const char **staging,
                    struct diags *why)
{
    const char *pattern = filepath_join(arena, parent, STAGING_PREFIX "XXXXXX");
    if (!dir_create_all(parent, 0777))
        return diag_because_errno(why, "create", parent);
    sweep(arena, parent);
    *staging = mkdtemp(arena_copy(arena, pattern, strlen(pattern) + 1));
    return *staging || diag_because_errno(why, "create a folder in", parent);
}

bool staging_publish(struct arena *arena, const char *item, const char *target, struct diags *why)
{
    if (!dir_create_all(filepath_dir(arena, target), 0777))
        return diag_because_errno(why, "create the folder for", target);
    if (system_exchange(item, target))
        return true;
    /* Either nothing is there yet, or the file system cannot exchange. */
    if (errno != ENOENT && rename(target, cstr_format(arena, "%s.old", item)) != 0 &&
        errno != ENOENT)
        return diag_because_errno(why, "replace", target);
    return rename(item, target) == 0 || diag_because_errno(why, "create", target);
}

bool staging_link(struct arena *arena, const char *dir, const char *link, struct diags *why)
{
    return symlink(filepath_absolute(arena, dir), link) == 0 ||
           diag_because_errno(why, "link to", dir);
}

static bool copy_file(const char *from, const char *to, const struct stat *info, struct diags *why)
{
    int in = open(from, O_RDONLY | O_CLOEXEC);
    if (in < 0)
        return diag_because_errno(why, "read", from);
    int out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (info->st_mode & 0777) | S_IWUSR);
    bool copied = out >= 0 && file_copy_range(in, out, 0, info->st_size);
    file_close(out);
    file_close(in);
    return copied || diag_because_errno(why, "write", to);
}

static bool copy_link(const char *from, const char *to, struct diags *why)
{
    char target[PATH_MAX] = {0};
    bool copied = readlink(from, target, sizeof(target) - 1) > 0 && symlink(target, to) == 0;
    return copied || diag_because_errno(why, "copy", from);
}

/* PATH_MAX bounds the recursion. */
bool staging_copy(struct arena *arena, const char *from, const char *to, struct diags *why)
{
    struct stat info;
    struct cstrs names = {0};
    if (lstat(from, &info) != 0)
        return diag_because_errno(why, "read", from);
    if (S_ISLNK(info.st_mode))
        return copy_link(from, to, why);
    if (S_ISREG(info.st_mode))
        return copy_file(from, to, &info, why);
    if (!dir_list(arena, from, &names) || !dir_create_all(to, 0777))
        return diag_because_errno(why, "copy", from);
    VEC_EACH (name, &names) {
        if (cstr_equal(*name, ".git") || cstr_starts_with(*name, STAGING_PREFIX))
            continue;
        if (!staging_copy(arena, filepath_join(arena, from, *name), filepath_join(arena, to, *name),
                          why))
            return false;
    }
    return true;
}
