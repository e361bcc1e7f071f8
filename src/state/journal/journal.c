#include "state/journal/journal.h"

#include <stdio.h>
#include <zlib.h>

#include "base/encoding.h"
#include "state/encryption/codec.h"
#include "state/file/object_json.h"

enum { SUM_DIGITS = 8, PAYLOAD_START = SUM_DIGITS + 1 };
enum { RECORD_DEPTH = 4 }; /* down to the members of an instance */

static void format_sum(char digits[PAYLOAD_START], struct str payload)
{
    snprintf(digits, PAYLOAD_START, "%08x",
             (unsigned)crc32_z(0, (const Bytef *)payload.ptr, payload.len));
}

static struct json_writer begin_record(struct buf *out)
{
    struct json_writer json = {.out = out};

    buf_repeat(out, ' ', PAYLOAD_START);
    json_begin_object(&json);
    return json;
}

static struct str end_record(struct json_writer *json)
{
    char digits[PAYLOAD_START];

    json_end_object(json);
    format_sum(digits, str_skip(buf_str(json->out), PAYLOAD_START));
    memcpy(json->out->data, digits, SUM_DIGITS);
    buf_putc(json->out, '\n');
    return buf_str(json->out);
}

struct str journal_format_header(struct arena *arena, const struct journal_header *header)
{
    struct buf out = {.arena = arena};
    struct json_writer json = begin_record(&out);

    json_field_int(&json, "version", JOURNAL_VERSION);
    json_field_cstr(&json, "id", header->id);
    json_field_cstr(&json, "lineage", header->lineage);
    json_field_int(&json, "serial", header->serial);
    return end_record(&json);
}

struct str journal_format_intent(struct arena *arena, const struct state_intent *intent)
{
    struct buf out = {.arena = arena};
    struct json_writer json = begin_record(&out);

    json_key(&json, "intent");
    intent_write(&json, intent);
    return end_record(&json);
}

static void write_put(struct json_writer *json, struct arena *arena,
                      const struct state_object *object)
{
    json_begin_object(json);
    json_field_cstr(json, "address", object->addr->text);
    json_field_cstr(json, "provider", object->provider->text);
    if (object->held.len) {
        json_key(json, "held");
        json_raw(json, object->held);
    }
    json_key(json, "instance");
    object_write(json, arena, object);
    json_end_object(json);
}

struct str journal_format_edit(struct arena *arena, const struct journal_edit *edit)
{
    struct buf out = {.arena = arena};
    struct json_writer json = begin_record(&out);

    json_field_array(&json, "settled");
    VEC_EACH (id, &edit->settled)
        json_cstr(&json, *id);
    json_end_array(&json);
    if (edit->remove) {
        json_field_object(&json, "remove");
        place_write(&json, edit->remove->addr, edit->remove->deposed);
        json_end_object(&json);
    }
    json_field_array(&json, "put");
    VEC_EACH (object, &edit->put)
        write_put(&json, arena, *object);
    json_end_array(&json);
    if (edit->was.len) {
        json_field_array(&json, "was");
        VEC_EACH (object, &edit->was)
            write_put(&json, arena, *object);
        json_end_array(&json);
    }
    return end_record(&json);
}

/* To the first release, this is an edit that does nothing. */
struct str journal_format_stored(struct arena *arena, int64_t edits)
{
    struct buf out = {.arena = arena};
    struct json_writer json = begin_record(&out);

    json_field_array(&json, "settled");
    json_end_array(&json);
    json_field_array(&json, "put");
    json_end_array(&json);
    json_field_int(&json, "stored", edits);
    return end_record(&json);
}

struct str journal_seal(struct arena *arena, const struct codec *codec, struct str record)
{
    struct buf out = {.arena = arena};

    if (!codec_encrypts(codec))
        return record;
    struct json_writer json = begin_record(&out);
    json_field_int(&json, "version", SEALED_JOURNAL_VERSION);
    codec_seal(codec, &json, record);
    return end_record(&json);
}

void journal_edit_apply(const struct journal_edit *edit, struct state *state)
{
    VEC_EACH (id, &edit->settled)
        if (map_get(&state->intents, *id))
            map_put(state->arena, &state->intents, *id, NULL);
    if (edit->remove)
        state_remove(state, edit->remove->addr, edit->remove->deposed);
    VEC_EACH (object, &edit->put)
        state_put(state, *object);
}

static bool is_whole(struct str line)
{
    char digits[PAYLOAD_START];

    if (line.len <= PAYLOAD_START)
        return false;
    format_sum(digits, str_skip(line, PAYLOAD_START));
    return memcmp(digits, line.ptr, SUM_DIGITS) == 0 && utf8_find_invalid(line) == STR_NOT_FOUND;
}

/* NULL unless the line is a whole record. */
static const struct json *parse_record(struct arena *arena, struct str line)
{
    return is_whole(line)
               ? json_parse_shallow(arena, str_skip(line, PAYLOAD_START), RECORD_DEPTH, NULL)
               : NULL;
}

bool journal_unseal(struct arena *arena, const struct codec *codec, struct str *text,
                    struct diags *why)
{
    struct buf plain = {.arena = arena};
    struct str line, rest = *text;

    for (bool more = true; more;) {
        more = str_cut(rest, STR("\n"), &line, &rest);
        struct opened opened = {0};
        if (is_whole(line) &&
            !codec_open(arena, codec, str_skip(line, PAYLOAD_START), &opened, why))
            return false;
        /* Only a line that was sealed has its own end. */
        bool was_sealed = str_ends_with(opened.plain, STR("\n"));
        buf_add(&plain, was_sealed ? opened.plain : line);
        if (more && !was_sealed)
            buf_putc(&plain, '\n');
    }
    *text = buf_str(&plain);
    return true;
}

