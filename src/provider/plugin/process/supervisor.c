#include "provider/plugin/process/supervisor.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "os/dirs.h"
#include "os/file.h"
#include "os/system.h"
#include "os/thread.h"
#include "provider/log.h"
#include "provider/plugin/plugin.h"
#include "provider/plugin/process/environment.h"
#include "provider/plugin/process/launch.h"
#include "provider/plugin/process/output.h"
#include "provider/plugin/process/socket_dir.h"
#include "provider/plugin/wire/message.h"

enum {
    DEFAULT_START_SECONDS = 60,
    EXIT_GRACE_MS = 2000,
    KILL_WAIT_MS = 1000,
    CRASH_WAIT_SECONDS = 2,
    EXIT_CHECK_MS = 20, /* where there is no system_exit_fd() */
    READ_SIZE = 64 << 10,
};

struct supervisor {
    struct arena *arena;
    const char *source, *executable;
    struct thread thread;
    struct latch finish;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool ready, ended;
    struct plugin_endpoint endpoint; /* once ready */
    struct plugin_ending ending;     /* once ended */
};

/* The first two are the output channels of the same numbers. */
enum { WATCH_STDOUT, WATCH_STDERR, WATCH_FORWARDED, WATCH_EXIT, WATCH_FINISH, WATCH_KILL, WATCHES };

/* What only the supervising thread touches. */
struct watch {
    struct supervisor *supervisor;
    struct launched child;
    struct pollfd fds[WATCHES];
    struct plugin_output output;
    struct grpc_connection *forwarded, *farewell;
    bool ready;
    int64_t deadline;      /* in milliseconds, or 0 */
    const char *killed_as; /* why we killed it */
};

/* Readable once every plugin is to be killed. */
static struct {
    pthread_once_t once;
    struct latch latch;
    atomic_bool ordered;
    atomic_int running;
} kill_all = {.once = PTHREAD_ONCE_INIT};

static void open_kill_latch(void)
{
    latch_open(&kill_all.latch);
}

void plugin_kill_all(void)
{
    pthread_once(&kill_all.once, open_kill_latch);
    kill_all.ordered = true;
    latch_set(&kill_all.latch);
    for (int waited = 0; kill_all.running > 0 && waited < KILL_WAIT_MS; waited++)
        clock_pause(0.001);
}

static int64_t now_ms(void)
{
    return (int64_t)(clock_seconds() * 1000);
}

static int64_t start_seconds(void)
{
    int64_t seconds;
    bool given = str_to_int64(str_from(env_text("TUFF_PLUGIN_START_TIMEOUT")), &seconds);
    return given && seconds > 0 && seconds < INT32_MAX / 1000 ? seconds : DEFAULT_START_SECONDS;
}

static void kill_child(struct watch *watch, const char *reason)
{
    kill(watch->child.own_group ? -watch->child.pid : watch->child.pid, SIGKILL);
    if (!watch->killed_as)
        watch->killed_as = reason;
    watch->deadline = 0;
    watch->fds[WATCH_KILL].fd = watch->fds[WATCH_FINISH].fd = -1;
}

static const char *socket_path(const struct plugin_endpoint *endpoint)
{
    const struct sockaddr_un *local = (const struct sockaddr_un *)&endpoint->address.socket;
    struct stat info;
    bool exists = local->sun_family == AF_UNIX && lstat(local->sun_path, &info) == 0;

    return exists && S_ISSOCK(info.st_mode) ? local->sun_path : NULL;
}

static struct grpc_connection *open_stream(const struct watch *watch, const char *path)
{
    struct grpc_connection *connection = grpc_connect(&watch->supervisor->endpoint.address);

    if (connection && grpc_stream_open(connection, path))
        return connection;
    grpc_close(connection);
    return NULL;
}

static void accept_handshake(struct watch *watch)
{
    struct supervisor *supervisor = watch->supervisor;
    struct diags why = {.arena = supervisor->arena};

    if (!handshake_parse(buf_str(&watch->output.first_line), &supervisor->endpoint, &why)) {
        kill_child(watch, diags_cause(&why));
        return;
    }

    /* Old plugins ignore the private folder, and listen in the shared one. */
    const char *path = socket_path(&supervisor->endpoint);
    if (path)
        chmod(path, S_IRUSR | S_IWUSR);

    watch->ready = true;
    watch->deadline = 0;
    pthread_mutex_lock(&supervisor->lock);
    supervisor->ready = true;
    pthread_cond_broadcast(&supervisor->changed);
    pthread_mutex_unlock(&supervisor->lock);

    /* From now on the plugin's own prints go here, and block if nobody reads them. */
    watch->forwarded = open_stream(watch, "/plugin.GRPCStdio/StreamStdio");
    if (watch->forwarded)
        watch->fds[WATCH_FORWARDED].fd = grpc_fd(watch->forwarded);
}

