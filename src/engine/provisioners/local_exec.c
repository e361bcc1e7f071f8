/* The local-exec provisioner. */
#include <errno.h>

#include "engine/provisioners/provisioner.h"
#include "os/process.h"
#include "value/settings.h"

static const struct schema_field fields[] = {
    {"command", &type_string, .required = true},
    {"environment", &type_map_of_string, .optional = true},
    {"interpreter", &type_list_of_string, .optional = true},
    {"quiet", &type_bool, .optional = true},
    {"working_dir", &type_string, .optional = true},
};

static struct cstrs command_line(struct arena *arena, const struct value *config)
{
    const struct value *interpreter = value_get(config, "interpreter");
    struct cstrs argv = {0};

    for (size_t i = 0; value_is_present(interpreter) && i < interpreter->count; i++) {
        if (value_is_present(interpreter->items[i]))
            VEC_PUSH(arena, &argv, value_as_str(interpreter->items[i]).ptr);
    }
    if (!argv.len) {
        VEC_PUSH(arena, &argv, "/bin/sh");
        VEC_PUSH(arena, &argv, "-c");
    }
    VEC_PUSH(arena, &argv, setting_text(config, "command", NULL));
    return argv;
}

static struct cstrs environment(struct arena *arena, const struct value *config)
{
    const struct value *given = value_get(config, "environment");
    struct cstrs settings = {0};

    for (size_t i = 0; value_is_present(given) && i < given->count; i++) {
        if (value_is_present(given->items[i]))
            VEC_PUSH(
                arena, &settings,
                cstr_format(arena, "%s=%s", given->keys[i].ptr, value_as_str(given->items[i]).ptr));
    }
    return settings;
}

static void announce(const struct execution *execution, const struct cstrs *argv)
{
    struct arena *arena = execution->arena;
    const struct value *quiet = value_get(execution->config, "quiet");
    struct cstrs quoted = {0};

    VEC_EACH (word, argv)
        VEC_PUSH(arena, &quoted, hcl_quote(arena, str_from(*word)));
    if (value_is_present(quiet) && value_as_bool(quiet))
        execution_say(execution, "local-exec: Executing: Suppressed by quiet=true");
    else
        execution_say(execution, "Executing: [%s]", cstrs_join(arena, &quoted, " "));
}

static bool run(struct execution *execution)
{
    struct arena *arena = execution->arena;
    const struct value *config = execution->config;
    const char *command = setting_text(config, "command", NULL);
    struct process_result result;

    if (!command)
        return diag_because(execution->why,
                            "The command must be a known string that is not empty.");
    struct cstrs argv = command_line(arena, config);
    announce(execution, &argv);
    VEC_PUSH(arena, &argv, NULL);
    struct process_spec spec = {
        .argv = argv.items,
        .dir = setting_text(config, "working_dir", NULL),
        .env = environment(arena, config),
        .merge_output = true,
        .on_line = execution_on_line,
        .stoppable = true,
        .context = execution,
    };
    const char *named = execution->secret ? "The command" : cstr_format(arena, "'%s'", command);
    if (!process_run(arena, &spec, &result))
        return diag_because(execution->why, "%s could not be started: %s.", named, strerror(errno));
    if (result.status == 0)
        return true;
    return diag_because(execution->why, "%s ended with exit status %d.%s%s", named, result.status,
                        execution->output.len ? " Output: " : "", buf_cstr(&execution->output));
}

const struct provisioner_kind local_exec_provisioner = {
    .name = "local-exec", .fields = fields, .field_count = COUNT_OF(fields), .run = run};
