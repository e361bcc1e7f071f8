/*
 * file: rewriting a state file in place, so that a crash at any moment loses nothing.
 *
 * Terraform's lock is on the file itself, and a Terraform that waits for it keeps the file open.
 * Renaming a new file into place would let that process lock, read and write a file that no longer
 * has a name. So the file is overwritten, and first the new text is made durable beside it:
 *
 *     1. write and sync .NAME.pending, which appears whole or not at all
 *     2. overwrite NAME, its first bytes last, and sync it
 *     3. remove .NAME.pending
 *
 * The first bytes hold the serial. A reader that finds a pending file therefore prefers it if NAME
 * is not JSON or has a lower serial, and otherwise knows that the write is over.
 *
 * A failure leaves its cause in backend->why.
 */
#ifndef TUFF_STATE_BACKEND_LOCAL_FILE_H
#define TUFF_STATE_BACKEND_LOCAL_FILE_H

#include "state/backend/backend.h"

/* ".NAME.suffix" in the folder of `path`. */
const char *local_file_sibling(struct arena *arena, const char *path, const char *suffix);

/* Needs no lock. A missing file is empty. Sets `unfinished` if `text` is a pending write's. */
bool local_file_read(struct backend *backend, struct arena *arena, const char *path,
                     struct str *text, bool *unfinished);

/* In both, `fd` has `path` open for writing. The second does steps 2 and 3 of an unfinished write.
 */
bool local_file_write(struct backend *backend, int fd, const char *path, const struct state *state);
bool local_file_finish(struct backend *backend, int fd, const char *path);

#endif