/* False if there was nothing to read. */
static bool read_pipe(struct watch *watch, enum output_channel channel)
{
    char text[READ_SIZE];
    ssize_t len = read(watch->child.output[channel], text, sizeof(text));

    if (len > 0)
        plugin_output_add(&watch->output, channel, (struct str){text, (size_t)len});
    else if (len == 0 || errno != EAGAIN)
        watch->fds[channel].fd = -1;
    return len > 0;
}

static void take_forwarded(void *output, struct str message)
{
    if (provider_log_level() == LOG_OFF)
        return;

    struct arena *scratch = arena_new_scratch();
    const Wire__StdioData *printed =
        message_unpack(scratch, &wire__stdio_data__descriptor, message);
    if (printed)
        plugin_output_add(output, OUTPUT_FORWARDED, str_from_wire(printed->data));
    arena_free(scratch);
}

static void begin_shutdown(struct watch *watch)
{
    watch->fds[WATCH_FINISH].fd = -1;
    watch->deadline = now_ms() + EXIT_GRACE_MS;
    if (watch->ready)
        watch->farewell = open_stream(watch, "/plugin.GRPCController/Shutdown");
    if (!watch->farewell)
        kill_child(watch, "was stopped");
}

static void miss_deadline(struct watch *watch)
{
    kill_child(watch, watch->ready ? "was stopped"
                                   : cstr_format(watch->supervisor->arena,
                                                 "gave no handshake within %lld seconds "
                                                 "(TUFF_PLUGIN_START_TIMEOUT changes the limit)",
                                                 (long long)start_seconds()));
}

static int poll_timeout(const struct watch *watch)
{
    if (watch->fds[WATCH_EXIT].fd < 0)
        return EXIT_CHECK_MS;
    if (!watch->deadline)
        return -1;
    int64_t left = watch->deadline - now_ms();
    return left > 0 ? (int)left : 0;
}

static void handle_events(struct watch *watch)
{
    struct pollfd *fds = watch->fds;

    for (int channel = OUTPUT_STDOUT; channel <= OUTPUT_STDERR; channel++)
        if (fds[channel].revents)
            read_pipe(watch, channel);
    if (fds[WATCH_FORWARDED].revents &&
        !grpc_stream_read(watch->forwarded, take_forwarded, &watch->output))
        fds[WATCH_FORWARDED].fd = -1;
    if (watch->output.has_first_line && !watch->ready && !watch->killed_as)
        accept_handshake(watch);

    if (fds[WATCH_KILL].revents)
        kill_child(watch, "was stopped by an interrupt");
    else if (fds[WATCH_FINISH].revents)
        begin_shutdown(watch);
    else if (watch->deadline && now_ms() >= watch->deadline)
        miss_deadline(watch);
}

/* Returns the process's wait status. */
static int watch_until_exit(struct watch *watch)
{
    int status = 0;

    for (;;) {
        poll(watch->fds, WATCHES, poll_timeout(watch));
        handle_events(watch);

        const struct pollfd *exit = &watch->fds[WATCH_EXIT];
        if ((exit->fd < 0 || exit->revents) && waitpid(watch->child.pid, &status, WNOHANG) != 0)
            return status;
    }
}

/* A process that it started may still hold the pipes, so this takes only what is there. */
static void drain_pipes(struct watch *watch)
{
    enum { MAX_READS = 16 };

    for (int channel = OUTPUT_STDERR; channel >= OUTPUT_STDOUT; channel--) {
        for (int reads = 0; reads < MAX_READS && read_pipe(watch, channel);)
            reads++;
        close(watch->child.output[channel]);
    }
    plugin_output_flush(&watch->output);
}

static const char *describe_exit(const struct watch *watch, int status)
{
    struct arena *arena = watch->supervisor->arena;

    if (watch->killed_as)
        return watch->killed_as;
    if (watch->output.crashed)
        return "crashed";
    if (WIFSIGNALED(status))
        return cstr_format(arena, "was ended by signal %d (%s)", WTERMSIG(status),
                           strsignal(WTERMSIG(status)));
    return cstr_format(arena, "exited with status %d", WEXITSTATUS(status));
}

static struct plugin_ending run_launched(struct supervisor *supervisor, struct launched child)
{
    int exit_fd = system_exit_fd(child.pid);
    struct watch watch = {
        .supervisor = supervisor,
        .child = child,
        .fds = {[WATCH_STDOUT] = {child.output[OUTPUT_STDOUT], POLLIN},
                [WATCH_STDERR] = {child.output[OUTPUT_STDERR], POLLIN},
                [WATCH_FORWARDED] = {-1, POLLIN},
                [WATCH_EXIT] = {exit_fd, POLLIN},
                [WATCH_FINISH] = {supervisor->finish.ends[0], POLLIN},
                [WATCH_KILL] = {kill_all.latch.ends[0], POLLIN}},
        .output.source = supervisor->source,
        .deadline = now_ms() + start_seconds() * 1000,
    };
    int status = watch_until_exit(&watch);

