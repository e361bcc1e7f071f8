/* subject: each source of the token that workload identity federation exchanges for Google's. */
#include <errno.h>

#include "cloud/aws/sigv4.h"
#include "cloud/google/token.h"
#include "net/url.h"
#include "os/dirs.h"
#include "os/process.h"

#define AWS_VERIFICATION_URL                                                                       \
    "https://sts.{region}.amazonaws.com?Action=GetCallerIdentity&Version=2011-06-15"
#define VARIABLE_PREFIX "GOOGLE_EXTERNAL_ACCOUNT_"

enum { EXECUTABLE_MILLISECONDS = 30000 };

static bool from_file_or_url(struct google_search *search, const struct json *source,
                             const char **token)
{
    struct arena *arena = search->arena;
    const struct json *headers = json_get(source, "headers"), *format = json_get(source, "format");
    const char *path = json_get_cstr(source, "file");
    const char *field = str_from(json_get_cstr(format, "subject_token_field_name")).ptr;
    struct http_request request = {.url = json_get_cstr(source, "url")};
    struct str text;

    if (!path && !request.url)
        return diag_because(search->why, "tuff supports a \"credential_source\" only with a file, "
                                         "a URL, an executable or AWS");
    for (size_t i = 0; headers && headers->kind == JSON_OBJECT && i < headers->count; i++)
        if (headers->items[i].kind == JSON_STRING)
            http_add_header(arena, &request, headers->keys[i].string.ptr,
                            headers->items[i].string.ptr);
    if (!(path ? google_search_read(search, path, &text)
               : google_search_ask(search, &request, &text)))
        return false;
    *token = cstr_equal(json_get_cstr(format, "type"), "json")
                 ? json_get_cstr(json_parse(arena, text, NULL), field)
                 : str_to_cstr(arena, str_trim(text));
    return true;
}

static struct cstrs executable_environment(struct arena *arena, const struct json *credentials,
                                           const struct json *executable)
{
    struct str url = str_from(json_get_cstr(credentials, "service_account_impersonation_url"));
    struct str account, action;

    str_cut(str_skip(url, str_past_last(url, '/')), STR(":"), &account, &action);
    const struct {
        const char *name, *value;
    } variables[] = {
        {"AUDIENCE", json_get_cstr(credentials, "audience")},
        {"TOKEN_TYPE", json_get_cstr(credentials, "subject_token_type")},
        {"INTERACTIVE", "0"},
        {"IMPERSONATED_EMAIL", account.len ? str_to_cstr(arena, account) : NULL},
        {"OUTPUT_FILE", json_get_cstr(executable, "output_file")},
    };
    struct cstrs env = {0};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (variables[i].value)
            VEC_PUSH(
                arena, &env,
                cstr_format(arena, VARIABLE_PREFIX "%s=%s", variables[i].name, variables[i].value));
    return env;
}

static bool from_executable(struct google_search *search, const struct json *credentials,
                            const struct json *executable, const char **token)
{
    struct arena *arena = search->arena;
    struct cstrs words = {0};
    struct process_result result;

    if (!cstr_equal(env_text(VARIABLE_PREFIX "ALLOW_EXECUTABLES"), "1"))
        return diag_because(search->why,
                            "they name an executable, which is run only if " VARIABLE_PREFIX
                            "ALLOW_EXECUTABLES is 1");
    STR_EACH_PART (word, str_from(json_get_cstr(executable, "command")), " ")
        if (word.len)
            VEC_PUSH(arena, &words, str_to_cstr(arena, word));
    if (!words.len)
        return diag_because(search->why, "their \"executable\" has no \"command\"");
    VEC_PUSH(arena, &words, NULL);
    int64_t limit = json_get_int(executable, "timeout_millis", 0);
    struct process_spec spec = {.argv = words.items,
                                .time_limit =
                                    (double)(limit > 0 ? limit : EXECUTABLE_MILLISECONDS) / 1000,
                                .env = executable_environment(arena, credentials, executable),
                                .stoppable = true};
    if (!process_run(arena, &spec, &result))
        return diag_because_errno(search->why, "start", words.items[0]);
    if (result.timed_out)
        return diag_because(search->why, "%s gave no token within %g s (\"timeout_millis\")",
                            words.items[0], spec.time_limit);
    const struct json *reply = json_parse(arena, result.out, NULL);
    const char *reason = json_get_cstr(reply, "message");
    if (result.status || !json_get_bool(reply, "success"))
        return diag_because(search->why, "%s failed, with status %d: %.500s", words.items[0],
                            result.status, reason ? reason : "no reason given");
    *token = json_get_cstr(reply, json_get(reply, "saml_response") ? "saml_response" : "id_token");
    return true;
}

