#include "funcs/support/pattern.h"

#include <ctype.h>
#include <pthread.h>

#include "base/buf.h"
#include "base/map.h"

/* Patterns built from each instance's data would otherwise fill memory. */
enum { MAX_SHARED_PATTERNS = 512 };

static struct {
    pthread_mutex_t lock;
    struct arena *arena;
    struct map patterns;
    size_t kept; /* of them, by pattern_keep() */
} cache = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The length of the escape, quotation or character that `text` starts with. */
static size_t atom_length(struct str text)
{
    if (str_starts_with(text, STR("\\Q"))) {
        size_t end = str_find(str_skip(text, 2), STR("\\E"));
        return end == STR_NOT_FOUND ? text.len : end + 4;
    }
    return text.ptr[0] == '\\' && text.len > 1 ? 2 : 1;
}

static size_t class_length(struct str text)
{
    size_t at = str_starts_with(text, STR("[^")) ? 2 : 1;

    for (size_t first = at; at < text.len;) {
        struct str rest = str_skip(text, at);
        if (rest.ptr[0] == ']' && at > first)
            return at + 1;
        size_t named = str_starts_with(rest, STR("[:")) ? str_find(rest, STR(":]")) : STR_NOT_FOUND;
        at += named != STR_NOT_FOUND ? named + 2 : atom_length(rest);
    }
    return text.len;
}

/* The length of the `(?P<name>` or `(?<name>` that `text` starts with, or 0. */
static size_t named_group_length(struct str text, struct str *name)
{
    size_t start = str_starts_with(text, STR("(?P<"))  ? 4
                   : str_starts_with(text, STR("(?<")) ? 3
                                                       : 0;
    size_t end = start;

    while (start && end < text.len &&
           (isalnum((unsigned char)text.ptr[end]) || text.ptr[end] == '_'))
        end++;
    if (end == start || end == text.len || text.ptr[end] != '>' ||
        str_starts_with(str_skip(text, end), STR(">?")))
        return 0;
    *name = str_slice(text, start, end);
    return end + 1;
}

/*
 * Takes the groups' names out of the text, because RE2 knows only one of their two spellings and
 * refuses a name that is used twice.
 */
static bool compile(struct arena *arena, struct str text, struct pattern *pattern,
                    struct diags *why)
{
    struct buf plain = {.arena = arena};

    for (size_t length; text.len; text = str_skip(text, length)) {
        struct str name = STR("");
        if (str_starts_with(text, STR("\\C")))
            return diag_because(why, "invalid escape sequence");
        length = named_group_length(text, &name);
        if (length || (text.ptr[0] == '(' && !str_starts_with(text, STR("(?"))))
            VEC_PUSH(arena, &pattern->names, str_copy(arena, name));
        if (length) {
            buf_putc(&plain, '(');
        } else {
            length = text.ptr[0] == '[' ? class_length(text) : atom_length(text);
            buf_add(&plain, str_slice(text, 0, length));
        }
    }
    const char *reason;
    pattern->compiled = re2_compile(buf_cstr(&plain), plain.len, &reason);
    return pattern->compiled || diag_because(why, "%s", reason);
}

/* Without an arena, it is kept. */
static const struct pattern *find_or_compile(struct arena *arena, struct str text,
                                             struct diags *why)
{
    pthread_mutex_lock(&cache.lock);
    struct pattern *pattern = map_get_str(&cache.patterns, text);
    if (!pattern) {
        if (!cache.arena)
            cache.arena = arena_new();
        bool shared = !arena || cache.patterns.len - cache.kept < MAX_SHARED_PATTERNS;
        struct arena *home = shared ? cache.arena : arena;
        pattern = NEW(home, struct pattern);
        pattern->shared = shared;
        if (!compile(home, text, pattern, why))
            pattern = NULL;
        else if (shared)
            map_put_str(home, &cache.patterns, str_copy(home, text), pattern);
        cache.kept += pattern && !arena;
    }
    pthread_mutex_unlock(&cache.lock);
    return pattern;
}

const struct pattern *pattern_acquire(struct arena *arena, struct str text, struct diags *why)
{
    return find_or_compile(arena, text, why);
}

bool pattern_keep(struct str text, struct diags *why)
{
    return find_or_compile(NULL, text, why) != NULL;
}

void pattern_release(const struct pattern *pattern)
{
    if (!pattern->shared)
        re2_release(pattern->compiled);
}

struct matcher matcher_start(struct arena *arena, const struct pattern *pattern, struct str text)
{
    return (struct matcher){.pattern = pattern,
                            .text = text,
                            .groups = NEW_ARRAY(arena, struct re2_group, pattern->names.len + 1)};
}

bool matcher_next(struct matcher *matcher)
{
    struct str text = matcher->text;
    const struct re2_group *whole = matcher->groups;

    while (matcher->from <= text.len &&
           re2_search(matcher->pattern->compiled, text.ptr, text.len, matcher->from,
                      matcher->groups, matcher->pattern->names.len + 1)) {
        const char *end = whole->start + whole->length;
        matcher->from = (size_t)(end - text.ptr);
        /* RE2 finds empty matches inside a character too. */
        bool wanted = end != matcher->previous_end && (*end & 0xC0) != 0x80;
        matcher->previous_end = end;
        matcher->from += !whole->length;
        if (wanted)
            return true;
    }
    return false;
}
