/*
 * origin: the places that offer providers: registries, network mirrors and folders.
 *
 * Any thread. Not having a provider is no failure: it adds no versions, or leaves the offer's
 * location NULL.
 */
#ifndef TUFF_INSTALL_PROVIDERS_ORIGIN_ORIGIN_H
#define TUFF_INSTALL_PROVIDERS_ORIGIN_ORIGIN_H

#include "addr/version.h"
#include "install/installer.h"

struct package_query {
    const char *source;
    const char *version;  /* not used for listing versions */
    const char *platform; /* "linux_amd64"; likewise */
};

enum offer_kind { OFFER_FOLDER, OFFER_ZIP, OFFER_URL };

struct package_offer {
    enum offer_kind kind;
    const char *location;
    const char *token_host; /* whose token the download needs, or NULL */
    struct cstrs expected;  /* the package must have one of these hashes, if there are any */
    struct cstrs vouched;   /* hashes of this release on every platform, for the lock file */
    const char *signer;     /* the id of the key that signed them, or NULL */
    const char *caveat;     /* a sentence on what is weak about that signature, or NULL */
};

struct origin_ops {
    bool (*versions)(struct installer *, const struct install_method *, const char *source,
                     struct versions *, struct diags *why);
    bool (*offer)(struct installer *, const struct install_method *, const struct package_query *,
                  struct package_offer *, struct diags *why);
};

extern const struct origin_ops origin_registry, origin_network_mirror, origin_folder;

const struct origin_ops *origin_of(const struct install_method *method);

/* For a progress line: who, if anyone, signed the package. */
const char *offer_trust(struct arena *arena, const struct package_offer *offer);

/* Adds `text` unless it is NULL or no version. */
void versions_add_text(struct arena *arena, struct versions *versions, const char *text);

/* "terraform-provider-TYPE_VERSION_PLATFORM.zip" */
const char *package_zip_name(struct arena *arena, const struct package_query *query);

/* Where the package is unpacked under `root`, as in mirrors, caches and the data folder. */
const char *package_dir(struct arena *arena, const char *root, const struct package_query *query);

#endif
