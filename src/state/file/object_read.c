#include "addr/provider_source.h"
#include "base/bytes.h"
#include "state/file/object_json.h"
#include "value/codec/codec.h"

enum { DEPOSED_KEY_LENGTH = 8 };

bool reader_fail(struct state_reader *reader, const struct json *where, const char *format, ...)
{
    va_list args;

    if (reader->why->errors)
        return false;
    va_start(args, format);
    diag_set_cause(reader->why, "%s", cstr_vformat(reader->arena, format, args));
    va_end(args);
    reader->failed_at = where ? where->raw.ptr : NULL;
    return false;
}

static bool has_kind(const struct json *json, enum json_kind kind)
{
    if (json->kind != JSON_RAW)
        return json->kind == kind;
    return kind == (json->raw.ptr[0] == '{' ? JSON_OBJECT : JSON_ARRAY);
}

const struct json *reader_member(struct state_reader *reader, const struct json *object,
                                 const char *key, enum json_kind kind)
{
    static const char *const kinds[] = {"null",     "true or false", "a number",
                                        "a string", "an array",      "an object"};
    const struct json *member = json_get(object, key);

    if (!member || member->kind == JSON_NULL)
        return NULL;
    if (has_kind(member, kind))
        return member;
    reader_fail(reader, member, "\"%s\" must be %s", key, kinds[kind]);
    return NULL;
}

const char *reader_text(struct state_reader *reader, const struct json *object, const char *key)
{
    const struct json *member = reader_member(reader, object, key, JSON_STRING);

    return member && member->string.len ? str_to_cstr(reader->arena, member->string) : NULL;
}

struct str reader_compact(struct state_reader *reader, const struct json *node)
{
    struct buf out = {.arena = reader->scratch};

    buf_reserve(&out, node->raw.len);
    json_raw(&(struct json_writer){.out = &out}, node->raw);
    return str_copy(reader->arena, buf_str(&out));
}

static const struct json *require_text(struct state_reader *reader, const struct json *object,
                                       const char *key)
{
    const struct json *member = reader_member(reader, object, key, JSON_STRING);

    if (!member)
        reader_fail(reader, object, "\"%s\" is missing", key);
    return member;
}

/* Terraform 0.12 wrote `provider.aws.west`, which later releases place in the namespace "-". */
static const struct provider_addr *parse_legacy_provider(struct arena *arena, struct str text)
{
    struct str module = STR(""), rest, type, alias;

    if (str_starts_with(text, STR("provider.")))
        rest = str_skip(text, strlen("provider."));
    else if (!str_cut(text, STR(".provider."), &module, &rest))
        return NULL;
    bool aliased = str_cut(rest, STR("."), &type, &alias);
    if (!hcl_is_identifier(type) || (aliased && !hcl_is_identifier(alias)))
        return NULL;
    const char *source =
        str_is(type, "terraform")
            ? BUILTIN_PROVIDER_SOURCE
            : cstr_format(arena, TERRAFORM_REGISTRY_HOST "/-/" STR_FMT, STR_ARG(type));
    return provider_addr_new(arena, str_to_cstr(arena, module), source,
                             aliased ? str_to_cstr(arena, alias) : NULL);
}

/* `text` with a source that lacks its host spelled out. */
static const char *with_full_source(struct arena *arena, struct str text)
{
    struct str before, short_source, after;
    struct provider_source source;

    if (!str_cut(text, STR("provider[\""), &before, &after) ||
        !str_cut(after, STR("\"]"), &short_source, &after) ||
        !provider_source_parse(arena, str_to_cstr(arena, short_source), NO_RANGE, &source, NULL) ||
        source.host)
        return str_to_cstr(arena, text);
    source.host = TERRAFORM_REGISTRY_HOST;
    return cstr_format(arena, STR_FMT "provider[\"%s\"]" STR_FMT, STR_ARG(before),
                       provider_source_text(arena, &source), STR_ARG(after));
}

const struct provider_addr *reader_provider(struct state_reader *reader, const struct json *object)
{
    const struct json *member = require_text(reader, object, "provider");
    if (!member)
        return NULL;
    const struct provider_addr *provider = map_get_str(&reader->providers, member->string);
    if (provider)
        return provider;

    const char *text = str_to_cstr(reader->arena, member->string);
    provider = provider_addr_parse(reader->arena, with_full_source(reader->scratch, member->string),
                                   diags_new(reader->scratch));
    if (!provider)
        provider = parse_legacy_provider(reader->arena, member->string);
    if (provider)
        map_put(reader->arena, &reader->providers, text, provider);
    else
        reader_fail(reader, member, "%s is not the address of a provider configuration", text);
    return provider;
}

