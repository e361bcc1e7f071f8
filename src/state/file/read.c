/*
 * A document is parsed only down to its resources, and each resource and instance is then parsed
 * on its own in scratch memory. Attributes stay as text. So reading costs little more than the
 * file itself.
 */
#include "addr/provider_source.h"
#include "base/encoding.h"
#include "base/memory.h"
#include "state/file/file.h"
#include "state/file/object_json.h"
#include "value/codec/codec.h"

enum { DOCUMENT_DEPTH = 2, RESOURCE_DEPTH = 2, INSTANCE_DEPTH = 1 };

/* Up to this size a resource is parsed along with its instances, which saves a pass over it. */
enum { SMALL_RESOURCE_BYTES = 64 << 10 };

struct document {
    struct state_reader reader;
    struct arena *trees; /* reset between the parts of the document */
    struct state *state;
};

static size_t count_of(const struct json *container)
{
    return container ? container->count : 0;
}

/* Parses a part that was skipped, to `depth` levels or, with 0, in full. */
static const struct json *expand(struct document *document, const struct json *part, size_t depth)
{
    const struct json *tree = json_expand(document->trees, part, depth ? depth : SIZE_MAX);

    if (tree && tree->kind == JSON_OBJECT)
        return tree;
    reader_fail(&document->reader, part, "an object is required");
    return NULL;
}

static bool read_output(struct document *document, struct str name, const struct json *part)
{
    struct state_reader *reader = &document->reader;
    const struct json *item = expand(document, part, 0);
    const struct json *value = json_get(item, "value"), *type_json = json_get(item, "type");
    const struct json *sensitive = reader_member(reader, item, "sensitive", JSON_BOOL);
    const struct type *type = type_json ? type_from_json(document->trees, type_json) : NULL;
    struct state_output output = {
        .name = str_to_cstr(reader->arena, name),
        .value = value && type ? value_from_json(reader->arena, value, type, NULL) : NULL,
        .sensitive = sensitive && sensitive->boolean,
    };

    if (!output.value)
        return reader_fail(reader, part, "the output \"%s\" lacks a value that fits its type",
                           output.name);
    map_put(reader->arena, &document->state->outputs, output.name, CLONE(reader->arena, &output));
    return true;
}

static bool read_instances(struct document *document, const struct json *instances,
                           const struct resource_addr *resource,
                           const struct provider_addr *provider)
{
    struct state_reader *reader = &document->reader;

    for (size_t i = 0; i < count_of(instances); i++) {
        const struct json *item = &instances->items[i];
        if (item->kind == JSON_RAW)
            item = json_expand(reader->scratch, item, INSTANCE_DEPTH);
        const struct state_object *object = object_read(reader, item, resource, provider);
        if (!object)
            return false;
        size_t before = document->state->objects.len;
        state_put(document->state, object);
        if (document->state->objects.len == before)
            return reader_fail(reader, item, "%s is there twice", object->addr->text);
        arena_reset(reader->scratch);
    }
    return true;
}

static bool read_resource(struct document *document, const struct json *part)
{
    struct state_reader *reader = &document->reader;
    size_t depth = RESOURCE_DEPTH + (part->raw.len <= SMALL_RESOURCE_BYTES ? INSTANCE_DEPTH : 0);
    const struct json *item = expand(document, part, depth);
    const struct json *instances = reader_member(reader, item, "instances", JSON_ARRAY);
    const struct module_addr *module = reader_module(reader, item);
    const char *type = reader_text(reader, item, "type"), *name = reader_text(reader, item, "name");
    const char *mode = json_get_cstr(item, "mode");
    bool managed = cstr_equal(mode, "managed");

    if (reader->why->errors)
        return false;
    if (cstr_equal(mode, "ephemeral") || (!count_of(instances) && !json_get(item, "provider")))
        return true;
    if (!managed && !cstr_equal(mode, "data"))
        return reader_fail(reader, part, "a resource's \"mode\" must be \"managed\" or \"data\"");
    if (!type || !name)
        return reader_fail(reader, part, "a resource lacks its \"type\" or \"name\"");
    /* With OpenTofu's for_each on providers there is none, and each instance names its own. */
    bool per_instance =
        !json_get(item, "provider") &&
        json_get(expand(document, &instances->items[0], INSTANCE_DEPTH), "provider") != NULL;
    const struct provider_addr *provider = per_instance ? NULL : reader_provider(reader, item);
    const struct resource_addr *addr = resource_addr_new(
        reader->arena, module, managed ? MODE_MANAGED : MODE_DATA, type, name, NO_KEY);
    if (provider && !count_of(instances))
        VEC_PUSH(reader->arena, &document->state->husks, (struct state_husk){addr, provider});
    return !reader->why->errors && read_instances(document, instances, addr, provider);
}

