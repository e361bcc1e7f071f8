#include "engine/provisioners/connection.h"

#include "base/bytes.h"
#include "base/clock.h"
#include "config/arguments.h"
#include "net/retry.h"
#include "os/dirs.h"
#include "os/signals.h"
#include "value/settings.h"

enum { DEFAULT_PORT = 22, LAST_PORT = 65535, DEFAULT_TIMEOUT = 300, LONGEST_PAUSE = 5 };

const struct schema_field connection_fields[] = {
    {"host", &type_string, .required = true},
    {"type", &type_string, .optional = true},
    {"port", &type_number, .optional = true},
    {"user", &type_string, .optional = true},
    {"password", &type_string, .optional = true},
    {"private_key", &type_string, .optional = true},
    {"certificate", &type_string, .optional = true},
    {"host_key", &type_string, .optional = true},
    {"timeout", &type_string, .optional = true},
    {"script_path", &type_string, .optional = true},
    {"target_platform", &type_string, .optional = true},
    {"agent", &type_bool, .optional = true},
    {"agent_identity", &type_string, .optional = true},
    {"bastion_host", &type_string, .optional = true},
    {"bastion_port", &type_number, .optional = true},
    {"bastion_user", &type_string, .optional = true},
    {"bastion_password", &type_string, .optional = true},
    {"bastion_private_key", &type_string, .optional = true},
    {"bastion_certificate", &type_string, .optional = true},
    {"bastion_host_key", &type_string, .optional = true},
    {"proxy_scheme", &type_string, .optional = true},
    {"proxy_host", &type_string, .optional = true},
    {"proxy_port", &type_number, .optional = true},
    {"proxy_user_name", &type_string, .optional = true},
    {"proxy_user_password", &type_string, .optional = true},
    /* These mean something to WinRM alone. */
    {"https", &type_bool, .optional = true},
    {"insecure", &type_bool, .optional = true},
    {"cacert", &type_string, .optional = true},
    {"use_ntlm", &type_bool, .optional = true},
};
const size_t connection_field_count = COUNT_OF(connection_fields);

static const struct choice {
    const char *argument;
    const char *supported[2];
    const char *refused, *feature;
} choices[] = {
    {"type", {"ssh"}, "winrm", "WinRM connections"},
    {"target_platform", {"unix"}, "windows", "SSH connections to Windows"},
    {"proxy_scheme", {"http", "socks5"}, "https", "SSH connections through an https proxy"},
};

static bool check_choice(const struct choice *choice, const struct expr *expr,
                         const struct provisioner_decl *decl, const struct eval *eval)
{
    size_t before = eval->diags->list.len;
    const struct value *value = eval_expr(eval, expr);

    diags_truncate(eval->diags, before); /* the run reports those */
    if (!value || !value_is_present(value) || value->type != &type_string)
        return true;

    const char *given = value_as_str(value).ptr;
    if (cstr_equal(given, choice->refused)) {
        refuse_feature(eval->diags, expr_range(expr), choice->feature,
                       "A local-exec provisioner can run a client of its own.");
        return false;
    }
    if (!*given || cstr_equal(given, choice->supported[0]) ||
        cstr_equal(given, choice->supported[1]) || decl->continue_on_failure)
        return true;
    return diag_fail(eval->diags, expr_range(expr), "Invalid connection block",
                     "\"%s\" must be %s%s%s.", choice->argument, choice->supported[0],
                     choice->supported[1] ? " or " : "",
                     choice->supported[1] ? choice->supported[1] : "");
}

bool connection_foresee(const struct provisioner_decl *decl, const struct eval *eval)
{
    struct arena *arena = eval->arena;

    if (!decl->connection)
        return decl->continue_on_failure ||
               diag_fail(eval->diags, decl->range,
                         cstr_format(arena, "%s provisioner error", decl->type),
                         "It needs a connection block, in itself or in the block around it.");

    struct body_content content = body_attributes(arena, decl->connection, diags_new(arena));
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        const struct expr *expr = content_expr(&content, choices[i].argument);
        if (expr && !check_choice(&choices[i], expr, decl, eval))
            return false;
    }
    return true;
}

