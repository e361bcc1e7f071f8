#include "value/codec/json.h"

#include "value/codec/json_scan.h"
#include "value/text.h"

static void start_line(struct json_writer *json)
{
    if (!json->indent)
        return;
    size_t spaces = (size_t)json->indent * json->depth;
    char *line = buf_reserve(json->out, 1 + spaces);
    line[0] = '\n';
    memset(line + 1, ' ', spaces);
    buf_advance(json->out, 1 + spaces);
}

/* Writes whatever separates the next key or value from what came before. */
static inline void start_item(struct json_writer *json)
{
    if (!json->after_key && json->depth) {
        if (json->has_item)
            buf_putc(json->out, ',');
        start_line(json);
    }
    json->after_key = false;
    json->has_item = true;
}

static void open_container(struct json_writer *json, char bracket)
{
    start_item(json);
    buf_putc(json->out, bracket);
    json->depth++;
    json->has_item = false;
}

static void close_container(struct json_writer *json, char bracket)
{
    json->depth--;
    if (json->has_item)
        start_line(json);
    buf_putc(json->out, bracket);
    json->has_item = true;
}

static void end_key(struct json_writer *json)
{
    buf_putc(json->out, ':');
    if (json->indent)
        buf_putc(json->out, ' ');
    json->after_key = true;
}

static void add_token(struct json_writer *json, struct str token)
{
    start_item(json);
    buf_add(json->out, token);
}

void json_begin_object(struct json_writer *json)
{
    open_container(json, '{');
}

void json_end_object(struct json_writer *json)
{
    close_container(json, '}');
}

void json_begin_array(struct json_writer *json)
{
    open_container(json, '[');
}

void json_end_array(struct json_writer *json)
{
    close_container(json, ']');
}

void json_key_str(struct json_writer *json, struct str key)
{
    json_str(json, key);
    end_key(json);
}

void json_null(struct json_writer *json)
{
    add_token(json, STR("null"));
}

void json_bool(struct json_writer *json, bool truth)
{
    add_token(json, truth ? STR("true") : STR("false"));
}

void json_int(struct json_writer *json, int64_t number)
{
    start_item(json);
    if (number >= 0 && number <= 9)
        buf_putc(json->out, (char)('0' + number));
    else
        buf_printf(json->out, "%lld", (long long)number);
}

static bool is_plain(unsigned char c)
{
    return c >= ' ' && c < 0x80 && c != '"' && c != '\\' && c != '<' && c != '>' && c != '&';
}

static inline uint64_t find_unplain(uint64_t word)
{
    return scan_find_special(word) | word_find(word, '<') | word_find(word, '>') |
           word_find(word, '&');
}

/* Most text is short and needs no escape. The last word overlaps, which spares a loop on bytes. */
static inline bool copy_if_plain(char *to, struct str text)
{
    if (text.len < WORD_SIZE) {
        uint64_t word = word_of('a');
        for (size_t at = 0; at < text.len; at++) {
            to[at] = text.ptr[at];
            word = word << 8 | (unsigned char)text.ptr[at];
        }
        return !find_unplain(word);
    }
    for (size_t at = 0, last = text.len - WORD_SIZE;; at += WORD_SIZE) {
        at = at < last ? at : last;
        if (find_unplain(word_at(text, at)))
            return false;
        memcpy(to + at, text.ptr + at, WORD_SIZE);
        if (at == last)
            return true;
    }
}

static size_t past_plain(struct str text, size_t at)
{
    for (; at + WORD_SIZE <= text.len; at += WORD_SIZE) {
        uint64_t found = find_unplain(word_at(text, at));
        if (found)
            return at + word_first(found);
    }
    while (at < text.len && is_plain((unsigned char)text.ptr[at]))
        at++;
    return at;
}

