/* config: the tree of modules. It lasts for the whole command and never changes once loaded. */
#ifndef TUFF_CONFIG_CONFIG_H
#define TUFF_CONFIG_CONFIG_H

#include "config/module.h"
#include "value/convert.h"

enum { CONFIG_MAX_DEPTH = 100, CONFIG_MAX_CALLS = 500000 };

/* One module call. Calls of the same folder share their `module`. */
struct config_node {
    const struct config_node *parent;
    const struct call_decl *call;   /* NULL for the root */
    const struct module_addr *addr; /* without keys */
    const struct module *module;
    const char *version; /* of a registry module, or NULL */
    struct map children; /* of struct config_node, by call name */
};

struct settings_file {
    const struct body *body;
    const char *pack; /* the name of the `rules` block that brought it, or NULL */
};

struct config {
    const struct config_node *root;
    VEC(const struct config_node *) nodes; /* parents before children */
    VEC(const struct source_file *) files; /* all that was read, for a saved plan */
    VEC(struct settings_file) settings;    /* *.tuff.hcl: the packs', then the root's, by name */
};

struct module_location {
    const char *dir;
    const char *version;
};

struct config_loader {
    /* Says where a call with a remote source is installed. False after reporting. */
    bool (*locate)(void *context, const struct module_addr *addr, const struct call_decl *call,
                   struct module_location *location, struct diags *diags);
    /* The same for a `rules` block. */
    bool (*locate_pack)(void *context, const struct call_decl *pack,
                        struct module_location *location, struct diags *diags);
    /* The registry host for a short provider source. */
    const char *(*provider_host)(void *context, const char *namespace, const char *type);
    /*
     * Adds the given values of the root's variables, as const struct input_value by name.
     * Called at most once, and only if a module's source or version needs one. False after
     * reporting.
     */
    bool (*const_inputs)(void *context, const struct module *root, struct map *inputs);
    void *context;
    const char *query_dir; /* the folder whose *.tfquery.hcl files count too, or NULL */
    /* If set: const struct source_file by name, to read instead of the disk. */
    const struct map *snapshot;
};

/* Reports every independent error, and returns NULL if there was any. */
const struct config *config_load(struct arena *arena, const struct config_loader *loader,
                                 const char *dir, struct diags *diags);

/* Only the backend block of `dir`, or NULL, reading as little as it can. False after reporting. */
bool config_load_backend(struct arena *arena, const char *dir, const struct backend_decl **backend,
                         struct diags *diags);

/* A `variable` block that belongs to no module, as in a test file. Never NULL. */
const struct variable_decl *config_decode_variable(struct arena *arena, const struct block *block,
                                                   struct diags *diags);

/* Reports `removed` blocks whose object is still declared. That fails a plan, not `validate`. */
void config_check_removed(const struct config *config, struct diags *diags);

/* The node for a module address, ignoring its keys, or NULL. */
const struct config_node *config_find(const struct config *config, const struct module_addr *addr);
const struct resource_decl *module_find_resource(const struct module *module,
                                                 enum resource_mode mode, const char *type,
                                                 const char *name);

/* What picks an instance of a provider block with for_each. */
struct provider_key {
    const struct expr *expr;             /* NULL if the block has none */
    const struct config_node *passed_to; /* whose call it is written in; NULL for the user's own */
};

/* The configuration that a provider reference leads to, through inheritance and `providers`. */
struct resolved_provider {
    const struct provider_addr *addr;
    const struct config_node *node;   /* where it is configured */
    const struct provider_decl *decl; /* NULL for the root's implied empty configuration */
    struct provider_key key;
};

/* False after reporting that there is no such configuration. */
bool config_resolve_provider(struct arena *arena, const struct config_node *node,
                             struct provider_ref ref, struct resolved_provider *resolved,
                             struct diags *diags);

/* `value` with the type's defaults filled in, converted. */
const struct value *variable_convert(struct arena *arena, const struct variable_decl *variable,
                                     const struct value *value, struct diags *why);

/* A value for a root variable, before conversion and defaults. */
struct input_value {
    const char *name;
    const struct value *value;
    struct range range;      /* in a variables file, if that is where it came from */
    const struct expr *expr; /* what is written there, if that is a constant; or NULL */
};

#endif
