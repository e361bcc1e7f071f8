/*
 * backend: where the text of one workspace's state is kept, and its lock.
 *
 * A backend owns an arena, which holds all that it returns apart from a state's text. One thread
 * at a time may use it. An operation that fails leaves its cause, with no secret in it, in `why`.
 */
#ifndef TUFF_STATE_BACKEND_BACKEND_H
#define TUFF_STATE_BACKEND_BACKEND_H

#include "state/backend/arguments.h"
#include "state/backend/lock_info.h"

#define DEFAULT_WORKSPACE "default"
#define HCP_DEFAULT_HOST "app.terraform.io"
#define ESCAPING_ADVICE                                                                            \
    ". If the address holds a password, write each / ? # or @ in that as %2F %3F %23 or %40"

struct codec;
struct state;

/* Sets the address of a host's API, and its token if that is NULL. */
typedef bool backend_host_finder(struct arena *arena, const char *host, const char **api_url,
                                 const char **token, struct diags *why);

/* A zeroed one is the usual: the default workspace, and any others. */
struct workspace_naming {
    const char *only; /* the name of the one workspace that there can be */
    bool lacks_default;
};

struct backend_spec {
    const struct backend_type *type;
    const struct value *config; /* from arguments_decode(); must outlast the backend */
    struct range range;
    const char *workspace;
    bool creates; /* where a workspace must be made before it is used, make it if it is missing */
    backend_host_finder *find_host;
    const struct codec *codec; /* or NULL */
    /* For the local backend: -state, -state-out and -backup. Each may be NULL. */
    struct {
        const char *in, *out, *backup;
        bool dated_backup;   /* by default, one that no later command overwrites */
        bool may_be_emptied; /* an empty file beside a backup is no sign of damage */
    } paths;
};

/* The first member of each backend's own struct. */
struct backend {
    const struct backend_type *type;
    struct arena *arena;
    const char *workspace;
    const struct codec *codec;      /* of every state that it writes */
    struct workspace_naming naming; /* may be set by `configure` */
    const char *location;           /* of this workspace's state, fit to show; set by `configure` */
    const char *server; /* what else tells it from others at `location`; never shown; or NULL */
    const char *first_location; /* as the first release gave it, if that may differ; never shown */
    double patience;            /* seconds for which Terraform may go on trying to write, or 0 */
    const char *journal_path;   /* set by a backend that has a place for it */
    bool writes_elsewhere;      /* what was read is not what a write replaces */
    struct {
        const char *summary, *detail;
    } warning;           /* reported on closing, if it has a summary by then */
    struct diags *diags; /* where: those given to backend_open(), which must last until then */
    struct diags *why;
};

enum lock_result { LOCK_TAKEN, LOCK_BUSY, LOCK_FAILED };

struct backend_type {
    const char *name;
    const struct backend_argument *arguments;
    size_t size; /* of its struct */

    /* Checks the configuration, without asking any server. */
    bool (*configure)(struct backend *backend, const struct backend_spec *spec);
    void (*close)(struct backend *backend); /* may be NULL; also follows a failed `configure` */

    /* Adds every workspace but the default. NULL if there can be no other. */
    bool (*list)(struct backend *backend, struct cstrs *names);
    /* The text is empty only if the backend has said that there is no state. */
    bool (*read)(struct backend *backend, struct arena *arena, struct str *text);
    /* A backend has one of these two. The text is followed by a NUL. */
    bool (*stream)(struct backend *backend, const struct state *state);
    bool (*write)(struct backend *backend, struct str text);
    bool (*create)(struct backend *backend); /* NULL if a workspace exists only with a state */
    bool (*remove)(struct backend *backend); /* never the default workspace */

    /* Does not wait. When busy, gives the holder's JSON if that can be had. */
    enum lock_result (*lock)(struct backend *backend, const struct lock_info *lock,
                             struct str *holder);
    bool (*unlock)(struct backend *backend, const struct lock_info *lock);
    bool (*force_unlock)(struct backend *backend, const char *id);

    /* False in `here` if plans and applies belong on the server. NULL if they never do. */
    bool (*is_executed_here)(struct backend *backend, bool *here);
};

extern const struct backend_type backend_local, backend_s3, backend_azurerm, backend_pg,
    backend_http, backend_gcs, backend_cloud, backend_remote;

/* Each returns NULL or false after reporting. */
const struct backend_type *backend_type_find(const char *name, struct range range,
                                             struct diags *diags);
struct backend *backend_open(const struct backend_spec *spec, struct diags *diags);
/* The default first if there is one, then the others in order, copied into `arena`. */
bool backend_workspaces(struct backend *backend, struct arena *arena, struct cstrs *names,
                        struct diags *diags);

void backend_close(struct backend *backend); /* accepts NULL */

/* The codec must be prepared. Leaves a cause in `why`. */
bool backend_write(struct backend *backend, const struct state *state);

/* Names the backend, its location and the workspace, without any secret. */
const char *backend_identity(const struct backend *backend, struct arena *arena);
/* The same as the first release had it, in its saved plans and the names of its journals. */
const char *backend_first_identity(const struct backend *backend, struct arena *arena);

/* The sum of `count` pauses that double from `first` up to `longest`, for `patience`. */
double backend_pauses(int64_t count, double first, double longest);

/* After a failure: whether its cause is the server's firm answer. */
void backend_note_refusal(struct backend *backend, bool firm);
bool backend_was_refused(const struct backend *backend);

/* Fails with the first error in `diags` as the cause. */
bool backend_fail_with(struct backend *backend, const struct diags *diags);

/* Reports the cause under `summary`, and returns false. */
bool backend_report(const struct backend *backend, const char *summary, struct diags *diags);

/* Fails because the lock, which `holder` describes unless that is empty, does not have this id. */
bool backend_fail_not_holder(struct backend *backend, struct str holder, const char *id);

/* Whether the name is safe as one part of a path or a URL. */
bool workspace_name_is_valid(const char *name);

#endif
