/* handshake: a plugin's first line, which says how to reach it. */
#ifndef TUFF_PROVIDER_PLUGIN_PROCESS_HANDSHAKE_H
#define TUFF_PROVIDER_PLUGIN_PROCESS_HANDSHAKE_H

#include "base/diag.h"
#include "provider/plugin/wire/grpc.h"

struct plugin_endpoint {
    int protocol; /* 5 or 6 */
    struct grpc_address address;
};

/* A cause is a phrase with the provider as its subject. */
bool handshake_parse(struct str line, struct plugin_endpoint *endpoint, struct diags *why);

#endif
