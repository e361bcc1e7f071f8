/* search: choosing a version and finding its package, across all methods. Any thread. */
#ifndef TUFF_INSTALL_PROVIDERS_SEARCH_H
#define TUFF_INSTALL_PROVIDERS_SEARCH_H

#include "install/providers/lockfile.h"
#include "install/providers/needs.h"
#include "install/providers/origin/origin.h"

/* The version in `lock`, or with NULL the newest that fits. False after reporting. */
bool provider_select_version(struct installer *installer, const struct provider_need *need,
                             const struct provider_lock *lock, struct version *version,
                             struct diags *diags);

/* The first method's offer. False after reporting. */
bool provider_find_offer(struct installer *installer, const struct provider_need *need,
                         const struct package_query *query, struct package_offer *offer,
                         struct diags *diags);

/* Reports that a package could not be had. Returns false. */
bool provider_install_failed(const struct package_query *query, const struct diags *why,
                             struct diags *diags);

#endif
