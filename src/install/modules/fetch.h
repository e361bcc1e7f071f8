/* fetch: gets one remote module package onto the disk. Any thread. */
#ifndef TUFF_INSTALL_MODULES_FETCH_H
#define TUFF_INSTALL_MODULES_FETCH_H

#include "addr/module_source.h"
#include "install/installer.h"

/*
 * Creates `dir`, which is in a staging folder. A server may point on to a folder within another
 * package; `subdir` is then set to that folder, and otherwise to "".
 */
bool module_fetch(struct installer *installer, const char *package, const char *dir,
                  const char **subdir, struct diags *why);

/* Parses the source that the server at `url` sent, which may be relative to it. */
bool module_source_from_server(struct arena *arena, const char *url, const char *location,
                               struct module_source *source, struct diags *why);

#endif