const struct module_addr *reader_module(struct state_reader *reader, const struct json *object)
{
    const struct json *member = reader_member(reader, object, "module", JSON_STRING);
    if (!member || !member->string.len)
        return &module_addr_root;
    const struct module_addr *module = map_get_str(&reader->modules, member->string);
    if (module)
        return module;

    const char *text = str_to_cstr(reader->arena, member->string);
    module = module_addr_parse(reader->arena, text, diags_new(reader->scratch));
    if (module)
        map_put(reader->arena, &reader->modules, text, module);
    else
        reader_fail(reader, member, "%s is not the address of a module", text);
    return module;
}

const struct resource_addr *reader_address(struct state_reader *reader, const struct json *object)
{
    const struct json *member = require_text(reader, object, "address");
    if (!member)
        return NULL;

    const struct resource_addr *addr =
        resource_addr_parse(reader->arena, member->string.ptr, diags_new(reader->scratch));
    if (!addr)
        reader_fail(reader, member, "%s is not the address of a resource", member->string.ptr);
    return addr;
}

static int64_t read_version(struct state_reader *reader, const struct json *item, const char *key)
{
    const struct json *member = reader_member(reader, item, key, JSON_NUMBER);
    int64_t version = 0;

    if (member && (!str_to_int64(member->raw, &version) || version < 0))
        reader_fail(reader, member, "\"%s\" must be a whole number", key);
    return version;
}

static struct instance_key read_key(struct state_reader *reader, const struct json *item)
{
    const struct json *member = json_get(item, "index_key");
    struct instance_key key = NO_KEY;

    if (!member || member->kind == JSON_NULL)
        return key;
    if (member->kind == JSON_STRING)
        return (struct instance_key){.kind = KEY_NAME,
                                     .name = str_copy(reader->arena, member->string)};
    key.kind = KEY_INDEX;
    if (!str_to_int64(member->raw, &key.index))
        reader_fail(reader, member, "\"index_key\" must be a string or a whole number");
    return key;
}

/* NULL if the step is malformed. */
static const struct path *read_step(struct state_reader *reader, const struct path *parent,
                                    const struct json *step)
{
    const char *type = json_get_cstr(step, "type");
    const struct json *value = json_get(step, "value");
    int64_t index;

    if (value && cstr_equal(type, "get_attr") && value->kind == JSON_STRING)
        return path_attr(reader->arena, parent, value->string);
    if (!value || !cstr_equal(type, "index"))
        return NULL;
    const struct value *key = value_from_json(reader->arena, value, &type_dynamic, NULL);
    if (!key || !value_is_present(key))
        return NULL;
    if (key->type == &type_string)
        return path_key(reader->arena, parent, value_as_str(key));
    if (key->type == &type_number && value_to_int64(key, &index))
        return path_index(reader->arena, parent, index);
    struct path element = {.parent = parent, .kind = PATH_ELEMENT, .element = key};
    return CLONE(reader->arena, &element);
}

/* An array in full, since an instance is parsed only one level deep. Never NULL. */
static const struct json *read_array(struct state_reader *reader, const struct json *item,
                                     const char *key)
{
    static const struct json empty = {.kind = JSON_ARRAY};
    const struct json *member = reader_member(reader, item, key, JSON_ARRAY);

    if (!member || str_is(member->raw, "[]"))
        return &empty;
    const struct json *array = json_parse(reader->scratch, member->raw, NULL);
    if (!array)
        reader_fail(reader, member, "\"%s\" is nested too deeply", key);
    return array ? array : &empty;
}

static struct paths read_sensitive_paths(struct state_reader *reader, const struct json *item)
{
    enum { MAX_STEPS = 1024 };
    const struct json *array = read_array(reader, item, "sensitive_attributes");
    struct paths paths = {0};

    for (size_t i = 0; i < array->count; i++) {
        const struct json *steps = &array->items[i];
        const struct path *path = NULL;
        bool ok = steps->kind == JSON_ARRAY && steps->count <= MAX_STEPS;
        for (size_t j = 0; ok && j < steps->count; j++) {
            path = read_step(reader, path, &steps->items[j]);
            ok = path != NULL;
        }
        if (!ok)
            reader_fail(reader, steps, "a path in \"sensitive_attributes\" is malformed");
        VEC_PUSH(reader->arena, &paths, path);
    }
    return paths;
}

