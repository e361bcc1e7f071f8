#include "cloud/aws/profile.h"

#include <ctype.h>
#include <errno.h>

#include "base/encoding.h"
#include "os/dirs.h"
#include "os/file.h"

enum { MAX_FILE_BYTES = 16 << 20 };

const char *aws_expand_home(struct arena *arena, const char *path)
{
    const char *expanded = cstr_starts_with(path, "~/") ? home_dir_path(arena, path + 2) : NULL;

    return expanded ? expanded : path;
}

static struct map *open_section(struct arena *arena, struct aws_profiles *profiles,
                                struct str title, bool is_config)
{
    struct str kind = STR("profile"), name = title;

    if (is_config && !str_is(title, "default") && !str_cut(title, STR(" "), &kind, &name) &&
        !str_cut(title, STR("\t"), &kind, &name))
        return NULL;
    name = str_trim(name);
    const char *key = cstr_format(arena, STR_FMT " " STR_FMT, STR_ARG(kind), STR_ARG(name));
    struct map *section = map_get(&profiles->sections, key);
    if (!section) {
        section = NEW(arena, struct map);
        map_put(arena, &profiles->sections, key, section);
    }
    return section;
}

static struct str clean_value(struct str value)
{
    for (size_t i = 1; i < value.len; i++)
        if ((value.ptr[i] == '#' || value.ptr[i] == ';') &&
            isblank((unsigned char)value.ptr[i - 1]))
            value.len = i;
    value = str_trim(value);
    if (value.len >= 2 && (value.ptr[0] == '"' || value.ptr[0] == '\'') &&
        str_find(str_skip(value, 1), str_slice(value, 0, 1)) == value.len - 2)
        return str_slice(value, 1, value.len - 1);
    return value;
}

/* At the first "=" or ":". */
static bool cut_setting(struct str line, struct str *name, struct str *value)
{
    bool colon_first = str_find(line, STR(":")) < str_find(line, STR("="));

    return str_cut(line, colon_first ? STR(":") : STR("="), name, value);
}

static void read_lines(struct arena *arena, struct aws_profiles *profiles, struct str text,
                       bool is_config)
{
    struct map *section = NULL;
    struct str group = {0}, name, value;

    STR_EACH_PART (raw, text, "\n") {
        struct str line = str_trim(raw);
        if (!line.len || line.ptr[0] == '#' || line.ptr[0] == ';')
            continue;
        if (line.ptr[0] == '[' && str_cut(str_skip(line, 1), STR("]"), &name, &value)) {
            section = open_section(arena, profiles, str_trim(name), is_config);
            group.len = 0;
        } else if (section && cut_setting(line, &name, &value)) {
            name = str_from(str_to_lower(arena, str_trim(name)));
            value = clean_value(value);
            if (group.len && line.ptr != raw.ptr)
                name = str_from(
                    cstr_format(arena, STR_FMT "." STR_FMT, STR_ARG(group), STR_ARG(name)));
            else
                group = value.len ? STR("") : name;
            if (value.len)
                map_put_str(arena, section, name, str_to_cstr(arena, value));
        }
    }
}

bool aws_profiles_read(struct arena *arena, struct aws_profiles *profiles, const char *path,
                       bool is_config, struct diags *diags)
{
    struct diags why = {.arena = arena};
    struct str text = STR("");

    if (!file_read(arena, aws_expand_home(arena, path), MAX_FILE_BYTES, &text) && errno != ENOENT &&
        errno != ENOTDIR && errno != EACCES)
        diag_set_cause(&why, "%s", strerror(errno));
    if (why.errors || !encoding_decode(arena, text, &text, &why))
        return diag_fail(diags, NO_RANGE, "Failed to read the AWS settings", "Cannot read %s: %s.",
                         path, diags_cause(&why));
    read_lines(arena, profiles, text, is_config);
    return true;
}

const struct map *aws_profiles_find(struct arena *arena, const struct aws_profiles *profiles,
                                    const char *kind, const char *name)
{
    return name ? map_get(&profiles->sections, cstr_format(arena, "%s %s", kind, name)) : NULL;
}

const char *aws_setting(const struct map *section, const char *name)
{
    return section ? map_get(section, name) : NULL;
}
