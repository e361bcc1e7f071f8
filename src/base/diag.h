/*
 * diag: errors and warnings as data.
 *
 * A list copies all text into its own arena. It is not locked: each task fills its own list and
 * the engine gathers them with diags_append(). Code that fails adds a diagnostic once and returns
 * false or NULL; its callers add nothing more.
 *
 * Code beneath an operation, such as a fetch or a conversion, knows neither the summary nor the
 * place. It is given a list of its own, always named `why`, and adds only a cause. The caller that
 * knows the operation reports that with diags_cause(), or drops the list and tries another way.
 * After a success `why` means nothing: it may hold the cause of an attempt that was given up.
 */
#ifndef TUFF_BASE_DIAG_H
#define TUFF_BASE_DIAG_H

#include <errno.h>

#include "base/source.h"
#include "base/vec.h"

enum severity { SEVERITY_ERROR, SEVERITY_WARNING };

/* What code may act on. It never looks at a message's words, so those can always be changed. */
enum diag_kind {
    DIAG_GENERAL,
    DIAG_LIMIT,       /* a limit that Terraform lacks, so try() and can() must not hide it */
    DIAG_UNSUPPORTED, /* a feature that is refused by name */
    DIAG_REFUSAL,     /* a server's firm answer, so trying again will not help */
    DIAG_DEPRECATION,
    DIAG_CONDITION, /* a validation, precondition or postcondition failed */
    DIAG_ASSERTION, /* a check block's assertion failed, or cannot be judged yet */
};

/* One of the values involved, such as `var.size` and `is 3`. Never holds a secret. */
struct diag_value {
    const char *subject;
    const char *statement;
};

/* A place that had a say in a value. It needs no source text, so a saved plan keeps it whole. */
struct diag_place {
    const char *file;
    struct position start, end;
    const char *name; /* of what is there, such as `var.size`; or NULL */
};

struct diag_places VEC_OF(struct diag_place);

struct diag {
    enum severity severity;
    enum diag_kind kind;
    bool only_cause; /* from diag_set_cause() */
    const char *summary;
    const char *detail;
    struct range range;
    const char *address; /* the object concerned, or NULL */
    const char *finding; /* a guard's id, which also ends the summary, or NULL */
    VEC(struct diag_value) values;
    struct diag_places places; /* the line to edit, then the way back towards `range` */
};

struct diags {
    struct arena *arena;
    VEC(struct diag *) list;
    size_t errors;
};

#define NO_RANGE ((struct range){0})

struct diags *diags_new(struct arena *arena);

/* The result may be amended, with text from diags->arena. */
struct diag *diag_error(struct diags *diags, struct range range, const char *summary,
                        const char *detail, ...) PRINTF_LIKE(4, 5);
struct diag *diag_warning(struct diags *diags, struct range range, const char *summary,
                          const char *detail, ...) PRINTF_LIKE(4, 5);

/* For `return diag_fail(...)`: diag_error(), and then false or NULL. */
#define diag_fail(...) (diag_error(__VA_ARGS__), false)
#define diag_fail_null(...) (diag_error(__VA_ARGS__), NULL)

/* Replaces any earlier cause, which `clause` may quote. `why` is NULL if nobody asks. */
void diag_set_cause(struct diags *why, const char *clause, ...) PRINTF_LIKE(2, 3);

/* For `return diag_because(...)`: diag_set_cause(), and then false or NULL. */
#define diag_because(...) (diag_set_cause(__VA_ARGS__), false)
#define diag_because_null(...) (diag_set_cause(__VA_ARGS__), NULL)
#define diag_because_errno(why, action, path)                                                      \
    diag_because(why, "cannot %s %s: %s", action, path, strerror(errno))

void diag_add_value(struct diags *diags, struct diag *diag, const char *subject,
                    const char *statement);

struct diag_place diag_place_at(struct range range, const char *name);
/* Its places and then its range, so that the first is always the line to edit. */
struct diag_places diag_all_places(struct arena *arena, const struct diag *diag);

struct diag *diags_add_copy(struct diags *diags, const struct diag *diag);
void diags_append(struct diags *diags, const struct diags *more);

/* The first error's detail without its full stop, as a part of another message. */
const char *diags_cause(const struct diags *diags);
const struct diag *diags_first_error(const struct diags *diags); /* there must be one */

/* Drops every diagnostic after the first `count`. */
void diags_truncate(struct diags *diags, size_t count);

/* Orders the list by place, so that it does not depend on timing, and drops exact repeats. */
void diags_sort(struct diags *diags);

#endif
