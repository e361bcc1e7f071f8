/* The file provisioner. */
#include "os/file.h"

#include "engine/provisioners/connection.h"
#include "os/dirs.h"
#include "value/settings.h"

static const struct schema_field fields[] = {
    {"content", &type_string, .optional = true},
    {"destination", &type_string, .required = true},
    {"source", &type_string, .optional = true},
};

static bool check(const struct value *config, struct range range, struct diags *diags)
{
    const struct value *source = value_get(config, "source");
    const struct value *content = value_get(config, "content");

    if (value_is_present(source) && value_is_present(content))
        return diag_fail(diags, range, "Cannot set both 'source' and 'content'",
                         "Give either the path of what to upload, or its text.");
    return !value_is_null(source) || !value_is_null(content) ||
           diag_fail(diags, range, "Must provide one of 'source' or 'content'",
                     "Give either the path of what to upload, or its text.");
}

/* A final slash has a meaning, and is kept. */
static const char *with_home(struct arena *arena, const char *path)
{
    const char *home = path && cstr_starts_with(path, "~/") ? home_dir_path(arena, ".") : NULL;

    return home ? cstr_format(arena, "%s%s", home, path + 1) : path;
}

static bool run(struct execution *execution)
{
    const struct value *content = value_get(execution->config, "content");
    const char *source =
        with_home(execution->arena, setting_text(execution->config, "source", NULL));
    const char *destination = setting_text(execution->config, "destination", NULL);
    struct connection connection;

    if (!destination || (!source && !value_is_present(content)))
        return diag_because(execution->why, "Neither \"source\" nor \"destination\" may be empty.");
    if (source && !file_exists(source) && !dir_exists(source))
        return diag_because(execution->why, "The source %s does not exist.",
                            execution->secret ? "(sensitive value)" : source);

    if (!connection_open(&connection, execution, false))
        return false;
    bool sent = source ? ssh_send_path(connection.ssh, source, destination)
                       : ssh_send_text(connection.ssh, value_as_str(content), destination);
    if (!sent)
        diag_set_cause(execution->why, "%s", connection_problem(&connection));
    ssh_close(connection.ssh);
    return sent;
}

const struct provisioner_kind file_provisioner = {.name = "file",
                                                  .fields = fields,
                                                  .field_count = COUNT_OF(fields),
                                                  .remote = true,
                                                  .check = check,
                                                  .run = run};
