#include "base/encoding.h"

#include <iconv.h>
#include <utf8proc.h>

#include "base/word.h"

size_t utf8_decode(struct str text, uint32_t *character)
{
    int32_t code;
    utf8proc_ssize_t length =
        utf8proc_iterate((const uint8_t *)text.ptr, (utf8proc_ssize_t)text.len, &code);

    if (length <= 0)
        return 0;
    *character = (uint32_t)code;
    return (size_t)length;
}

size_t utf8_find_invalid(struct str text)
{
    uint32_t character;

    for (size_t at = 0, length; at < text.len; at += length) {
        if (at + WORD_SIZE <= text.len && !word_find_high(word_at(text, at)))
            length = WORD_SIZE;
        else
            length = (text.ptr[at] & 0x80) ? utf8_decode(str_skip(text, at), &character) : 1;
        if (!length)
            return at;
    }
    return STR_NOT_FOUND;
}

static size_t drop_carriage_returns(char *text, size_t len)
{
    size_t kept = 0;

    for (size_t at = 0; at < len; at++)
        if (text[at] != '\r' || at + 1 == len || text[at + 1] != '\n')
            text[kept++] = text[at];
    text[kept] = '\0';
    return kept;
}

static bool convert_utf16(struct arena *arena, const char *encoding, struct str bytes,
                          struct str *text)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;

    size_t room = bytes.len / 2 * 3;
    char *start = arena_alloc(arena, room + 1);
    char *in = (char *)bytes.ptr;
    char *out = start;
    bool converted = iconv(converter, &in, &bytes.len, &out, &room) != (size_t)-1;
    iconv_close(converter);
    *text = (struct str){start, drop_carriage_returns(start, (size_t)(out - start))};
    return converted;
}

/* Without a byte order mark, UTF-16 shows in the NUL beside each of two ASCII characters. */
static const char *utf16_variant(struct str bytes)
{
    const char *at = bytes.ptr;

    if (str_starts_with(bytes, STR("\xff\xfe")) ||
        (bytes.len >= 4 && at[0] && !at[1] && at[2] && !at[3]))
        return "UTF-16LE";
    if (str_starts_with(bytes, STR("\xfe\xff")) ||
        (bytes.len >= 4 && !at[0] && at[1] && !at[2] && at[3]))
        return "UTF-16BE";
    return NULL;
}

bool encoding_decode(struct arena *arena, struct str bytes, struct str *text, struct diags *why)
{
    if (str_starts_with(bytes, STR("\xff\xfe\0\0")) || str_starts_with(bytes, STR("\0\0\xfe\xff")))
        return diag_because(why, "The file's encoding is UTF-32. Save it as UTF-8");
    const char *variant = utf16_variant(bytes);
    if (variant && !convert_utf16(arena, variant, bytes, &bytes))
        return diag_because(
            why, "The file starts in the UTF-16 encoding, but is cut short or continues in "
                 "another encoding. Save it as UTF-8");
    *text = str_starts_with(bytes, STR("\xef\xbb\xbf")) ? str_skip(bytes, 3) : bytes;
    return true;
}

size_t encoding_find_conflict(struct str text)
{
    size_t at = 0;

    if (!str_starts_with(text, STR("<<<<<<<"))) {
        at = str_find(text, STR("\n<<<<<<<"));
        if (at == STR_NOT_FOUND)
            return at;
        at++;
    }
    return at;
}

const char *encoding_explain_character(struct str text)
{
    uint32_t character;

    if (!text.len)
        return NULL;
    if (!utf8_decode(text, &character))
        return "The text here is not UTF-8: the file seems to be in another encoding, such as "
               "Windows-1252 or Latin-1. Save it as UTF-8.";
    if (character >= 0x2018 && character <= 0x201f)
        return "This is a curly quote, as word processors and chat programs write them. Replace "
               "the curly quotes with straight double quotes (\").";
    if (character == 0xa0 || character == 0x2007 || character == 0x202f)
        return "This is a no-break space, which looks like a space and often comes with text "
               "copied from a web page. Replace it with an ordinary space.";
    if ((character >= 0x2000 && character <= 0x200a) || character == 0x3000)
        return "This is a typographic space. Replace it with an ordinary space.";
    if ((character >= 0x200b && character <= 0x200f) || character == 0x2060)
        return "There is an invisible zero-width character here. Delete it.";
    if (character == 0xfeff)
        return "There is an invisible byte order mark here, as when files are joined. Delete it.";
    if (character == 0x2013 || character == 0x2014 || character == 0x2212)
        return "This is a typographic dash. Replace it with a hyphen (-).";
    if (character == '\r' && !str_starts_with(text, STR("\r\n")))
        return "This line ends with a carriage return alone. Save the file with LF or CRLF line "
               "endings.";
    if (character == 0)
        return "There is a NUL byte here: the file is not text, or is partly in the UTF-16 "
               "encoding, as after PowerShell's >>. Save it as UTF-8.";
    return NULL;
}

const char *encoding_explain(struct str text, size_t offset)
{
    if (encoding_find_conflict(text) != STR_NOT_FOUND)
        return "The file holds merge conflict markers (<<<<<<<, ======= and >>>>>>>). Keep the "
               "lines that you want and delete the markers.";
    return offset < text.len ? encoding_explain_character(str_skip(text, offset)) : NULL;
}

struct source_file *source_decode(struct arena *arena, const char *name, struct str bytes,
                                  struct diags *diags)
{
    struct str text;
    struct diags why = {.arena = arena};

    if (encoding_decode(arena, bytes, &text, &why))
        return source_new(arena, name, text);
    diag_error(diags, (struct range){.file = source_new(arena, name, STR(""))},
               "Invalid character encoding", "%s.", diags_cause(&why));
    return NULL;
}
