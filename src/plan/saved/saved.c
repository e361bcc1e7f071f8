/* saved: the envelope of a plan file, which tells a damaged or foreign one from ours. */
#include "plan/saved/format.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"
#include "os/file.h"
#include "state/file/sealed.h"

#define LARGEST_PLAN ((size_t)4 << 30)
#define ZIP_MAGIC "PK\x03\x04"

enum { WORD_SIZE = 4, HEADER_SIZE = sizeof(SAVED_MAGIC) - 1 + WORD_SIZE, OWNER_ONLY = 0600 };

static void put_word(struct buf *out, uint32_t word)
{
    for (int i = 0; i < WORD_SIZE; i++)
        buf_putc(out, (char)(word >> (8 * i)));
}

static uint32_t word_at(struct str bytes, size_t at)
{
    uint32_t word = 0;

    for (size_t i = 0; i < WORD_SIZE; i++)
        word |= (uint32_t)(unsigned char)bytes.ptr[at + i] << (8 * i);
    return word;
}

static uint32_t checksum(struct str bytes)
{
    return (uint32_t)crc32_z(0, (const Bytef *)bytes.ptr, bytes.len);
}

void saved_plan_encode(struct buf *out, const struct saved_plan *saved)
{
    size_t start = out->len;

    buf_puts(out, SAVED_MAGIC);
    put_word(out, SAVED_VERSION);
    saved_payload_write(out, saved);
    put_word(out, checksum(str_skip(buf_str(out), start)));
}

bool saved_plan_recognise(struct str bytes)
{
    return str_starts_with(bytes, STR(SAVED_MAGIC)) || str_starts_with(bytes, STR(ZIP_MAGIC));
}

static struct saved_plan *refuse(struct diags *diags, const char *name, const char *reason)
{
    return diag_fail_null(diags, NO_RANGE, "Failed to read plan file",
                          "%s %s. Make a new plan with \"tuff plan -out=FILE\".", name, reason);
}

struct saved_plan *saved_plan_decode(struct arena *arena, struct str bytes, const char *name,
                                     struct diags *diags)
{
    if (str_starts_with(bytes, STR(ZIP_MAGIC)))
        return refuse(diags, name,
                      "is a zip archive, like the plans that Terraform and OpenTofu save. Only the "
                      "program that saved a plan can show or apply it");
    if (!str_starts_with(bytes, STR(SAVED_MAGIC)))
        return refuse(diags, name, "is not a saved plan");
    if (bytes.len < HEADER_SIZE + WORD_SIZE)
        return refuse(diags, name, "is cut short");
    uint32_t version = word_at(bytes, HEADER_SIZE - WORD_SIZE);
    if (version == 0 || version > SAVED_VERSION)
        return refuse(diags, name, "was saved by a release of tuff with a newer plan format");

    size_t end = bytes.len - WORD_SIZE;
    if (word_at(bytes, end) != checksum(str_slice(bytes, 0, end)))
        return refuse(diags, name, "is damaged or cut short: its checksum does not match");

    struct saved_plan *saved =
        saved_payload_read(arena, str_slice(bytes, HEADER_SIZE, end), version);
    return saved ? saved : refuse(diags, name, "is damaged: its contents make no sense");
}

/* Renaming over a device or a pipe, as in -out=/dev/null, would replace it with a file. */
static bool write_contents(const char *path, struct str contents)
{
    struct stat info;

    if (stat(path, &info) != 0 || S_ISREG(info.st_mode))
        return file_replace(path, contents, OWNER_ONLY);

    int fd = open(path, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool written = file_write_fd(fd, contents);
    return close(fd) == 0 && written;
}

static void seal(struct buf *bytes, const struct codec *codec)
{
    struct buf sealed = {0};
    struct json_writer json = {.out = &sealed};

    json_begin_object(&json);
    codec_seal(codec, &json, buf_str(bytes));
    json_end_object(&json);
    buf_release(bytes);
    *bytes = sealed;
}

bool saved_plan_write(const char *path, const struct codec *codec, const struct saved_plan *saved,
                      struct diags *diags)
{
    struct buf out = {0};

    if (!state_prepare_key(codec, diags))
        return false;
    saved_plan_encode(&out, saved);
    if (codec_encrypts(codec))
        seal(&out, codec);
    bool written = write_contents(path, buf_str(&out));
    if (!written)
        diag_error(diags, NO_RANGE, "Failed to write plan file", "Cannot write %s: %s.", path,
                   strerror(errno));
    buf_release(&out);
    return written;
}

struct saved_plan *saved_plan_open(struct arena *arena, const struct codec *codec, struct str bytes,
                                   const char *name, struct diags *diags)
{
    struct opened opened;
    struct diags why = {.arena = arena};

    if (!codec_open(arena, codec, bytes, &opened, &why))
        return diag_fail_null(diags, NO_RANGE, "Failed to read plan file", "Cannot read %s: %s.",
                              name, diags_cause(&why));
    return saved_plan_decode(arena, opened.plain, name, diags);
}

static struct saved_plan *read_file(struct arena *arena, const char *path,
                                    const struct codec *codec, struct diags *diags)
{
    struct str bytes;

    if (!file_read(arena, path, LARGEST_PLAN, &bytes))
        return diag_fail_null(diags, NO_RANGE, "Failed to read plan file", "Cannot read %s: %s.",
                              path, strerror(errno));
    return saved_plan_open(arena, codec, bytes, path, diags);
}

struct saved_plan *saved_plan_read(struct arena *arena, const char *path, const struct codec *codec,
                                   struct diags *diags)
{
    struct memory_user user = {.name = "the saved plan"};
    struct memory_user *outer = memory_use_for(&user);
    struct saved_plan *saved = read_file(arena, path, codec, diags);

    memory_use_for(outer);
    return saved;
}
