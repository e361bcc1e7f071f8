/* s3: a state in a bucket, locked by an object beside it, by a DynamoDB item, or by both. */
#include "state/backend/s3/s3.h"

#include "base/clock.h"
#include "base/digest.h"
#include "net/url.h"
#include "net/xml.h"
#include "state/file/file.h"

#define LOCK_SUFFIX ".tflock"
/* On a state that the table could not be told of: the digest that the table was left with. */
#define SUPERSEDES_HEADER "x-amz-meta-tuff-supersedes"
#define DIGEST_PATIENCE 10.0 /* seconds */

bool s3_fail(struct s3 *s3, const char *action, const struct http_response *response)
{
    const char *region = http_header(response, "x-amz-bucket-region");

    if (region && !cstr_equal(region, aws_session_region(s3->session)))
        return diag_because(s3->base.why, "the bucket is in the region %s, not %s", region,
                            aws_session_region(s3->session));
    diag_set_cause(s3->base.why, "%s failed: %s", action, aws_error_text(s3->base.arena, response));
    backend_note_refusal(&s3->base, response->status > 400 &&
                                        !http_is_busy(response)); /* 400 may be throttling */
    return false;
}

static bool check_account(struct s3 *s3)
{
    struct arena *arena = s3->base.arena;
    struct cstrs allowed = setting_texts(arena, s3->config, "allowed_account_ids");
    struct cstrs forbidden = setting_texts(arena, s3->config, "forbidden_account_ids");
    struct diags *diags = diags_new(arena);

    if (!allowed.len && !forbidden.len)
        return true;
    const char *account = aws_account_id(arena, s3->session, diags);
    if (!account)
        return backend_fail_with(&s3->base, diags);
    if (cstrs_contain(&forbidden, account) || (allowed.len && !cstrs_contain(&allowed, account)))
        return diag_because(s3->base.why,
                            "the credentials belong to the AWS account %s, which is not allowed",
                            account);
    return true;
}

bool s3_send(struct s3 *s3, struct arena *arena, const char *service,
             const struct http_request *request, struct http_response *response)
{
    *response = (struct http_response){0};
    s3->account_checked = s3->account_checked || check_account(s3);
    return s3->account_checked && (aws_send(arena, s3->session, service, request, response) ||
                                   diag_because(s3->base.why, "%s", response->error));
}

static struct http_request object_request(const struct s3 *s3, const char *method,
                                          const char *suffix, const struct http_headers *headers)
{
    struct arena *arena = s3->base.arena;
    struct http_request request = {
        .method = method,
        .url = cstr_format(arena, "%s/%s%s", s3->bucket_url,
                           url_escape_path(arena, str_from(s3->key)), suffix),
        .max_bytes = STATE_MAX_BYTES,
    };

    VEC_EACH (header, headers)
        http_add_header(arena, &request, header->name, header->value);
    return request;
}

/* Only NoSuchKey means that there is none. A missing bucket, or a proxy, also gives a 404. */
static bool fetch_object(struct s3 *s3, struct arena *arena, const char *suffix,
                         struct http_response *response)
{
    struct http_request request = object_request(s3, "GET", suffix, &s3->read_headers);

    if (!s3_send(s3, arena, "s3", &request, response))
        return false;
    if (response->status == 200)
        return true;
    if (!cstr_equal(aws_error_code(arena, response), "NoSuchKey"))
        return s3_fail(s3, "GetObject", response);
    response->body = STR("");
    return true;
}

static bool get_object(struct s3 *s3, struct arena *arena, const char *suffix, struct str *text)
{
    struct http_response response;
    bool ok = fetch_object(s3, arena, suffix, &response);

    *text = ok ? response.body : STR("");
    return ok;
}

static void add_tags(struct arena *arena, struct http_request *request, const struct value *tags)
{
    struct cstrs pairs = {0};

    for (size_t i = 0; value_is_present(tags) && i < tags->count; i++)
        if (value_is_present(tags->items[i]))
            VEC_PUSH(arena, &pairs,
                     cstr_format(arena, "%s=%s", url_escape(arena, tags->keys[i]),
                                 url_escape(arena, value_as_str(tags->items[i]))));
    if (pairs.len)
        http_add_header(arena, request, "x-amz-tagging", cstrs_join(arena, &pairs, "&"));
}

static struct http_request put_request(const struct s3 *s3, const char *suffix, struct str text)
{
    struct arena *arena = s3->base.arena;
    struct http_request request = object_request(s3, "PUT", suffix, &s3->write_headers);

