/* state: finds the workspace and the backend, and opens the state in them. */
#include <errno.h>

#include "base/encoding.h"
#include "os/dirs.h"
#include "os/file.h"
#include "state/errored.h"
#include "view/terminal/ui.h"
#include "workdir/backend/block.h"
#include "workdir/encryption/encryption.h"
#include "workdir/interrupts.h"
#include "workdir/state_access.h"

static const char *selection_path(struct arena *arena)
{
    return data_dir_path(arena, "environment");
}

const char *workdir_workspace(struct workdir *workdir)
{
    enum { MAX_BYTES = 4096 };
    struct arena *arena = workdir->arena;
    const char *origin = "TF_WORKSPACE", *name = env_text(origin);
    struct str text = STR("");

    if (!name) {
        origin = selection_path(arena);
        if (!file_read(arena, origin, MAX_BYTES, &text) && errno != ENOENT && errno != ENOTDIR)
            return diag_fail_null(workdir->diags, NO_RANGE, "Failed to select the workspace",
                                  "Cannot read %s: %s.", origin, strerror(errno));
        encoding_decode(arena, text, &text, NULL); /* what it refuses is no valid name either */
        text = str_trim(text);
        name = text.len ? str_to_cstr(arena, text) : DEFAULT_WORKSPACE;
    }
    if (workspace_name_is_valid(name))
        return name;
    return diag_fail_null(
        workdir->diags, NO_RANGE, "Invalid workspace name",
        "%s names the workspace \"%s\", but a name must be safe as one part of a URL's path.",
        origin, name);
}

bool workspace_select(struct workdir *workdir, const char *name)
{
    const char *path = selection_path(workdir->arena);

    if (dir_create_all(filepath_dir(workdir->arena, path), 0755) &&
        file_replace(path, str_from(name), 0644))
        return true;
    return diag_fail(workdir->diags, NO_RANGE, "Failed to select the workspace",
                     "Cannot write %s: %s.", path, strerror(errno));
}

bool workspace_list(struct workdir *workdir, const struct backend_spec *spec, struct cstrs *names)
{
    struct backend_spec any = *spec;

    any.workspace = DEFAULT_WORKSPACE;
    struct backend *backend = backend_open(&any, workdir->diags);
    bool ok = backend && backend_workspaces(backend, workdir->arena, names, workdir->diags);
    backend_close(backend);
    return ok;
}

bool state_locate(struct workdir *workdir, struct backend_spec *spec)
{
    const char *workspace = workdir_workspace(workdir);
    struct backend_choice recorded, wanted;

    if (!workspace || !backend_block_read(workdir, &(struct cstrs){0}, &wanted) ||
        !backend_record_read(workdir, &recorded))
        return false;
    const char *change = backend_choice_change(workdir->arena, &recorded, &wanted, false);
    if (change)
        return diag_fail(
            workdir->diags, NO_RANGE, "Backend initialization required, please run \"tuff init\"",
            "%s%s", change,
            recorded.type ? " Run \"tuff init -migrate-state\" to copy the state across, or "
                            "\"tuff init -reconfigure\" to leave it where it is."
                          : "");
    *spec = backend_choice_spec(workdir->arena, &recorded, workspace);
    return true;
}

/* Terraform ignores these on a remote backend, and then changes a state that was not meant. */
bool state_locate_with_paths(struct workdir *workdir, struct backend_spec *spec)
{
    if (!state_locate(workdir, spec))
        return false;
    spec->paths.in = workdir->state_path;
    spec->paths.out = workdir->state_out_path;
    spec->paths.backup = workdir->backup_path;
    if (spec->type == &backend_local ||
        !(spec->paths.in || spec->paths.out ||
          (spec->paths.backup && !cstr_equal(spec->paths.backup, "-"))))
        return true;
    return diag_fail(
        workdir->diags, NO_RANGE, "Invalid command line options",
        "-state, -state-out and -backup are for local state, but this configuration uses the "
        "%s backend.",
        spec->type->name);
}

bool state_locate_for_surgery(struct workdir *workdir, struct backend_spec *spec)
{
    if (workdir->state_path)
        *spec = backend_choice_spec(workdir->arena, &(struct backend_choice){0}, DEFAULT_WORKSPACE);
    else if (!state_locate(workdir, spec))
        return false;
    spec->paths.dated_backup = true;
    spec->paths.in = workdir->state_path;
    spec->paths.backup = workdir->backup_path;
    return true;
}

