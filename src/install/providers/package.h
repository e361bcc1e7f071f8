/* package: a provider's files, fetched or installed, and checked against hashes. Any thread. */
#ifndef TUFF_INSTALL_PROVIDERS_PACKAGE_H
#define TUFF_INSTALL_PROVIDERS_PACKAGE_H

#include "install/providers/lockfile.h"
#include "install/providers/origin/origin.h"

struct package {
    const char *dir;
    const char *contents_hash;  /* "h1:" */
    const char *zip, *zip_hash; /* NULL unless it came as a zip */
};

/* Downloads and unpacks into `staging`, as far as needed, and checks what the offer promised. */
bool package_fetch(struct installer *installer, const struct package_query *query,
                   const struct package_offer *offer, const char *staging, struct package *package,
                   struct diags *why);

/* Whether the package has one of `hashes`, or there are none. */
bool package_matches(const struct package *package, const struct cstrs *hashes);

/* The same for a lock, which may be NULL, explaining a mismatch. */
bool package_check_lock(const struct package *package, const struct provider_lock *lock,
                        struct diags *why);

/* The program in an unpacked package, or NULL. */
const char *package_executable(struct arena *arena, const char *dir, const char *source);

/* Where init puts a provider for this platform. */
const char *package_installed_dir(struct arena *arena, const char *source, const char *version);

#endif
