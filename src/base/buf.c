#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>

char *buf_grow(struct buf *buf, size_t count)
{
    size_t capacity = buf->capacity ? buf->capacity * 2 : 64;
    if (capacity <= buf->len + count)
        capacity = buf->len + count + 1;
    char *data = buf->arena ? arena_alloc_raw(buf->arena, capacity) : realloc(buf->data, capacity);
    if (!data)
        arena_out_of_memory();
    if (buf->arena && buf->data)
        memcpy(data, buf->data, buf->len);
    data[buf->len] = '\0';
    buf->data = data;
    buf->capacity = capacity;
    return data + buf->len;
}

void buf_repeat(struct buf *buf, char c, size_t count)
{
    memset(buf_reserve(buf, count), c, count);
    buf_advance(buf, count);
}

void buf_printf(struct buf *buf, const char *format, ...)
{
    va_list args;

    buf_reserve(buf, strlen(format));
    size_t room = buf->capacity - buf->len;
    va_start(args, format);
    int length = vsnprintf(buf->data + buf->len, room, format, args);
    va_end(args);
    ENSURE(length >= 0);
    if ((size_t)length >= room) {
        va_start(args, format);
        vsnprintf(buf_reserve(buf, (size_t)length), (size_t)length + 1, format, args);
        va_end(args);
    }
    buf_advance(buf, (size_t)length);
}

void buf_truncate(struct buf *buf, size_t len)
{
    if (len < buf->len) {
        buf->len = len;
        buf->data[len] = '\0';
    }
}

void buf_release(struct buf *buf)
{
    if (!buf->arena)
        free(buf->data);
    *buf = (struct buf){.arena = buf->arena};
}

struct str buf_str(const struct buf *buf)
{
    return (struct str){buf_cstr(buf), buf->len};
}

const char *buf_cstr(const struct buf *buf)
{
    return buf->data ? buf->data : "";
}
