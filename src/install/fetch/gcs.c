#include "install/fetch/gcs.h"

#include "cloud/google/storage.h"
#include "install/fetch/remote.h"
#include "os/dirs.h"
#include "os/file.h"

static bool open_bucket(struct arena *arena, const struct url *url, struct google_bucket *bucket,
                        const char **object, struct diags *why)
{
    struct str version, name, rest;

    if (!cstr_ends_with(url->host, "." GOOGLE_DOMAIN) ||
        !cstr_starts_with(url->path, "/storage/") ||
        !str_cut(str_from(url->path + strlen("/storage/")), STR("/"), &version, &rest) ||
        !str_cut(rest, STR("/"), &name, &rest))
        return diag_because(
            why, "a gcs source has the form https://www.googleapis.com/storage/v1/BUCKET/PATH");
    *object = url_unescape(arena, rest);
    *bucket =
        (struct google_bucket){.session = {.arena = arena,
                                           .domain = GOOGLE_DOMAIN,
                                           .access_token = env_text("GOOGLE_OAUTH_ACCESS_TOKEN")}};
    return google_bucket_locate(bucket, url_unescape(arena, name), NULL) ||
           diag_because(why, "STORAGE_EMULATOR_HOST is not a URL");
}

static bool download(struct google_bucket *bucket, const char *object, const char *generation,
                     const char *path, struct diags *why)
{
    struct arena *arena = bucket->session.arena;
    const char *url = url_with_param(arena, google_object_url(bucket, object), "alt", "media");
    struct http_request request = {
        .url = generation ? url_with_param(arena, url, "generation", generation) : url,
        .download_to = path,
        .max_bytes = DOWNLOAD_MAX_BYTES,
    };
    struct http_response response;

    return (google_send(&bucket->session, arena, &request, &response) &&
            http_succeeded(&response)) ||
           diag_because(why, "%s", google_error_text(arena, &response));
}

bool fetch_gcs(struct arena *arena, struct url url, const char *path, struct diags *why)
{
    struct google_bucket bucket;
    const char *object;

    return open_bucket(arena, &url, &bucket, &object, why) &&
           download(&bucket, object, url.fragment, path, why);
}

static bool download_into(struct google_bucket *bucket, const char *object, const char *relative,
                          const char *dir, struct diags *why)
{
    struct arena *arena = bucket->session.arena;
    const char *path = filepath_join(arena, dir, cstr_format(arena, "./%s", relative));

    if (strstr(cstr_format(arena, "/%s/", relative), "/../"))
        return diag_because(why, "the object %s would lie outside the module", object);
    if (!dir_create_all(filepath_dir(arena, path), 0777))
        return diag_because_errno(why, "create the folder of", path);
    return download(bucket, object, NULL, path, why);
}

bool fetch_gcs_folder(struct arena *arena, struct url url, const char *dir, struct diags *why)
{
    struct google_bucket bucket;
    struct cstrs objects = {0};
    const char *prefix;

    if (!open_bucket(arena, &url, &bucket, &prefix, why))
        return false;
    if (*prefix && !cstr_ends_with(prefix, "/"))
        prefix = cstr_format(arena, "%s/", prefix);
    if (!google_bucket_list(&bucket, prefix, true, &objects, why))
        return false;
    VEC_EACH (object, &objects)
        if (!cstr_ends_with(*object, "/") &&
            !download_into(&bucket, *object, *object + strlen(prefix), dir, why))
            return false;
    return dir_exists(dir) || diag_because(why, "the bucket has no such folder");
}
