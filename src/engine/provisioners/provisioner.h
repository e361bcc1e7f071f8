/* provisioner: the kinds of provisioner, and what one run of any of them has. */
#ifndef TUFF_ENGINE_PROVISIONERS_PROVISIONER_H
#define TUFF_ENGINE_PROVISIONERS_PROVISIONER_H

#include "base/buf.h"
#include "engine/instance/subject.h"

struct execution {
    const struct subject *subject;
    struct arena *arena;
    const struct provisioner_kind *kind;
    const struct value *config;     /* known, and without marks */
    const struct value *connection; /* known, with marks; for the remote kinds */
    bool secret;                    /* something in `config` is, so the output may be too */
    struct buf output;              /* the last of it */
    struct diags *why;              /* in whole sentences */
};

struct provisioner_kind {
    const char *name;
    const struct schema_field *fields;
    size_t field_count;
    bool remote;
    /* Reports what the schema cannot tell is wrong with `config`, known or not. May be NULL. */
    bool (*check)(const struct value *config, struct range range, struct diags *diags);
    bool (*run)(struct execution *execution);
};

extern const struct provisioner_kind local_exec_provisioner, remote_exec_provisioner,
    file_provisioner;

void execution_notify(const struct execution *execution, enum event_kind kind, struct str text);

/* These show nothing of a secret execution. The second is for the lines that a command prints. */
void execution_say(const struct execution *execution, const char *format, ...) PRINTF_LIKE(2, 3);
void execution_on_line(void *context, struct str line);

#endif
