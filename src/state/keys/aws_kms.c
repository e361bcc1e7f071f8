/* aws_kms: a data key from AWS KMS, stored as KMS has wrapped it. It signs in as `s3` does. */
#include "state/backend/s3/s3.h"
#include "state/keys/keys.h"

static const struct backend_argument endpoint_arguments[] = {
    {"iam", &type_string}, {"sts", &type_string}, {0}};

static const struct backend_argument arguments[] = {
    {"kms_key_id", &type_string},
    {"key_spec", &type_string},
    {"encryption_context", &type_map_of_string},
    {"region", &type_string},
    {"profile", &type_string},
    {"access_key", &type_string},
    {"secret_key", &type_string},
    {"token", &type_string},
    {"shared_config_files", &type_set_of_string},
    {"shared_credentials_files", &type_set_of_string},
    {"assume_role", .nested = s3_role_arguments},
    {"assume_role_with_web_identity", .nested = s3_web_identity_arguments},
    {"allowed_account_ids", &type_set_of_string},
    {"forbidden_account_ids", &type_set_of_string},
    {"endpoints", .nested = endpoint_arguments, .is_block = true},
    {"sts_region", &type_string},
    {"use_dualstack_endpoint", &type_bool},
    {"use_fips_endpoint", &type_bool},
    {"ec2_metadata_service_endpoint", &type_string},
    {"ec2_metadata_service_endpoint_mode", &type_string},
    {"custom_ca_bundle", &type_string},
    {"insecure", &type_bool},
    {"http_proxy", &type_string},
    {"https_proxy", &type_string},
    {"no_proxy", &type_string},
    {"max_retries", &type_number},
    {"retry_mode", &type_string},
    {"skip_credentials_validation", &type_bool},
    {"skip_metadata_api_check", &type_bool},
    {"skip_requesting_account_id", &type_bool},
    {0},
};

static bool check(const struct key_provider *provider, struct diags *why)
{
    const char *spec = setting_text(provider->config, "key_spec", NULL);

    if (!setting_text(provider->config, "kms_key_id", NULL))
        return diag_because(why, "\"kms_key_id\" is required");
    return cstr_equal(spec, "AES_256") || cstr_equal(spec, "AES_128") ||
           diag_because(why, "\"key_spec\" must be \"AES_256\" or \"AES_128\"");
}

/* Leaves the object open. */
static struct json_writer begin_body(struct buf *body, const struct value *config)
{
    const struct value *context = value_get(config, "encryption_context");
    struct json_writer json = {.out = body};

    json_begin_object(&json);
    json_field_cstr(&json, "KeyId", setting_text(config, "kms_key_id", NULL));
    if (!value_is_present(context) || !context->count)
        return json;
    json_field_object(&json, "EncryptionContext");
    for (size_t i = 0; i < context->count; i++)
        if (value_is_present(context->items[i]))
            json_field_cstr(&json, context->keys[i].ptr, value_as_str(context->items[i]).ptr);
    json_end_object(&json);
    return json;
}

static bool post(struct s3 *access, const char *action, struct str body,
                 struct http_response *response)
{
    struct arena *arena = access->base.arena;
    const char *region = aws_session_region(access->session);
    struct http_request request = {
        .method = "POST",
        .url = cstr_format(arena, "%s/", aws_endpoint(arena, access->session, "kms", region, NULL)),
        .body = body,
    };

    http_add_header(arena, &request, "Content-Type", "application/x-amz-json-1.1");
    http_add_header(arena, &request, "X-Amz-Target", cstr_format(arena, "TrentService.%s", action));
    return s3_send(access, arena, "kms", &request, response) &&
           (http_succeeded(response) || s3_fail(access, action, response));
}

static const struct value *as_s3_arguments(const struct key_provider *provider)
{
    struct arena *arena = provider->arena;
    const struct value *config = provider->config;
    struct value_entries shared = {0};

    for (size_t i = 0; i < config->count; i++)
        if (arguments_find(s3_arguments, config->keys[i]))
            VEC_PUSH(arena, &shared, {config->keys[i], config->items[i]});
    config = arguments_decode(arena, s3_arguments, value_object(arena, shared.items, shared.len),
                              NO_RANGE, diags_new(arena));
    ENSURE(config);
    return config;
}

/* Both actions answer with the key. */
static bool call(const struct key_provider *provider, const char *action, struct json_writer *body,
                 const struct json **answer, struct str *key, struct diags *why)
{
    struct s3 access = {.base = {.arena = provider->arena, .why = why},
                        .config = as_s3_arguments(provider)};
    struct http_response response;

    json_end_object(body);
    bool answered =
        s3_open_session(&access) && post(&access, action, buf_str(body->out), &response);
    aws_session_free(access.session);
    if (!answered)
        return false;
    *answer = json_parse(provider->arena, response.body, NULL);
    return json_get_bytes(provider->arena, *answer, "Plaintext", key) ||
           diag_because(why, "KMS answered without a key");
}

static bool make(const struct key_request *request, struct str *key, struct json_writer *meta,
                 struct diags *why)
{
    const struct key_provider *provider = request->provider;
    struct buf body = {.arena = provider->arena};
    struct json_writer json = begin_body(&body, provider->config);
    const struct json *answer = NULL;
    struct str wrapped;

    json_field_cstr(&json, "KeySpec", setting_text(provider->config, "key_spec", NULL));
    if (!call(provider, "GenerateDataKey", &json, &answer, key, why))
        return false;
    if (!json_get_bytes(provider->arena, answer, "CiphertextBlob", &wrapped))
        return diag_because(why, "KMS answered without the wrapped key");
    json_field_bytes(meta, provider->arena, "ciphertext_blob", wrapped);
    return true;
}

static bool recover(const struct key_request *request, const struct json *meta, struct str *key,
                    struct diags *why)
{
    const struct key_provider *provider = request->provider;
    struct buf body = {.arena = provider->arena};
    struct json_writer json = begin_body(&body, provider->config);
    const struct json *answer;
    struct str wrapped;

    if (!json_get_bytes(provider->arena, meta, "ciphertext_blob", &wrapped))
        return diag_because(why, "its metadata is damaged");
    json_field_bytes(&json, provider->arena, "CiphertextBlob", wrapped);
    return call(provider, "Decrypt", &json, &answer, key, why);
}

const struct key_provider_type key_provider_aws_kms = {
    .name = "aws_kms",
    .arguments = arguments,
    .check = check,
    .make = make,
    .recover = recover,
};
