#include "workdir/encryption/methods.h"

#include "config/arguments.h"
#include "config/early.h"
#include "hcl/eval/eval.h"
#include "state/keys/keys.h"
#include "value/marks.h"

enum { LONGEST_CHAIN = 100 };

static const char invalid[] = "Invalid encryption configuration";

static const struct key_provider_type *const provider_types[] = {
    &key_provider_pbkdf2, &key_provider_aws_kms, &key_provider_external};

static const struct map *root_inputs(void *context, const struct module *root)
{
    struct method_reader *reader = context;

    if (!reader->have_inputs)
        reader->have_inputs =
            workdir_gather_inputs(reader->workdir, root, INPUTS_EARLY, &reader->inputs);
    return reader->have_inputs ? &reader->inputs : NULL;
}

static const struct value *ask(void *context, const struct variable_decl *variable)
{
    struct method_reader *reader = context;
    const struct input_value *input = workdir_ask_variable(reader->workdir, variable);

    map_put(reader->workdir->arena, &reader->inputs, variable->name, input);
    return input ? input->value : NULL;
}

/* The same place, but its line is not quoted, since a passphrase may be on it. */
static struct range unquoted(struct arena *arena, struct range range)
{
    struct source_file *file = CLONE(arena, range.file);

    file->secret = true;
    range.file = file;
    return range;
}

/* The result has no marks, so no message may show it. */
static const struct value *evaluate(struct method_reader *reader, const struct expr *expr,
                                    const struct binding *bindings)
{
    struct workdir *workdir = reader->workdir;
    struct early early = {.arena = workdir->arena,
                          .diags = workdir->diags,
                          .summary = invalid,
                          .subject = "The encryption block",
                          .workspace = workdir_workspace(workdir),
                          .inputs = root_inputs,
                          .ask = ask,
                          .bindings = bindings,
                          .context = reader};

    if (!early_is_needed(workdir->arena, expr))
        return eval_constant(workdir->arena, expr, workdir->diags);
    if (!reader->root)
        reader->root = early_load_root(workdir->arena, ".", workdir->diags);
    const struct value *value = reader->root ? early_evaluate(&early, reader->root, expr) : NULL;
    if (value && !value_is_wholly_known(value))
        return diag_fail_null(workdir->diags, unquoted(workdir->arena, expr_range(expr)), invalid,
                              "This value must be known before there is a plan.");
    return value ? value_unmark_deep(workdir->arena, value, MARKS_ALL) : NULL;
}

/* What `key_provider` is in an expression: each provider's address, by type and name. */
static const struct value *provider_addresses(const struct method_reader *reader)
{
    struct arena *arena = reader->workdir->arena;
    struct value_entry types[COUNT_OF(provider_types)];

    for (size_t i = 0; i < COUNT_OF(provider_types); i++) {
        const char *prefix = cstr_format(arena, "key_provider.%s.", provider_types[i]->name);
        struct value_entries names = {0};
        MAP_EACH (const struct encryption_part *, part, &reader->parts)
            if (cstr_starts_with(part->address, prefix))
                VEC_PUSH(
                    arena, &names,
                    {str_from(part->block->labels.items[1]), value_cstr(arena, part->address)});
        types[i] = (struct value_entry){str_from(provider_types[i]->name),
                                        value_object(arena, names.items, names.len)};
    }
    return value_object(arena, types, COUNT_OF(types));
}

/* The arguments in `body`, as an object for arguments_decode(). */
static const struct value *read_arguments(struct method_reader *reader, const struct body *body,
                                          const struct backend_argument *table)
{
    struct arena *arena = reader->workdir->arena;
    struct diags *diags = reader->workdir->diags;
    struct value_entries entries = {0};
    size_t errors = diags->errors;

    for (const struct backend_argument *argument = table; argument->name; argument++) {
        if (!argument->is_block)
            continue;
        const struct body_spec spec = {.blocks = BLOCKS({argument->name})};
        struct body_content content = body_content(arena, body, &spec, &body, diags);
        VEC_EACH (block, &content.blocks)
            VEC_PUSH(arena, &entries,
                     {str_from(argument->name),
                      read_arguments(reader, (*block)->body, argument->nested)});
    }
    struct body_content content = body_attributes(arena, body, diags);
    VEC_EACH (attribute, &content.attributes)
        VEC_PUSH(arena, &entries,
                 {str_from((*attribute)->name), evaluate(reader, (*attribute)->expr, NULL)});
    return diags->errors == errors ? value_object(arena, entries.items, entries.len) : NULL;
}

