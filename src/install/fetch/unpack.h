/* unpack: zip and tar archives from strangers. Any thread. */
#ifndef TUFF_INSTALL_FETCH_UNPACK_H
#define TUFF_INSTALL_FETCH_UNPACK_H

#include "base/diag.h"

#define UNPACK_MAX_BYTES ((uint64_t)4 << 30)
#define UNPACK_MAX_ENTRIES 200000

/*
 * Creates `dir` and fills it. Refuses an entry or a link that leads out of it, anything but files,
 * folders and links, an entry longer than its header states, and an archive past the limits above.
 * After a failure the caller removes `dir`.
 */
bool unpack_archive(struct arena *arena, const char *archive, const char *dir, struct diags *why);

#endif
