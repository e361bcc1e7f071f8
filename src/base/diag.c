#include "base/diag.h"

struct diags *diags_new(struct arena *arena)
{
    struct diags *diags = NEW(arena, struct diags);
    diags->arena = arena;
    return diags;
}

static struct diag *add(struct diags *diags, enum severity severity, struct range range,
                        const char *summary, const char *owned_detail)
{
    struct diag *diag = NEW(diags->arena, struct diag);

    diag->severity = severity;
    diag->range = range;
    diag->summary = cstr_copy(diags->arena, summary);
    diag->detail = owned_detail;
    VEC_PUSH(diags->arena, &diags->list, diag);
    diags->errors += severity == SEVERITY_ERROR;
    return diag;
}

struct diag *diag_error(struct diags *diags, struct range range, const char *summary,
                        const char *detail, ...)
{
    va_list args;
    va_start(args, detail);
    const char *text = cstr_vformat(diags->arena, detail, args);
    va_end(args);
    return add(diags, SEVERITY_ERROR, range, summary, text);
}

struct diag *diag_warning(struct diags *diags, struct range range, const char *summary,
                          const char *detail, ...)
{
    va_list args;
    va_start(args, detail);
    const char *text = cstr_vformat(diags->arena, detail, args);
    va_end(args);
    return add(diags, SEVERITY_WARNING, range, summary, text);
}

void diag_set_cause(struct diags *why, const char *clause, ...)
{
    va_list args;

    if (!why)
        return;
    va_start(args, clause);
    const char *text = cstr_vformat(why->arena, clause, args);
    va_end(args);
    if (why->list.len && why->list.items[why->list.len - 1]->only_cause)
        diags_truncate(why, why->list.len - 1);
    add(why, SEVERITY_ERROR, NO_RANGE, "Operation failed", text)->only_cause = true;
}

void diag_add_value(struct diags *diags, struct diag *diag, const char *subject,
                    const char *statement)
{
    VEC_PUSH(diags->arena, &diag->values,
             {cstr_copy(diags->arena, subject), cstr_copy(diags->arena, statement)});
}

struct diag_place diag_place_at(struct range range, const char *name)
{
    return (struct diag_place){.file = range.file->name,
                               .start = source_position(range.file, range.start),
                               .end = source_position(range.file, range.end),
                               .name = name};
}

struct diag_places diag_all_places(struct arena *arena, const struct diag *diag)
{
    struct diag_places places = {0};

    VEC_APPEND(arena, &places, &diag->places);
    if (diag->range.file)
        VEC_PUSH(arena, &places, diag_place_at(diag->range, NULL));
    return places;
}

struct diag *diags_add_copy(struct diags *diags, const struct diag *diag)
{
    struct diag *copy = add(diags, diag->severity, diag->range, diag->summary,
                            cstr_copy(diags->arena, diag->detail));

    copy->kind = diag->kind;
    copy->address = cstr_copy(diags->arena, diag->address);
    copy->finding = cstr_copy(diags->arena, diag->finding);
    VEC_EACH (value, &diag->values)
        diag_add_value(diags, copy, value->subject, value->statement);
    VEC_EACH (each, &diag->places) {
        struct diag_place place = *each;
        place.file = cstr_copy(diags->arena, place.file);
        place.name = cstr_copy(diags->arena, place.name);
        VEC_PUSH(diags->arena, &copy->places, place);
    }
    return copy;
}

void diags_append(struct diags *diags, const struct diags *more)
{
    VEC_EACH (diag, &more->list)
        diags_add_copy(diags, *diag);
}

const struct diag *diags_first_error(const struct diags *diags)
{
    VEC_EACH (diag, &diags->list)
        if ((*diag)->severity == SEVERITY_ERROR)
            return *diag;
    BUG("a failure was not reported");
}

const char *diags_cause(const struct diags *diags)
{
    if (!diags->errors)
        return "no cause is known"; /* a poor message does less harm than a crash in an apply */
    struct str detail = str_from(diags_first_error(diags)->detail);

    detail.len -= str_ends_with(detail, STR("."));
    return str_to_cstr(diags->arena, detail);
}

void diags_truncate(struct diags *diags, size_t count)
{
    while (diags->list.len > count)
        diags->errors -= diags->list.items[--diags->list.len]->severity == SEVERITY_ERROR;
}

static int compare_text(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

static int diag_order(const void *left, const void *right)
{
    const struct diag *a = *(const struct diag *const *)left;
    const struct diag *b = *(const struct diag *const *)right;
    int order = (int)b->severity - (int)a->severity; /* errors last, nearest the prompt */

    if (!order)
        order = compare_text(a->range.file ? a->range.file->name : NULL,
                             b->range.file ? b->range.file->name : NULL);
    if (!order)
        order = (a->range.start > b->range.start) - (a->range.start < b->range.start);
    if (!order)
        order = compare_text(a->address, b->address);
    if (!order)
        order = compare_text(a->summary, b->summary);
    if (!order)
        order = compare_text(a->detail, b->detail);
    for (size_t i = 0; !order && i < a->values.len && i < b->values.len; i++)
        order = compare_text(a->values.items[i].statement, b->values.items[i].statement);
    return order;
}

void diags_sort(struct diags *diags)
{
    struct diag **items = diags->list.items;
    size_t kept = 0;

    VEC_SORT(&diags->list, diag_order);
    for (size_t i = 0; i < diags->list.len; i++) {
        if (kept && diag_order(&items[kept - 1], &items[i]) == 0)
            diags->errors -= items[i]->severity == SEVERITY_ERROR;
        else
            items[kept++] = items[i];
    }
    diags->list.len = kept;
}
