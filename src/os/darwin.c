/* system.h for macOS. `scripts/cross macos` compiles this; no test has run it. */
#include "os/system.h"

#ifdef __APPLE__

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "os/dirs.h"
#include "os/portable.h"

#define PLUGIN_DIR "Library/Application Support/io.terraform/plugins"

void system_prepare_heap(void)
{
    /* The allocator here has nothing to set. */
}

bool system_pipe(int ends[2])
{
    return portable_pipe(ends);
}

int system_stream_socket(int family)
{
    return portable_stream_socket(family);
}

bool system_socket_pair(int ends[2])
{
    return portable_socket_pair(ends);
}

/*
 * fsync() leaves the data in the drive's cache here. It is all that some network file systems
 * have, but must not hide a flush that was tried and failed.
 */
bool system_sync_data(int fd)
{
    if (fcntl(fd, F_FULLFSYNC) != -1)
        return true;
    return (errno == ENOTSUP || errno == ENOTTY || errno == EINVAL) && fsync(fd) == 0;
}

bool system_sync_folder(int fd)
{
    return system_sync_data(fd);
}

bool system_reserve(int fd, off_t size)
{
    struct stat info;

    if (fstat(fd, &info) != 0)
        return false;
    fstore_t more = {.fst_flags = F_ALLOCATEALL,
                     .fst_posmode = F_PEOFPOSMODE,
                     .fst_length = size - info.st_blocks * S_BLKSIZE};
    return more.fst_length <= 0 || fcntl(fd, F_PREALLOCATE, &more) != -1;
}

bool system_exchange(const char *path, const char *other)
{
    return renamex_np(path, other, RENAME_SWAP) == 0;
}

const void *system_map_file(int fd, size_t size)
{
    const void *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    return start == MAP_FAILED ? NULL : start;
}

struct timespec system_modified(const struct stat *info)
{
    return info->st_mtimespec;
}

struct timespec system_changed(const struct stat *info)
{
    return info->st_ctimespec;
}

void system_die_with_parent(void)
{
    abort(); /* see SYSTEM_KILLS_ORPHANS */
}

int system_exit_fd(pid_t child)
{
    (void)child;
    errno = ENOSYS;
    return -1;
}

void system_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, double seconds)
{
    struct timespec span = clock_timespec(fmax(seconds, 0));

    pthread_cond_timedwait_relative_np(condition, mutex, &span);
}

struct cstrs system_plugin_dirs(struct arena *arena)
{
    struct cstrs dirs = {0};
    const char *own = home_dir_path(arena, PLUGIN_DIR);

    if (own)
        VEC_PUSH(arena, &dirs, own);
    VEC_PUSH(arena, &dirs, "/" PLUGIN_DIR);
    return dirs;
}

#endif
