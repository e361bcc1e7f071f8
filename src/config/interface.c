/* `variable` and `output` blocks: a module's interface. */
#include "config/loading.h"
#include "hcl/eval/eval.h"
#include "value/convert.h"

static const struct body_spec variable_spec = {
    ATTRIBUTES({"description"}, {"default"}, {"type"}, {"sensitive"}, {"ephemeral"}, {"nullable"},
               {"const"}, {"deprecated"}),
    BLOCKS({"validation"}),
};

static const struct body_spec output_spec = {
    ATTRIBUTES({"description"}, {"value", true}, {"type"}, {"depends_on"}, {"sensitive"},
               {"ephemeral"}, {"deprecated"}),
    BLOCKS({"precondition"}, {"postcondition"}),
};

static const char *text_of(struct loading *loading, const struct body_content *content,
                           const char *name)
{
    return argument_text(loading->arena, content_attribute(content, name), loading->diags);
}

static bool flag_of(struct loading *loading, const struct body_content *content, const char *name,
                    bool fallback)
{
    return argument_flag(loading->arena, content_attribute(content, name), fallback,
                         loading->diags);
}

static const struct type *decode_type(struct loading *loading, const struct expr *expr,
                                      const struct type_defaults **defaults)
{
    if (expr_is_quoted(expr))
        return diag_fail_null(loading->diags, expr_range(expr), "Invalid quoted type constraints",
                              "A type is written without quotes, as in string or list(string).");

    const char *keyword = expr_as_keyword(loading->arena, expr);
    if (cstr_equal(keyword, "list"))
        return &type_list_of_dynamic;
    if (cstr_equal(keyword, "map"))
        return &type_map_of_dynamic;
    return typeexpr_parse(loading->arena, expr, defaults, loading->diags);
}

static void check_variable_name(struct loading *loading, const struct variable_decl *variable)
{
    static const char *const reserved[] = {"source",     "version",  "providers", "count",
                                           "for_each",   "provider", "lifecycle", "locals",
                                           "depends_on", "_"};

    check_identifier(variable->name, "variable name", variable->range, loading->diags);
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (cstr_equal(variable->name, reserved[i]))
            diag_error(loading->diags, variable->range, "Invalid variable name",
                       "\"%s\" has a meaning of its own in a module block, so no variable can have "
                       "that name.",
                       variable->name);
}

const struct value *variable_convert(struct arena *arena, const struct variable_decl *variable,
                                     const struct value *value, struct diags *why)
{
    if (variable->defaults && !value_is_null(value))
        value = type_defaults_apply(arena, variable->defaults, value);
    return value_convert(arena, value, variable->type, why);
}

/* An override that changes only the type gets the default as the earlier type has made it. */
static const struct value *as_before_overrides(struct loading *loading,
                                               const struct declaration *declaration,
                                               const struct expr *expr, const struct value *value)
{
    const struct body_spec spec = {.attributes = ATTRIBUTES({"type"}, {"default"})};
    struct loading quiet = {.arena = loading->arena, .diags = diags_new(loading->arena)};
    struct declaration earlier = *declaration;
    const struct body *rest;

    for (size_t count = 0; count < declaration->overrides.len; count++) {
        earlier.overrides.len = count;
        struct body_content content = body_content(
            quiet.arena, declaration_body(quiet.arena, &earlier), &spec, &rest, quiet.diags);
        const struct expr *type = content_expr(&content, "type");
        struct variable_decl then = {0};
        if (type && content_expr(&content, "default") == expr)
            then.type = decode_type(&quiet, type, &then.defaults);

        const struct value *converted =
            then.type ? variable_convert(quiet.arena, &then, value, NULL) : NULL;
        value = converted ? converted : value;
    }
    return value;
}

/* As in Terraform, an override's type does not replace the defaults of optional attributes. */
static const struct type_defaults *defaults_before_overrides(struct arena *arena,
                                                             const struct declaration *declaration)
{
    const struct body_spec spec = {.attributes = ATTRIBUTES({"type"})};
    struct loading quiet = {.arena = arena, .diags = diags_new(arena)};
    const struct type_defaults *defaults = NULL;
    const struct body *rest;
    struct body_content content =
        body_content(arena, declaration->block->body, &spec, &rest, quiet.diags);

    if (content_expr(&content, "type"))
        decode_type(&quiet, content_expr(&content, "type"), &defaults);
    return defaults;
}

static void decode_default(struct loading *loading, const struct declaration *declaration,
                           const struct expr *expr, const struct type_defaults *beside,
                           struct variable_decl *variable)
{
    static const char summary[] = "Invalid default value for variable";
    const struct value *value = eval_constant(loading->arena, expr, loading->diags);
    struct diags why = {.arena = loading->arena};

    if (!value)
        return;
    if (beside && !value_is_null(value))
        value = type_defaults_apply(loading->arena, beside, value);
    if (declaration->overrides.len)
        value = as_before_overrides(loading, declaration, expr, value);
    variable->default_value = variable_convert(loading->arena, variable, value, &why);
    if (!variable->default_value)
        diag_error(loading->diags, expr_range(expr), summary,
                   "This default does not fit the variable's type: %s.", diags_cause(&why));
    else if (!variable->nullable && value_is_null(value))
        diag_error(loading->diags, expr_range(expr), summary,
                   "A variable with nullable = false cannot default to null.");
}

