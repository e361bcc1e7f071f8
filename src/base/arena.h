/*
 * arena: memory that is handed out piece by piece and released all at once.
 *
 * A lasting arena may be used by any thread. A scratch arena belongs to one thread, is reset
 * between tasks, and has a ceiling. Allocation is zeroed and never fails: the ceiling is a
 * promise that callers keep, by asking arena_has_room() before building anything whose size a
 * user controls.
 *
 * Whatever is built in a lasting arena must point only at memory that lasts as long.
 */
#ifndef TUFF_BASE_ARENA_H
#define TUFF_BASE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define ARENA_SCRATCH_CEILING ((size_t)512 << 20)

struct arena;

struct arena *arena_new(void);
struct arena *arena_new_scratch(void);
void arena_free(struct arena *arena);

/* Forgets every allocation. Under AddressSanitizer, later use of one is an error. */
void arena_reset(struct arena *arena);

/* Does not zero. */
void *arena_alloc_raw(struct arena *arena, size_t size) __attribute__((returns_nonnull));

/* Inline, so that zeroing a struct takes a few stores and no call. */
static inline void *arena_alloc(struct arena *arena, size_t size)
{
    return memset(arena_alloc_raw(arena, size), 0, size);
}

void *arena_array(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(struct arena *arena, const void *data, size_t size);

#define NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_array(arena, count, sizeof(type)))
#define CLONE(arena, pointer) arena_copy(arena, pointer, sizeof(*(pointer)))

/* Ends the process with an error, for code that allocates outside arenas. */
_Noreturn void arena_out_of_memory(void);

bool arena_is_scratch(const struct arena *arena);

/* For remembering things about lasting data. It survives resets, and is freed with `scratch`. */
struct arena_memo {
    struct arena *arena;
    void *root;
};

struct arena_memo *arena_memo(struct arena *scratch);

/* Counts `size` bytes from elsewhere under the ceiling, and calls `release` at the next reset. */
void arena_attach(struct arena *scratch, size_t size, void (*release)(struct arena *, void *),
                  void *data);

/* Bytes handed out since the last reset. */
size_t arena_used(struct arena *arena);

/* Whether `count` more items of `size` bytes stay under the ceiling. */
bool arena_has_room(const struct arena *arena, size_t count, size_t size);

/* Bytes handed out so far by `live`, and by every arena that has since been reset or freed. */
size_t arena_total_allocated(const struct arena *live);

#endif