static const char *text_or(const struct value *block, const char *name, const char *fallback)
{
    const char *text = setting_text(block, name, NULL);

    return text ? text : fallback;
}

/* -1 if it is no port. */
static int port_or(const struct value *block, const char *name, int fallback)
{
    const struct value *value = value_get(block, name);
    int64_t port = 0;

    if (value_is_present(value) && (!value_to_int64(value, &port) || port < 0 || port > LAST_PORT))
        return -1;
    return port ? (int)port : fallback;
}

static void read_logins(const struct value *block, struct ssh_route *route)
{
    const struct ssh_login *target = &route->target;

    route->target = (struct ssh_login){
        .host = setting_text(block, "host", NULL),
        .port = port_or(block, "port", DEFAULT_PORT),
        .user = text_or(block, "user", "root"),
        .password = setting_text(block, "password", NULL),
        .private_key = setting_text(block, "private_key", NULL),
        .certificate = setting_text(block, "certificate", NULL),
        .host_key = setting_text(block, "host_key", NULL),
    };
    route->bastion = (struct ssh_login){
        .host = setting_text(block, "bastion_host", NULL),
        .port = port_or(block, "bastion_port", target->port),
        .user = text_or(block, "bastion_user", target->user),
        .password = text_or(block, "bastion_password", target->password),
        .private_key = text_or(block, "bastion_private_key", target->private_key),
        .certificate = text_or(block, "bastion_certificate", target->certificate),
        .host_key = setting_text(block, "bastion_host_key", NULL),
    };
}

static bool read_route(const struct value *block, struct ssh_route *route, struct diags *why)
{
    const struct value *agent = value_get(block, "agent");

    read_logins(block, route);
    if (!value_is_present(agent) || value_as_bool(agent))
        route->agent = env_text("SSH_AUTH_SOCK");
    route->agent_identity = setting_text(block, "agent_identity", NULL);
    route->proxy = (struct stream_proxy){
        .socks = cstr_equal(setting_text(block, "proxy_scheme", NULL), "socks5"),
        .host = setting_text(block, "proxy_host", NULL),
        .port = port_or(block, "proxy_port", 0),
        .user = setting_text(block, "proxy_user_name", NULL),
        .password = setting_text(block, "proxy_user_password", NULL),
    };
    if (!route->target.host)
        return diag_because(why, "The connection's \"host\" is empty.");
    if (route->target.port < 0 || route->bastion.port < 0 ||
        (route->proxy.host && route->proxy.port <= 0))
        return diag_because(why,
                            "Each port of the connection must be a whole number from 1 to 65535.");
    if (value_is_present(agent) && value_as_bool(agent) && !route->agent)
        return diag_because(why,
                            "The connection has \"agent = true\", but SSH_AUTH_SOCK is not set.");
    return true;
}

static bool is_secret(const struct connection *connection, const char *name)
{
    return value_get(connection->execution->connection, name)->marks != 0;
}

static void announce_login(const struct connection *connection, const struct ssh_login *login,
                           bool hide_host, bool hide_user)
{
    static const char hidden[] = "(sensitive value)";
    const struct execution *execution = connection->execution;
    const char *const truth[] = {"false", "true"};

    execution_say(execution, "  Host: %s", hide_host ? hidden : login->host);
    execution_say(execution, "  User: %s", hide_user ? hidden : login->user);
    execution_say(execution, "  Password: %s", truth[login->password != NULL]);
    execution_say(execution, "  Private key: %s", truth[login->private_key != NULL]);
    execution_say(execution, "  Certificate: %s", truth[login->certificate != NULL]);
    execution_say(execution, "  SSH Agent: %s", truth[connection->route.agent != NULL]);
    execution_say(execution, "  Checking Host Key: %s", truth[login->host_key != NULL]);
}

