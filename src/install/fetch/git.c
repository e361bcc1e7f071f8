#include "install/fetch/git.h"

#include <errno.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/bytes.h"
#include "os/dirs.h"
#include "os/file.h"
#include "os/process.h"

enum { COMMIT_ID_LENGTH = 40 };

struct clone {
    struct arena *arena;
    struct url url;
    const char *dir, *ref, *depth;
    struct cstrs env;
    struct diags *why;
};

static struct str without(struct arena *arena, struct str text, const char *secret)
{
    struct buf out = {.arena = arena};
    struct str before;
    while (str_cut(text, str_from(secret), &before, &text))
        buf_printf(&out, STR_FMT "redacted", STR_ARG(before));
    buf_add(&out, before);
    return buf_str(&out);
}

static bool run_git(const struct clone *clone, const char *dir, const char *const *argv)
{
    struct process_result result;
    struct process_spec spec = {.argv = argv, .dir = dir, .env = clone->env, .merge_output = true};
    if (!process_run(clone->arena, &spec, &result))
        return diag_because(clone->why, "cannot run git: %s", strerror(errno));
    if (result.status == 0)
        return true;
    struct str said = str_trim(result.out);
    const struct url *url = &clone->url;
    if (url->userinfo && *url->userinfo && !cstr_equal(url->scheme, "ssh"))
        said = without(clone->arena, said, url->userinfo);
    if (url->query)
        said = without(clone->arena, said, url->query);
    while (str_ends_with(said, STR(".")))
        said.len--;
    return diag_because(clone->why, "git %s failed:\n" STR_FMT, argv[1], STR_ARG(said));
}

static bool looks_like_option(struct arena *arena, const char *text)
{
    return text && url_unescape(arena, str_from(text))[0] == '-';
}

static bool check_arguments(const struct clone *clone)
{
    static const char *const schemes[] = {"https", "http", "ssh", "git", "file", "git+ssh"};
    struct arena *arena = clone->arena;
    const struct url *url = &clone->url;
    int64_t depth;
    if (looks_like_option(arena, clone->ref) || looks_like_option(arena, url->host) ||
        (strstr(url->scheme, "ssh") && looks_like_option(arena, url->userinfo)))
        return diag_because(
            clone->why,
            "its ref, user or host starts with a dash, so git would read it as an option");
    if (clone->depth && (!str_to_int64(str_from(clone->depth), &depth) || depth < 0))
        return diag_because(clone->why, "the depth \"%s\" is not a whole number", clone->depth);
    for (size_t i = 0; i < COUNT_OF(schemes); i++)
        if (cstr_equal(url->scheme, schemes[i]))
            return true;
    return diag_because(clone->why, "tuff does not let git use the scheme \"%s\"", url->scheme);
}

static bool use_key(struct clone *clone, const char *encoded, const char *path)
{
    struct arena *arena = clone->arena;
    struct str key;
    if (!bytes_from_base64(arena, str_from(encoded), &key))
        return diag_because(clone->why, "its sshkey is not valid base64");
    if (!file_replace(path, key, 0600))
        return diag_because_errno(clone->why, "write", path);
    /* git gives this command to a shell, so the path travels in a variable of its own. */
    const char *ssh = env_text("GIT_SSH_COMMAND");
    VEC_PUSH(arena, &clone->env,
             cstr_format(arena, "TUFF_SSH_KEY=%s", filepath_absolute(arena, path)));
    VEC_PUSH(arena, &clone->env,
             cstr_format(arena, "GIT_SSH_COMMAND=%s -i \"$TUFF_SSH_KEY\"", ssh ? ssh : "ssh"));
    return true;
}

static bool is_commit_id(const char *ref)
{
    return ref && strspn(ref, "0123456789abcdef") >= COMMIT_ID_LENGTH;
}

/* `git clone --branch` takes only a bare name, not tags/NAME or refs/tags/NAME. */
static bool is_qualified(const char *ref)
{
    return ref && (cstr_starts_with(ref, "tags/") || cstr_starts_with(ref, "heads/") ||
                   cstr_starts_with(ref, "refs/"));
}

static bool fetch_shallow(const struct clone *clone)
{
    const char *url = url_text(clone->arena, &clone->url);
    const char *depth = cstr_format(clone->arena, "--depth=%s", clone->depth);
    const char *const steps[][8] = {
        {"git", "remote", "add", "--", "origin", url},
        {"git", "fetch", "--quiet", depth, "--", "origin", clone->ref},
        {"git", "checkout", "--quiet", "FETCH_HEAD", "--"},
    };
    bool ok =
        run_git(clone, NULL, (const char *[]){"git", "init", "--quiet", "--", clone->dir, NULL});

    for (size_t i = 0; ok && i < COUNT_OF(steps); i++)
        ok = run_git(clone, clone->dir, steps[i]);
    return ok;
}

static bool clone_and_check_out(const struct clone *clone, bool shallow)
{
    struct arena *arena = clone->arena;
    bool needs_checkout = clone->ref && !shallow;
    const char *argv[10] = {"git", "clone", "--quiet"};
    size_t count = 3;
    if (shallow)
        argv[count++] = cstr_format(arena, "--depth=%s", clone->depth);
    if (shallow && clone->ref)
        argv[count++] = cstr_format(arena, "--branch=%s", clone->ref);
    argv[count++] = "--";
    argv[count++] = url_text(arena, &clone->url);
    argv[count] = clone->dir;

    return run_git(clone, NULL, argv) &&
           (!needs_checkout ||
            run_git(clone, clone->dir,
                    (const char *[]){"git", "checkout", "--quiet", clone->ref, "--", NULL}));
}

static bool clone_repository(const struct clone *clone)
{
    /* A shallow clone can start only from a branch or a tag. */
    bool shallow = clone->depth && !cstr_equal(clone->depth, "0") && !is_commit_id(clone->ref);
    bool cloned = shallow && is_qualified(clone->ref) ? fetch_shallow(clone)
                                                      : clone_and_check_out(clone, shallow);

    if (!cloned || !file_exists(filepath_join(clone->arena, clone->dir, ".gitmodules")))
        return cloned;
    return run_git(clone, clone->dir,
                   (const char *[]){"git", "submodule", "update", "--init", "--recursive", NULL});
}

bool fetch_git(struct arena *arena, struct url url, const char *dir, struct diags *why)
{
    /* Set inside a git hook, these would turn every command on the user's own repository. */
    static const char *const inherited[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"};
    struct clone clone = {.arena = arena, .url = url, .dir = dir, .why = why};
    clone.ref = url_take_param(arena, &clone.url, "ref");
    clone.depth = url_take_param(arena, &clone.url, "depth");
    const char *key = url_take_param(arena, &clone.url, "sshkey");
    const char *key_path = cstr_format(arena, "%s.key", dir);
    if (cstr_equal(clone.ref, ""))
        clone.ref = NULL;
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        VEC_PUSH(arena, &clone.env, inherited[i]);

    bool ok = check_arguments(&clone) && (!key || use_key(&clone, key, key_path)) &&
              clone_repository(&clone);
    unlink(key_path);
    return ok;
}
