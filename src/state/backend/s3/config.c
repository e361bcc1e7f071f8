/* config: the s3 backend's arguments, and what they come to. */
#include <arpa/inet.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/digest.h"
#include "net/url.h"
#include "os/dirs.h"
#include "os/file.h"
#include "state/backend/s3/s3.h"

enum { DEFAULT_RETRIES = 5, MAX_RETRIES = 1000, CUSTOMER_KEY_BYTES = 32 };

const struct backend_argument s3_role_arguments[] = {
    {"role_arn", &type_string},
    {"duration", &type_string},
    {"external_id", &type_string},
    {"policy", &type_string},
    {"policy_arns", &type_set_of_string},
    {"session_name", &type_string},
    {"source_identity", &type_string},
    {"tags", &type_map_of_string},
    {"transitive_tag_keys", &type_set_of_string},
    {0},
};

const struct backend_argument s3_web_identity_arguments[] = {
    {"role_arn", &type_string},
    {"duration", &type_string},
    {"policy", &type_string},
    {"policy_arns", &type_set_of_string},
    {"session_name", &type_string},
    {"web_identity_token", &type_string},
    {"web_identity_token_file", &type_string},
    {0},
};

static const struct backend_argument endpoint_arguments[] = {
    {"dynamodb", &type_string}, {"iam", &type_string}, {"s3", &type_string},
    {"sso", &type_string},      {"sts", &type_string}, {0},
};

/* tuff never calls IAM, validates a region or makes a call just to try its credentials. */
const struct backend_argument s3_arguments[] = {
    {"access_key", &type_string},
    {"acl", &type_string},
    {"allowed_account_ids", &type_set_of_string},
    {"assume_role", .nested = s3_role_arguments},
    {"assume_role_with_web_identity", .nested = s3_web_identity_arguments},
    {"bucket", &type_string},
    {"custom_ca_bundle", &type_string},
    {"dynamodb_endpoint", &type_string},
    {"dynamodb_table", &type_string},
    {"ec2_metadata_service_endpoint", &type_string},
    {"ec2_metadata_service_endpoint_mode", &type_string},
    {"encrypt", &type_bool},
    {"endpoint", &type_string},
    {"endpoints", .nested = endpoint_arguments},
    {"forbidden_account_ids", &type_set_of_string},
    {"force_path_style", &type_bool},
    {"http_proxy", &type_string},
    {"https_proxy", &type_string},
    {"iam_endpoint", &type_string},
    {"insecure", &type_bool},
    {"key", &type_string},
    {"kms_key_id", &type_string},
    {"max_retries", &type_number},
    {"no_proxy", &type_string},
    {"profile", &type_string},
    {"region", &type_string},
    {"retry_mode", &type_string},
    {"secret_key", &type_string},
    {"shared_config_files", &type_set_of_string},
    {"shared_credentials_file", &type_string},
    {"shared_credentials_files", &type_set_of_string},
    {"skip_credentials_validation", &type_bool},
    {"skip_metadata_api_check", &type_bool},
    {"skip_region_validation", &type_bool},
    {"skip_requesting_account_id", &type_bool},
    {"skip_s3_checksum", &type_bool},
    {"sse_customer_key", &type_string},
    {"sts_endpoint", &type_string},
    {"sts_region", &type_string},
    {"token", &type_string},
    {"use_dualstack_endpoint", &type_bool},
    {"use_fips_endpoint", &type_bool},
    {"use_lockfile", &type_bool},
    {"use_path_style", &type_bool},
    {"workspace_key_prefix", &type_string},
    {"lock_tags", &type_map_of_string, .opentofu = true},
    {"state_tags", &type_map_of_string, .opentofu = true},
    {"assume_role_duration_seconds", &type_number, .opentofu = true},
    {"assume_role_policy", &type_string, .opentofu = true},
    {"assume_role_policy_arns", &type_set_of_string, .opentofu = true},
    {"assume_role_tags", &type_map_of_string, .opentofu = true},
    {"assume_role_transitive_tag_keys", &type_set_of_string, .opentofu = true},
    {"external_id", &type_string, .opentofu = true},
    {"role_arn", &type_string, .opentofu = true},
    {"session_name", &type_string, .opentofu = true},
    {0},
};

