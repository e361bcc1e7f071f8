#include "install/fetch/s3.h"

#include "cloud/aws/request.h"
#include "install/fetch/remote.h"

enum { RETRIES = 3 };

/* AWS's hosts are [bucket.]s3[-region|.region].amazonaws.com. */
static const char *region_of_host(struct arena *arena, const char *host)
{
    struct str name, ending;
    if (!str_cut(str_from(host), STR(".amazonaws.com"), &name, &ending))
        return "us-east-1";
    struct str label = str_skip(name, str_past_last(name, '.'));
    if (str_is(label, "s3"))
        return "us-east-1";
    return str_to_cstr(arena, str_skip(label, str_starts_with(label, STR("s3-")) ? 3 : 0));
}

static struct aws_settings take_settings(struct arena *arena, struct url *url)
{
    const char *region = url_take_param(arena, url, "region");
    struct aws_settings settings = {.retries = RETRIES};
    settings.region = region ? region : region_of_host(arena, url->host);
    settings.profile = url_take_param(arena, url, "aws_profile");
    settings.keys.access_key = url_take_param(arena, url, "aws_access_key_id");
    settings.keys.secret_key = url_take_param(arena, url, "aws_access_key_secret");
    settings.keys.token = url_take_param(arena, url, "aws_access_token");
    return settings;
}

static const char *object_url(struct arena *arena, struct url url)
{
    const char *version = url_take_param(arena, &url, "version");
    url.query = NULL;
    url.path = url_escape_path(arena, str_from(url_unescape(arena, str_from(url.path))));
    const char *text = url_text(arena, &url);
    return version ? url_with_param(arena, text, "versionId", version) : text;
}

bool fetch_s3(struct arena *arena, struct url url, const char *path, struct diags *why)
{
    struct aws_settings settings = take_settings(arena, &url);
    struct aws_session *session = aws_session_new(&settings, why);
    if (!session)
        return false;
    struct http_request request = {
        .url = object_url(arena, url), .download_to = path, .max_bytes = DOWNLOAD_MAX_BYTES};
    struct http_response response;
    bool fetched = aws_send(arena, session, "s3", &request, &response) && http_succeeded(&response);
    if (!fetched)
        diag_set_cause(why, "%s", aws_error_text(arena, &response));
    aws_session_free(session);
    return fetched;
}
