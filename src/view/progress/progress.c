#include "view/progress/progress.h"

#include "base/clock.h"
#include "os/system.h"
#include "os/thread.h"
#include "view/invocations.h"
#include "view/progress/live_view.h"
#include "view/terminal/terminal.h"

static const double TICK_SECONDS = 0.1;
static const double REMINDER_SECONDS = 10;
/* Lines that come faster than this are gathered, which saves a system call for each. */
static const double BURST_SECONDS = 0.002;

struct progress {
    struct ui *ui;
    struct arena *arena;
    struct observer observer;
    bool live;
    bool omits_refreshes;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t wake;
    struct thread ticker;
    bool ticking, stopping;
    struct tally tally;
    struct text pending;
    double flushed_at;
};

static void flush_locked(struct progress *progress, double now)
{
    struct ui *ui = progress->ui;
    struct str pending = buf_str(&progress->pending.buf);

    if (progress->live) {
        struct text footer = text_for(ui);
        if (progress->ticking && !progress->stopping)
            live_view_draw(&footer, &progress->tally, now, ui_width(ui), terminal_height(ui));
        terminal_set_footer(ui, pending, buf_str(&footer.buf));
        buf_release(&footer.buf);
    } else if (pending.len) {
        terminal_write(ui, &ui->out, pending);
    }
    buf_truncate(&progress->pending.buf, 0);
    progress->flushed_at = now;
}

static bool is_routine_read(const struct report_line *line)
{
    return (line->activity == ACTIVITY_REFRESH || line->activity == ACTIVITY_READ) &&
           (line->stage == STAGE_STARTED || line->stage == STAGE_FINISHED);
}

/* The live view shows what is under way, so only results and output need to stay on the screen. */
static void add_line(struct progress *progress, const struct report_line *line)
{
    if (ui_is_json(progress->ui))
        activity_put_event(&progress->pending.buf, line);
    else if (progress->omits_refreshes && is_routine_read(line))
        return;
    else if (!progress->live || line->stage == STAGE_FINISHED || line->stage == STAGE_OUTPUT ||
             line->stage == STAGE_RETRYING)
        activity_put_text(&progress->pending, line);
}

static void remind(struct progress *progress, double now)
{
    VEC_EACH (running, &progress->tally.running) {
        if (now - running->reminded < REMINDER_SECONDS)
            continue;
        struct report_line line = running->line;
        line.stage = STAGE_WAITING;
        line.elapsed = (int64_t)(now - running->started);
        running->reminded = running->started + (double)line.elapsed;
        add_line(progress, &line);
    }
}

static void *tick(void *context)
{
    struct progress *progress = context;

    pthread_mutex_lock(&progress->lock);
    while (!progress->stopping) {
        system_wait(&progress->wake, &progress->lock, TICK_SECONDS);

        double now = clock_seconds();
        remind(progress, now);
        flush_locked(progress, now);
    }
    pthread_mutex_unlock(&progress->lock);
    return NULL;
}

static bool is_counted(enum activity activity)
{
    return activity == ACTIVITY_REFRESH || activity == ACTIVITY_CREATE ||
           activity == ACTIVITY_UPDATE || activity == ACTIVITY_DELETE;
}

static void note_start(struct progress *progress, struct report_line line, double now)
{
    struct buf id = {0};

    if (line.id_key)
        buf_add(&id, line.id);
    line.id = buf_str(&id);
    VEC_PUSH(progress->arena, &progress->tally.running, {line, id, now, now});
}

static void forget_running(struct tally *tally, size_t index)
{
    struct running *running = &tally->running.items[index];

    buf_release(&running->id);
    tally->running.len--;
    memmove(running, running + 1, (tally->running.len - index) * sizeof(*running));
}

static void note_end(struct tally *tally, struct report_line *line, double now)
{
    for (size_t i = 0; i < tally->running.len; i++) {
        const struct running *running = &tally->running.items[i];
        if (running->line.activity != line->activity ||
            !cstr_equal(running->line.addr->text, line->addr->text) ||
            !cstr_equal(running->line.deposed, line->deposed))
            continue;
        line->elapsed = (int64_t)(now - running->started + 0.5);
        forget_running(tally, i);
        break;
    }
    if (line->stage == STAGE_FAILED)
        tally->failed += is_counted(line->activity);
    else
        tally->done += is_counted(line->activity);
    tally->refreshed += line->stage == STAGE_FINISHED && line->activity == ACTIVITY_REFRESH;
}

