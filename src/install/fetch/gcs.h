/*
 * gcs: objects from Google Cloud Storage, with Google's usual credentials. Any thread.
 *
 * The URL's path is /storage/v1/BUCKET/NAME.
 */
#ifndef TUFF_INSTALL_FETCH_GCS_H
#define TUFF_INSTALL_FETCH_GCS_H

#include "base/diag.h"
#include "net/url.h"

/* The URL's fragment, if it has one, is the generation. */
bool fetch_gcs(struct arena *arena, struct url url, const char *path, struct diags *why);

/* Every object under NAME/. */
bool fetch_gcs_folder(struct arena *arena, struct url url, const char *dir, struct diags *why);

#endif
