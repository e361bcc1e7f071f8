/* Journals. Whatever is recovered must give a state that can be saved and read. */
#include <zlib.h>

#include "harness.h"
#include "state/file/file.h"
#include "state/journal/journal.h"

/* Each line with the right checksum before it, or the fuzzer would never get past those. */
static struct str with_checksums(struct arena *arena, struct str text)
{
    struct buf out = {.arena = arena};
    struct str line;

    while (str_cut(text, STR("\n"), &line, &text)) {
        buf_printf(&out, "%08lx ", crc32_z(0, (const Bytef *)line.ptr, line.len));
        buf_add(&out, line);
        buf_putc(&out, '\n');
    }
    return buf_str(&out);
}

void fuzz_one(struct arena *arena, struct str input, struct diags *diags)
{
    struct state *state = state_new(arena);
    struct buf written = {.arena = arena};

    journal_replay(input, state_new(arena), &(struct journal_replay){0}, diags_new(arena));
    journal_replay(with_checksums(arena, input), state, &(struct journal_replay){0},
                   diags_new(arena));
    state_format(&written, state);
    ENSURE(state_parse(arena, buf_str(&written), "recovered", diags));
}
