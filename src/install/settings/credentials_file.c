#include "install/settings/credentials_file.h"

#include <errno.h>

#include "addr/provider_source.h"
#include "base/encoding.h"
#include "os/dirs.h"
#include "os/file.h"
#include "value/codec/json.h"

enum { MAX_FILE_BYTES = 16 << 20 };

/* NULL if it cannot be read. A missing one is empty. */
static const struct json *read_document(struct arena *arena, const char *path)
{
    struct str text = {0};

    if (!path || (!file_read(arena, path, MAX_FILE_BYTES, &text) && errno != ENOENT) ||
        (text.len && !encoding_decode(arena, text, &text, NULL)))
        return NULL;
    const struct json *document = json_parse(arena, text.len ? text : STR("{}"), NULL);
    return document && document->kind == JSON_OBJECT ? document : NULL;
}

static size_t member_count(const struct json *object)
{
    return object && object->kind == JSON_OBJECT ? object->count : 0;
}

static bool is_of_host(struct arena *arena, const struct json *hosts, size_t index,
                       const char *host)
{
    return cstr_equal(registry_host_normalize(arena, hosts->keys[index].string), host);
}

bool credentials_file_has(struct arena *arena, const char *host)
{
    const struct json *hosts =
        json_get(read_document(arena, home_dir_path(arena, CREDENTIALS_FILE)), "credentials");

    for (size_t i = 0; i < member_count(hosts); i++)
        if (is_of_host(arena, hosts, i, host))
            return true;
    return false;
}

static void copy_member(struct json_writer *json, const struct json *object, size_t index)
{
    json_key_str(json, object->keys[index].string);
    json_raw(json, object->items[index].raw);
}

bool credentials_file_set(struct arena *arena, const char *host, struct str entry,
                          struct diags *why)
{
    const char *path = home_dir_path(arena, CREDENTIALS_FILE);
    const struct json *document = read_document(arena, path);
    const struct json *hosts = json_get(document, "credentials");
    struct buf out = {.arena = arena};
    struct json_writer json = {.out = &out, .indent = 2};

    if (!document)
        return diag_because(why, "~/" CREDENTIALS_FILE " cannot be read as a JSON object");
    json_begin_object(&json);
    for (size_t i = 0; i < document->count; i++)
        if (!str_is(document->keys[i].string, "credentials"))
            copy_member(&json, document, i);
    json_field_object(&json, "credentials");
    for (size_t i = 0; i < member_count(hosts); i++)
        if (!is_of_host(arena, hosts, i, host))
            copy_member(&json, hosts, i);
    if (entry.len) {
        json_key(&json, host);
        json_raw(&json, entry);
    }
    json_end_object(&json);
    json_end_object(&json);
    buf_putc(&out, '\n');
    if (dir_create_all(filepath_dir(arena, path), 0755) && file_replace(path, buf_str(&out), 0600))
        return true;
    return diag_because_errno(why, "write", path);
}
