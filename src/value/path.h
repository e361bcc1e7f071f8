/*
 * path: the way from a value to one inside it.
 *
 * A path is its last step, linked to the steps before; NULL is the value itself. A recursive walk
 * can therefore keep its path on the stack, and call path_copy() only for one that it keeps.
 */
#ifndef TUFF_VALUE_PATH_H
#define TUFF_VALUE_PATH_H

#include "base/str.h"
#include "base/vec.h"

struct value;

enum path_kind { PATH_ATTR, PATH_KEY, PATH_INDEX, PATH_ELEMENT };

struct path {
    const struct path *parent;
    enum path_kind kind;
    union {
        struct str name;             /* PATH_ATTR of an object, PATH_KEY of a map */
        int64_t index;               /* PATH_INDEX of a list or tuple */
        const struct value *element; /* PATH_ELEMENT of a set */
    };
};

struct paths VEC_OF(const struct path *);

/* These keep `parent` and copy `name`. */
const struct path *path_attr(struct arena *arena, const struct path *parent, struct str name);
const struct path *path_key(struct arena *arena, const struct path *parent, struct str name);
const struct path *path_index(struct arena *arena, const struct path *parent, int64_t index);

const struct path *path_copy(struct arena *arena, const struct path *path);
struct paths paths_copy(struct arena *arena, const struct paths *paths);

/* Each step, outermost first. */
struct paths path_steps(struct arena *arena, const struct path *path);

/* An attribute and a key of the same name are equal, as they are in expressions. */
bool path_equal(const struct path *a, const struct path *b);
bool path_starts_with(const struct path *path, const struct path *prefix);
bool paths_contain(const struct paths *paths, const struct path *path);

/* The value at `path`, or NULL if absent or under a null. Under an unknown it is unknown.
 * It carries the marks of the containers on the way. */
const struct value *path_get(struct arena *arena, const struct value *root,
                             const struct path *path);

/* False if it has `map.key` or `object["name"]`, where a resource's lifecycle finds nothing. */
bool path_is_spelled_by_type(struct arena *arena, const struct value *root,
                             const struct path *path);

/* `root` with the value at `path` replaced; `root` itself if there is no such place. */
const struct value *path_set(struct arena *arena, const struct value *root, const struct path *path,
                             const struct value *replacement);

/* `roles[0].tags["a"]`, without a leading dot. Set elements are shown as `[...]`. */
const char *path_describe(struct arena *arena, const struct path *path);

#endif
