/* Decodes `lookups` blocks. */
#include "funcs/support/pattern.h"
#include "rules/read/reader.h"

static const struct expr **member_named(struct finder *finder, const char *key)
{
    return cstr_equal(key, "literal")      ? &finder->literal
           : cstr_equal(key, "planned")    ? &finder->planned
           : cstr_equal(key, "found")      ? &finder->found
           : cstr_equal(key, "overwrites") ? &finder->overwrites
           : cstr_equal(key, "unique")     ? &finder->unique
                                           : NULL;
}

/* The user's files are read first, and so replace built-in rows. */
static void read_finder(struct reader *reader, const struct attribute *row)
{
    static const char shape[] =
        "an object with any of literal, planned, found, unique and overwrites";
    struct finder finder = {.file = reader->file};
    struct expr_pairs pairs = {0};

    if (!expr_as_map(reader->arena, row->expr, &pairs))
        report_invalid(reader, row, shape);
    VEC_EACH (pair, &pairs) {
        const struct expr **member =
            member_named(&finder, expr_as_keyword(reader->arena, pair->key));
        if (member)
            *member = pair->value;
        else
            report_invalid(reader, row, shape);
    }
    const struct finder *earlier = map_get(&reader->book->finders, row->name);
    if (!earlier)
        map_put(reader->arena, &reader->book->finders, row->name, CLONE(reader->arena, &finder));
    else if (earlier->file->built_in == reader->file->built_in)
        report_duplicate(reader, row->name_range, "look-up", row->name);
}

static void read_absence(struct reader *reader, const char *prefix, const struct attribute *absent)
{
    const char *pattern = argument_text(reader->arena, absent, reader->diags);

    if (pattern && !reader->file->built_in && !pattern_keep(str_from(pattern), NULL))
        report_invalid(reader, absent, "a regular expression");
    else if (!map_get(&reader->book->absences, prefix))
        map_put(reader->arena, &reader->book->absences, prefix, pattern);
}

void read_lookups(struct reader *reader, const struct block *block)
{
    struct body_content content = body_attributes(reader->arena, block->body, reader->diags);

    VEC_EACH (row, &content.attributes) {
        if (cstr_equal((*row)->name, "absent"))
            read_absence(reader, block->labels.items[0], *row);
        else
            read_finder(reader, *row);
    }
}
