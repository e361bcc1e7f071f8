#include "base/arena.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

#include "base/bug.h"
#include "base/memory.h"

#if defined(__SANITIZE_ADDRESS__)
#define ARENA_POISONS 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ARENA_POISONS 1
#endif
#endif

#ifdef ARENA_POISONS
#include <sanitizer/asan_interface.h>
#define RED_ZONE 8
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define RED_ZONE 0
#endif

enum { ALIGNMENT = 8, FIRST_CHUNK = 32 << 10, LARGEST_CHUNK = 1 << 20 };

struct chunk {
    struct chunk *older;
    size_t size;
    atomic_size_t used; /* may pass `size` when threads race for the last bytes */
    char bytes[];
};

struct cleanup {
    void (*run)(struct arena *arena, void *data);
    void *data;
    const struct cleanup *earlier;
};

struct arena {
    struct chunk *_Atomic newest;
    struct chunk *oversized; /* single allocations too large to share a chunk */
    size_t held;             /* bytes in every chunk but the newest */
    bool scratch;
    pthread_mutex_t growth;
    struct arena_memo memo;
    const struct cleanup *cleanups;
};

static atomic_size_t total_allocated;

void arena_out_of_memory(void)
{
    memory_exhausted();
}

static struct chunk *chunk_new(size_t size, struct chunk *older)
{
    if (size >= SIZE_MAX / 2)
        memory_exhausted();
    struct chunk *chunk = memory_take(sizeof(*chunk) + size);
    chunk->older = older;
    chunk->size = size;
    atomic_init(&chunk->used, 0);
    ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    return chunk;
}

static void free_chunks(struct chunk *chunk)
{
    while (chunk) {
        struct chunk *older = chunk->older;
        memory_give_back(chunk, sizeof(*chunk) + chunk->size);
        chunk = older;
    }
}

static struct arena *arena_create(bool scratch)
{
    struct arena *arena = memory_take(sizeof(*arena));
    *arena = (struct arena){.newest = chunk_new(FIRST_CHUNK, NULL), .scratch = scratch};
    pthread_mutex_init(&arena->growth, NULL);
    return arena;
}

struct arena *arena_new(void)
{
    return arena_create(false);
}

struct arena *arena_new_scratch(void)
{
    return arena_create(true);
}

void arena_reset(struct arena *arena)
{
    struct chunk *kept = arena->newest;
    size_t used = kept->used < kept->size ? kept->used : kept->size;

    for (; arena->cleanups; arena->cleanups = arena->cleanups->earlier)
        arena->cleanups->run(arena, arena->cleanups->data);
    atomic_fetch_add_explicit(&total_allocated, used, memory_order_relaxed);
    free_chunks(kept->older);
    free_chunks(arena->oversized);
    ASAN_POISON_MEMORY_REGION(kept->bytes, used);
    kept->older = NULL;
    kept->used = 0;
    arena->oversized = NULL;
    arena->held = 0;
}

void arena_free(struct arena *arena)
{
    if (!arena)
        return;
    arena_reset(arena);
    arena_free(arena->memo.arena);
    free_chunks(arena->newest);
    pthread_mutex_destroy(&arena->growth);
    memory_give_back(arena, sizeof(*arena));
}

static void count_held(struct arena *arena, size_t size)
{
    arena->held += size;
    atomic_fetch_add_explicit(&total_allocated, size, memory_order_relaxed);
}

static char *take_oversized(struct arena *arena, size_t size)
{
    pthread_mutex_lock(&arena->growth);
    struct chunk *chunk = arena->oversized = chunk_new(size, arena->oversized);
    count_held(arena, size);
    pthread_mutex_unlock(&arena->growth);
    return chunk->bytes;
}

static void grow(struct arena *arena, struct chunk *full)
{
    pthread_mutex_lock(&arena->growth);
    if (arena->newest == full) {
        count_held(arena, full->size);
        arena->newest = chunk_new(full->size < LARGEST_CHUNK ? full->size * 2 : full->size, full);
    }
    pthread_mutex_unlock(&arena->growth);
}

static char *take(struct arena *arena, size_t size)
{
    if (size > FIRST_CHUNK / 2)
        return take_oversized(arena, size);
    size = (size + RED_ZONE + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    for (;;) {
        struct chunk *chunk = atomic_load_explicit(&arena->newest, memory_order_acquire);
        size_t start;
        if (arena->scratch) {
            start = atomic_load_explicit(&chunk->used, memory_order_relaxed);
            atomic_store_explicit(&chunk->used, start + size, memory_order_relaxed);
        } else {
            start = atomic_fetch_add_explicit(&chunk->used, size, memory_order_relaxed);
        }
        if (start + size <= chunk->size)
            return chunk->bytes + start;
        grow(arena, chunk);
    }
}

void *arena_alloc_raw(struct arena *arena, size_t size)
{
    char *bytes = take(arena, size);
    ASAN_UNPOISON_MEMORY_REGION(bytes, size);
    return bytes;
}

void *arena_array(struct arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        arena_out_of_memory();
    return arena_alloc(arena, total);
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
    char *bytes = arena_alloc_raw(arena, size);
    return size ? memcpy(bytes, data, size) : bytes;
}

bool arena_is_scratch(const struct arena *arena)
{
    return arena->scratch;
}

struct arena_memo *arena_memo(struct arena *scratch)
{
    ENSURE(scratch->scratch);
    if (!scratch->memo.arena)
        scratch->memo.arena = arena_new();
    return &scratch->memo;
}

void arena_attach(struct arena *scratch, size_t size, void (*release)(struct arena *, void *),
                  void *data)
{
    struct cleanup cleanup = {.run = release, .data = data, .earlier = scratch->cleanups};

    ENSURE(scratch->scratch);
    scratch->cleanups = CLONE(scratch, &cleanup);
    count_held(scratch, size);
}

size_t arena_used(struct arena *arena)
{
    if (!arena->scratch)
        pthread_mutex_lock(&arena->growth);
    const struct chunk *newest = arena->newest;
    size_t used = atomic_load_explicit(&newest->used, memory_order_relaxed);
    used = arena->held + (used < newest->size ? used : newest->size);
    if (!arena->scratch)
        pthread_mutex_unlock(&arena->growth);
    return used;
}

bool arena_has_room(const struct arena *arena, size_t count, size_t size)
{
    size_t held = arena->scratch ? arena->held : 0;
    size_t wanted;
    return !__builtin_mul_overflow(count, size, &wanted) && held <= ARENA_SCRATCH_CEILING &&
           wanted <= ARENA_SCRATCH_CEILING - held;
}

size_t arena_total_allocated(const struct arena *live)
{
    const struct chunk *newest = live->newest;
    return total_allocated + newest->used;
}
