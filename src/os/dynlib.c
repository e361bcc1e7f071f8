#include "os/dynlib.h"

#include <dlfcn.h>
#include <pthread.h>

/*
 * Read by AddressSanitizer alone. Up to LLVM 16 it can misjudge where a loaded library keeps its
 * thread-local data, depending on the heap's layout, and its search for leaks then crashes.
 */
const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}

static bool report_missing(const struct dynlib *library, struct diags *diags)
{
    if (diags)
        diag_error(diags, NO_RANGE, "Missing system library",
                   "This needs %s, which could not be loaded: %s. Install it with your system's "
                   "package manager.",
                   library->sonames[0], dlerror());
    return false;
}

static bool bind_symbols(const struct dynlib *library, struct diags *diags)
{
    void *handle = NULL;

    for (const char *const *soname = library->sonames; *soname && !handle; soname++)
        handle = dlopen(*soname, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        return report_missing(library, diags);
    for (size_t i = 0; library->symbols[i]; i++) {
        void *address = dlsym(handle, library->symbols[i]);
        if (!address)
            return report_missing(library, diags);
        memcpy((char *)library->table + i * sizeof(address), &address, sizeof(address));
    }
    return true;
}

bool dynlib_load(struct dynlib *library, struct diags *diags)
{
    static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;

    if (library->loaded)
        return true;
    pthread_mutex_lock(&loading);
    bool loaded = library->loaded || bind_symbols(library, diags);
    library->loaded = loaded;
    pthread_mutex_unlock(&loading);
    return loaded;
}
