#include "install/modules/fetch.h"

#include "base/bytes.h"
#include "base/digest.h"
#include "install/fetch/gcs.h"
#include "install/fetch/git.h"
#include "install/fetch/remote.h"
#include "install/fetch/s3.h"
#include "install/fetch/staging.h"
#include "install/fetch/unpack.h"
#include "os/file.h"

enum { MAX_REFERRALS = 10 };

struct fetch {
    struct installer *installer;
    const char *dir;
    const char *referral; /* the package that a server pointed on to */
    const char *subdir;
    struct diags *why;
};

bool module_source_from_server(struct arena *arena, const char *url, const char *location,
                               struct module_source *source, struct diags *why)
{
    if (location && (*location == '/' || module_source_is_local(location)))
        location = url_resolve(arena, url, location);
    if (!location || !*location)
        return diag_because(why, "%s does not say where the module is", url_redact(arena, url));
    const char *rest;
    if (!module_source_parse(arena, location, NO_RANGE, source, NULL) ||
        source->kind != MODULE_REMOTE ||
        cstr_equal(module_package_method(arena, source->package, &rest), "file"))
        return diag_because(why, "the server points to \"%s\", which is no valid remote source",
                            url_redact(arena, location));
    return true;
}

/* Takes the "archive" parameter out of `url`. */
static bool names_archive(struct arena *arena, struct url *url)
{
    static const char *const endings[] = {".zip",  ".tar",    ".tar.gz", ".tgz",     ".tar.bz2",
                                          ".tbz2", ".tar.xz", ".txz",    ".tar.zst", ".tzst"};
    const char *format = url_take_param(arena, url, "archive");
    for (size_t i = 0; !format && i < COUNT_OF(endings); i++)
        if (cstr_ends_with(url->path, endings[i]))
            return true;
    return format && !cstr_equal(format, "false");
}

/* "sha256:HEX", or the digits alone: their number tells the algorithm. */
static bool check_checksum(struct arena *arena, const char *path, const char *checksum,
                           struct diags *why)
{
    static const size_t digits[] = {
        [DIGEST_MD5] = 32, [DIGEST_SHA1] = 40, [DIGEST_SHA256] = 64, [DIGEST_SHA512] = 128};
    const char *wanted = strchr(checksum, ':') ? strchr(checksum, ':') + 1 : checksum;
    for (enum digest_kind kind = 0; kind < COUNT_OF(digits) && !strchr(wanted, '/'); kind++) {
        if (strlen(wanted) != digits[kind])
            continue;
        const char *found = bytes_to_hex(arena, digest_file(arena, kind, path, SIZE_MAX));
        if (!*found)
            return diag_because_errno(why, "read", path);
        return strcasecmp(found, wanted) == 0 ||
               diag_because(why, "the archive has the wrong checksum: it is %s, not %s", found,
                            wanted);
    }
    return diag_because(why, "its checksum is not an md5, sha1, sha256 or sha512 digest in hex");
}

/* Beside the package, so it goes when the staging folder does. */
static const char *download_path(const struct fetch *fetch)
{
    return cstr_format(fetch->installer->arena, "%s.download", fetch->dir);
}

static bool open_archive(const struct fetch *fetch, const char *path, const char *checksum)
{
    struct arena *arena = fetch->installer->arena;
    return (!checksum || check_checksum(arena, path, checksum, fetch->why)) &&
           unpack_archive(arena, path, fetch->dir, fetch->why);
}

static bool fetch_file(const struct fetch *fetch, struct url url)
{
    struct arena *arena = fetch->installer->arena;
    const char *path = url_unescape(arena, str_from(url.path));
    if (dir_exists(path))
        return staging_link(arena, path, fetch->dir, fetch->why);
    if (file_exists(path) && names_archive(arena, &url))
        return open_archive(fetch, path, url_take_param(arena, &url, "checksum"));
    return diag_because(fetch->why, "there is no folder or archive at %s", path);
}

/* The content of <meta name="terraform-get" content="...">, or NULL. */
static const char *find_meta_tag(struct arena *arena, const char *page)
{
    for (const char *at = page; (at = strcasestr(at, "<meta")); at += strcspn(at, ">")) {
        const char *tag = str_to_cstr(arena, (struct str){at, strcspn(at, ">")});
        const char *content = strcasestr(tag, "content=");
        if (!strcasestr(tag, "terraform-get") || !content)
            continue;
        content += strlen("content=");
        struct str value, rest;
        if (*content && str_cut(str_from(content + 1), (struct str){content, 1}, &value, &rest)) {
            struct buf text = {.arena = arena};
            while (str_cut(value, STR("&amp;"), &rest, &value))
                buf_printf(&text, STR_FMT "&", STR_ARG(rest));
            buf_add(&text, rest);
            return buf_cstr(&text);
        }
    }
    return NULL;
}

