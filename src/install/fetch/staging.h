/*
 * staging: packages are assembled in a hidden folder and renamed into place whole, so that no
 * failure or interruption leaves something that looks installed. Any thread.
 */
#ifndef TUFF_INSTALL_FETCH_STAGING_H
#define TUFF_INSTALL_FETCH_STAGING_H

#include "base/diag.h"

/* Makes a private folder in `parent`, for the caller to remove. Sweeps away abandoned ones. */
bool staging_create(struct arena *arena, const char *parent, const char **staging,
                    struct diags *why);

/* Puts `item`, which is in a staging folder, at `target`. What was there moves beside `item`. */
bool staging_publish(struct arena *arena, const char *item, const char *target, struct diags *why);

/* Makes `link` point at the folder `dir` by its absolute path. */
bool staging_link(struct arena *arena, const char *dir, const char *link, struct diags *why);

/* Copies a file, or a folder without its ".git". Links stay links. */
bool staging_copy(struct arena *arena, const char *from, const char *to, struct diags *why);

#endif
