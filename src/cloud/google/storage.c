#include "cloud/google/storage.h"

#include "net/url.h"
#include "os/dirs.h"
#include "value/codec/json.h"

bool google_bucket_locate(struct google_bucket *bucket, const char *name, const char *endpoint)
{
    struct arena *arena = bucket->session.arena;
    const char *emulator = env_text("STORAGE_EMULATOR_HOST");
    const char *objects = cstr_format(arena, "b/%s/o", url_escape(arena, str_from(name)));

    bucket->session.anonymous = emulator != NULL;
    if (!endpoint && emulator)
        endpoint = url_resolve(
            arena, strstr(emulator, "://") ? emulator : cstr_format(arena, "http://%s", emulator),
            "/storage/v1/");
    else if (!endpoint)
        endpoint = cstr_format(arena, "https://storage.%s/storage/v1/", bucket->session.domain);
    if (!endpoint)
        return false;
    bucket->objects_url = url_resolve(arena, endpoint, objects);
    bucket->upload_url =
        url_resolve(arena, endpoint, cstr_format(arena, "/upload/storage/v1/%s", objects));
    return bucket->objects_url != NULL;
}

const char *google_object_url(const struct google_bucket *bucket, const char *object)
{
    struct arena *arena = bucket->session.arena;

    return cstr_format(arena, "%s/%s", bucket->objects_url, url_escape(arena, str_from(object)));
}

bool google_bucket_list(struct google_bucket *bucket, const char *prefix, bool recursive,
                        struct cstrs *objects, struct diags *why)
{
    struct arena *arena = bucket->session.arena;
    const char *first = url_with_param(arena, bucket->objects_url, "prefix", prefix);
    struct http_response response;

    if (!recursive)
        first = url_with_param(arena, first, "delimiter", "/");
    for (struct http_request request = {.url = first};;) {
        if (!google_send(&bucket->session, arena, &request, &response))
            return diag_because(why, "%s", response.error);
        const struct json *page = json_parse(arena, response.body, NULL);
        const struct json *items = json_get(page, "items");
        if (response.status != 200 || !page)
            return diag_because(why, "listing the bucket failed: %s",
                                google_error_text(arena, &response));
        for (size_t i = 0; items && i < items->count; i++) {
            const char *name = json_get_cstr(&items->items[i], "name");
            if (name && cstr_starts_with(name, prefix))
                VEC_PUSH(arena, objects, name);
        }
        const char *token = json_get_cstr(page, "nextPageToken");
        if (!token || !*token)
            return true;
        const char *next = url_with_param(arena, first, "pageToken", token);
        if (cstr_equal(next, request.url))
            return diag_because(why, "the listing of the bucket repeats a page");
        request.url = next;
    }
}
