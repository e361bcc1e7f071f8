/* login: getting a token from a host, by the protocol "login.v1" or as HCP Terraform gives them. */
#ifndef TUFF_INSTALL_FETCH_LOGIN_H
#define TUFF_INSTALL_FETCH_LOGIN_H

#include "install/fetch/remote.h"

/* OAuth's authorization code grant. It tells the installer's observer which address to open. */
bool login_by_browser(struct installer *installer, const struct remote_service *service,
                      const char **token, struct diags *why);

/* Whose token it is, by the API of HCP Terraform at `api_url`. */
bool login_check_token(struct arena *arena, const char *api_url, const char *token,
                       const char **user, struct diags *why);

#endif
