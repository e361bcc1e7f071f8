/* thread: starting threads, and waking them. On false, errno says why. */
#ifndef TUFF_OS_THREAD_H
#define TUFF_OS_THREAD_H

#include <pthread.h>
#include <stdbool.h>

struct thread {
    pthread_t id;
    bool running; /* started, and not yet joined */
};

/* Its stack holds the deepest evaluation on any system, and it leaves signals to the main thread.
 */
bool thread_start(struct thread *thread, void *(*run)(void *context), void *context);
void thread_join(struct thread *thread); /* if it is running */

/* For a lock that all threads take often and briefly, where sleeping costs more than the wait. */
void thread_lock_busy(pthread_mutex_t *mutex);

/* A flag that stays set, and that poll() can wait for: `ends[0]` is then readable. */
struct latch {
    int ends[2];
};

bool latch_open(struct latch *latch);
void latch_set(const struct latch *latch); /* safe in a signal handler */
void latch_await(const struct latch *latch);
void latch_close(const struct latch *latch); /* also after a failed latch_open() */

#endif
