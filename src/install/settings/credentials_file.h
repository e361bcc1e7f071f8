/* credentials_file: where `login` keeps tokens if there is no helper, as Terraform does. */
#ifndef TUFF_INSTALL_SETTINGS_CREDENTIALS_FILE_H
#define TUFF_INSTALL_SETTINGS_CREDENTIALS_FILE_H

#include "base/diag.h"

#define CREDENTIALS_FILE ".terraform.d/credentials.tfrc.json" /* in the user's home */

bool credentials_file_has(struct arena *arena, const char *host);

/* `entry` is a JSON object, or empty to remove the host. Keeps the rest. */
bool credentials_file_set(struct arena *arena, const char *host, struct str entry,
                          struct diags *why);

#endif
