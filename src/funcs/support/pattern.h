/* pattern: regular expressions in Terraform's syntax, compiled once for all threads. */
#ifndef TUFF_FUNCS_SUPPORT_PATTERN_H
#define TUFF_FUNCS_SUPPORT_PATTERN_H

#include "base/diag.h"
#include "base/str.h"
#include "base/vec.h"
#include "funcs/support/re2_bridge.h"

struct pattern {
    struct re2_pattern *compiled;
    VEC(struct str) names; /* of each group after the whole match; empty if it has none */
    bool shared;
};

/* NULL on failure, with a cause that does not quote `text`. Release a pattern after use. */
const struct pattern *pattern_acquire(struct arena *arena, struct str text, struct diags *why);
void pattern_release(const struct pattern *pattern);

/* Compiles a pattern that is written out, and keeps it however many there are. Fails as above. */
bool pattern_keep(struct str text, struct diags *why);

/* Successive matches that do not overlap. */
struct matcher {
    const struct pattern *pattern;
    struct str text;
    struct re2_group *groups; /* of the latest match */
    size_t from;
    const char *previous_end;
};

struct matcher matcher_start(struct arena *arena, const struct pattern *pattern, struct str text);
bool matcher_next(struct matcher *matcher);

#endif