/* The instances of a resource mostly have one list, which they then share. */
static struct cstrs read_dependencies(struct state_reader *reader, const struct json *item)
{
    const struct json *member = reader_member(reader, item, "dependencies", JSON_ARRAY);
    if (!member)
        return (struct cstrs){0};
    struct cstrs *list = map_get_str(&reader->dependencies, member->raw);
    if (list)
        return *list;

    const struct json *array = read_array(reader, item, "dependencies");
    list = NEW(reader->arena, struct cstrs);
    for (size_t i = 0; i < array->count; i++) {
        if (array->items[i].kind == JSON_STRING)
            VEC_PUSH(reader->arena, list, str_to_cstr(reader->arena, array->items[i].string));
        else
            reader_fail(reader, &array->items[i], "each of \"dependencies\" must be an address");
    }
    cstrs_sort_unique(list);
    list->capacity = list->len; /* so that pushing to one object's list cannot reach another's */
    map_put_str(reader->arena, &reader->dependencies, member->raw, list);
    return *list;
}

static void read_contents(struct state_reader *reader, const struct json *item,
                          struct state_object *object)
{
    const struct json *attributes = reader_member(reader, item, "attributes", JSON_OBJECT);
    const struct json *flat = reader_member(reader, item, "attributes_flat", JSON_OBJECT);
    const struct json *identity = reader_member(reader, item, "identity", JSON_OBJECT);
    const struct json *private_data = reader_member(reader, item, "private", JSON_STRING);

    object->flat = !attributes;
    object->attributes =
        attributes || flat ? reader_compact(reader, attributes ? attributes : flat) : STR("{}");
    if (identity)
        object->identity = reader_compact(reader, identity);
    if (private_data &&
        !bytes_from_base64(reader->arena, private_data->string, &object->private_data))
        reader_fail(reader, private_data, "\"private\" must be base64");
}

/* Dropping either of these would have tuff destroy an object, or look for it in the wrong place. */
struct state_object *object_read(struct state_reader *reader, const struct json *item,
                                 const struct resource_addr *resource,
                                 const struct provider_addr *provider)
{
    if (!item || item->kind != JSON_OBJECT) {
        reader_fail(reader, item, "an instance of %s is not an object", resource->text);
        return NULL;
    }
    struct state_object *object = NEW(reader->arena, struct state_object);
    struct instance_key key = read_key(reader, item);
    const char *status = reader_text(reader, item, "status");
    const struct json *early = reader_member(reader, item, "create_before_destroy", JSON_BOOL);

    object->addr = instance_key_compare(key, resource->key) == 0
                       ? resource
                       : resource_addr_with_key(reader->arena, resource, key);
    object->provider =
        provider && !json_get(item, "provider") ? provider : reader_provider(reader, item);
    object->deposed = reader_text(reader, item, "deposed");
    object->tainted = status != NULL;
    object->create_before_destroy = early && early->boolean;
    const struct json *kept = reader_member(reader, item, "skip_destroy", JSON_BOOL);
    object->skip_destroy = kept && kept->boolean;
    object->schema_version = read_version(reader, item, "schema_version");
    object->identity_version = read_version(reader, item, "identity_schema_version");
    object->sensitive_paths = read_sensitive_paths(reader, item);
    object->dependencies = read_dependencies(reader, item);
    read_contents(reader, item, object);
    if (status && !cstr_equal(status, "tainted"))
        reader_fail(reader, item, "%s has the unknown status \"%s\"", object->addr->text, status);
    if (object->deposed && strlen(object->deposed) != DEPOSED_KEY_LENGTH)
        reader_fail(reader, item, "a deposed key of %s is not 8 characters", object->addr->text);
    return reader->why->errors ? NULL : object;
}

const struct state_intent *intent_read(struct state_reader *reader, const struct json *item)
{
    struct state_intent intent = {
        .id = reader_text(reader, item, "id"),
        .addr = reader_address(reader, item),
        .deposed = reader_text(reader, item, "deposed"),
        .started = reader_text(reader, item, "started"),
    };
    const char *operation = json_get_cstr(item, "operation");

    while (intent.operation < OPERATION_DELETE &&
           !cstr_equal(operation, operation_name(intent.operation)))
        intent.operation++;
    if (!intent.id || !intent.started || !cstr_equal(operation, operation_name(intent.operation)))
        reader_fail(reader, item, "an intent lacks its id, operation or time");
    return reader->why->errors ? NULL : CLONE(reader->arena, &intent);
}