    tether_close(&child.tether);
    drain_pipes(&watch);
    struct plugin_ending ending = {
        describe_exit(&watch, status),
        str_to_cstr(supervisor->arena, buf_str(&watch.output.last_words))};

    if (watch.ready && socket_path(&supervisor->endpoint))
        unlink(socket_path(&supervisor->endpoint));
    file_close(exit_fd);
    grpc_close(watch.forwarded);
    grpc_close(watch.farewell);
    plugin_output_release(&watch.output);
    return ending;
}

static struct plugin_ending failed_step(struct supervisor *supervisor, const char *what, int error)
{
    return (struct plugin_ending){cstr_format(supervisor->arena, "%s: %s", what, strerror(error)),
                                  ""};
}

static struct plugin_ending run(struct supervisor *supervisor, int others)
{
    struct socket_dir dir;
    struct launched child;
    struct plugin_ending ending;

    if (kill_all.ordered)
        return (struct plugin_ending){"was not started, because of an interrupt", ""};
    if (!socket_dir_create(supervisor->arena, &dir))
        return failed_step(supervisor, "needs a temporary folder, and making one failed", errno);

    char *const *env = plugin_environment(supervisor->arena, supervisor->source, dir.path, others);
    if (plugin_launch(supervisor->executable, env, &child)) {
        provider_log(LOG_DEBUG, supervisor->source, "started %s as process %d",
                     supervisor->executable, child.pid);
        socket_dir_sweep(&dir);
        ending = run_launched(supervisor, child);
        provider_log(LOG_DEBUG, supervisor->source, "process %d %s", child.pid, ending.what);
    } else {
        ending = failed_step(supervisor, "could not be run", errno);
    }
    socket_dir_remove(&dir);
    return ending;
}

static void *supervise(void *context)
{
    struct supervisor *supervisor = context;
    struct plugin_ending ending = run(supervisor, kill_all.running++);

    kill_all.running--;

    pthread_mutex_lock(&supervisor->lock);
    supervisor->ending = ending;
    supervisor->ended = true;
    pthread_cond_broadcast(&supervisor->changed);
    pthread_mutex_unlock(&supervisor->lock);
    return NULL;
}

struct supervisor *supervisor_start(const char *source, const char *executable)
{
    struct arena *arena = arena_new();
    struct supervisor *supervisor = NEW(arena, struct supervisor);

    pthread_once(&kill_all.once, open_kill_latch);
    supervisor->arena = arena;
    supervisor->source = source;
    supervisor->executable = executable;
    pthread_mutex_init(&supervisor->lock, NULL);
    pthread_cond_init(&supervisor->changed, NULL);
    if (!latch_open(&supervisor->finish) ||
        !thread_start(&supervisor->thread, supervise, supervisor)) {
        supervisor->ending = failed_step(supervisor, "could not be run", errno);
        supervisor->ended = true;
    }
    return supervisor;
}

const struct plugin_endpoint *supervisor_await(struct supervisor *supervisor,
                                               struct plugin_ending *ending)
{
    pthread_mutex_lock(&supervisor->lock);
    while (!supervisor->ready && !supervisor->ended)
        pthread_cond_wait(&supervisor->changed, &supervisor->lock);
    bool ready = supervisor->ready;
    *ending = supervisor->ending;
    pthread_mutex_unlock(&supervisor->lock);
    return ready ? &supervisor->endpoint : NULL;
}

bool supervisor_has_ended(struct supervisor *supervisor, struct plugin_ending *ending)
{
    double deadline = clock_seconds() + CRASH_WAIT_SECONDS;

    pthread_mutex_lock(&supervisor->lock);
    while (!supervisor->ended && clock_seconds() < deadline)
        system_wait(&supervisor->changed, &supervisor->lock, deadline - clock_seconds());
    bool ended = supervisor->ended;
    *ending = supervisor->ending;
    pthread_mutex_unlock(&supervisor->lock);
    return ended;
}

void supervisor_finish(struct supervisor *supervisor)
{
    latch_set(&supervisor->finish);
}

void supervisor_free(struct supervisor *supervisor)
{
    supervisor_finish(supervisor);
    thread_join(&supervisor->thread);
    latch_close(&supervisor->finish);
    pthread_cond_destroy(&supervisor->changed);
    pthread_mutex_destroy(&supervisor->lock);
    arena_free(supervisor->arena);
}