static bool check_provider(struct method_reader *reader, const struct key_provider *provider,
                           struct range range)
{
    struct diags why = {.arena = provider->arena};

    provider->type->check(provider, &why);
    MAP_EACH (const struct key_provider *, other, &reader->providers)
        if (cstr_equal(other->meta_name, provider->meta_name))
            diag_set_cause(&why, "%s has the same encrypted_metadata_alias", other->address);
    return !why.errors || diag_fail(reader->workdir->diags, range, invalid,
                                    "%s cannot be used: %s.", provider->address, diags_cause(&why));
}

static struct key_provider *provider_named_by(struct method_reader *reader, const struct expr *expr,
                                              unsigned depth);

static struct key_provider *read_provider(struct method_reader *reader,
                                          const struct encryption_part *part, unsigned depth)
{
    struct arena *arena = reader->workdir->arena;
    struct diags *diags = reader->workdir->diags;
    struct range range = unquoted(arena, part->block->range);
    struct key_provider model = {.arena = arena, .address = part->address};
    const struct body *rest;
    size_t errors = diags->errors;

    for (size_t i = 0; i < COUNT_OF(provider_types); i++)
        if (cstr_equal(provider_types[i]->name, part->block->labels.items[0]))
            model.type = provider_types[i];
    ENSURE(model.type);
    const struct body_spec spec = {
        ATTRIBUTES({"encrypted_metadata_alias"}, {model.type->chains ? "chain" : NULL})};
    struct body_content own = body_content(arena, part->body, &spec, &rest, diags);
    const char *alias =
        argument_text(arena, content_attribute(&own, "encrypted_metadata_alias"), diags);
    const struct expr *chain = content_expr(&own, "chain");
    const struct value *given = read_arguments(reader, rest, model.type->arguments);

    model.meta_name = alias && *alias ? alias : part->address;
    model.chain = chain ? provider_named_by(reader, chain, depth + 1) : NULL;
    model.config =
        given ? arguments_decode(arena, model.type->arguments, given, range, diags) : NULL;
    if (diags->errors > errors || !check_provider(reader, &model, range))
        return NULL;
    return key_provider_new(&model);
}

static struct key_provider *provider_named_by(struct method_reader *reader, const struct expr *expr,
                                              unsigned depth)
{
    struct arena *arena = reader->workdir->arena;
    const struct binding names = {.name = "key_provider", .value = provider_addresses(reader)};
    const struct value *value = evaluate(reader, expr, &names);

    if (!value)
        return NULL;
    const char *address =
        value_is_present(value) && value->type == &type_string ? value_as_str(value).ptr : "";
    const struct encryption_part *part =
        cstr_starts_with(address, "key_provider.") ? map_get(&reader->parts, address) : NULL;
    struct key_provider *provider = map_get(&reader->providers, address);
    if (provider)
        return provider;
    if (!part || map_get(&reader->begun, address) || depth > LONGEST_CHAIN)
        return diag_fail_null(reader->workdir->diags, unquoted(arena, expr_range(expr)), invalid,
                              part ? "This chain of key providers does not end."
                                   : "This must name a declared key provider, as "
                                     "key_provider.TYPE.NAME.");
    map_put(arena, &reader->begun, part->address, part);
    provider = read_provider(reader, part, depth);
    map_put(arena, &reader->providers, part->address, provider);
    return provider;
}

