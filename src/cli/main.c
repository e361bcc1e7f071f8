/* From a command line to an exit code: global options, finding the command, showing diagnostics. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/env_args.h"
#include "cli/help.h"
#include "cli/table.h"
#include "cli/workdir_options.h"
#include "os/capacity.h"
#include "os/dirs.h"
#include "os/file.h"
#include "os/spawn.h"
#include "os/system.h"
#include "view/terminal/ui.h"

enum { EXIT_NO_COMMAND = 127 };

struct command_line {
    char **rest; /* ends with NULL */
    const char *dir;
    const char *name; /* of a command or a group */
    bool wants_help;
};

/* Otherwise a state file could be opened as descriptor 1, and have output written into it. */
static void open_standard_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            _exit(EXIT_ERROR);
}

static bool is_flag(const char *word, const char *name)
{
    return word[0] == '-' && cstr_equal(word + 1 + (word[1] == '-'), name);
}

static bool is_help_flag(const char *word)
{
    return is_flag(word, "help") || is_flag(word, "h");
}

static bool read_global_options(struct command_line *line, struct diags *diags)
{
    static const char chdir_prefix[] = "-chdir=";

    for (; *line->rest && **line->rest == '-' && !line->name; line->rest++) {
        const char *word = *line->rest;
        if (cstr_starts_with(word, chdir_prefix) && word[strlen(chdir_prefix)]) {
            line->dir = word + strlen(chdir_prefix);
        } else if (is_help_flag(word)) {
            line->wants_help = true;
        } else if (is_flag(word, "version") || is_flag(word, "v")) {
            line->name = "version";
        } else {
            return diag_fail(diags, NO_RANGE, "Invalid global option",
                             "%.*s is not valid here. Only -chdir=DIR, -help and -version can come "
                             "before the command's name.",
                             (int)strcspn(word, "="), word);
        }
    }
    return true;
}

/* A second word belongs to the name unless the first is a command that takes it as an argument. */
static void read_name(struct arena *arena, struct command_line *line)
{
    if (line->name || !*line->rest)
        return;
    line->name = *line->rest++;
    if (!*line->rest || **line->rest == '-' || !commands_under(arena, line->name).len)
        return;

    const char *longer = cstr_format(arena, "%s %s", line->name, *line->rest);
    const struct command *parent = commands_find(line->name);
    if (commands_find(longer) || !parent || parent->max_args == 0) {
        line->name = longer;
        line->rest++;
    }
}

static int run_command(struct invocation *invocation, const struct command_line *line)
{
    struct cstrs words = {0};

    if (!env_args_add(invocation, &words))
        return EXIT_ERROR;
    for (char **word = line->rest; *word; word++)
        VEC_PUSH(invocation->arena, &words, *word);
    if (cstrs_contain(&words, "-no-color"))
        ui_disable_color(invocation->ui);
    if (!command_read_words(invocation, &words))
        return EXIT_ERROR;
    if (option_flag(invocation, "no-color", false))
        ui_disable_color(invocation->ui);
    if (option_flag(invocation, "compact-warnings", false))
        ui_compact_warnings(invocation->ui);

    invocation->original_dir = filepath_absolute(invocation->arena, ".");
    if (line->dir && chdir(line->dir) != 0) {
        diag_error(invocation->diags, NO_RANGE, "Invalid -chdir option",
                   "tuff cannot work in %s: %s.", line->dir, strerror(errno));
        return EXIT_ERROR;
    }
    invocation->workdir = workdir_from_options(invocation);
    return invocation->command->run(invocation);
}

static int dispatch(struct invocation *invocation, char **words)
{
    struct command_line line = {.rest = words};

    if (!read_global_options(&line, invocation->diags))
        return EXIT_ERROR;
    read_name(invocation->arena, &line);
    for (char **word = line.rest; *word && !cstr_equal(*word, "--"); word++)
        line.wants_help |= is_help_flag(*word);

    invocation->command = commands_find(line.name);
    if (invocation->command && !line.wants_help)
        return run_command(invocation, &line);
    if (!help_show(invocation, line.name))
        return EXIT_ERROR;
    if (line.wants_help)
        return EXIT_OK;
    return line.name ? EXIT_ERROR : EXIT_NO_COMMAND;
}

/* Version managers and pull-request tools add the release to the name, as in terraform1.15.5. */
static bool is_terraform(const char *program)
{
    return cstr_starts_with(filepath_base(program), "terraform");
}

int main(int argc, char **argv)
{
    system_prepare_heap();
    open_standard_streams();
    spawn_prepare();
    /* A reader that goes away, or a full disk quota, must not stop an apply half-way. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    struct arena *arena = arena_new();
    memory_watch(memory_capacity(arena) / 8 * 7); /* the rest is for libraries and providers */
    struct invocation invocation = {.arena = arena, .diags = diags_new(arena), .ui = ui_new()};
    if (env_text("TF_IN_AUTOMATION") || (argc > 0 && is_terraform(argv[0])))
        ui_use_terraform_markers(invocation.ui);
    int code = dispatch(&invocation, argv + (argc > 0));

    diags_sort(invocation.diags);
    ui_show_diags(invocation.ui, invocation.diags);
    if (!ui_close(invocation.ui))
        code = EXIT_ERROR;
    arena_free(arena);
    return code;
}