static void add_special(struct buf *out, struct str text, size_t *at)
{
    static const char special[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    size_t start = *at;
    const char *found = memchr(special, text.ptr[start], sizeof(special) - 1);
    int32_t rune = text_next_rune(text, at);

    if (found)
        buf_add(out, (struct str){(char[]){'\\', letters[found - special]}, 2});
    else if (*at == start + 1 || rune == 0x2028 || rune == 0x2029)
        buf_printf(out, "\\u%04x", (unsigned)rune);
    else
        buf_add(out, str_slice(text, start, *at));
}

void json_str(struct json_writer *json, struct str text)
{
    start_item(json);
    char *quoted = buf_reserve(json->out, text.len + 2);
    if (copy_if_plain(quoted + 1, text)) {
        quoted[0] = quoted[text.len + 1] = '"';
        buf_advance(json->out, text.len + 2);
        return;
    }
    buf_putc(json->out, '"');
    for (size_t at = 0; at < text.len;) {
        size_t start = at;
        at = past_plain(text, at);
        buf_add(json->out, str_slice(text, start, at));
        if (at < text.len)
            add_special(json->out, text, &at);
    }
    buf_putc(json->out, '"');
}

void json_cstr(struct json_writer *json, const char *text)
{
    json_str(json, str_from(text));
}

/* Where the string, number or word that starts at `at` ends. */
static size_t token_end(struct str text, size_t at)
{
    if (text.ptr[at] == '"')
        return scan_past_string(text, at);
    at++;
    while (at < text.len && text.ptr[at] > ' ' && text.ptr[at] != ',' && text.ptr[at] != ']' &&
           text.ptr[at] != '}')
        at++;
    return at;
}

static bool has_space(struct str text)
{
    size_t at = 0;

    while (at + WORD_SIZE <= text.len && !word_find_below(word_at(text, at), ' ' + 1))
        at += WORD_SIZE;
    while (at < text.len && (unsigned char)text.ptr[at] > ' ')
        at++;
    return at < text.len;
}

/* Copies the runs between white space. */
static void add_compact(struct buf *out, struct str text)
{
    char *start = buf_reserve(out, text.len), *end = start;

    for (size_t at = 0; (at = scan_past_space(text, at)) < text.len;) {
        size_t first = at;
        do
            at = text.ptr[at] == '"' ? scan_past_string(text, at) : at + 1;
        while (at < text.len && text.ptr[at] > ' ');
        memcpy(end, text.ptr + first, at - first);
        end += at - first;
    }
    buf_advance(out, (size_t)(end - start));
}

static void add_indented(struct json_writer *json, struct str valid_json)
{
    for (size_t at = 0; at < valid_json.len;) {
        size_t start = at++;
        char c = valid_json.ptr[start];

        if (c == '{' || c == '[') {
            open_container(json, c);
        } else if (c == '}' || c == ']') {
            close_container(json, c);
        } else if (c == ':') {
            end_key(json);
        } else if (c != ',' && c > ' ') {
            at = token_end(valid_json, start);
            add_token(json, str_slice(valid_json, start, at));
        }
    }
}

void json_raw(struct json_writer *json, struct str valid_json)
{
    if (json->indent) {
        add_indented(json, valid_json);
    } else if (has_space(valid_json)) {
        start_item(json);
        add_compact(json->out, valid_json);
    } else if (valid_json.len) {
        add_token(json, valid_json);
    }
}

void json_field_cstr(struct json_writer *json, const char *key, const char *text)
{
    if (!text)
        return;
    json_key(json, key);
    json_cstr(json, text);
}

void json_field_int(struct json_writer *json, const char *key, int64_t number)
{
    json_key(json, key);
    json_int(json, number);
}

void json_field_cstrs(struct json_writer *json, const char *key, const struct cstrs *list)
{
    if (!list->len)
        return;
    json_field_array(json, key);
    VEC_EACH (text, list)
        json_cstr(json, *text);
    json_end_array(json);
}

void json_field_bool(struct json_writer *json, const char *key, bool truth)
{
    json_key(json, key);
    json_bool(json, truth);
}
