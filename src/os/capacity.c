#include "os/capacity.h"

#include <stdlib.h>
#include <unistd.h>

#include "os/file.h"

size_t memory_capacity(struct arena *arena)
{
    /* A container's limit, in both versions of Linux's control groups. Without one: "max". */
    static const char *const limits[] = {"/sys/fs/cgroup/memory.max",
                                         "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    enum { LONGEST_FILE = 1 << 16 };
    long pages = sysconf(_SC_PHYS_PAGES);
    size_t capacity = pages > 0 ? (size_t)pages * (size_t)sysconf(_SC_PAGESIZE) : SIZE_MAX;

    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        struct str text;
        size_t limit = file_read(arena, limits[i], LONGEST_FILE, &text)
                           ? strtoull(str_to_cstr(arena, text), NULL, 10)
                           : 0;
        if (limit && limit < capacity)
            capacity = limit;
    }
    return capacity;
}

size_t processor_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);

    return count > 0 ? (size_t)count : 1;
}
