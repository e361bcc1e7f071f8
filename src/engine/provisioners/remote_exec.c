/* The remote-exec provisioner: each script is uploaded, run, and emptied if it succeeds. */
#include <errno.h>
#include <math.h>

#include "base/clock.h"
#include "engine/provisioners/connection.h"
#include "os/file.h"

enum { SCRIPT_LIMIT = 128 << 20, EMPTYING_SECONDS = 120 };

struct scripts VEC_OF(struct str);

static const struct schema_field fields[] = {
    {"inline", &type_list_of_string, .optional = true},
    {"script", &type_string, .optional = true},
    {"scripts", &type_list_of_string, .optional = true},
};

static bool check(const struct value *config, struct range range, struct diags *diags)
{
    size_t given = 0, possible = 0;

    for (size_t i = 0; i < config->count; i++) {
        given += value_is_present(config->items[i]);
        possible += !value_is_null(config->items[i]);
    }
    return (given <= 1 && possible >= 1) ||
           diag_fail(diags, range, "Invalid remote-exec provisioner configuration",
                     "Set exactly one of \"inline\", \"script\" and \"scripts\".");
}

/* The items of a list, or a lone string. False if one is null or empty. */
static bool read_strings(struct arena *arena, const struct value *value, struct cstrs *strings)
{
    bool lone = value->type == &type_string;
    size_t count = !value_is_present(value) ? 0 : lone ? 1 : value->count;

    for (size_t i = 0; i < count; i++) {
        const struct value *item = lone ? value : value->items[i];
        if (!value_is_present(item) || !value_as_str(item).len)
            return false;
        VEC_PUSH(arena, strings, value_as_str(item).ptr);
    }
    return true;
}

static bool gather_scripts(const struct execution *execution, struct scripts *scripts)
{
    struct arena *arena = execution->arena;
    const struct value *config = execution->config;
    struct cstrs lines = {0}, paths = {0};
    struct str text;

    if (!read_strings(arena, value_get(config, "inline"), &lines) ||
        !read_strings(arena, value_get(config, "script"), &paths) ||
        !read_strings(arena, value_get(config, "scripts"), &paths))
        return diag_because(
            execution->why,
            "Each command and each script's path must be a string that is not empty.");
    if (lines.len)
        VEC_PUSH(arena, scripts,
                 str_from(cstr_format(arena, "%s\n", cstrs_join(arena, &lines, "\n"))));
    VEC_EACH (path, &paths) {
        if (!file_read(arena, *path, SCRIPT_LIMIT, &text))
            return diag_because(execution->why, "The script %s could not be read: %s.",
                                execution->secret ? "(sensitive value)" : *path, strerror(errno));
        VEC_PUSH(arena, scripts, text);
    }
    return true;
}

static bool run_script(struct connection *connection, struct str script)
{
    struct execution *execution = connection->execution;
    const char *path = connection_script_path(connection);
    const char *word = ssh_quote_path(execution->arena, path);
    struct buf text = {.arena = execution->arena};

    if (!str_starts_with(script, STR("#!")))
        buf_puts(&text, "#!/bin/sh\n");
    buf_add(&text, script);
    if (!ssh_send_text(connection->ssh, buf_str(&text), path) ||
        !ssh_run(connection->ssh, cstr_format(execution->arena, "chmod 0777 %s && %s", word, word),
                 (struct ssh_listener){execution_on_line, execution}))
        return false;
    /* It may hold secrets. This fails if it has shut the machine down, which is no fault. */
    ssh_set_deadline(connection->ssh, clock_seconds() + EMPTYING_SECONDS);
    ssh_send_text(connection->ssh, STR(""), path);
    ssh_set_deadline(connection->ssh, INFINITY);
    return true;
}

static bool run(struct execution *execution)
{
    struct scripts scripts = {0};
    struct connection connection;
    bool ok = true;

    if (!gather_scripts(execution, &scripts) || !connection_open(&connection, execution, true))
        return false;
    for (size_t i = 0; i < scripts.len && ok; i++) {
        buf_truncate(&execution->output, 0);
        ok = run_script(&connection, scripts.items[i]) ||
             diag_because(execution->why, "%s%s%s%s",
                          scripts.len > 1 ? cstr_format(execution->arena, "Script %zu: ", i + 1)
                                          : "",
                          connection_problem(&connection), execution->output.len ? " Output: " : "",
                          buf_cstr(&execution->output));
    }
    ssh_close(connection.ssh);
    return ok;
}

const struct provisioner_kind remote_exec_provisioner = {.name = "remote-exec",
                                                         .fields = fields,
                                                         .field_count = COUNT_OF(fields),
                                                         .remote = true,
                                                         .check = check,
                                                         .run = run};
