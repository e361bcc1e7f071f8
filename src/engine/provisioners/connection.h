/* connection: from a `connection` block to a machine that is logged in to. */
#ifndef TUFF_ENGINE_PROVISIONERS_CONNECTION_H
#define TUFF_ENGINE_PROVISIONERS_CONNECTION_H

#include "engine/provisioners/provisioner.h"
#include "net/ssh/ssh.h"

extern const struct schema_field connection_fields[];
extern const size_t connection_field_count;

/*
 * Reports what is known by now to stop `decl`, a remote provisioner that is going to run. It reads
 * no keys, since they need not be there until the apply.
 */
bool connection_foresee(const struct provisioner_decl *decl, const struct eval *eval);

struct connection {
    struct execution *execution;
    struct ssh_route route;
    struct ssh_failure failure;
    struct ssh *ssh;
};

/* Tries until the block's timeout. After true, ssh_close() is due. */
bool connection_open(struct connection *connection, struct execution *execution, bool announce);

/* The last failure as a sentence or two, without what may hold a secret. */
const char *connection_problem(const struct connection *connection);

const char *connection_script_path(const struct connection *connection); /* a new one each time */

#endif
