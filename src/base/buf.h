/*
 * buf: bytes that grow at the end, always followed by a NUL.
 *
 * `struct buf out = {.arena = arena}` grows in that arena and needs no release. Without an arena
 * it grows on the heap, which wastes less for large output; call buf_release() then.
 */
#ifndef TUFF_BASE_BUF_H
#define TUFF_BASE_BUF_H

#include "base/str.h"

struct buf {
    struct arena *arena;
    char *data;
    size_t len;
    size_t capacity;
};

char *buf_grow(struct buf *buf, size_t count); /* the slow path of buf_reserve() */

/* Returns space for `count` more bytes; buf_advance() then accepts those that were filled. */
static inline char *buf_reserve(struct buf *buf, size_t count)
{
    return buf->data && buf->capacity - buf->len > count ? buf->data + buf->len
                                                         : buf_grow(buf, count);
}

static inline void buf_advance(struct buf *buf, size_t count)
{
    buf->len += count;
    buf->data[buf->len] = '\0';
}

static inline void buf_add(struct buf *buf, struct str text)
{
    if (text.len == 0)
        return;
    memcpy(buf_reserve(buf, text.len), text.ptr, text.len);
    buf_advance(buf, text.len);
}

static inline void buf_puts(struct buf *buf, const char *text)
{
    buf_add(buf, str_from(text));
}

static inline void buf_putc(struct buf *buf, char c)
{
    *buf_reserve(buf, 1) = c;
    buf_advance(buf, 1);
}

void buf_repeat(struct buf *buf, char c, size_t count);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_truncate(struct buf *buf, size_t len);
void buf_release(struct buf *buf);

/* The contents, valid until the buffer next changes. */
struct str buf_str(const struct buf *buf);
const char *buf_cstr(const struct buf *buf);

#endif
