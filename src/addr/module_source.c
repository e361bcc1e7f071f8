#include "addr/module_source.h"

#include <ctype.h>

#include "addr/provider_source.h"
#include "net/url.h"
#include "os/file.h"

/* A source taken apart: method::location//subdir?query */
struct pieces {
    struct arena *arena;
    struct str method, location, subdir;
    struct cstrs params;
    bool subdir_was_late;
    struct diags *why;
};

bool module_source_is_local(const char *text)
{
    return cstr_starts_with(text, "./") || cstr_starts_with(text, "../") ||
           cstr_starts_with(text, ".\\") || cstr_starts_with(text, "..\\");
}

static struct module_source local_source(struct arena *arena, const char *text)
{
    char *path = arena_copy(arena, text, strlen(text) + 1);
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    const char *clean = filepath_clean(arena, path);
    if (cstr_equal(clean, ".") || cstr_equal(clean, ".."))
        clean = cstr_format(arena, "%s/", clean);
    else if (!cstr_starts_with(clean, "../"))
        clean = cstr_format(arena, "./%s", clean);
    return (struct module_source){
        .kind = MODULE_LOCAL, .package = clean, .subdir = "", .text = clean};
}

static bool holds_only(struct str text, const char *punctuation)
{
    for (size_t i = 0; i < text.len; i++)
        if (!isalnum((unsigned char)text.ptr[i]) && !strchr(punctuation, text.ptr[i]))
            return false;
    return text.len > 0;
}

static struct str cut_method(struct str *text)
{
    struct str method, rest;
    if (!str_cut(*text, STR("::"), &method, &rest) || !holds_only(method, ""))
        return STR("");
    *text = rest;
    return method;
}

static struct cstrs split(struct arena *arena, struct str text, struct str separator)
{
    struct cstrs parts = {0};
    for (bool more = text.len > 0; more;) {
        struct str part;
        more = str_cut(text, separator, &part, &text);
        VEC_PUSH(arena, &parts, str_to_cstr(arena, part));
    }
    return parts;
}

/*
 * Where a subdirectory starts inside a query parameter. Tokens, keys and URLs hold "//" as data,
 * so it counts only where it cannot be part of the value.
 */
static size_t find_late_subdir(struct str param)
{
    static const char *const slashless[] = {"ref=", "depth=", "archive=", "checksum="};
    size_t at = str_find(param, STR("//"));
    if (str_find(param, STR("://")) != STR_NOT_FOUND)
        return STR_NOT_FOUND;
    for (size_t i = 0; i < COUNT_OF(slashless); i++)
        if (str_starts_with(param, str_from(slashless[i])))
            return at;
    if (!str_starts_with(param, STR("sshkey=")))
        return STR_NOT_FOUND;
    size_t name = strlen("sshkey="), padding = str_find(str_skip(param, name), STR("=//"));
    return padding == STR_NOT_FOUND ? padding : name + padding + 1;
}

static bool take_query(struct pieces *pieces, struct str query)
{
    struct arena *arena = pieces->arena;
    struct cstrs written = split(arena, query, STR("&"));
    VEC_EACH (each, &written) {
        struct str param = str_from(*each), tail;
        size_t at = find_late_subdir(param);
        if (at == STR_NOT_FOUND) {
            VEC_PUSH(arena, &pieces->params, *each);
            continue;
        }
        if (pieces->subdir.len > 0)
            return diag_because(pieces->why,
                                "It names two subdirectories, one of them inside the query");
        pieces->subdir_was_late = true;
        VEC_PUSH(arena, &pieces->params, str_to_cstr(arena, str_slice(param, 0, at)));
        if (str_cut(str_skip(param, at + 2), STR("?"), &pieces->subdir, &tail))
            VEC_PUSH(arena, &pieces->params, str_to_cstr(arena, tail));
    }
    return true;
}

static bool take_apart(struct pieces *pieces, struct str text)
{
    struct str query;
    pieces->method = cut_method(&text);
    str_cut(text, STR("?"), &text, &query);
    size_t scheme = str_find(text, STR("://"));
    size_t start = scheme == STR_NOT_FOUND ? 0 : scheme + strlen("://");
    size_t at = str_find(str_skip(text, start), STR("//"));
    pieces->location = at == STR_NOT_FOUND ? text : str_slice(text, 0, start + at);
    pieces->subdir = at == STR_NOT_FOUND ? STR("") : str_skip(text, start + at + 2);
    return take_query(pieces, query);
}

