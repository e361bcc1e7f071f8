/* s3: one object from S3 or a store like it, with AWS's usual credentials. Any thread. */
#ifndef TUFF_INSTALL_FETCH_S3_H
#define TUFF_INSTALL_FETCH_S3_H

#include "base/diag.h"
#include "net/url.h"

/*
 * Honours the parameters region, version, aws_profile, aws_access_key_id, aws_access_key_secret
 * and aws_access_token.
 */
bool fetch_s3(struct arena *arena, struct url url, const char *path, struct diags *why);

#endif