static bool read_aad(struct method_reader *reader, const struct expr *expr, struct str *aad)
{
    const struct value *value = evaluate(reader, expr, NULL);
    struct buf bytes = {.arena = reader->workdir->arena};

    if (!value || value_is_null(value))
        return value != NULL;
    bool valid = value->type->kind == TYPE_LIST || value->type->kind == TYPE_TUPLE;
    for (size_t i = 0; valid && i < value->count; i++) {
        int64_t byte = -1;
        valid = value->items[i]->type == &type_number && value_to_int64(value->items[i], &byte) &&
                byte >= 0 && byte <= UINT8_MAX;
        buf_putc(&bytes, (char)byte);
    }
    *aad = buf_str(&bytes);
    return valid || diag_fail(reader->workdir->diags, expr_range(expr), invalid,
                              "\"aad\" must be a list of numbers from 0 to 255.");
}

static const struct encryption_part *method_named_by(const struct method_reader *reader,
                                                     const struct expr *expr)
{
    struct arena *arena = reader->workdir->arena;
    const struct traversal *traversal = expr_as_traversal(arena, expr);
    struct cstrs names = {0};

    for (size_t i = 0; traversal && i < traversal->count; i++) {
        const struct traversal_step *step = &traversal->steps[i];
        VEC_PUSH(arena, &names,
                 step->name                        ? step->name
                 : step->key->type == &type_string ? value_as_str(step->key).ptr
                                                   : "");
    }
    const char *address = cstrs_join(arena, &names, ".");
    const struct encryption_part *part = map_get(&reader->parts, address);
    if (part && cstr_starts_with(address, "method."))
        return part;
    return diag_fail_null(reader->workdir->diags, expr_range(expr), invalid,
                          "This must name a declared method, as method.TYPE.NAME.");
}

static bool read_method(struct method_reader *reader, const struct expr *expr,
                        struct encryption_method *method)
{
    const struct encryption_part *part = method_named_by(reader, expr);
    struct diags *diags = reader->workdir->diags;
    size_t errors = diags->errors;

    if (!part)
        return false;
    const struct body_spec plain = {0}, aes_gcm = {ATTRIBUTES({"keys", true}, {"aad"})};
    bool encrypts = cstr_equal(part->block->labels.items[0], "aes_gcm");
    struct body_content content =
        body_content(reader->workdir->arena, part->body, encrypts ? &aes_gcm : &plain, NULL, diags);
    const struct expr *aad = content_expr(&content, "aad");

    *method = (struct encryption_method){.address = part->address};
    if (diags->errors > errors || !encrypts)
        return diags->errors == errors;
    method->keys = provider_named_by(reader, content_expr(&content, "keys"), 0);
    return method->keys && (!aad || read_aad(reader, aad, &method->aad));
}

/* Adds the method of a target or a fallback block, and those of the fallbacks inside it. */
static bool add_methods(struct method_reader *reader, const struct encryption_part *target,
                        const struct body *body, struct range range, struct codec *codec)
{
    struct arena *arena = reader->workdir->arena;
    struct diags *diags = reader->workdir->diags;
    const struct body_spec spec = {ATTRIBUTES({"method"}), BLOCKS({"fallback"})};
    size_t errors = diags->errors;
    struct body_content content = body_content(arena, body, &spec, NULL, diags);
    const struct expr *expr = content_expr(&content, "method");
    struct encryption_method method;

    if (!expr)
        return diag_fail(diags, range, "Missing encryption method",
                         "%s needs a method here, from the configuration or from TF_ENCRYPTION.%s",
                         target->address, target->enforced ? " Its encryption is enforced." : "");
    if (diags->errors > errors || !read_method(reader, expr, &method))
        return false;
    if (target->enforced && !method.keys)
        return diag_fail(diags, expr_range(expr), "Unencrypted method is forbidden",
                         "The %s block has enforced = true, so it cannot use %s.", target->address,
                         method.address);
    VEC_PUSH(arena, &codec->methods, method);
    if (content.blocks.len > 1)
        return diag_fail(diags, content.blocks.items[1]->range, "Duplicate fallback block",
                         "For a further fallback, write it inside the first.");
    return !content.blocks.len || add_methods(reader, target, content.blocks.items[0]->body,
                                              content.blocks.items[0]->range, codec);
}

const struct codec *codec_read(struct method_reader *reader, const struct encryption_part *target)
{
    struct codec *codec = NEW(reader->workdir->arena, struct codec);

    return add_methods(reader, target, target->body, target->block->range, codec) ? codec : NULL;
}
