/*
 * Symbolic links are made last, so nothing is ever written through one. A link's target must be
 * some "../" that stay inside the folder followed by plain names. Since every link then sits in a
 * real folder and climbs before it descends, no chain of links can leave either.
 */
#include "install/fetch/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <unistd.h>

#include "os/dynlib.h"
#include "os/file.h"

/* clang-format off */
#define ARCHIVE_FUNCTIONS(X) \
    X(archive_read_new) X(archive_read_free) X(archive_read_open_filename) X(archive_error_string) \
    X(archive_read_support_format_zip_seekable) X(archive_read_support_format_tar) \
    X(archive_read_support_filter_gzip) X(archive_read_support_filter_bzip2) \
    X(archive_read_support_filter_xz) X(archive_read_support_filter_zstd) \
    X(archive_read_next_header) X(archive_read_data) X(archive_entry_pathname) \
    X(archive_entry_symlink) X(archive_entry_hardlink) X(archive_entry_mode) X(archive_entry_size)
/* clang-format on */
DYNLIB_DEFINE(libarchive, ARCHIVE_FUNCTIONS, SYSTEM_LIBRARY("archive", 13));

enum { CHUNK_BYTES = 64 << 10 };

struct pending_link {
    const char *path, *target;
};

struct unpacking {
    struct arena *arena;
    struct archive *reader;
    const char *dir;
    uint64_t bytes;
    VEC(struct pending_link) links;
    struct diags *why;
};

static bool damaged(struct unpacking *unpacking)
{
    const char *cause = libarchive.archive_error_string(unpacking->reader);
    return diag_because(unpacking->why, "the archive is damaged or of an unknown kind (%s)",
                        cause ? cause : "no cause given");
}

static bool refuse(struct unpacking *unpacking, const char *name, const char *fault)
{
    return diag_because(unpacking->why, "the archive's entry \"%s\" %s", name, fault);
}

static bool has_step_up(struct arena *arena, const char *path)
{
    return strstr(cstr_format(arena, "/%s/", path), "/../") != NULL;
}

static bool leaves_folder(struct arena *arena, const char *path)
{
    return path[0] == '/' || has_step_up(arena, path);
}

static bool link_leaves_folder(struct arena *arena, const char *name, const char *target)
{
    const char *descent = target;
    while (cstr_starts_with(descent, "../") || cstr_equal(descent, ".."))
        descent += descent[2] ? 3 : 2;
    return leaves_folder(arena, descent) ||
           leaves_folder(arena, filepath_join(arena, filepath_dir(arena, name), target));
}

static bool copy_contents(struct unpacking *unpacking, int fd, const char *name, uint64_t stated)
{
    char chunk[CHUNK_BYTES];
    for (uint64_t written = 0;;) {
        la_ssize_t count = libarchive.archive_read_data(unpacking->reader, chunk, sizeof(chunk));
        if (count <= 0)
            return count == 0 || damaged(unpacking);
        written += (uint64_t)count;
        if (written > stated)
            return refuse(unpacking, name, "is larger than its stated size");
        if (!file_write_fd(fd, (struct str){chunk, (size_t)count}))
            return diag_because_errno(unpacking->why, "write", name);
    }
}

static bool write_file(struct unpacking *unpacking, struct archive_entry *entry, const char *name,
                       const char *path)
{
    uint64_t stated = (uint64_t)libarchive.archive_entry_size(entry);
    if (stated > UNPACK_MAX_BYTES - unpacking->bytes)
        return diag_because(unpacking->why, "the archive unpacks to more than the limit of %d GiB",
                            (int)(UNPACK_MAX_BYTES >> 30));
    unpacking->bytes += stated;
    bool executable = libarchive.archive_entry_mode(entry) & 0111;
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, executable ? 0777 : 0666);
    if (fd < 0)
        return diag_because_errno(unpacking->why, "create", name);
    bool ok = copy_contents(unpacking, fd, name, stated);
    close(fd);
    return ok;
}

