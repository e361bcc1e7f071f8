/* credentials: a host's token, from TF_TOKEN_*, a credentials block or the helper. Any thread. */
#ifndef TUFF_INSTALL_SETTINGS_CREDENTIALS_H
#define TUFF_INSTALL_SETTINGS_CREDENTIALS_H

#include "install/installer.h"

/* Sets `token`, to NULL if there is none. Only a helper can fail. */
bool credentials_token(struct installer *installer, const char *host, const char **token,
                       struct diags *why);

/* Where a host's token is stored. One that is kept nowhere would go into the file. */
enum token_keeper { KEPT_NOWHERE, KEPT_IN_FILE, KEPT_BY_HELPER, KEPT_BY_HAND };
enum token_keeper credentials_keeper(struct installer *installer, const char *host);

/* A NULL `token` forgets the host. */
bool credentials_store(struct installer *installer, const char *host, const char *token,
                       struct diags *why);

#endif
