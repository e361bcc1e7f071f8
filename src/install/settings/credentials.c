#include "install/settings/credentials.h"

#include <errno.h>
#include <unistd.h>

#include "addr/provider_source.h"
#include "install/platform.h"
#include "install/settings/credentials_file.h"
#include "os/dirs.h"
#include "os/environment.h"
#include "os/file.h"
#include "os/process.h"
#include "value/codec/json.h"

/* In a variable's name, "_" may stand for a dot and "__" for a dash. */
static const char *host_of_variable(struct arena *arena, struct str name)
{
    struct buf host = {.arena = arena};
    for (size_t i = 0; i < name.len; i++) {
        bool dash = str_starts_with(str_skip(name, i), STR("__"));
        i += dash;
        buf_putc(&host, (char)(dash ? '-' : name.ptr[i] == '_' ? '.' : name.ptr[i]));
    }
    return registry_host_normalize(arena, buf_str(&host));
}

static const char *token_from_environment(struct arena *arena, const char *host)
{
    const struct str prefix = STR("TF_TOKEN_");
    for (char **entry = environment_given(); *entry; entry++) {
        struct str name, value;
        if (str_cut(str_from(*entry), STR("="), &name, &value) && str_starts_with(name, prefix) &&
            value.len > 0 && cstr_equal(host_of_variable(arena, str_skip(name, prefix.len)), host))
            return value.ptr;
    }
    return NULL;
}

static const char *find_helper(struct arena *arena, const char *name)
{
    static const char *const dirs[] = {".terraform.d/plugins",
                                       ".terraform.d/plugins/" CURRENT_PLATFORM};
    const char *program = cstr_format(arena, "terraform-credentials-%s", name);
    const char *versioned = cstr_format(arena, "%s_v", program);
    for (size_t i = 0; i < COUNT_OF(dirs); i++) {
        struct cstrs names = {0};
        const char *dir = home_dir_path(arena, dirs[i]);
        if (dir && dir_list(arena, dir, &names))
            VEC_EACH (each, &names)
                if (cstr_equal(*each, program) || cstr_starts_with(*each, versioned))
                    return filepath_join(arena, dir, *each);
    }
    return NULL;
}

static bool run_helper(struct arena *arena, const struct cstrs *helper, const char *verb,
                       const char *host, struct str input, struct str *output, struct diags *why)
{
    const char *name = helper->items[0];
    const char **argv = NEW_ARRAY(arena, const char *, helper->len + 3);
    memcpy(argv, helper->items, helper->len * sizeof(*argv));
    argv[0] = find_helper(arena, name);
    argv[helper->len] = verb;
    argv[helper->len + 1] = host;
    if (!argv[0])
        return diag_because(why, "there is no terraform-credentials-%s in ~/.terraform.d/plugins",
                            name);

    struct process_result result;
    if (!process_run(arena, &(struct process_spec){.argv = argv, .input = input}, &result))
        return diag_because_errno(why, "run", argv[0]);
    *output = result.out;
    if (result.status)
        return diag_because(why, "the credentials helper \"%s\" failed: " STR_FMT, name,
                            STR_ARG(str_trim(result.err)));
    return true;
}

static bool ask_helper(struct arena *arena, const struct cstrs *helper, const char *host,
                       const char **token, struct diags *why)
{
    struct str output = {0};
    if (!run_helper(arena, helper, "get", host, STR(""), &output, why))
        return false;
    const struct json *reply = json_parse(arena, output, NULL);
    *token = json_get_cstr(reply, "token");
    return reply || diag_because(why, "the credentials helper \"%s\" failed: it gave no JSON",
                                 helper->items[0]);
}

enum token_keeper credentials_keeper(struct installer *installer, const char *host)
{
    if (credentials_file_has(installer->arena, host))
        return KEPT_IN_FILE;
    if (map_get(&installer->config->tokens, host))
        return KEPT_BY_HAND;
    return installer->config->helper.len ? KEPT_BY_HELPER : KEPT_NOWHERE;
}

bool credentials_store(struct installer *installer, const char *host, const char *token,
                       struct diags *why)
{
    struct buf entry = {.arena = installer->arena};
    struct json_writer json = {.out = &entry};

    if (token) {
        json_begin_object(&json);
        json_field_cstr(&json, "token", token);
        json_end_object(&json);
    }
    if (credentials_keeper(installer, host) != KEPT_BY_HELPER)
        return credentials_file_set(installer->arena, host, buf_str(&entry), why);
    return run_helper(installer->arena, &installer->config->helper, token ? "store" : "forget",
                      host, buf_str(&entry), &(struct str){0}, why);
}

bool credentials_token(struct installer *installer, const char *host, const char **token,
                       struct diags *why)
{
    struct arena *arena = installer->arena;
    *token = token_from_environment(arena, host);
    if (!*token)
        *token = map_get(&installer->config->tokens, host);
    if (*token || installer->config->helper.len == 0)
        return true;

    pthread_mutex_lock(&installer->hosts_lock);
    *token = map_get(&installer->helper_tokens, host);
    bool ok = *token || ask_helper(arena, &installer->config->helper, host, token, why);
    if (ok)
        map_put(arena, &installer->helper_tokens, host, *token ? *token : "");
    pthread_mutex_unlock(&installer->hosts_lock);
    if (cstr_equal(*token, ""))
        *token = NULL;
    return ok;
}
