/* login: the commands that store and forget a host's token. */
#include "install/fetch/login.h"

#include "addr/provider_source.h"
#include "cli/workdir_options.h"
#include "install/settings/credentials.h"
#include "install/settings/credentials_file.h"
#include "os/dirs.h"
#include "view/terminal/ui.h"
#include "workdir/state_access.h"

struct account {
    struct installer *installer;
    const char *host;
    const char *place; /* where its token is kept, for messages */
    enum token_keeper keeper;
};

static void print_line(void *ui, const char *line)
{
    ui_print(ui, "%s\n", line);
}

static bool find_account(struct invocation *invocation, struct account *account)
{
    struct arena *arena = invocation->arena;
    const char *given = invocation->args.len ? invocation->args.items[0] : HCP_DEFAULT_HOST;
    struct install_observer observer = {.on_line = print_line, .context = invocation->ui};

    account->host = registry_host_normalize(arena, str_from(given));
    if (!account->host)
        return diag_fail(invocation->diags, NO_RANGE, "Invalid hostname",
                         "Give a host's name, with no scheme or path.");
    account->installer = installer_new(arena, &observer, invocation->diags);
    if (!account->installer)
        return false;
    account->keeper = credentials_keeper(account->installer, account->host);
    account->place = account->keeper == KEPT_BY_HELPER ? "the credentials helper"
                                                       : "the file ~/" CREDENTIALS_FILE;
    return account->keeper != KEPT_BY_HAND ||
           diag_fail(
               invocation->diags, NO_RANGE,
               cstr_format(arena, "Credentials for %s are manually configured", account->host),
               "A credentials block of the CLI configuration has its token. Edit or remove "
               "that block.");
}

static bool ask_for_token(struct invocation *invocation, const struct account *account,
                          const char *api_url, const char **token, struct diags *why)
{
    struct arena *arena = invocation->arena;
    struct prompt prompt = {
        .title = cstr_format(arena, "Token for %s:", account->host),
        .description = cstr_format(
            arena, "Make one at https://%s/app/settings/tokens and paste it here.", account->host),
        .secret = true,
    };
    const char *user;

    *token = str_to_cstr(arena, str_trim(str_from(ui_prompt(invocation->ui, arena, &prompt))));
    if (!**token)
        return diag_because(why, "no token was given");
    if (!login_check_token(arena, api_url, *token, &user, why))
        return false;
    ui_print(invocation->ui, "The token belongs to the user %s.\n", user);
    return true;
}

static bool log_in(struct invocation *invocation, const struct account *account, struct diags *why)
{
    struct remote_service service;
    const char *api_url = NULL, *token = NULL;
    bool declined;

    if (!remote_find_service(account->installer, account->host, "login.v1", &service, why) ||
        (!service.description &&
         !remote_service_url(account->installer, account->host, "tfe.v2", "", &api_url, why)))
        return false;
    if (!ask_to_confirm(invocation->workdir, "Do you want to proceed?",
                        cstr_format(invocation->arena, "The token for %s will be given to %s.",
                                    account->host, account->place),
                        &declined))
        return diag_because(why, "it was not confirmed");
    bool granted = api_url ? ask_for_token(invocation, account, api_url, &token, why)
                           : login_by_browser(account->installer, &service, &token, why);
    return granted && credentials_store(account->installer, account->host, token, why);
}

static int run_login(struct invocation *invocation)
{
    struct account account;

    if (!find_account(invocation, &account))
        return EXIT_ERROR;
    struct diags why = {.arena = invocation->arena};
    if (!invocation->workdir->may_ask)
        diag_set_cause(&why, "it has to ask questions, and input is disabled. Put the token in "
                             "a TF_TOKEN_ variable instead");
    if (why.errors || !log_in(invocation, &account, &why)) {
        diag_error(invocation->diags, NO_RANGE, "Login failed", "tuff could not log in to %s: %s.",
                   account.host, diags_cause(&why));
        return EXIT_ERROR;
    }
    ui_print_styled(invocation->ui, STYLE_SUCCESS, "Success! Logged in to %s.\n", account.host);
    if (env_text("TF_CLI_CONFIG_FILE") && account.keeper != KEPT_BY_HELPER)
        diag_warning(invocation->diags, NO_RANGE, "The token is not in use",
                     "While TF_CLI_CONFIG_FILE is set, %s is not read.", account.place);
    return EXIT_OK;
}

static int run_logout(struct invocation *invocation)
{
    struct account account;

    if (!find_account(invocation, &account))
        return EXIT_ERROR;
    if (account.keeper == KEPT_NOWHERE) {
        ui_print(invocation->ui, "No credentials for %s are stored.\n", account.host);
        return EXIT_OK;
    }
    struct diags why = {.arena = invocation->arena};
    if (!credentials_store(account.installer, account.host, NULL, &why)) {
        diag_error(invocation->diags, NO_RANGE, "Failed to remove the token", "%s.",
                   diags_cause(&why));
        return EXIT_ERROR;
    }
    ui_print_styled(invocation->ui, STYLE_SUCCESS, "Success! Removed the token for %s from %s.\n",
                    account.host, account.place);
    return EXIT_OK;
}

const struct command command_login = {
    .name = "login",
    .args = "[HOST]",
    .summary = "Get and store a token for a host",
    .description =
        "Gets a token for a private registry or a state store, by default for " HCP_DEFAULT_HOST
        ", and stores it where Terraform does.",
    .options = {input_options},
    .max_args = 1,
    .run = run_login,
};

const struct command command_logout = {
    .name = "logout",
    .args = "[HOST]",
    .summary = "Forget the stored token for a host",
    .description = "Removes the token that login stored. It stays valid until it is revoked on the "
                   "host.",
    .max_args = 1,
    .run = run_logout,
};
