#include "state/backend/backend.h"

#include <ctype.h>
#include <math.h>

#include "base/digest.h"
#include "state/file/sealed.h"

static const struct backend_type *const types[] = {&backend_local, &backend_s3,    &backend_azurerm,
                                                   &backend_gcs,   &backend_pg,    &backend_http,
                                                   &backend_cloud, &backend_remote};

const struct backend_type *backend_type_find(const char *name, struct range range,
                                             struct diags *diags)
{
    struct cstrs names = {0};

    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (cstr_equal(types[i]->name, name))
            return types[i];
    for (size_t i = 0; i < COUNT_OF(types); i++)
        VEC_PUSH(diags->arena, &names, types[i]->name);
    return diag_fail_null(diags, range, "Unsupported backend type",
                          "tuff has no backend named \"%s\". Its backends are %s.", name,
                          cstrs_join(diags->arena, &names, ", "));
}

static bool configure(struct backend *backend, const struct backend_spec *spec)
{
    if (!workspace_name_is_valid(spec->workspace))
        return diag_because(backend->why, "\"%s\" cannot be the name of a workspace",
                            spec->workspace);
    if (!spec->type->list && !cstr_equal(spec->workspace, DEFAULT_WORKSPACE))
        return diag_because(backend->why,
                            "it has only the default workspace, and so none named \"%s\"",
                            spec->workspace);
    backend->naming.only = spec->type->list ? NULL : DEFAULT_WORKSPACE;
    return spec->type->configure(backend, spec);
}

struct backend *backend_open(const struct backend_spec *spec, struct diags *diags)
{
    struct arena *arena = arena_new();
    struct backend *backend = arena_alloc(arena, spec->type->size);

    backend->type = spec->type;
    backend->arena = arena;
    backend->diags = diags;
    backend->why = diags_new(arena);
    backend->codec = spec->codec;
    backend->workspace = cstr_copy(arena, spec->workspace);
    if (configure(backend, spec))
        return backend;
    diag_error(diags, spec->range, "Invalid backend configuration",
               "The %s backend cannot be used: %s.", spec->type->name, diags_cause(backend->why));
    backend_close(backend);
    return NULL;
}

void backend_close(struct backend *backend)
{
    if (!backend)
        return;
    if (backend->type->close)
        backend->type->close(backend);
    if (backend->warning.summary)
        diag_warning(backend->diags, NO_RANGE, backend->warning.summary, "%s",
                     backend->warning.detail);
    arena_free(backend->arena);
}

bool backend_workspaces(struct backend *backend, struct arena *arena, struct cstrs *names,
                        struct diags *diags)
{
    struct cstrs others = {0};

    if (backend->type->list && !backend->type->list(backend, &others))
        return backend_report(backend, "Failed to get existing workspaces", diags);
    cstrs_sort_unique(&others);
    *names = (struct cstrs){0};
    if (!backend->naming.lacks_default)
        VEC_PUSH(arena, names, DEFAULT_WORKSPACE);
    VEC_EACH (name, &others)
        if (!cstr_equal(*name, DEFAULT_WORKSPACE))
            VEC_PUSH(arena, names, cstr_copy(arena, *name));
    return true;
}

bool backend_write(struct backend *backend, const struct state *state)
{
    struct buf text = {0};

    if (backend->type->stream)
        return backend->type->stream(backend, state);
    state_encode(&text, backend->codec, state);
    bool ok = backend->type->write(backend, buf_str(&text));
    buf_release(&text);
    return ok;
}

static const char *describe(const struct backend *backend, struct arena *arena,
                            const char *location)
{
    return cstr_format(arena, "%s backend at %s, workspace %s", backend->type->name, location,
                       backend->workspace);
}

const char *backend_identity(const struct backend *backend, struct arena *arena)
{
    const char *text = describe(backend, arena, backend->location);

    if (!backend->server)
        return text;
    return cstr_format(arena, "%s (address digest %.12s)", text,
                       digest_hex(arena, DIGEST_SHA256, str_from(backend->server)));
}

const char *backend_first_identity(const struct backend *backend, struct arena *arena)
{
    return describe(backend, arena,
                    backend->first_location ? backend->first_location : backend->location);
}

double backend_pauses(int64_t count, double first, double longest)
{
    enum { MOST_COUNTED = 1000 };
    double sum = 0;

    for (int i = 0; i < count && i < MOST_COUNTED; i++)
        sum += fmin(ldexp(first, i), longest);
    return sum;
}

void backend_note_refusal(struct backend *backend, bool firm)
{
    backend->why->list.items[0]->kind = firm ? DIAG_REFUSAL : DIAG_GENERAL;
}

bool backend_was_refused(const struct backend *backend)
{
    return backend->why->errors && diags_first_error(backend->why)->kind == DIAG_REFUSAL;
}

bool backend_fail_with(struct backend *backend, const struct diags *diags)
{
    return diag_because(backend->why, "%s. %s", diags_first_error(diags)->summary,
                        diags_cause(diags));
}

bool backend_report(const struct backend *backend, const char *summary, struct diags *diags)
{
    return diag_fail(diags, NO_RANGE, summary, "The %s backend, at %s: %s.", backend->type->name,
                     backend->location, diags_cause(backend->why));
}

bool backend_fail_not_holder(struct backend *backend, struct str holder, const char *id)
{
    if (!holder.len)
        return diag_because(backend->why, "it is not locked");
    return diag_because(backend->why, "its lock has the id \"%s\", not \"%s\"",
                        lock_info_parse(backend->arena, holder).id, id);
}

bool workspace_name_is_valid(const char *name)
{
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("-_.~$&+=:@", *at))
            return false;
    return *name && !cstr_equal(name, ".") && !cstr_equal(name, "..");
}
