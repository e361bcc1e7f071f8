/* mock_values: making up the attributes that a real provider would compute. Any thread. */
#ifndef TUFF_TESTRUN_MOCK_VALUES_H
#define TUFF_TESTRUN_MOCK_VALUES_H

#include "schema/schema.h"
#include "value/convert.h"

enum mock_fill {
    FILL_NULLS_WITH_UNKNOWNS, /* planning */
    FILL_NULLS,               /* reading, or planning with override_during = plan */
    FILL_UNKNOWNS,            /* applying */
};

/*
 * `object` with its computed attributes filled: from `given`, an object or NULL, or else with a
 * random string, 0, false or an empty collection. An object that is given for nested blocks serves
 * each of them. NULL if something given does not fit.
 */
const struct value *mock_fill(struct arena *arena, enum mock_fill fill, const struct schema *schema,
                              const struct value *object, const struct value *given,
                              struct diags *why);

#endif
