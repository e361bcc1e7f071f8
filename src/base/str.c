#include "base/str.h"

#include <ctype.h>
#include <stdio.h>

int str_compare(struct str a, struct str b)
{
    size_t shared = a.len < b.len ? a.len : b.len;
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

bool str_starts_with(struct str text, struct str prefix)
{
    return text.len >= prefix.len && str_equal((struct str){text.ptr, prefix.len}, prefix);
}

bool str_ends_with(struct str text, struct str suffix)
{
    return suffix.len == 0 ||
           (text.len >= suffix.len && str_equal(str_skip(text, text.len - suffix.len), suffix));
}

size_t str_find(struct str text, struct str needle)
{
    if (needle.len == 0)
        return 0;
    const char *found = text.len ? memmem(text.ptr, text.len, needle.ptr, needle.len) : NULL;
    return found ? (size_t)(found - text.ptr) : STR_NOT_FOUND;
}

size_t str_past_last(struct str text, char byte)
{
    while (text.len && text.ptr[text.len - 1] != byte)
        text.len--;
    return text.len;
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

struct str str_trim(struct str text)
{
    while (text.len && is_space(text.ptr[0]))
        text = str_skip(text, 1);
    while (text.len && is_space(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ (hash >> 32);
}

uint64_t str_hash(struct str text)
{
    uint64_t hash = text.len;
    uint64_t word;
    size_t at = 0;

    for (; at + sizeof(word) <= text.len; at += sizeof(word)) {
        memcpy(&word, text.ptr + at, sizeof(word));
        hash = mix(hash, word);
    }
    for (word = 0; at < text.len; at++)
        word = word << 8 | (unsigned char)text.ptr[at];
    return mix(mix(hash, word), 0);
}

bool str_cut(struct str text, struct str separator, struct str *before, struct str *after)
{
    size_t at = str_find(text, separator);
    bool found = at != STR_NOT_FOUND;

    *before = found ? (struct str){text.ptr, at} : text;
    *after = found ? str_skip(text, at + separator.len) : STR("");
    return found;
}

bool str_take_part(struct str *rest, struct str separator, struct str *part)
{
    if (rest->len == STR_NOT_FOUND)
        return false;
    if (!str_cut(*rest, separator, part, rest))
        rest->len = STR_NOT_FOUND;
    return true;
}

bool str_to_int64(struct str text, int64_t *number)
{
    bool negative = text.len && text.ptr[0] == '-';
    size_t at = negative || (text.len && text.ptr[0] == '+');
    int64_t total = 0;

    if (at == text.len)
        return false;
    for (; at < text.len; at++) {
        int digit = text.ptr[at] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(total, 10, &total) ||
            __builtin_add_overflow(total, negative ? -digit : digit, &total))
            return false;
    }
    *number = total;
    return true;
}

struct str str_copy(struct arena *arena, struct str text)
{
    char *copy = arena_alloc_raw(arena, text.len + 1);
    copy[text.len] = '\0';
    if (text.len)
        memcpy(copy, text.ptr, text.len);
    return (struct str){copy, text.len};
}

const char *str_to_cstr(struct arena *arena, struct str text)
{
    return str_copy(arena, text).ptr;
}

const char *str_to_lower(struct arena *arena, struct str text)
{
    char *copy = arena_alloc(arena, text.len + 1);
    for (size_t i = 0; i < text.len; i++)
        copy[i] = (char)tolower((unsigned char)text.ptr[i]);
    return copy;
}

bool cstr_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool cstr_ends_with(const char *text, const char *suffix)
{
    return str_ends_with(str_from(text), str_from(suffix));
}

const char *cstr_copy(struct arena *arena, const char *text)
{
    return text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
}

const char *cstr_vformat(struct arena *arena, const char *format, va_list args)
{
    char small[256];
    va_list again;

    va_copy(again, args);
    int length = vsnprintf(small, sizeof(small), format, args);
    ENSURE(length >= 0);
    size_t size = (size_t)length + 1;
    char *text = arena_alloc(arena, size);
    if (size <= sizeof(small))
        memcpy(text, small, size);
    else
        vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

const char *cstr_format(struct arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = cstr_vformat(arena, format, args);
    va_end(args);
    return text;
}

int cstr_order(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
