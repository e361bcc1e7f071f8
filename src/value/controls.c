#include "value/controls.h"

#include "base/word.h"
#include "value/text.h"

static bool is_control(int32_t rune, struct str rest)
{
    if (rune == '\r')
        return !str_starts_with(rest, STR("\n"));
    return (rune < ' ' && rune != '\n' && rune != '\t') || (rune >= 0x7f && rune < 0xa0);
}

static bool is_printable_ascii(uint64_t word)
{
    return !(word_find_below(word, ' ') | word_find(word, 0x7f) | word_find_high(word));
}

/* Where the first one starts, or the length of `text`. */
static size_t find_control(struct str text)
{
    for (size_t at = 0; at < text.len;) {
        size_t start = at;
        if (at + WORD_SIZE <= text.len && is_printable_ascii(word_at(text, at))) {
            at += WORD_SIZE;
            continue;
        }
        if ((text.ptr[at] >= ' ' && text.ptr[at] <= '~') || text.ptr[at] == '\n') {
            at++;
            continue;
        }
        int32_t rune = text_next_rune(text, &at);
        bool stray = rune == RUNE_REPLACEMENT && at == start + 1;
        if (stray || is_control(rune, str_skip(text, at)))
            return start;
    }
    return text.len;
}

bool controls_occur_in(struct str text)
{
    return find_control(text) < text.len;
}

void controls_spell_out(struct buf *out, struct str text)
{
    for (size_t start; (start = find_control(text)) < text.len;) {
        size_t end = start;
        int32_t rune = text_next_rune(text, &end);
        buf_add(out, str_slice(text, 0, start));
        /* These are the ones that a JSON string may hold as they are. */
        if (rune >= 0x7f && rune != RUNE_REPLACEMENT)
            buf_printf(out, "\\u%04x", (unsigned)rune);
        else
            buf_printf(out, "\\x%02x", (unsigned char)text.ptr[start]);
        text = str_skip(text, end);
    }
    buf_add(out, text);
}
