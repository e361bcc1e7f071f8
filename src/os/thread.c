#include "os/thread.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "os/file.h"
#include "os/system.h"

enum { STACK_SIZE = 16 << 20 };

bool thread_start(struct thread *thread, void *(*run)(void *context), void *context)
{
    pthread_attr_t attributes;
    sigset_t blocked, before;

    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV); /* so that a sanitizer can report it */
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int error = pthread_create(&thread->id, &attributes, run, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    thread->running = !error;
    errno = error;
    return !error;
}

void thread_join(struct thread *thread)
{
    if (thread->running)
        pthread_join(thread->id, NULL);
    thread->running = false;
}

void thread_lock_busy(pthread_mutex_t *mutex)
{
    const double patience = 20e-6;

    if (pthread_mutex_trylock(mutex) == 0)
        return;
    for (double end = clock_seconds() + patience; clock_seconds() < end;)
        if (pthread_mutex_trylock(mutex) == 0)
            return;
    pthread_mutex_lock(mutex);
}

bool latch_open(struct latch *latch)
{
    *latch = (struct latch){.ends = {-1, -1}};
    return system_pipe(latch->ends);
}

void latch_set(const struct latch *latch)
{
    file_write_fd(latch->ends[1], STR("!"));
}

void latch_await(const struct latch *latch)
{
    while (poll(&(struct pollfd){.fd = latch->ends[0], .events = POLLIN}, 1, -1) < 1)
        continue;
}

void latch_close(const struct latch *latch)
{
    file_close(latch->ends[0]);
    file_close(latch->ends[1]);
}