static bool ask_for_referral(struct fetch *fetch, const char *url)
{
    struct arena *arena = fetch->installer->arena;
    struct http_response response;
    struct remote_request request = {.url = url_with_param(arena, url, "terraform-get", "1"),
                                     .use_netrc = true};
    if (!remote_get(fetch->installer, &request, &response, fetch->why))
        return false;
    const char *location = http_header(&response, "x-terraform-get");
    struct module_source source;
    if (!module_source_from_server(arena, response.url,
                                   location ? location : find_meta_tag(arena, response.body.ptr),
                                   &source, fetch->why))
        return false;
    fetch->referral = source.package;
    if (*source.subdir)
        fetch->subdir = filepath_join(arena, source.subdir, fetch->subdir);
    return true;
}

static bool fetch_http(struct fetch *fetch, struct url url)
{
    struct arena *arena = fetch->installer->arena;
    const char *checksum = url_take_param(arena, &url, "checksum");
    if (!names_archive(arena, &url))
        return checksum ? diag_because(fetch->why, "only an archive can have a checksum")
                        : ask_for_referral(fetch, url_text(arena, &url));
    struct http_response response;
    struct remote_request request = {.url = url_text(arena, &url),
                                     .token_host = NULL,
                                     .download_to = download_path(fetch),
                                     .label = filepath_base(url.path),
                                     .use_netrc = true};
    return remote_get(fetch->installer, &request, &response, fetch->why) &&
           open_archive(fetch, request.download_to, checksum);
}

static bool fetch_from_bucket(const struct fetch *fetch, struct url url)
{
    struct arena *arena = fetch->installer->arena;
    const char *checksum = url_take_param(arena, &url, "checksum");
    if (!names_archive(arena, &url))
        return diag_because(fetch->why, "tuff supports an S3 source only if it names an archive");
    const char *path = download_path(fetch);
    return fetch_s3(arena, url, path, fetch->why) && open_archive(fetch, path, checksum);
}

static bool fetch_from_google(const struct fetch *fetch, struct url url)
{
    struct arena *arena = fetch->installer->arena;
    const char *checksum = url_take_param(arena, &url, "checksum");
    if (!names_archive(arena, &url))
        return checksum ? diag_because(fetch->why, "only an archive can have a checksum")
                        : fetch_gcs_folder(arena, url, fetch->dir, fetch->why);
    const char *path = download_path(fetch);
    return fetch_gcs(arena, url, path, fetch->why) && open_archive(fetch, path, checksum);
}

static bool fetch_once(struct fetch *fetch, const char *package)
{
    struct arena *arena = fetch->installer->arena;
    const char *text, *method = module_package_method(arena, package, &text);
    struct url url;
    if (!url_parse(arena, text, &url))
        return diag_because(fetch->why, "it is not a valid URL");
    if (cstr_equal(method, "git"))
        return fetch_git(arena, url, fetch->dir, fetch->why);
    if (cstr_equal(method, "https") || cstr_equal(method, "http"))
        return fetch_http(fetch, url);
    if (cstr_equal(method, "s3"))
        return fetch_from_bucket(fetch, url);
    if (cstr_equal(method, "gcs"))
        return fetch_from_google(fetch, url);
    if (cstr_equal(method, "file"))
        return fetch_file(fetch, url);
    return diag_because(fetch->why, "tuff does not support \"%s\" module sources", method);
}

bool module_fetch(struct installer *installer, const char *package, const char *dir,
                  const char **subdir, struct diags *why)
{
    struct fetch fetch = {
        .installer = installer, .dir = dir, .referral = package, .subdir = "", .why = why};
    for (int hops = 0; fetch.referral; hops++) {
        if (hops > MAX_REFERRALS)
            return diag_because(why, "servers kept pointing on to other addresses");
        package = fetch.referral;
        fetch.referral = NULL;
        if (!fetch_once(&fetch, package))
            return false;
    }
    *subdir = fetch.subdir;
    return true;
}