static const struct state_object *read_put(struct state_reader *reader, const struct json *item)
{
    const struct resource_addr *addr = reader_address(reader, item);
    const struct provider_addr *provider = reader_provider(reader, item);
    const struct json *held = json_get(item, "held");
    struct state_object *object =
        addr && provider ? object_read(reader, json_get(item, "instance"), addr, provider) : NULL;

    if (object && held)
        object->held = reader_compact(reader, held);
    return object;
}

static struct journal_place *find_place(struct arena *arena, struct journal_replay *replay,
                                        const struct resource_addr *addr, const char *deposed)
{
    const char *key = deposed ? cstr_format(arena, "%s %s", addr->text, deposed) : addr->text;
    struct journal_place *place = map_get(&replay->places, key);

    if (!place) {
        place = NEW(arena, struct journal_place);
        *place = (struct journal_place){.addr = addr, .deposed = cstr_copy(arena, deposed)};
        map_put(arena, &replay->places, key, place);
    }
    return place;
}

static void note_edit(struct arena *arena, struct journal_replay *replay,
                      const struct journal_edit *edit)
{
    struct journal_place *place;

    replay->edits++;
    VEC_EACH (object, &edit->was) {
        place = find_place(arena, replay, (*object)->addr, (*object)->deposed);
        place->existed = true;
        place->before = *object;
    }
    if (edit->remove) {
        place = find_place(arena, replay, edit->remove->addr, edit->remove->deposed);
        VEC_PUSH(arena, &place->versions, {replay->edits, NULL});
    }
    VEC_EACH (object, &edit->put) {
        place = find_place(arena, replay, (*object)->addr, (*object)->deposed);
        VEC_PUSH(arena, &place->versions, {replay->edits, *object});
    }
}

static void replay_edit(struct state_reader *reader, const struct json *record,
                        struct journal_replay *replay, struct state *state)
{
    const struct json *was = reader_member(reader, record, "was", JSON_ARRAY);
    const struct json *settled = reader_member(reader, record, "settled", JSON_ARRAY);
    const struct json *remove = reader_member(reader, record, "remove", JSON_OBJECT);
    const struct json *put = reader_member(reader, record, "put", JSON_ARRAY);
    struct state_object place = {0};
    struct journal_edit edit = {.remove = remove ? &place : NULL};

    if (!settled || !put) {
        reader_fail(reader, NULL, "a record is neither an intent nor an edit");
        return;
    }
    for (size_t i = 0; i < settled->count; i++)
        if (settled->items[i].kind == JSON_STRING)
            VEC_PUSH(reader->scratch, &edit.settled, settled->items[i].string.ptr);
    if (remove) {
        place.addr = reader_address(reader, remove);
        place.deposed = json_get_cstr(remove, "deposed");
    }
    for (size_t i = 0; i < put->count; i++)
        VEC_PUSH(reader->scratch, &edit.put, read_put(reader, &put->items[i]));
    for (size_t i = 0; was && i < was->count; i++)
        VEC_PUSH(reader->scratch, &edit.was, read_put(reader, &was->items[i]));
    if (reader->why->errors)
        return;
    journal_edit_apply(&edit, state);
    note_edit(state->arena, replay, &edit);
}

static void replay_intent(const struct state_intent *intent, struct journal_replay *replay,
                          struct state *state)
{
    struct journal_place *place = find_place(state->arena, replay, intent->addr, intent->deposed);

    /* The first release wrote no "was". */
    place->existed |= !place->versions.len && intent->operation != OPERATION_CREATE;
    map_put(state->arena, &state->intents, intent->id, intent);
}

static void replay_record(struct state_reader *reader, const struct json *record,
                          struct journal_replay *replay, struct state *state)
{
    const struct json *item = json_get(record, "intent");
    const struct state_intent *intent = item ? intent_read(reader, item) : NULL;

    if (intent)
        replay_intent(intent, replay, state);
    else if (json_get(record, "stored"))
        replay->stored_edits = json_get_int(record, "stored", 0);
    else if (!item)
        replay_edit(reader, record, replay, state);
}

static struct journal_header read_header(struct state_reader *reader, struct str line)
{
    const struct json *record = parse_record(reader->scratch, line);
    struct journal_header header = {
        .id = reader_text(reader, record, "id"),
        .lineage = reader_text(reader, record, "lineage"),
        .serial = json_get_int(record, "serial", -1),
    };

    if (record && json_get_int(record, "version", 0) != JOURNAL_VERSION)
        reader_fail(reader, NULL, "it is in a format that needs a later release of tuff");
    else if (!header.id || !header.lineage)
        reader_fail(reader, NULL, "its first line is damaged");
    return header;
}

bool journal_replay(struct str text, struct state *state, struct journal_replay *replay,
                    struct diags *why)
{
    struct str line;
    size_t skipped = 0;

    *replay = (struct journal_replay){0};
    if (!str_cut(text, STR("\n"), &line, &text))
        return true;
    struct state_reader reader = {
        .arena = state->arena, .scratch = arena_new_scratch(), .why = why};
    replay->header = read_header(&reader, line);
    for (bool more = true; more && !why->errors;) {
        more = str_cut(text, STR("\n"), &line, &text);
        const struct json *record = parse_record(reader.scratch, line);
        if (record) {
            replay_record(&reader, record, replay, state);
            replay->damaged = skipped;
        } else if (line.len) {
            skipped++;
        }
        arena_reset(reader.scratch);
    }
    arena_free(reader.scratch);
    return !why->errors;
}