/* From `endpoints`, from the older argument, or from the current or the older variable. */
static const char *endpoint_of(const struct value *config, const char *service, const char *older,
                               const char *variable, const char *older_variable)
{
    const char *url = setting_text(value_get(config, "endpoints"), service, NULL);

    if (!url)
        url = setting_text(config, older, variable);
    return url ? url : env_text(older_variable);
}

/* The arguments that both kinds of role have. */
static bool read_role(struct s3 *s3, const struct value *given, const char *arn_variable,
                      struct aws_role *role)
{
    const char *duration = setting_text(given, "duration", NULL);
    double seconds = duration ? clock_parse_duration(duration) : 0;

    role->arn = setting_text(given, "role_arn", arn_variable);
    role->policy = setting_text(given, "policy", NULL);
    role->policy_arns = setting_texts(s3->base.arena, given, "policy_arns");
    if (!role->arn)
        return diag_because(s3->base.why, "a role to assume needs its \"role_arn\"");
    if (duration && !(seconds >= 15 * 60 && seconds <= 12 * 3600))
        return diag_because(s3->base.why, "a role's \"duration\" must be from 15m to 12h");
    role->duration = (int64_t)seconds;
    return true;
}

static void read_session_tags(struct arena *arena, const struct value *tags, struct aws_role *role)
{
    for (size_t i = 0; value_is_present(tags) && i < tags->count; i++)
        if (value_is_present(tags->items[i]))
            VEC_PUSH(arena, &role->tags,
                     (struct aws_tag){tags->keys[i].ptr, value_as_str(tags->items[i]).ptr});
}

/* The arguments that came before `assume_role`, which OpenTofu still has. */
static struct aws_role older_role(struct arena *arena, const struct value *config)
{
    struct aws_role role = {
        .arn = setting_text(config, "role_arn", NULL),
        .session_name = setting_text(config, "session_name", NULL),
        .external_id = setting_text(config, "external_id", NULL),
        .duration = setting_number(config, "assume_role_duration_seconds", NULL, 0),
        .policy = setting_text(config, "assume_role_policy", NULL),
        .policy_arns = setting_texts(arena, config, "assume_role_policy_arns"),
        .transitive_tag_keys = setting_texts(arena, config, "assume_role_transitive_tag_keys"),
    };

    read_session_tags(arena, value_get(config, "assume_role_tags"), &role);
    return role;
}

static bool read_assumed_role(struct s3 *s3, struct aws_settings *settings)
{
    struct arena *arena = s3->base.arena;
    const struct value *given = value_get(s3->config, "assume_role");
    struct aws_role older = older_role(arena, s3->config);

    if (older.arn)
        VEC_PUSH(arena, &settings->roles, older);
    if (value_is_null(given))
        return true;
    if (older.arn)
        return diag_because(s3->base.why, "\"role_arn\" and \"assume_role\" exclude each other");

    struct aws_role role = {
        .session_name = setting_text(given, "session_name", NULL),
        .external_id = setting_text(given, "external_id", NULL),
        .source_identity = setting_text(given, "source_identity", NULL),
        .transitive_tag_keys = setting_texts(arena, given, "transitive_tag_keys"),
    };
    read_session_tags(arena, value_get(given, "tags"), &role);
    if (!read_role(s3, given, NULL, &role))
        return false;
    VEC_PUSH(arena, &settings->roles, role);
    return true;
}

static bool read_web_identity(struct s3 *s3, struct aws_role *role)
{
    const struct value *given = value_get(s3->config, "assume_role_with_web_identity");

    if (value_is_null(given))
        return true;
    role->session_name = setting_text(given, "session_name", "AWS_ROLE_SESSION_NAME");
    role->web_identity_token = setting_text(given, "web_identity_token", "AWS_WEB_IDENTITY_TOKEN");
    role->web_identity_token_file =
        setting_text(given, "web_identity_token_file", "AWS_WEB_IDENTITY_TOKEN_FILE");
    if (!role->web_identity_token && !role->web_identity_token_file)
        return diag_because(s3->base.why,
                            "\"assume_role_with_web_identity\" needs a token or a token file");
    return read_role(s3, given, "AWS_ROLE_ARN", role);
}

static struct aws_settings plain_settings(struct arena *arena, const struct value *config)
{
    const char *proxy = setting_text(config, "https_proxy", NULL);
    int64_t retries = setting_number(config, "max_retries", NULL, DEFAULT_RETRIES);