    request.body = text;
    add_tags(arena, &request, value_get(s3->config, *suffix ? "lock_tags" : "state_tags"));
    http_add_header(arena, &request, "Content-Type", "application/json");
    http_add_header(arena, &request, "Content-MD5", digest_base64(arena, DIGEST_MD5, text));
    if (s3->send_checksum)
        http_add_header(arena, &request, "x-amz-checksum-sha256",
                        digest_base64(arena, DIGEST_SHA256, text));
    return request;
}

static bool perform(struct s3 *s3, const char *action, struct http_request request)
{
    struct http_response response;

    return s3_send(s3, s3->base.arena, "s3", &request, &response) &&
           (http_succeeded(&response) || s3_fail(s3, action, &response));
}

static bool delete_object(struct s3 *s3, const char *suffix)
{
    return perform(s3, "DeleteObject",
                   object_request(s3, "DELETE", suffix, &(struct http_headers){0}));
}

static void add_workspaces(const struct s3 *s3, struct str page, struct cstrs *names)
{
    struct arena *arena = s3->base.arena;
    struct str name, key;

    for (const char *found; (found = xml_next(arena, &page, "Key"));)
        if (cstr_starts_with(found, s3->workspace_prefix) &&
            str_cut(str_from(found + strlen(s3->workspace_prefix)), STR("/"), &name, &key) &&
            name.len && str_is(key, s3->default_key))
            VEC_PUSH(arena, names, str_to_cstr(arena, name));
}

static bool s3_list(struct backend *backend, struct cstrs *names)
{
    struct s3 *s3 = (struct s3 *)backend;
    struct arena *arena = backend->arena;
    const char *first = url_with_param(arena, cstr_format(arena, "%s/?list-type=2", s3->bucket_url),
                                       "prefix", s3->workspace_prefix);
    struct http_request request = {.url = first};
    struct http_response response;

    for (;;) {
        if (!s3_send(s3, arena, "s3", &request, &response))
            return false;
        /* Terraform lets those who use no workspaces do without the right to list them. */
        if (value_is_null(value_get(s3->config, "workspace_key_prefix")) && request.url == first &&
            cstr_equal(aws_error_code(arena, &response), "AccessDenied"))
            return true;
        if (response.status != 200)
            return s3_fail(s3, "ListObjectsV2", &response);
        add_workspaces(s3, response.body, names);
        if (!cstr_equal(xml_first(arena, response.body, "IsTruncated"), "true"))
            return true;
        const char *token = xml_first(arena, response.body, "NextContinuationToken");
        const char *next =
            token ? url_with_param(arena, first, "continuation-token", token) : request.url;
        if (cstr_equal(next, request.url))
            return diag_because(backend->why, "the listing is cut short, and names no next page");
        request.url = next;
    }
}

/* The digest only guards the state, so failing to store it fails nothing else. */
static void store_digest(struct s3 *s3)
{
    struct backend *backend = &s3->base;

    backend->warning.summary = NULL;
    if (s3_table_put_digest(s3, s3->digest, NULL)) {
        s3->digest_in_table = s3->digest;
        return;
    }
    backend->warning.summary = "The state's digest was not stored";
    backend->warning.detail = cstr_format(
        backend->arena,
        "The state is safe in the bucket, but %s. Terraform refuses the state until the item "
        "\"%s-md5\" has the Digest %s, which tuff sets when it next takes the lock.",
        diags_cause(backend->why), backend->location, s3->digest);
}

static bool s3_read(struct backend *backend, struct arena *arena, struct str *text)
{
    struct s3 *s3 = (struct s3 *)backend;
    struct retry retry = {
        .deadline = clock_seconds() + DIGEST_PATIENCE, .pause = 1, .longest_pause = 2};
    struct http_response response;
    const char *expected, *next;

    for (;;) {
        if (!fetch_object(s3, arena, "", &response))
            return false;
        *text = response.body;
        if (!s3->table)
            return true;
        bool answered = s3_table_get_digest(s3, &expected, &next);
        if (answered && (!expected || !*expected))
            return true;
        s3->digest = digest_hex(backend->arena, DIGEST_MD5, *text);
        s3->digest_in_table = answered ? expected : s3->digest;
        if (cstr_equal(s3->digest, s3->digest_in_table))
            return true;
        /* A run uploaded this and did not store its digest. The lock's holder puts that right. */
        if (cstr_equal(s3->digest, next) ||
            cstr_equal(http_header(&response, SUPERSEDES_HEADER), expected)) {
            if (s3->locked)
                store_digest(s3);
            return true;
        }
        if (!retry_again(&retry))
            return diag_because(backend->why,
                                "the state has the MD5 %s, but the table %s expects %s. If the "
                                "state in the bucket is the right one, delete the item \"%s-md5\"",
                                s3->digest, s3->table, expected, backend->location);
    }
}