static bool is_git_shorthand(struct str location)
{
    return str_starts_with(location, STR("github.com/")) ||
           str_starts_with(location, STR("bitbucket.org/"));
}

/* [host/]namespace/name/system */
static bool as_registry(const struct pieces *pieces, struct module_source *source)
{
    struct arena *arena = pieces->arena;
    struct cstrs parts = split(arena, pieces->location, STR("/"));
    if (pieces->method.len > 0 || pieces->params.len > 0 || parts.len < 3 || parts.len > 4 ||
        is_git_shorthand(pieces->location))
        return false;
    const char *const *name = parts.items + parts.len - 3;
    const char *host = parts.len == 3 ? TERRAFORM_REGISTRY_HOST
                                      : registry_host_normalize(arena, str_from(parts.items[0]));
    if (!host || !strchr(host, '.') || !holds_only(str_from(name[0]), "-_") ||
        !holds_only(str_from(name[1]), "-_") || !holds_only(str_from(name[2]), ""))
        return false;
    source->kind = MODULE_REGISTRY;
    source->implied_host = parts.len == 3;
    source->package = cstr_format(arena, "%s/%s/%s/%s", host, name[0], name[1], name[2]);
    return true;
}

/* github.com/owner/repository[/subdirectory] */
static bool expand_git_shorthand(struct pieces *pieces)
{
    struct arena *arena = pieces->arena;
    struct cstrs parts = split(arena, pieces->location, STR("/"));
    if (parts.len < 3 || !*parts.items[1] || !*parts.items[2])
        return diag_because(pieces->why, "It must name an owner and a repository");
    struct cstrs inside = {.items = parts.items + 3, .len = parts.len - 3, .capacity = 0};
    if (inside.len > 0)
        pieces->subdir = str_from(cstr_format(arena, "%s/" STR_FMT, cstrs_join(arena, &inside, "/"),
                                              STR_ARG(pieces->subdir)));
    pieces->location =
        str_from(cstr_format(arena, "https://%s/%s/%s%s", parts.items[0], parts.items[1],
                             parts.items[2], cstr_ends_with(parts.items[2], ".git") ? "" : ".git"));
    return true;
}

static void normalize_params(struct arena *arena, struct cstrs *params)
{
    VEC_EACH (param, params) {
        struct str name, value;
        str_cut(str_from(*param), STR("="), &name, &value);
        *param = cstr_format(arena, STR_FMT "=%s", STR_ARG(name),
                             url_escape(arena, str_from(url_unescape(arena, value))));
    }
    cstrs_sort_unique(params);
}

/* user@host:path */
static bool expand_scp_form(struct pieces *pieces)
{
    struct str login, path;
    if (!str_cut(pieces->location, STR(":"), &login, &path) || !holds_only(login, "@.-_") ||
        !(str_starts_with(login, STR("git@")) || str_is(pieces->method, "git")))
        return false;
    if (str_starts_with(path, STR("/")))
        path = str_skip(path, 1);
    pieces->location = str_from(
        cstr_format(pieces->arena, "ssh://" STR_FMT "/" STR_FMT, STR_ARG(login), STR_ARG(path)));
    normalize_params(pieces->arena, &pieces->params); /* as Terraform records this form */
    return true;
}

static void add_scheme(struct pieces *pieces, const char *scheme)
{
    pieces->location =
        str_from(cstr_format(pieces->arena, "%s://" STR_FMT, scheme, STR_ARG(pieces->location)));
}

static bool expand_to_url(struct pieces *pieces)
{
    struct str location = pieces->location, implied = STR("git");
    if (str_find(location, STR("://")) != STR_NOT_FOUND)
        return true;
    if (is_git_shorthand(location)) {
        if (!expand_git_shorthand(pieces))
            return false;
    } else if (str_starts_with(location, STR("/"))) {
        implied = STR("");
        add_scheme(pieces, "file");
    } else if (str_find(location, STR(".amazonaws.com/")) != STR_NOT_FOUND) {
        implied = STR("s3");
        add_scheme(pieces, "https");
    } else if (str_starts_with(location, STR("www.googleapis.com/"))) {
        implied = STR("gcs");
        add_scheme(pieces, "https");
    } else if (!expand_scp_form(pieces)) {
        return diag_because(
            pieces->why,
            "It is not a registry address or a URL. A path to a local folder must start "
            "with \"./\" or \"../\"");
    }
    if (pieces->method.len == 0)
        pieces->method = implied;
    return true;
}

