/* signature: detached OpenPGP signatures, through RNP, which is loaded on first use. Any thread. */
#ifndef TUFF_INSTALL_PROVIDERS_SIGNATURE_H
#define TUFF_INSTALL_PROVIDERS_SIGNATURE_H

#include "base/diag.h"

struct signer {
    const char *key_id;
    const char *caveat; /* a sentence on why the signature is weaker than it should be, or NULL */
};

/*
 * Checks that one of `armored_keys` signed `document`. An expired key still counts: releases
 * outlive keys, and registries keep old copies of keys that were extended.
 */
bool signature_verify(struct arena *arena, struct str document, struct str signature,
                      const struct cstrs *armored_keys, struct signer *signer, struct diags *why);

#endif
