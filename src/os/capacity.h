/* capacity: what the machine has to give. */
#ifndef TUFF_OS_CAPACITY_H
#define TUFF_OS_CAPACITY_H

#include "base/arena.h"

/* The bytes of the machine's memory, or of its container's if that is less. */
size_t memory_capacity(struct arena *arena);

size_t processor_count(void); /* at least 1 */

#endif
