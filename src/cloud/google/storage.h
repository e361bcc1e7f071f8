/* storage: a bucket of Google Cloud Storage, through its JSON API. One thread at a time. */
#ifndef TUFF_CLOUD_GOOGLE_STORAGE_H
#define TUFF_CLOUD_GOOGLE_STORAGE_H

#include "cloud/google/session.h"

/* Texts live in the session's arena. */
struct google_bucket {
    struct google_session session;
    const char *objects_url, *upload_url;
};

/*
 * Call once the session is set. With a NULL `endpoint`, it is STORAGE_EMULATOR_HOST or else
 * Google's. False if that is no URL.
 */
bool google_bucket_locate(struct google_bucket *bucket, const char *name, const char *endpoint);

/* Of the object's description. Its contents are at the same with "alt=media". */
const char *google_object_url(const struct google_bucket *bucket, const char *object);

/* Adds the objects whose names start with `prefix`. */
bool google_bucket_list(struct google_bucket *bucket, const char *prefix, bool recursive,
                        struct cstrs *objects, struct diags *why);

#endif
