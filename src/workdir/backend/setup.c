#include "workdir/backend/setup.h"

#include "base/encoding.h"
#include "state/file/file.h"
#include "view/terminal/ui.h"
#include "workdir/backend/block.h"
#include "workdir/backend/migrate.h"
#include "workdir/backend/selection.h"
#include "workdir/encryption/encryption.h"
#include "workdir/state_access.h"

static bool read_text(struct backend *backend, struct arena *arena, struct str *text,
                      struct diags *diags)
{
    return backend->type->read(backend, arena, text) ||
           backend_report(backend, "Failed to load state", diags);
}

/* So that a wrong address or credential fails `init`, rather than the first plan. */
static bool check_reachable(struct workdir *workdir, const struct backend_choice *choice)
{
    struct workspace_naming naming;
    if (!backend_choice_naming(workdir, choice, &naming))
        return false;
    const char *workspace = naming.only ? naming.only : workdir_workspace(workdir);
    if (!workspace)
        return false;

    struct backend_spec spec = backend_choice_spec(workdir->arena, choice, workspace);
    if (naming.lacks_default && !naming.only)
        return workspace_list(workdir, &spec, &(struct cstrs){0});
    spec.creates = true;
    struct backend *backend = backend_open(&spec, workdir->diags);
    struct str text;
    bool ok = backend && read_text(backend, backend->arena, &text, workdir->diags);
    backend_close(backend);
    return ok;
}

static bool change_backend(struct workdir *workdir, const struct backend_choice *recorded,
                           const struct backend_choice *wanted, const char *change,
                           const struct backend_init *init)
{
    /* As in Terraform, a cloud block needs no flag, and editing one only points it elsewhere. */
    bool to_cloud = wanted->type == &backend_cloud, told = init->migrate || init->force_copy;
    bool copies = told || !to_cloud || recorded->type != &backend_cloud;

    if (recorded->type && !told && !to_cloud)
        return diag_fail(
            workdir->diags, NO_RANGE, "Backend configuration changed",
            "%s Run \"tuff init -migrate-state\" to copy the state across, or \"tuff init "
            "-reconfigure\" to leave it where it is.",
            change);
    if ((wanted->type && !check_reachable(workdir, wanted)) ||
        (copies && !backend_migrate(workdir, recorded, wanted, init->force_copy)) ||
        !backend_record_write(workdir, wanted))
        return false;
    if (wanted->type)
        ui_print_styled(workdir->ui, STYLE_GREEN, "\nSuccessfully configured the backend \"%s\"!\n",
                        wanted->type->name);
    else
        ui_print_styled(workdir->ui, STYLE_GREEN,
                        "\nSuccessfully unset the backend \"%s\". The state is now local.\n",
                        recorded->type->name);
    return true;
}

bool backend_setup(struct workdir *workdir, const struct backend_init *init)
{
    struct backend_choice recorded = {0}, wanted;

    ui_print_styled(workdir->ui, STYLE_BOLD, "Initializing the backend...\n");
    if (!backend_block_read(workdir, &init->overrides, &wanted) ||
        (!init->reconfigure && !backend_record_read(workdir, &recorded)))
        return false;
    if (init->overrides.len && !wanted.type)
        diag_warning(workdir->diags, NO_RANGE, "Missing backend configuration",
                     "-backend-config has no effect, because the configuration has no backend "
                     "block. The state is local.");

    const char *change =
        backend_choice_change(workdir->arena, &recorded, &wanted, init->overrides.len > 0);
    if (change)
        return change_backend(workdir, &recorded, &wanted, change, init) &&
               workspace_settle(workdir, &wanted);
    recorded.hash = wanted.hash;
    return (!recorded.type || check_reachable(workdir, &recorded)) &&
           backend_record_write(workdir, &recorded) && workspace_settle(workdir, &recorded);
}

static bool decrypt(struct workdir *workdir, struct arena *arena, struct str *text)
{
    struct opened opened;

    if (!envelope_parse(arena, *text))
        return true;
    const struct encryption *encryption = workdir_encryption(workdir);
    if (!encryption || !codec_open(arena, encryption->state, *text, &opened, diags_new(arena)))
        return false;
    *text = opened.plain;
    return true;
}

struct cstrs backend_state_providers(struct workdir *workdir)
{
    struct workdir silent = *workdir;
    struct backend_spec spec;
    struct cstrs sources = {0};
    struct str text;

    silent.diags = diags_new(workdir->arena);
    silent.may_ask = false;
    struct backend *backend =
        state_locate_for_surgery(&silent, &spec) ? backend_open(&spec, silent.diags) : NULL;
    if (backend && read_text(backend, backend->arena, &text, silent.diags) &&
        decrypt(&silent, backend->arena, &text) &&
        encoding_decode(backend->arena, text, &text, NULL))
        sources = state_scan_provider_sources(workdir->arena, text);
    backend_close(backend);
    return sources;
}