static void check_validation(struct loading *loading, const struct variable_decl *variable,
                             const struct condition *validation)
{
    struct traversals references = {0};

    expr_traversals(loading->arena, validation->test, &references);
    VEC_EACH (each, &references) {
        const struct traversal *reference = *each;
        if (reference->count > 1 && cstr_equal(reference->steps[0].name, "var") &&
            cstr_equal(reference->steps[1].name, variable->name))
            return;
    }
    diag_error(loading->diags, expr_range(validation->test),
               "Invalid variable validation condition",
               "This condition never looks at var.%s, so it cannot validate it.", variable->name);
}

static void check_constant(struct loading *loading, const struct variable_decl *variable)
{
    if (variable->constant && variable->sensitive)
        diag_error(
            loading->diags, variable->range, "Const variable cannot be sensitive",
            "A const variable's value may show in module sources, so it cannot be sensitive.");
    if (variable->constant && variable->ephemeral)
        diag_error(
            loading->diags, variable->range, "Const variable cannot be ephemeral",
            "A const variable's value must stay the same from init to apply, so it cannot be "
            "ephemeral.");
}

void decode_variable(struct loading *loading, const struct declaration *declaration)
{
    struct arena *arena = loading->arena;
    struct body_content content = body_content(arena, declaration_body(arena, declaration),
                                               &variable_spec, NULL, loading->diags);
    const struct expr *type_expr = content_expr(&content, "type");
    struct variable_decl *variable = NEW(arena, struct variable_decl);

    *variable = (struct variable_decl){
        .name = declaration->block->labels.items[0],
        .description = text_of(loading, &content, "description"),
        .sensitive = flag_of(loading, &content, "sensitive", false),
        .ephemeral = flag_of(loading, &content, "ephemeral", false),
        .nullable = flag_of(loading, &content, "nullable", true),
        .constant = flag_of(loading, &content, "const", false),
        .deprecated = text_of(loading, &content, "deprecated"),
        .range = declaration->block->range,
    };
    check_variable_name(loading, variable);
    check_constant(loading, variable);

    const struct type *type =
        type_expr ? decode_type(loading, type_expr, &variable->defaults) : NULL;
    variable->type = type ? type : &type_dynamic;
    variable->literal = !type || type_is_primitive(type);

    const struct expr *default_expr = content_expr(&content, "default");
    const struct type_defaults *beside = NULL; /* those that an override writes with its default */
    if (type && declaration->overrides.len) {
        if (default_expr && expr_range(default_expr).file == expr_range(type_expr).file)
            beside = variable->defaults;
        variable->defaults = defaults_before_overrides(arena, declaration);
    }
    if (default_expr)
        decode_default(loading, declaration, default_expr, beside, variable);

    VEC_EACH (block, &content.blocks)
        read_condition(arena, *block, &variable->validations, loading->diags);
    VEC_EACH (validation, &variable->validations)
        check_validation(loading, variable, validation);
    map_put(arena, &loading->module->variables, variable->name, variable);
}

const struct variable_decl *config_decode_variable(struct arena *arena, const struct block *block,
                                                   struct diags *diags)
{
    struct module holder = {0};

    decode_variable(&(struct loading){.arena = arena, .diags = diags, .module = &holder},
                    &(struct declaration){.block = block});
    return map_get(&holder.variables, block->labels.items[0]);
}

void decode_output(struct loading *loading, const struct declaration *declaration)
{
    struct arena *arena = loading->arena;
    struct body_content content = body_content(arena, declaration_body(arena, declaration),
                                               &output_spec, NULL, loading->diags);
    struct output_decl *output = NEW(arena, struct output_decl);

    *output = (struct output_decl){
        .name = declaration->block->labels.items[0],
        .description = text_of(loading, &content, "description"),
        .expr = content_expr(&content, "value"),
        .sensitive = flag_of(loading, &content, "sensitive", false),
        .ephemeral = flag_of(loading, &content, "ephemeral", false),
        .deprecated = text_of(loading, &content, "deprecated"),
        .depends_on =
            argument_references(arena, content_attribute(&content, "depends_on"), loading->diags),
        .range = declaration->block->range,
    };
    check_identifier(output->name, "output name", output->range, loading->diags);
    if (output->deprecated)
        output->deprecated_range = content_attribute(&content, "deprecated")->range;
    if (content_expr(&content, "type"))
        output->type = decode_type(loading, content_expr(&content, "type"), &output->defaults);

    VEC_EACH (block, &content.blocks) {
        if (cstr_equal((*block)->type, "precondition"))
            read_condition(arena, *block, &output->preconditions, loading->diags);
        else
            diag_error(loading->diags, (*block)->range, "Postconditions are not allowed",
                       "An output can have preconditions only.");
    }
    map_put(arena, &loading->module->outputs, output->name, output);
}