static int find_word(const char *const words[4], const char *word)
{
    for (int i = 0; i < 4; i++)
        if (cstr_equal(words[i], word))
            return i;
    return -1;
}

static enum check_status read_status(const struct json *item)
{
    int status = find_word(check_status_words, json_get_cstr(item, "status"));

    return status < 0 ? CHECK_UNKNOWN : (enum check_status)status;
}

static struct check_instance read_check_instance(struct state_reader *reader,
                                                 const struct json *item)
{
    const struct json *messages = reader_member(reader, item, "failure_messages", JSON_ARRAY);
    struct check_instance instance = {.address = reader_text(reader, item, "object_addr"),
                                      .status = read_status(item)};

    for (size_t i = 0; i < count_of(messages); i++)
        if (messages->items[i].kind == JSON_STRING)
            VEC_PUSH(reader->arena, &instance.failures,
                     str_to_cstr(reader->arena, messages->items[i].string));
    if (!instance.address)
        reader_fail(reader, item, "a check result lacks its \"object_addr\"");
    return instance;
}

/* Every plan works checks out afresh, so one of a kind that tuff does not know can be dropped. */
static void read_check(struct document *document, const struct json *part)
{
    struct state_reader *reader = &document->reader;
    const struct json *item = expand(document, part, 0);
    const struct json *objects = reader_member(reader, item, "objects", JSON_ARRAY);
    int kind = find_word(check_kind_words, json_get_cstr(item, "object_kind"));
    struct check_result check = {.address = reader_text(reader, item, "config_addr")};

    if (kind < 0 || !check.address)
        return;
    check.kind = (enum check_kind)kind;
    check.status = read_status(item);
    for (size_t i = 0; i < count_of(objects); i++)
        VEC_PUSH(reader->arena, &check.instances, read_check_instance(reader, &objects->items[i]));
    VEC_PUSH(reader->arena, &document->state->checks, check);
}

static void read_held(struct document *document, const struct json *item)
{
    struct state_reader *reader = &document->reader;
    const struct resource_addr *addr = reader_address(reader, item);
    const struct json *values = json_get(item, "values");
    const struct state_object *object =
        addr ? state_get(document->state, addr, json_get_cstr(item, "deposed")) : NULL;

    if (!object || !values)
        return;
    struct state_object *holding = CLONE(reader->arena, object);
    holding->held = reader_compact(reader, values);
    state_put(document->state, holding);
}

static void read_extra(struct document *document, const struct json *part)
{
    struct state_reader *reader = &document->reader;
    const struct json *extra = expand(document, part, 0);

    if (json_get_int(extra, "version", 0) != STATE_EXTRA_VERSION) {
        reader_fail(reader, part,
                    "its \"" STATE_EXTRA_KEY "\" key is in a format that needs a later release");
        return;
    }
    const struct json *held = reader_member(reader, extra, "held", JSON_ARRAY);
    const struct json *intents = reader_member(reader, extra, "intents", JSON_ARRAY);
    document->state->journal = reader_text(reader, extra, "journal");
    for (size_t i = 0; i < count_of(held); i++)
        read_held(document, &held->items[i]);
    for (size_t i = 0; i < count_of(intents); i++) {
        const struct state_intent *intent = intent_read(reader, &intents->items[i]);
        if (intent)
            map_put(reader->arena, &document->state->intents, intent->id, intent);
    }
}

static bool read_header(struct document *document, const struct json *root)
{
    struct state_reader *reader = &document->reader;
    const struct json *serial = reader_member(reader, root, "serial", JSON_NUMBER);
    int64_t version = json_get_int(root, "version", -1);

    if (json_get(root, "encrypted_data") || json_get(root, "encryption_version"))
        return reader_fail(reader, NULL,
                           "it uses state encryption, and neither an encryption block nor "
                           "TF_ENCRYPTION gives a method for it");
    if (version < 0)
        return reader_fail(reader, NULL, "it has no \"version\", so it is not a state");
    if (version != STATE_FORMAT_VERSION)
        return reader_fail(reader, json_get(root, "version"),
                           "it is in format version %lld, and tuff reads only version 4, which "
                           "Terraform has written since 0.12",
                           (long long)version);
    if (serial && (!str_to_int64(serial->raw, &document->state->serial) ||
                   document->state->serial < 0 || document->state->serial > INT64_MAX / 2))
        return reader_fail(reader, serial, "\"serial\" must be a whole number");
    document->state->lineage = reader_text(reader, root, "lineage");
    return true;
}

