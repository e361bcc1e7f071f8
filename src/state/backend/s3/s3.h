/* s3: what the parts of the s3 backend share. A failure leaves its cause in base.why. */
#ifndef TUFF_STATE_BACKEND_S3_S3_H
#define TUFF_STATE_BACKEND_S3_S3_H

#include "cloud/aws/request.h"
#include "state/backend/backend.h"

struct s3 {
    struct backend base;
    const struct value *config;
    struct aws_session *session;
    const char *bucket_url;
    const char *key;                                 /* of this workspace's state */
    const char *default_key;                         /* as configured */
    const char *workspace_prefix;                    /* with its slash, or "" */
    struct http_headers read_headers, write_headers; /* for encryption and the ACL */
    bool use_lockfile, send_checksum, account_checked, locked;
    const char *table, *table_url; /* NULL without DynamoDB */
    const char *digest;            /* of the state last read or written, if the table has one */
    const char *digest_in_table;   /* differs from that after a failure to update the table */
};

extern const struct backend_argument s3_arguments[], s3_role_arguments[],
    s3_web_identity_arguments[];

/* Sets `session`. Together with `base.arena` and `config`, that is enough for s3_send(). */
bool s3_open_session(struct s3 *s3);

bool s3_configure(struct backend *backend, const struct backend_spec *spec);

/* True for any whole response. The first call checks the allowed and forbidden accounts. */
bool s3_send(struct s3 *s3, struct arena *arena, const char *service,
             const struct http_request *request, struct http_response *response);
bool s3_fail(struct s3 *s3, const char *action, const struct http_response *response);

/*
 * The DynamoDB table has two items for a state. One is its lock. The other is its MD5, which
 * Terraform checks on every read, and so must be kept true.
 */
enum lock_result s3_table_lock(struct s3 *s3, const struct lock_info *lock, struct str *holder);
bool s3_table_holder(struct s3 *s3, struct str *holder); /* empty if there is none */
bool s3_table_unlock(struct s3 *s3, struct str holder);

/* Either may become NULL. `next` is of a write that was begun and may have arrived. */
bool s3_table_get_digest(struct s3 *s3, const char **digest, const char **next);
bool s3_table_put_digest(struct s3 *s3, const char *digest, const char *next);
bool s3_table_delete_digest(struct s3 *s3);

#endif
