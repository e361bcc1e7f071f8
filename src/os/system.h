/*
 * system: all that differs between operating systems, each of which has one file that implements
 * this. Descriptors are closed on exec. On false, -1 or NULL, errno says why. Any thread.
 */
#ifndef TUFF_OS_SYSTEM_H
#define TUFF_OS_SYSTEM_H

#include <pthread.h>
#include <sys/stat.h>

#include "base/str.h"
#include "base/vec.h"

#if defined(__linux__)
#define SYSTEM_NAME "linux"
#define SYSTEM_LIBRARY(name, version) "lib" name ".so." #version
#define SYSTEM_UTF8_LOCALE "C.UTF-8"
#define SYSTEM_FORK vfork /* fork() would copy a large state's page tables */
#define SYSTEM_KILLS_ORPHANS true
#define SYSTEM_MOST_FILES RLIM_INFINITY
#elif defined(__APPLE__)
#define SYSTEM_NAME "darwin"
#define SYSTEM_LIBRARY(name, version) "lib" name "." #version ".dylib"
#define SYSTEM_UTF8_LOCALE "en_US.UTF-8"
#define SYSTEM_FORK fork
#define SYSTEM_KILLS_ORPHANS false
#define SYSTEM_MOST_FILES OPEN_MAX /* the hard limit is usually infinite, and cannot be had */
#else
#error "tuff has no file in os/ for this system"
#endif

/* As Go names it, and so providers do. */
#if defined(__x86_64__)
#define SYSTEM_PROCESSOR "amd64"
#elif defined(__aarch64__)
#define SYSTEM_PROCESSOR "arm64"
#else
#error "tuff does not know what providers call this processor"
#endif

void system_prepare_heap(void); /* for a short process that grows quickly; before any thread */

bool system_pipe(int ends[2]);
int system_stream_socket(int family);
bool system_socket_pair(int ends[2]);

bool system_sync_data(int fd);           /* makes the contents survive a power cut */
bool system_sync_folder(int fd);         /* likewise its entries */
bool system_reserve(int fd, off_t size); /* sets room aside, without growing the file */
bool system_exchange(const char *path, const char *other); /* in one step */
const void *system_map_file(int fd, size_t size);          /* to be read whole; munmap() ends it */
struct timespec system_modified(const struct stat *info);
struct timespec system_changed(const struct stat *info);

/*
 * Takes the whole-file write lock that Terraform takes, without waiting: EAGAIN if it is held. It
 * belongs to this descriptor alone and ends when that is closed.
 */
bool system_lock(int fd);
bool system_is_locked(int fd); /* through any other descriptor */

void system_die_with_parent(void); /* before exec, and only if SYSTEM_KILLS_ORPHANS */
int system_exit_fd(pid_t child);   /* readable once it has ended; not on every system */

/* pthread_cond_wait() for at most this long, whatever is done to the time of day. */
void system_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, double seconds);

/* The system's own folders for providers that are installed by hand, in order. */
struct cstrs system_plugin_dirs(struct arena *arena);

#endif