static bool read_document(struct document *document, const struct json *root)
{
    struct state_reader *reader = &document->reader;

    if (!read_header(document, root))
        return false;
    const struct json *outputs = reader_member(reader, root, "outputs", JSON_OBJECT);
    const struct json *resources = reader_member(reader, root, "resources", JSON_ARRAY);
    const struct json *checks = reader_member(reader, root, "check_results", JSON_ARRAY);
    const struct json *extra = reader_member(reader, root, STATE_EXTRA_KEY, JSON_OBJECT);

    for (size_t i = 0; i < count_of(outputs) && !reader->why->errors; i++)
        read_output(document, outputs->keys[i].string, &outputs->items[i]);
    for (size_t i = 0; i < count_of(resources) && !reader->why->errors; i++) {
        read_resource(document, &resources->items[i]);
        arena_reset(document->trees);
    }
    for (size_t i = 0; i < count_of(checks) && !reader->why->errors; i++)
        read_check(document, &checks->items[i]);
    if (extra && !reader->why->errors)
        read_extra(document, extra);
    return !reader->why->errors;
}

/* Gives the line but never quotes it, because a state holds secrets. */
static void report(struct diags *diags, const char *name, struct str text, const char *at,
                   const char *problem)
{
    const char *line = "";

    if (at) {
        struct source_file file = {.name = name, .text = text};
        line = cstr_format(diags->arena, " at line %zu",
                           source_position(&file, (size_t)(at - text.ptr)).line);
    }
    diag_error(diags, NO_RANGE, "Failed to load state",
               "tuff cannot read %s%s: %s%s Nothing in it has been changed.", name, line, problem,
               cstr_ends_with(problem, ".") ? "" : ".");
}

static void report_syntax(struct diags *diags, const char *name, struct str text,
                          const struct json_error *error)
{
    const char *cause = encoding_explain(text, error->offset);

    report(diags, name, text, text.ptr + error->offset,
           cstr_format(diags->arena, "it is not valid JSON (%s).%s%s", error->message,
                       cause ? " " : "", cause ? cause : ""));
}

struct state *state_parse(struct arena *arena, struct str text, const char *name,
                          struct diags *diags)
{
    struct json_error error;
    struct diags why = {.arena = arena};

    if (!encoding_decode(arena, text, &text, &why)) {
        report(diags, name, text, NULL, diags_cause(&why));
        return NULL;
    }
    size_t invalid = utf8_find_invalid(text);
    if (invalid != STR_NOT_FOUND) {
        report_syntax(diags, name, text,
                      &(struct json_error){.message = "it is not UTF-8", .offset = invalid});
        return NULL;
    }
    struct memory_user user = {.name = "the state"};
    struct memory_user *outer = memory_use_for(&user);
    struct arena *outline = arena_new();
    struct document document = {
        .reader = {.arena = arena, .scratch = arena_new_scratch(), .why = &why},
        .trees = arena_new_scratch(),
        .state = state_new(arena),
    };
    const struct json *root = json_parse_shallow(outline, text, DOCUMENT_DEPTH, &error);
    bool ok = root && read_document(&document, root);

    if (!root)
        report_syntax(diags, name, text, &error);
    else if (!ok)
        report(diags, name, text, document.reader.failed_at, diags_cause(&why));
    arena_free(document.trees);
    arena_free(document.reader.scratch);
    arena_free(outline);
    memory_use_for(outer);
    return ok ? document.state : NULL;
}

struct cstrs state_scan_provider_sources(struct arena *arena, struct str text)
{
    struct map seen = {0};
    struct cstrs sources = {0};
    struct str before, source;
    struct provider_source parts;

    while (str_cut(text, STR("provider[\\\""), &before, &text) &&
           str_cut(text, STR("\\\"]"), &source, &text)) {
        /* An attribute may quote anything, and a short source names no host. */
        if (map_get_str(&seen, source) ||
            !provider_source_parse(arena, str_to_cstr(arena, source), NO_RANGE, &parts, NULL) ||
            !parts.host)
            continue;
        map_put_str(arena, &seen, source, source.ptr);
        VEC_PUSH(arena, &sources, str_to_cstr(arena, source));
    }
    cstrs_sort_unique(&sources);
    return sources;
}