static void announce_route(const struct connection *connection)
{
    const struct ssh_route *route = &connection->route;
    bool secret_user = is_secret(connection, "user");

    execution_say(connection->execution, "Connecting to remote host via SSH...");
    announce_login(connection, &route->target, is_secret(connection, "host"), secret_user);
    execution_say(connection->execution, "  Target Platform: unix");
    if (!route->bastion.host)
        return;
    execution_say(connection->execution, "Using configured bastion host...");
    announce_login(connection, &route->bastion, is_secret(connection, "bastion_host"),
                   secret_user || is_secret(connection, "bastion_user"));
}

/* A cause never quotes a password or a key, but may quote any of these. */
static bool may_show_cause(const struct connection *connection)
{
    static const char *const quotable[] = {"host", "bastion_host", "proxy_host",
                                           "user", "bastion_user", "script_path"};

    for (size_t i = 0; i < COUNT_OF(quotable); i++)
        if (is_secret(connection, quotable[i]))
            return false;
    return !connection->ssh || !connection->execution->secret;
}

const char *connection_problem(const struct connection *connection)
{
    const struct ssh_failure *failure = &connection->failure;
    struct arena *arena = connection->execution->arena;

    if (signals_stop_asked())
        return "It was interrupted.";
    if (!failure->cause)
        return cstr_format(arena, "%s.", failure->what);
    if (!may_show_cause(connection))
        return cstr_format(arena,
                           "%s. The cause is not shown, since it may hold a sensitive value.",
                           failure->what);
    return cstr_format(arena, "%s: %s.", failure->what, failure->cause);
}

/* As in Terraform, one that is no duration counts as none. */
static double timeout_of(const struct value *block)
{
    double seconds = clock_parse_duration(text_or(block, "timeout", ""));

    return seconds >= 0 ? seconds : DEFAULT_TIMEOUT;
}

static void attempt(struct connection *connection, double deadline, bool announce)
{
    struct execution *execution = connection->execution;
    struct ssh_failure earlier = connection->failure;

    connection->ssh =
        ssh_open(execution->arena, &connection->route, deadline, &connection->failure);
    if (connection->ssh || connection->failure.lasting || signals_stop_asked())
        return;
    if (clock_seconds() >= deadline && earlier.what)
        connection->failure = earlier; /* that this one was cut short tells less */
    else if (announce && !cstr_equal(earlier.what, connection->failure.what))
        execution_say(execution, "Not connected yet. %s", connection_problem(connection));
}

bool connection_open(struct connection *connection, struct execution *execution, bool announce)
{
    *connection = (struct connection){.execution = execution};
    if (!execution->connection)
        return diag_because(execution->why, "It has no connection block.");

    if (!read_route(execution->connection, &connection->route, execution->why))
        return false;
    if (announce)
        announce_route(connection);

    double timeout = timeout_of(execution->connection);
    struct retry retry = {
        .deadline = clock_seconds() + timeout, .pause = 0.5, .longest_pause = LONGEST_PAUSE};
    do
        attempt(connection, retry.deadline, announce);
    while (!connection->ssh && !connection->failure.lasting && retry_again(&retry));

    if (connection->ssh && announce)
        execution_say(execution, "Connected!");
    if (connection->ssh)
        return true;
    if (connection->failure.lasting || signals_stop_asked())
        return diag_because(execution->why, "%s", connection_problem(connection));
    return diag_because(execution->why, "There was no connection within the timeout of %gs. %s",
                        timeout, connection_problem(connection));
}

const char *connection_script_path(const struct connection *connection)
{
    const struct execution *execution = connection->execution;
    struct str rest =
        str_from(text_or(execution->connection, "script_path", "/tmp/terraform_%RAND%.sh"));
    struct buf path = {.arena = execution->arena};
    struct str before;
    uint32_t number;

    bytes_fill_random(&number, sizeof(number));
    while (str_cut(rest, STR("%RAND%"), &before, &rest))
        buf_printf(&path, STR_FMT "%u", STR_ARG(before), (unsigned)(number >> 1));
    buf_add(&path, before);
    return buf_cstr(&path);
}