    return (struct aws_settings){
        .region = setting_text(config, "region", NULL),
        .profile = setting_text(config, "profile", NULL),
        .keys = {.access_key = setting_text(config, "access_key", NULL),
                 .secret_key = setting_text(config, "secret_key", NULL),
                 .token = setting_text(config, "token", NULL)},
        .config_files = setting_texts(arena, config, "shared_config_files"),
        .credentials_files = setting_texts(arena, config, "shared_credentials_files"),
        .sts_region = setting_text(config, "sts_region", NULL),
        .sts_endpoint =
            endpoint_of(config, "sts", "sts_endpoint", "AWS_ENDPOINT_URL_STS", "AWS_STS_ENDPOINT"),
        .sso_endpoint = setting_text(value_get(config, "endpoints"), "sso", NULL),
        .metadata_endpoint = setting_text(config, "ec2_metadata_service_endpoint", NULL),
        .metadata_endpoint_mode = setting_text(config, "ec2_metadata_service_endpoint_mode", NULL),
        .skip_metadata = setting_flag(config, "skip_metadata_api_check", NULL, false),
        .use_fips = setting_flag(config, "use_fips_endpoint", NULL, false),
        .use_dualstack = setting_flag(config, "use_dualstack_endpoint", NULL, false),
        .ca_file = setting_text(config, "custom_ca_bundle", NULL),
        .proxy = proxy ? proxy : setting_text(config, "http_proxy", NULL),
        .no_proxy = setting_text(config, "no_proxy", NULL),
        .insecure = setting_flag(config, "insecure", NULL, false),
        .retries = (int)(retries < 0             ? 0
                         : retries < MAX_RETRIES ? retries
                                                 : MAX_RETRIES),
    };
}

bool s3_open_session(struct s3 *s3)
{
    struct arena *arena = s3->base.arena;
    struct aws_settings settings = plain_settings(arena, s3->config);
    const char *credentials_file = setting_text(s3->config, "shared_credentials_file", NULL);
    struct diags *diags = diags_new(arena);

    if (credentials_file)
        VEC_PUSH(arena, &settings.credentials_files, credentials_file);
    if (!read_assumed_role(s3, &settings) || !read_web_identity(s3, &settings.web_identity))
        return false;
    s3->session = aws_session_new(&settings, diags);
    if (!s3->session)
        return backend_fail_with(&s3->base, diags);
    return aws_session_region(s3->session) ||
           diag_because(s3->base.why, "\"region\" or AWS_REGION is required");
}

static void add_header(struct s3 *s3, struct http_headers *headers, const char *name,
                       const char *value)
{
    if (value)
        VEC_PUSH(s3->base.arena, headers, (struct http_header){name, value});
}

static bool use_customer_key(struct s3 *s3, const char *encoded)
{
    struct arena *arena = s3->base.arena;
    struct http_headers *headers = &s3->read_headers;
    struct str key;

    if (!bytes_from_base64(arena, str_from(encoded), &key) || key.len != CUSTOMER_KEY_BYTES)
        return diag_because(s3->base.why, "\"sse_customer_key\" must be 32 bytes in base64");
    add_header(s3, headers, "x-amz-server-side-encryption-customer-algorithm", "AES256");
    add_header(s3, headers, "x-amz-server-side-encryption-customer-key",
               bytes_to_base64(arena, key).ptr);
    add_header(s3, headers, "x-amz-server-side-encryption-customer-key-MD5",
               digest_base64(arena, DIGEST_MD5, key));
    VEC_EACH (header, headers)
        add_header(s3, &s3->write_headers, header->name, header->value);
    return true;
}

/* As in Terraform, either key counts only together with `encrypt`. */
static bool read_encryption(struct s3 *s3)
{
    const char *kms_key = setting_text(s3->config, "kms_key_id", NULL);
    const char *customer_key = setting_text(s3->config, "sse_customer_key", "AWS_SSE_CUSTOMER_KEY");

    if (kms_key && customer_key)
        return diag_because(s3->base.why,
                            "\"kms_key_id\" and \"sse_customer_key\" exclude each other");
    if (!setting_flag(s3->config, "encrypt", NULL, false))
        return true;
    if (customer_key)
        return use_customer_key(s3, customer_key);
    add_header(s3, &s3->write_headers, "x-amz-server-side-encryption",
               kms_key ? "aws:kms" : "AES256");
    add_header(s3, &s3->write_headers, "x-amz-server-side-encryption-aws-kms-key-id", kms_key);
    return true;
}