static bool clean_subdir(const struct pieces *pieces, const char **subdir)
{
    const char *path = cstr_format(pieces->arena, "./" STR_FMT, STR_ARG(pieces->subdir));
    *subdir = filepath_clean(pieces->arena, path);
    if (cstr_equal(*subdir, "..") || cstr_starts_with(*subdir, "../"))
        return diag_because(pieces->why, "Its subdirectory leads outside the module package");
    if (cstr_equal(*subdir, "."))
        *subdir = "";
    return true;
}

static const char *put_together(const struct pieces *pieces, const char *subdir)
{
    struct str location = pieces->location;
    /* A third slash would be read back as part of the subdirectory. */
    if (*subdir && str_ends_with(location, STR("/")) && !str_ends_with(location, STR("://")))
        location.len--;
    return cstr_format(pieces->arena, STR_FMT "%s" STR_FMT "%s%s%s%s", STR_ARG(pieces->method),
                       pieces->method.len > 0 ? "::" : "", STR_ARG(location), *subdir ? "//" : "",
                       subdir, pieces->params.len > 0 ? "?" : "",
                       cstrs_join(pieces->arena, &pieces->params, "&"));
}

static bool parse_fetched(struct arena *arena, const char *text, struct module_source *source,
                          struct diags *why)
{
    struct pieces pieces = {.arena = arena, .why = why};
    if (!take_apart(&pieces, str_from(text)))
        return false;
    if (str_starts_with(pieces.location, STR("-")))
        return diag_because(why, "It starts with a dash, so git would read it as an option");
    if (as_registry(&pieces, source)) {
        if (!clean_subdir(&pieces, &source->subdir))
            return false;
        pieces.location = str_from(source->package);
        source->text = put_together(&pieces, source->subdir);
        return true;
    }
    if (pieces.subdir_was_late)
        source->portable = put_together(&pieces, str_to_cstr(arena, pieces.subdir));
    if (!expand_to_url(&pieces) || !clean_subdir(&pieces, &source->subdir))
        return false;
    source->kind = MODULE_REMOTE;
    source->package = put_together(&pieces, "");
    source->text = put_together(&pieces, source->subdir);
    struct url url;
    return url_parse(arena, str_to_cstr(arena, pieces.location), &url) ||
           diag_because(why, "It is not a valid URL");
}

/* If not, a module that init has just recorded would count as not installed. */
static bool reads_back_alike(struct arena *arena, const struct module_source *source)
{
    struct module_source again = {0};
    return parse_fetched(arena, source->text, &again, NULL) && !again.portable &&
           cstr_equal(again.text, source->text) && cstr_equal(again.subdir, source->subdir) &&
           again.kind == source->kind;
}

bool module_source_parse(struct arena *arena, const char *text, struct range range,
                         struct module_source *source, struct diags *diags)
{
    if (module_source_is_local(text)) {
        *source = local_source(arena, text);
        return true;
    }
    *source = (struct module_source){0};
    struct diags why = {.arena = arena};
    bool ok =
        parse_fetched(arena, text, source, &why) &&
        (reads_back_alike(arena, source) ||
         diag_because(&why, "It is not clear where its URL ends and its subdirectory begins"));
    if (!ok && diags)
        diag_error(diags, range, "Invalid module source address", "tuff cannot use \"%s\". %s.",
                   url_redact(arena, text), diags_cause(&why));
    return ok;
}

static const char *with_sorted_query(struct arena *arena, const char *text)
{
    struct str location, query;
    if (!str_cut(str_from(text), STR("?"), &location, &query))
        return text;
    struct cstrs params = split(arena, query, STR("&"));
    normalize_params(arena, &params);
    return cstr_format(arena, STR_FMT "?%s", STR_ARG(location), cstrs_join(arena, &params, "&"));
}

bool module_source_matches(struct arena *arena, const struct module_source *wanted,
                           const struct module_source *installed)
{
    /* Only an engine that took the subdirectory for part of the query records it there. */
    if (wanted->kind != installed->kind || installed->portable)
        return false;
    if (wanted->implied_host)
        return cstr_equal(provider_source_display(wanted->text),
                          provider_source_display(installed->text));
    return cstr_equal(with_sorted_query(arena, wanted->text),
                      with_sorted_query(arena, installed->text));
}

const char *module_package_method(struct arena *arena, const char *package, const char **url)
{
    struct str rest = str_from(package), method = cut_method(&rest);
    *url = rest.ptr;
    return str_to_cstr(arena, method.len > 0 ? method : str_slice(rest, 0, strcspn(*url, ":")));
}
