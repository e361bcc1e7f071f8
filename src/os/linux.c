#include "os/system.h"

#ifdef __linux__

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "os/dirs.h"
#include "os/file.h"

/* By default each large chunk is a mapping of its own, whose pages all fault again next time. */
void system_prepare_heap(void)
{
    enum { LARGEST_IN_HEAP = 16 << 20 };

    mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGEST_IN_HEAP);
    mallopt(M_TOP_PAD, 1 << 20);
}

bool system_pipe(int ends[2])
{
    return pipe2(ends, O_CLOEXEC) == 0;
}

int system_stream_socket(int family)
{
    return socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
}

bool system_socket_pair(int ends[2])
{
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
}

bool system_sync_data(int fd)
{
    return fdatasync(fd) == 0;
}

bool system_sync_folder(int fd)
{
    return fsync(fd) == 0;
}

bool system_reserve(int fd, off_t size)
{
    return fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, size) == 0;
}

bool system_exchange(const char *path, const char *other)
{
    return renameat2(AT_FDCWD, path, AT_FDCWD, other, RENAME_EXCHANGE) == 0;
}

const void *system_map_file(int fd, size_t size)
{
    const void *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
    return start == MAP_FAILED ? NULL : start;
}

struct timespec system_modified(const struct stat *info)
{
    return info->st_mtim;
}

struct timespec system_changed(const struct stat *info)
{
    return info->st_ctim;
}

void system_die_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

int system_exit_fd(pid_t child)
{
    return (int)syscall(SYS_pidfd_open, child, 0);
}

void system_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, double seconds)
{
    struct timespec until = clock_timespec(clock_seconds() + seconds);

    pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until);
}

struct cstrs system_plugin_dirs(struct arena *arena)
{
    const char *own = env_text("XDG_DATA_HOME"), *shared = env_text("XDG_DATA_DIRS");
    struct str dir, rest = str_from(shared ? shared : "/usr/local/share:/usr/share");
    struct cstrs dirs = {0};

    own = own ? own : home_dir_path(arena, ".local/share");
    if (own)
        VEC_PUSH(arena, &dirs, filepath_join(arena, own, "terraform/plugins"));
    while (rest.len > 0) {
        str_cut(rest, STR(":"), &dir, &rest);
        VEC_PUSH(arena, &dirs, filepath_join(arena, str_to_cstr(arena, dir), "terraform/plugins"));
    }
    return dirs;
}

#endif