static bool unpack_entry(struct unpacking *unpacking, struct archive_entry *entry)
{
    struct arena *arena = unpacking->arena;
    const char *name = libarchive.archive_entry_pathname(entry);
    const char *original = libarchive.archive_entry_hardlink(entry);
    const char *target = libarchive.archive_entry_symlink(entry);
    mode_t mode = libarchive.archive_entry_mode(entry);
    if (!name)
        return damaged(unpacking);
    if (leaves_folder(arena, name) || (original && leaves_folder(arena, original)) ||
        (target && link_leaves_folder(arena, filepath_clean(arena, name), target)))
        return refuse(unpacking, name, "leads outside its folder");

    const char *path = filepath_join(arena, unpacking->dir, name);
    if (!dir_create_all(S_ISDIR(mode) ? path : filepath_dir(arena, path), 0777))
        return diag_because_errno(unpacking->why, "create the folder for", name);
    if (original)
        return link(filepath_join(arena, unpacking->dir, original), path) == 0 ||
               diag_because_errno(unpacking->why, "create", name);
    if (S_ISREG(mode))
        return write_file(unpacking, entry, name, path);
    if (S_ISLNK(mode) && target)
        VEC_PUSH(arena, &unpacking->links, {path, cstr_copy(arena, target)});
    else if (!S_ISDIR(mode))
        return refuse(unpacking, name, "is not a file, a folder or a link");
    return true;
}

static bool unpack_entries(struct unpacking *unpacking)
{
    for (size_t count = 0;; count++) {
        struct archive_entry *entry;
        int status = libarchive.archive_read_next_header(unpacking->reader, &entry);
        if (status == ARCHIVE_EOF)
            break;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return damaged(unpacking);
        if (count == UNPACK_MAX_ENTRIES)
            return diag_because(unpacking->why, "the archive has more than %d entries",
                                UNPACK_MAX_ENTRIES);
        if (!unpack_entry(unpacking, entry))
            return false;
    }
    VEC_EACH (link, &unpacking->links)
        if (symlink(link->target, link->path) != 0)
            return diag_because_errno(unpacking->why, "create the link", filepath_base(link->path));
    return true;
}

/* Never freed: its data is shared by all threads that unpack. */
static locale_t utf8_locale;

static void load_utf8_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, SYSTEM_UTF8_LOCALE, (locale_t)0);
}

bool unpack_archive(struct arena *arena, const char *archive, const char *dir, struct diags *why)
{
    static pthread_once_t locale_loaded = PTHREAD_ONCE_INIT;
    if (!dynlib_load(&libarchive_library, NULL))
        return diag_because(why, "the libarchive library is not installed");
    if (!dir_create_all(dir, 0777))
        return diag_because_errno(why, "create", dir);

    /* libarchive converts names to the thread's locale, and drops those that do not fit it. */
    pthread_once(&locale_loaded, load_utf8_locale);
    locale_t previous = uselocale(utf8_locale);
    struct unpacking unpacking = {
        .arena = arena, .reader = libarchive.archive_read_new(), .dir = dir, .why = why};
    libarchive.archive_read_support_format_zip_seekable(unpacking.reader);
    libarchive.archive_read_support_format_tar(unpacking.reader);
    libarchive.archive_read_support_filter_gzip(unpacking.reader);
    libarchive.archive_read_support_filter_bzip2(unpacking.reader);
    libarchive.archive_read_support_filter_xz(unpacking.reader);
    libarchive.archive_read_support_filter_zstd(unpacking.reader);
    int status = libarchive.archive_read_open_filename(unpacking.reader, archive, CHUNK_BYTES);
    bool ok = status == ARCHIVE_OK ? unpack_entries(&unpacking) : damaged(&unpacking);
    libarchive.archive_read_free(unpacking.reader);
    uselocale(previous);
    return ok;
}
