/* git: clones with the user's own git, so that their SSH and credential set-up applies. */
#ifndef TUFF_INSTALL_FETCH_GIT_H
#define TUFF_INSTALL_FETCH_GIT_H

#include "base/diag.h"
#include "net/url.h"

/*
 * Honours the parameters ref, depth and sshkey. `dir` must not exist, and must be in a private
 * folder, where a key can lie beside it. Any thread.
 */
bool fetch_git(struct arena *arena, struct url url, const char *dir, struct diags *why);

#endif
