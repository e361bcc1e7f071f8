/*
 * encoding: files as people save them, turned into UTF-8.
 *
 * Results point into the bytes given, or into the arena. Any thread.
 */
#ifndef TUFF_BASE_ENCODING_H
#define TUFF_BASE_ENCODING_H

#include "base/diag.h"

/*
 * Drops a byte order mark and converts UTF-16, whose CRLF becomes LF. Anything else is left as it
 * is, and may still be invalid UTF-8. A cause names the encoding.
 */
bool encoding_decode(struct arena *arena, struct str bytes, struct str *text, struct diags *why);

/* The length of the UTF-8 character that `text` starts with, or 0 if there is none. */
size_t utf8_decode(struct str text, uint32_t *character);

/* The offset of the first byte that is not UTF-8, or STR_NOT_FOUND. */
size_t utf8_find_invalid(struct str text);

/* The offset of the `<<<<<<<` line of an unresolved merge conflict, or STR_NOT_FOUND. */
size_t encoding_find_conflict(struct str text);

/*
 * For a parser that stopped at `offset`: a sentence naming the cause if it is a merge conflict,
 * another encoding, a curly quote or an invisible character. Otherwise NULL. Quotes nothing.
 */
const char *encoding_explain(struct str text, size_t offset);

/* The same, for the character that `text` starts with alone. */
const char *encoding_explain_character(struct str text);

/* encoding_decode() as a file called `name`, which is kept. NULL after reporting. */
struct source_file *source_decode(struct arena *arena, const char *name, struct str bytes,
                                  struct diags *diags);

#endif