static bool can_be_subdomain(struct arena *arena, const char *bucket, const struct url *url)
{
    struct str host, port;
    struct in_addr address;

    str_cut(str_from(url->host), STR(":"), &host, &port);
    return bucket[strspn(bucket, "abcdefghijklmnopqrstuvwxyz0123456789-")] == '\0' &&
           url->host[0] != '[' && inet_pton(AF_INET, str_to_cstr(arena, host), &address) != 1;
}

static bool locate_bucket(struct s3 *s3, const char *bucket)
{
    struct arena *arena = s3->base.arena;
    const char *endpoint = aws_endpoint(
        arena, s3->session, "s3", aws_session_region(s3->session),
        endpoint_of(s3->config, "s3", "endpoint", "AWS_ENDPOINT_URL_S3", "AWS_S3_ENDPOINT"));
    struct url url;

    if (!url_parse(arena, endpoint, &url))
        return diag_because(s3->base.why, "the S3 endpoint is not a URL");
    s3->base.server = cstr_format(arena, "%s%s", url.host, url.path);
    if (setting_flag(s3->config, "use_path_style", NULL, false) ||
        setting_flag(s3->config, "force_path_style", NULL, false) ||
        !can_be_subdomain(arena, bucket, &url))
        url.path = cstr_format(arena, "%s/%s", url.path, url_escape(arena, str_from(bucket)));
    else
        url.host = cstr_format(arena, "%s.%s", bucket, url.host);
    s3->bucket_url = url_text(arena, &url);
    return true;
}

static bool is_clean_key(const char *key)
{
    return key[0] != '/' && !cstr_ends_with(key, "/") && !strstr(key, "//");
}

static bool locate_key(struct s3 *s3)
{
    struct arena *arena = s3->base.arena;
    const struct value *given = value_get(s3->config, "workspace_key_prefix");
    const char *prefix = value_is_null(given) ? "env:" : value_as_str(given).ptr;

    if (!is_clean_key(s3->default_key) || !is_clean_key(prefix))
        return diag_because(s3->base.why,
                            "\"key\" and \"workspace_key_prefix\" must not start or end "
                            "with a slash, or have two together");
    s3->workspace_prefix = *prefix ? cstr_format(arena, "%s/", prefix) : "";
    s3->key = cstr_equal(s3->base.workspace, DEFAULT_WORKSPACE)
                  ? s3->default_key
                  : filepath_clean(arena, cstr_format(arena, "%s%s/%s", s3->workspace_prefix,
                                                      s3->base.workspace, s3->default_key));
    return true;
}

bool s3_configure(struct backend *backend, const struct backend_spec *spec)
{
    struct s3 *s3 = (struct s3 *)backend;
    const struct value *config = spec->config;
    const char *bucket = setting_text(config, "bucket", NULL);

    s3->config = config;
    s3->default_key = setting_text(config, "key", NULL);
    s3->table = setting_text(config, "dynamodb_table", NULL);
    s3->use_lockfile = setting_flag(config, "use_lockfile", NULL, false);
    s3->send_checksum = !setting_flag(config, "skip_s3_checksum", NULL, false);
    if (!bucket || !s3->default_key)
        return diag_because(backend->why, "\"%s\" is required", bucket ? "key" : "bucket");
    add_header(s3, &s3->write_headers, "x-amz-acl", setting_text(config, "acl", NULL));
    if (!locate_key(s3) || !read_encryption(s3) || !s3_open_session(s3) ||
        !locate_bucket(s3, bucket))
        return false;
    backend->location = cstr_format(backend->arena, "%s/%s", bucket, s3->key);
    backend->patience =
        backend_pauses(setting_number(config, "max_retries", NULL, DEFAULT_RETRIES), 2, 300);
    s3->table_url =
        aws_endpoint(backend->arena, s3->session, "dynamodb", aws_session_region(s3->session),
                     endpoint_of(config, "dynamodb", "dynamodb_endpoint",
                                 "AWS_ENDPOINT_URL_DYNAMODB", "AWS_DYNAMODB_ENDPOINT"));
    return true;
}
