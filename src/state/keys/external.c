/* external: keys from a program, which prints a header line, reads metadata and prints its keys. */
#include <errno.h>

#include "os/process.h"
#include "state/keys/keys.h"

#define MAGIC "OpenTofu-External-Key-Provider"

static const struct backend_argument arguments[] = {{"command", &type_list_of_string}, {0}};

static struct cstrs command_of(const struct key_provider *provider)
{
    const struct value *command = value_get(provider->config, "command");
    struct cstrs words = {0};

    for (size_t i = 0; value_is_present(command) && i < command->count; i++) {
        if (!value_is_present(command->items[i]))
            return (struct cstrs){0};
        VEC_PUSH(provider->arena, &words, value_as_str(command->items[i]).ptr);
    }
    return words;
}

static bool check(const struct key_provider *provider, struct diags *why)
{
    return command_of(provider).len ||
           diag_because(why, "\"command\" must list a program and its arguments");
}

static void write_data(struct json_writer *json, const struct json *meta)
{
    const struct json *data = json_get(meta, "external_data");

    json_key(json, "external_data");
    json_raw(json, data ? data->raw : STR("null"));
}

/* Its standard output holds keys, and so is never quoted. */
static bool run(const struct key_provider *provider, const struct json *meta,
                const struct json **answer, struct diags *why)
{
    struct arena *arena = provider->arena;
    struct cstrs argv = command_of(provider);
    struct buf input = {.arena = arena};
    struct json_writer json = {.out = &input};
    struct process_result result;
    struct str first, rest;

    json_begin_object(&json);
    write_data(&json, meta);
    json_end_object(&json);
    VEC_PUSH(arena, &argv, NULL);
    if (!process_run(arena, &(struct process_spec){.argv = argv.items, .input = buf_str(&input)},
                     &result))
        return diag_because(why, "cannot run %s: %s", argv.items[0], strerror(errno));
    struct str said = str_trim(result.err);
    if (result.status)
        return diag_because(why, "%s exited with %d%s" STR_FMT, argv.items[0], result.status,
                            said.len ? ": " : "", STR_ARG(said));
    str_cut(result.out, STR("\n"), &first, &rest);
    const struct json *header = json_parse(arena, first, NULL);
    if (!cstr_equal(json_get_cstr(header, "magic"), MAGIC) ||
        json_get_int(header, "version", 0) != 1)
        return diag_because(why, "the program's first line must be {\"magic\":\"" MAGIC
                                 "\",\"version\":1}");
    *answer = json_parse(arena, rest, NULL);
    return *answer || diag_because(why, "the program's answer is not JSON");
}

static bool take_key(struct arena *arena, const struct json *answer, const char *name,
                     struct str *key, struct diags *why)
{
    return json_get_bytes(arena, json_get(answer, "keys"), name, key) ||
           diag_because(why, "the program's answer has no keys.%s in base64", name);
}

static bool recover(const struct key_request *request, const struct json *meta, struct str *key,
                    struct diags *why)
{
    const struct json *answer = NULL;
    return run(request->provider, meta, &answer, why) &&
           take_key(request->provider->arena, answer, "decryption_key", key, why);
}

/* A key that the program cannot give again would lose the state, so that is tried first. */
static bool make(const struct key_request *request, struct str *key, struct json_writer *meta,
                 struct diags *why)
{
    const struct json *answer = NULL;
    struct str again = {0};

    if (!run(request->provider, NULL, &answer, why) ||
        !take_key(request->provider->arena, answer, "encryption_key", key, why) ||
        !recover(request, json_get(answer, "meta"), &again, why))
        return false;
    write_data(meta, json_get(answer, "meta"));
    return str_equal(*key, again) ||
           diag_because(
               why, "given the metadata of its new key, the program answers with another key, so "
                    "nothing could be decrypted later");
}

const struct key_provider_type key_provider_external = {
    .name = "external",
    .arguments = arguments,
    .check = check,
    .make = make,
    .recover = recover,
};
