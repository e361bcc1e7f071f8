/* azure: what the parts of the azurerm backend share. A failure leaves its cause in base.why. */
#ifndef TUFF_STATE_BACKEND_AZURE_AZURE_H
#define TUFF_STATE_BACKEND_AZURE_AZURE_H

#include "cloud/azure/login.h"
#include "state/backend/backend.h"

struct azure {
    struct backend base;
    const struct value *config;
    const char *account, *container, *default_blob, *blob;
    struct http_headers key_headers; /* of a key that the customer provides */
    const char *encryption_scope;
    struct azure_login login;
    struct oauth_token manager_token;
    /* Once connected, and then at most one of the last three is in use. */
    const char *container_url;
    struct str access_key;
    const char *sas;
    struct oauth_token token;
    const char *lease; /* while it is held */
};

/* Finds the account's address and credentials, the first time it is called. */
bool azure_connect(struct azure *azure);

/* Signs and sends a request to the Blob service. True for any whole response. */
bool azure_send(struct azure *azure, struct arena *arena, const struct http_request *request,
                struct http_response *response);

#endif