static const char *describe_request(struct arena *arena, const struct http_request *request)
{
    struct buf text = {.arena = arena};
    struct json_writer json = {.out = &text};

    json_begin_object(&json);
    json_field_cstr(&json, "url", request->url);
    json_field_cstr(&json, "method", request->method);
    json_field_array(&json, "headers");
    VEC_EACH (header, &request->headers) {
        json_begin_object(&json);
        json_field_cstr(&json, "key", header->name);
        json_field_cstr(&json, "value", header->value);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    return url_escape(arena, buf_str(&text));
}

/* The token is a signed request for AWS to say who signed it, which Google then sends. */
static const char *aws_proof(struct arena *arena, const struct json *credentials,
                             struct aws_signing signing)
{
    const char *pattern =
        json_get_cstr(json_get(credentials, "credential_source"), "regional_cred_verification_url");
    struct str before, after;
    bool is_regional = str_cut(str_from(pattern ? pattern : AWS_VERIFICATION_URL), STR("{region}"),
                               &before, &after);
    struct http_request request = {
        .method = "POST",
        .url = is_regional ? cstr_format(arena, STR_FMT "%s" STR_FMT, STR_ARG(before),
                                         signing.region, STR_ARG(after))
                           : pattern,
    };

    if (!url_parse(arena, request.url, &(struct url){0}))
        return NULL;
    http_add_header(arena, &request, "x-goog-cloud-target-resource",
                    str_from(json_get_cstr(credentials, "audience")).ptr);
    aws_sign(arena, &signing, &request);
    return describe_request(arena, &request);
}

/* Google's libraries read no AWS profile, so none may lend another identity here. */
static bool from_aws(struct google_search *search, const struct json *credentials,
                     const char **token)
{
    struct arena *arena = search->arena;
    struct diags *diags = diags_new(arena);
    struct aws_settings settings = {0};
    struct aws_credentials keys;

    VEC_PUSH(arena, &settings.config_files, "/dev/null");
    settings.credentials_files = settings.config_files;
    struct aws_session *session = aws_session_new(&settings, diags);
    bool found = session && aws_session_credentials(session, &keys, diags);
    if (found) {
        const char *region = aws_session_region(session);
        *token = aws_proof(arena, credentials,
                           (struct aws_signing){.credentials = &keys,
                                                .region = region ? region : "us-east-1",
                                                .service = "sts",
                                                .now = time(NULL)});
    }
    aws_session_free(session);
    return found || diag_because(search->why, "AWS gave no credentials. %s", diags_cause(diags));
}

bool google_subject_token(struct google_search *search, const struct json *credentials,
                          const char **token)
{
    const struct json *source = json_get(credentials, "credential_source");
    const struct json *executable = json_get(source, "executable");
    const char *environment = json_get_cstr(source, "environment_id");
    bool ok;

    *token = NULL;
    if (cstr_equal(environment, "aws1"))
        ok = from_aws(search, credentials, token);
    else if (environment)
        ok = diag_because(search->why, "tuff does not support the environment \"%.80s\"",
                          environment);
    else if (executable)
        ok = from_executable(search, credentials, executable, token);
    else
        ok = from_file_or_url(search, source, token);
    return ok && ((*token && **token) ||
                  diag_because(search->why, "the \"credential_source\" gave no token"));
}