static bool s3_write(struct backend *backend, struct str text)
{
    struct s3 *s3 = (struct s3 *)backend;
    const char *digest = s3->table ? digest_hex(backend->arena, DIGEST_MD5, text) : NULL;
    struct http_request request = put_request(s3, "", text);

    if (s3->digest && s3_table_put_digest(s3, s3->digest, digest))
        s3->digest_in_table = s3->digest;
    else if (s3->digest_in_table)
        http_add_header(backend->arena, &request, SUPERSEDES_HEADER, s3->digest_in_table);
    if (!perform(s3, "PutObject", request))
        return false;
    s3->digest = digest;
    if (digest)
        store_digest(s3);
    return true;
}

static bool s3_remove(struct backend *backend)
{
    struct s3 *s3 = (struct s3 *)backend;

    return (!s3->table || s3_table_delete_digest(s3)) && delete_object(s3, "");
}

static enum lock_result lock_with_file(struct s3 *s3, const struct lock_info *lock,
                                       struct str *holder)
{
    struct arena *arena = s3->base.arena;
    struct http_request request = put_request(s3, LOCK_SUFFIX, lock_info_json(arena, lock));
    struct http_response response;

    http_add_header(arena, &request, "If-None-Match", "*");
    if (!s3_send(s3, arena, "s3", &request, &response))
        return LOCK_FAILED;
    if (http_succeeded(&response))
        return LOCK_TAKEN;
    if (response.status != 412 && response.status != 409) {
        s3_fail(s3, "PutObject of the lock file", &response);
        return LOCK_FAILED;
    }
    if (!get_object(s3, arena, LOCK_SUFFIX, holder))
        return LOCK_FAILED;
    return lock_info_is(arena, *holder, lock->id) ? LOCK_TAKEN : LOCK_BUSY;
}

static enum lock_result s3_lock(struct backend *backend, const struct lock_info *lock,
                                struct str *holder)
{
    struct s3 *s3 = (struct s3 *)backend;
    enum lock_result result = s3->use_lockfile ? lock_with_file(s3, lock, holder) : LOCK_TAKEN;

    if (result == LOCK_TAKEN && s3->table) {
        result = s3_table_lock(s3, lock, holder);
        if (result != LOCK_TAKEN && s3->use_lockfile && !delete_object(s3, LOCK_SUFFIX))
            result = LOCK_FAILED;
    }
    s3->locked = result == LOCK_TAKEN;
    return result;
}

/* A run may have died holding only one of the two. */
static bool s3_force_unlock(struct backend *backend, const char *id)
{
    struct s3 *s3 = (struct s3 *)backend;
    struct str in_file = {0}, in_table = {0};

    if ((s3->use_lockfile && !get_object(s3, backend->arena, LOCK_SUFFIX, &in_file)) ||
        (s3->table && !s3_table_holder(s3, &in_table)))
        return false;
    bool owns_file = lock_info_is(backend->arena, in_file, id);
    bool owns_item = lock_info_is(backend->arena, in_table, id);
    if (!owns_file && !owns_item)
        return backend_fail_not_holder(backend, in_file.len ? in_file : in_table, id);
    return (!owns_item || s3_table_unlock(s3, in_table)) &&
           (!owns_file || delete_object(s3, LOCK_SUFFIX));
}

static bool s3_unlock(struct backend *backend, const struct lock_info *lock)
{
    struct s3 *s3 = (struct s3 *)backend;

    return (!s3->use_lockfile && !s3->table) || s3_force_unlock(backend, lock->id);
}

static void s3_close(struct backend *backend)
{
    aws_session_free(((struct s3 *)backend)->session);
}

const struct backend_type backend_s3 = {
    .name = "s3",
    .arguments = s3_arguments,
    .size = sizeof(struct s3),
    .configure = s3_configure,
    .close = s3_close,
    .list = s3_list,
    .read = s3_read,
    .write = s3_write,
    .remove = s3_remove,
    .lock = s3_lock,
    .unlock = s3_unlock,
    .force_unlock = s3_force_unlock,
};