/* Terraform runs the other commands here in any case. */
static bool check_execution(struct backend *backend, const char *operation, struct diags *diags)
{
    bool here = true;

    if (!backend->type->is_executed_here || !(cstr_equal(operation, "OperationTypePlan") ||
                                              cstr_equal(operation, "OperationTypeApply") ||
                                              cstr_equal(operation, "OperationTypeRefresh")))
        return true;
    if (!backend->type->is_executed_here(backend, &here))
        return backend_report(backend, "Failed to load state", diags);
    if (!here)
        diag_error(diags, NO_RANGE, "Unsupported feature: remote execution",
                   "The workspace %s is set to plan and apply on the server, with the variables "
                   "kept there, and tuff runs only here. Set its execution mode to Local, or use "
                   "Terraform for this command.",
                   backend->location)
            ->kind = DIAG_UNSUPPORTED;
    return here;
}

struct state_store *state_open(struct workdir *workdir, const struct backend_spec *spec,
                               struct store_options options)
{
    const struct encryption *encryption = workdir_encryption(workdir);
    struct backend_spec encrypted = *spec;

    if (!encryption)
        return NULL;
    encrypted.codec = encryption->state;
    struct backend *backend = backend_open(&encrypted, workdir->diags);
    if (backend && !check_execution(backend, options.operation, workdir->diags)) {
        backend_close(backend);
        return NULL;
    }
    options.skip_lock = workdir->skip_lock;
    options.lock_timeout = workdir->lock_timeout;
    options.data_dir = data_dir_path(workdir->arena, ".");
    return backend ? state_store_open(workdir->arena, backend, &options, workdir->diags) : NULL;
}

struct state_store *workdir_open_state(struct workdir *workdir, const char *operation,
                                       struct state **state)
{
    struct backend_spec spec;
    bool located = operation ? state_locate_with_paths(workdir, &spec)
                             : state_locate_for_surgery(workdir, &spec);
    struct state_store *store =
        located ? state_open(workdir, &spec, (struct store_options){.operation = operation}) : NULL;

    if (store)
        *state = state_copy(workdir->arena, state_store_current(store));
    if (store && operation)
        errored_state_notice(workdir->encryption->state, *state, workdir->diags);
    return store;
}

void workdir_close_state(struct workdir *workdir, struct state_store *store)
{
    state_store_close(store, workdir->diags);
}

struct state_store *state_acquire(struct workdir *workdir, const struct backend_spec *spec,
                                  struct store_options options)
{
    interrupts_begin(workdir->ui, NULL);
    struct state_store *store = state_open(workdir, spec, options);
    if (!store)
        interrupts_end();
    return store;
}

bool state_release(struct workdir *workdir, struct state_store *store)
{
    bool ok = state_store_close(store, workdir->diags);

    if (store)
        interrupts_end();
    return ok;
}

struct map state_index_by_prefix(struct arena *arena, const struct state_objects *sorted)
{
    struct map index = {0};

    VEC_EACH (object, sorted) {
        for (struct str prefix = {.ptr = (*object)->addr->text}; address_extend(&prefix);) {
            struct state_objects *inside = map_get_str(&index, prefix);
            if (!inside) {
                inside = NEW(arena, struct state_objects);
                map_put_str(arena, &index, prefix, inside);
            }
            VEC_PUSH(arena, inside, *object);
        }
    }
    return index;
}

bool state_select(struct workdir *workdir, const struct map *index, const char *text,
                  struct target_addr *target, struct state_objects *found)
{
    if (!target_addr_parse(workdir->arena, text, target, workdir->diags))
        return false;
    const struct state_objects *inside = map_get(index, target_addr_text(target));
    *found = (struct state_objects){0};
    for (size_t i = 0; inside && i < inside->len; i++) {
        const struct module_addr *module = inside->items[i]->addr->module;
        if (!target->resource || cstr_equal(target->resource->module->text, module->text))
            VEC_PUSH(workdir->arena, found, inside->items[i]);
    }
    return true;
}

bool ask_to_confirm(struct workdir *workdir, const char *title, const char *description,
                    bool *declined)
{
    struct prompt prompt = {.title = title,
                            .description = cstr_format(
                                workdir->arena, "%s\nOnly 'yes' will be accepted.", description)};

    ui_show_diags(workdir->ui, workdir->diags);
    const char *answer = ui_prompt(workdir->ui, workdir->arena, &prompt);
    bool confirmed = answer && str_is(str_trim(str_from(answer)), "yes");
    *declined = answer && !confirmed;
    if (!answer)
        diag_error(workdir->diags, NO_RANGE, "Error asking for confirmation",
                   "The question was not answered, so nothing has been changed.");
    return confirmed;
}