static void on_event(void *context, const struct event *event)
{
    struct progress *progress = context;
    struct report_line line = report_line_of(event);
    double now = clock_seconds();

    thread_lock_busy(&progress->lock);
    if (!progress->ticking) {
        progress->tally.started = now;
        progress->ticking = thread_start(&progress->ticker, tick, progress);
    }
    if (event->seconds_left > 0)
        progress->tally.expected_end = now + event->seconds_left;
    /* A provisioner runs within the creation or deletion that is on show already. */
    if (line.activity != ACTIVITY_PROVISION && line.stage == STAGE_STARTED)
        note_start(progress, line, now);
    else if (line.activity != ACTIVITY_PROVISION && line.stage != STAGE_RETRYING)
        note_end(&progress->tally, &line, now);
    add_line(progress, &line);
    if (!progress->ticking || (!progress->live && now - progress->flushed_at >= BURST_SECONDS))
        flush_locked(progress, now);
    pthread_mutex_unlock(&progress->lock);
}

static void on_invocation(void *context, enum event_kind kind,
                          const struct action_invocation *invocation, const char *text)
{
    struct progress *progress = context;

    pthread_mutex_lock(&progress->lock);
    if (ui_is_json(progress->ui))
        invocation_put_event(&progress->pending.buf, kind, invocation, text);
    else
        invocation_put_line(&progress->pending, kind, invocation, text);
    flush_locked(progress, clock_seconds());
    pthread_mutex_unlock(&progress->lock);
}

static void on_expect(void *context, size_t count)
{
    struct progress *progress = context;

    pthread_mutex_lock(&progress->lock);
    progress->tally.expected = count;
    progress->tally.done = progress->tally.failed = 0;
    pthread_mutex_unlock(&progress->lock);
}

static void on_warnings(void *context, struct diags *warnings)
{
    struct progress *progress = context;

    pthread_mutex_lock(&progress->lock);
    flush_locked(progress, clock_seconds());
    ui_show_diags(progress->ui, warnings);
    pthread_mutex_unlock(&progress->lock);
}

struct progress *progress_new(struct arena *arena, struct ui *ui)
{
    struct progress *progress = NEW(arena, struct progress);

    progress->ui = ui;
    progress->arena = arena;
    progress->observer = (struct observer){.expect = on_expect,
                                           .event = on_event,
                                           .invocation = on_invocation,
                                           .warn = on_warnings,
                                           .context = progress};
    progress->live = terminal_can_redraw(ui);
    progress->pending = text_for(ui);
    pthread_mutex_init(&progress->lock, NULL);
    pthread_cond_init(&progress->wake, NULL);
    return progress;
}

const struct observer *progress_observer(struct progress *progress)
{
    return &progress->observer;
}

void progress_omit_refreshes(struct progress *progress)
{
    progress->omits_refreshes = true;
}

void progress_flush(struct progress *progress)
{
    pthread_mutex_lock(&progress->lock);
    flush_locked(progress, clock_seconds());
    pthread_mutex_unlock(&progress->lock);
}

static void stop_ticker(struct progress *progress)
{
    pthread_mutex_lock(&progress->lock);
    progress->stopping = true;
    pthread_cond_signal(&progress->wake);
    pthread_mutex_unlock(&progress->lock);
    thread_join(&progress->ticker);
}

void progress_settle(struct progress *progress)
{
    struct tally *tally = &progress->tally;

    stop_ticker(progress);
    pthread_mutex_lock(&progress->lock);
    double now = clock_seconds();
    if (progress->live && tally->refreshed) {
        buf_printf(&progress->pending.buf, "Refreshed %zu object%s in ", tally->refreshed,
                   plural(tally->refreshed));
        put_duration(&progress->pending.buf, (int64_t)(now - tally->started + 0.5));
        text_put(&progress->pending, ".\n");
    }
    progress->ticking = progress->stopping = false;
    flush_locked(progress, now);
    while (tally->running.len)
        forget_running(tally, tally->running.len - 1);
    *tally = (struct tally){.running = tally->running};
    pthread_mutex_unlock(&progress->lock);
}

void progress_close(struct progress *progress)
{
    progress_settle(progress);
    buf_release(&progress->pending.buf);
    pthread_cond_destroy(&progress->wake);
    pthread_mutex_destroy(&progress->lock);
}
