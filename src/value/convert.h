/* convert: type conversion and unification. Marks, origins and refinements are kept. */
#ifndef TUFF_VALUE_CONVERT_H
#define TUFF_VALUE_CONVERT_H

#include "base/diag.h"
#include "value/value.h"

/* A cause, such as `attribute "a": a number is required`, never quotes a marked value. */
const struct value *value_convert(struct arena *arena, const struct value *value,
                                  const struct type *wanted, struct diags *why);

/* The one type that all of `types` can be converted to, or NULL. */
const struct type *type_unify(struct arena *arena, const struct type *const *types, size_t count);

#endif
