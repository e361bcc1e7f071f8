/*
 * pg: a state in a row of PostgreSQL, locked by an advisory lock on the row's id.
 *
 * The lock lasts as long as the connection. If that breaks during an apply, tuff connects and locks
 * again, and goes on only if the row still holds what this run last read or wrote.
 */
#include <libpq-fe.h>
#include <poll.h>

#include "base/buf.h"
#include "base/bytes.h"
#include "base/digest.h"
#include "net/retry.h"
#include "os/dirs.h"
#include "os/dynlib.h"
#include "os/signals.h"
#include "state/backend/backend.h"
#include "state/backend/pg/conn_str.h"
#include "state/file/sealed.h"

/* clang-format off */
#define PQ_FUNCTIONS(X) \
    X(PQclear) X(PQconnectdbParams) X(PQconninfoFree) X(PQconninfoParse) X(PQerrorMessage) \
    X(PQsendQueryParams) X(PQfinish) X(PQgetvalue) \
    X(PQntuples) X(PQresultErrorField) X(PQresultStatus) X(PQsetClientEncoding) \
    X(PQsetNoticeProcessor) X(PQstatus) X(PQconsumeInput) X(PQflush) X(PQgetResult) \
    X(PQisBusy) X(PQsetnonblocking) X(PQsocket) X(PQconninfo) X(PQhost) X(PQsslInUse)
/* clang-format on */
DYNLIB_DEFINE(libpq, PQ_FUNCTIONS, SYSTEM_LIBRARY("pq", 5));

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define USUAL_TABLE "states"
#define CREATION_LOCK "-1"

struct postgres {
    struct backend base;
    const struct value *config;
    const char *address, *schema, *table_name;
    struct pg_parameters parameters; /* taken out of `address` */
    bool names_sslmode;
    bool ambiguous; /* pieces of a password may have been taken for the host or the database */
    PGconn *connection;
    const char *quoted_schema, *table; /* once connected */
    const char *locked_id;
    struct cstrs own_digests; /* of every text that this run read or sent */
};

static const struct backend_argument arguments[] = {
    {"conn_str", &type_string},
    {"schema_name", &type_string},
    {"skip_schema_creation", &type_bool},
    {"skip_table_creation", &type_bool},
    {"skip_index_creation", &type_bool},
    {"table_name", &type_string, .opentofu = true},
    {"index_name", &type_string, .opentofu = true},
    {0},
};

static const char *connection_option(const PQconninfoOption *options, const char *keyword)
{
    while (options->keyword && !cstr_equal(options->keyword, keyword))
        options++;
    const char *value = options->val || !options->envvar ? options->val : env_text(options->envvar);
    return value ? value : "";
}

static void identify(struct postgres *pg, const PQconninfoOption *options)
{
    struct backend *backend = &pg->base;
    const char *host = connection_option(options, "host");
    const char *port = connection_option(options, "port");
    const char *database = connection_option(options, "dbname");

    pg->ambiguous = strstr(pg->address, "://") && ((*host && strchr(host + 1, '@')) ||
                                                   strchr(port, '@') || strchr(database, '@'));
    backend->first_location = cstr_format(backend->arena, "%s/%s/%s", host, database, pg->schema);
    backend->location = pg->ambiguous ? cstr_format(backend->arena, "redacted/%s", pg->schema)
                                      : backend->first_location;
    /* Without a name, the database is the user's own. */
    backend->server = cstr_format(backend->arena, "%s\n%s\n%s\n%s\n%s", host,
                                  connection_option(options, "hostaddr"), *port ? port : "5432",
                                  connection_option(options, "service"),
                                  *database ? database : connection_option(options, "user"));
    if (!cstr_equal(pg->table_name, USUAL_TABLE)) {
        backend->location = cstr_format(backend->arena, "%s.%s", backend->location, pg->table_name);
        backend->first_location = NULL;
    }
}

static struct cstrs libpq_keywords(struct arena *arena)
{
    PQconninfoOption *options = libpq.PQconninfoParse("", NULL);
    struct cstrs keywords = {0};

    for (const PQconninfoOption *option = options; option && option->keyword; option++)
        VEC_PUSH(arena, &keywords, cstr_copy(arena, option->keyword));
    libpq.PQconninfoFree(options);
    return keywords;
}

static bool pg_configure(struct backend *backend, const struct backend_spec *spec)
{
    struct postgres *pg = (struct postgres *)backend;
    struct diags *diags = diags_new(backend->arena);
    const char *schema = setting_text(spec->config, "schema_name", "PG_SCHEMA_NAME");
    const char *table = setting_text(spec->config, "table_name", "PG_TABLE_NAME");

    pg->config = spec->config;
    pg->address = str_from(setting_text(spec->config, "conn_str", "PG_CONN_STR")).ptr;
    pg->schema = schema ? schema : "terraform_remote_state";
    pg->table_name = table ? table : USUAL_TABLE;
    if (!dynlib_load(&libpq_library, diags))
        return backend_fail_with(backend, diags);
    struct cstrs keywords = libpq_keywords(backend->arena);
    pg->address = pg_take_parameters(backend->arena, pg->address, &keywords, &pg->parameters);
    /* libpq's own message would quote the text, password and all. */
    PQconninfoOption *options = libpq.PQconninfoParse(pg->address, NULL);
    if (!options)
        return diag_because(backend->why, "\"conn_str\" is not a PostgreSQL connection string");
    identify(pg, options);
    pg->names_sslmode = *connection_option(options, "sslmode") != '\0';
    libpq.PQconninfoFree(options);
    return true;
}

static void pg_close(struct backend *backend)
{
    struct postgres *pg = (struct postgres *)backend;

    if (pg->connection)
        libpq.PQfinish(pg->connection);
    pg->connection = NULL;
}

/* Without the detail lines, which can quote the row. */
static bool fail(struct postgres *pg, const PGresult *result)
{
    const char *primary = result ? libpq.PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY) : NULL;
    struct str line, rest;

    str_cut(str_from(primary ? primary : libpq.PQerrorMessage(pg->connection)), STR("\n"), &line,
            &rest);
    return diag_because(pg->base.why, STR_FMT, STR_ARG(line));
}

/* False if an interrupt ended the wait. A broken connection shows in the result. */
static bool await_answer(struct postgres *pg)
{
    enum { POLL_MILLISECONDS = 100 };

    for (;;) {
        int unsent = libpq.PQflush(pg->connection);
        if (unsent < 0 || !libpq.PQconsumeInput(pg->connection) ||
            !(unsent || libpq.PQisBusy(pg->connection)))
            return true;
        struct pollfd socket = {.fd = libpq.PQsocket(pg->connection),
                                .events = unsent ? POLLIN | POLLOUT : POLLIN};
        if (poll(&socket, 1, POLL_MILLISECONDS) > 0)
            signals_note_progress();
        else if (signals_stop_asked())
            return false;
    }
}

/* Runs a statement. Unless `column` is NULL, it gets each row's first value, in `arena`. */
static bool query_into(struct postgres *pg, struct arena *arena, const char *sql,
                       const char *const *values, struct cstrs *column)
{
    int count = 0;

    while (values && values[count])
        count++;
    if (!pg->connection)
        return false; /* an interrupt closed it, and `error` says so */
    if (!libpq.PQsendQueryParams(pg->connection, sql, count, NULL, values, NULL, NULL, 0))
        return fail(pg, NULL);
    if (!await_answer(pg)) {
        pg_close(&pg->base);
        return diag_because(pg->base.why,
                            "tuff was asked to stop, and the server had not answered");
    }
    PGresult *result = libpq.PQgetResult(pg->connection);
    ExecStatusType status = libpq.PQresultStatus(result);
    bool ok = status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || fail(pg, result);
    for (int row = 0; ok && column && row < libpq.PQntuples(result); row++)
        VEC_PUSH(arena, column, cstr_copy(arena, libpq.PQgetvalue(result, row, 0)));
    for (; result; result = libpq.PQgetResult(pg->connection))
        libpq.PQclear(result);
    return ok;
}

static bool execute(struct postgres *pg, const char *sql, const char *const *values)
{
    return query_into(pg, NULL, sql, values, NULL);
}

/* The first value, "" if there is no row, or NULL on failure. */
static const char *query_one(struct postgres *pg, const char *sql, const char *const *values)
{
    struct cstrs column = {0};

    if (!query_into(pg, pg->base.arena, sql, values, &column))
        return NULL;
    return column.len ? column.items[0] : "";
}

/* `format` has one %s, for the table. */
static const char *on_table(const struct postgres *pg, const char *format)
{
    return cstr_format(pg->base.arena, format, pg->table);
}

static const char *quote_name(struct arena *arena, const char *name)
{
    struct cstrs parts = {0};

    STR_EACH_PART (part, str_from(name), "\"")
        VEC_PUSH(arena, &parts, str_to_cstr(arena, part));
    return cstr_format(arena, "\"%s\"", cstrs_join(arena, &parts, "\"\""));
}

static bool create_table(struct postgres *pg)
{
    const char *index = setting_text(pg->config, "index_name", "PG_INDEX_NAME");
    const char *schemas =
        query_one(pg, "SELECT 1 FROM pg_namespace WHERE nspname = $1", ARGUMENTS(pg->schema));

    if (!schemas ||
        (!*schemas &&
         !setting_flag(pg->config, "skip_schema_creation", "PG_SKIP_SCHEMA_CREATION", false) &&
         !execute(pg,
                  cstr_format(pg->base.arena, "CREATE SCHEMA IF NOT EXISTS %s", pg->quoted_schema),
                  NULL)))
        return false;
    return execute(pg, "CREATE SEQUENCE IF NOT EXISTS public.global_states_id_seq AS bigint",
                   NULL) &&
           execute(pg,
                   on_table(pg, "CREATE TABLE IF NOT EXISTS %s (id bigint NOT NULL DEFAULT "
                                "nextval('public.global_states_id_seq') PRIMARY KEY, "
                                "name text UNIQUE, data text)"),
                   NULL) &&
           (setting_flag(pg->config, "skip_index_creation", "PG_SKIP_INDEX_CREATION", false) ||
            execute(pg,
                    cstr_format(pg->base.arena, "CREATE UNIQUE INDEX IF NOT EXISTS %s ON %s (name)",
                                quote_name(pg->base.arena, index ? index : "states_by_name"),
                                pg->table),
                    NULL));
}

/* Looking first spares a user who may only read. Two that create at once collide, so try twice. */
static bool ensure_table(struct postgres *pg)
{
    if (setting_flag(pg->config, "skip_table_creation", "PG_SKIP_TABLE_CREATION", false))
        return true;
    for (int attempt = 0; attempt < 2; attempt++) {
        const char *found = query_one(pg, "SELECT to_regclass($1)", ARGUMENTS(pg->table));
        if (found && (*found || create_table(pg)))
            return true;
    }
    return false;
}

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

/* A service file may name a mode too, which shows only in the connection's own settings. */
static void warn_if_in_the_clear(struct postgres *pg)
{
    const char *host = libpq.PQhost(pg->connection);
    if (pg->names_sslmode || libpq.PQsslInUse(pg->connection) || *host == '/' || *host == '@')
        return;

    PQconninfoOption *options = libpq.PQconninfo(pg->connection);
    if (options && cstr_equal(connection_option(options, "sslmode"), "prefer")) {
        pg->base.warning.summary = "The connection to PostgreSQL is not encrypted";
        pg->base.warning.detail =
            "The server offers no TLS, so the state travels in the clear. Terraform refuses this. "
            "Put sslmode=require in \"conn_str\" to refuse it too, or sslmode=disable to accept "
            "it.";
    }
    libpq.PQconninfoFree(options);
}

/* A name that the server does not know may be a piece of a password that lacks its quotes. */
static bool set_parameters(struct postgres *pg)
{
    VEC_EACH (parameter, &pg->parameters)
        if (!execute(pg, "SELECT set_config($1, $2, false)",
                     ARGUMENTS(parameter->name, parameter->value)))
            return diag_because(pg->base.why,
                                "the server refused run-time parameter number %zu of \"conn_str\"",
                                (size_t)(parameter - pg->parameters.items) + 1);
    return true;
}

static bool connect_once(struct postgres *pg)
{
    if (pg->connection)
        return true;
    /* The lock ends with the connection, which a firewall may drop while it is idle. */
    pg->connection =
        libpq.PQconnectdbParams(ARGUMENTS("keepalives_idle", "keepalives_interval", "dbname"),
                                ARGUMENTS("15", "15", pg->address), true);
    if (libpq.PQstatus(pg->connection) != CONNECTION_OK ||
        libpq.PQsetClientEncoding(pg->connection, "UTF8") != 0) {
        fail(pg, NULL);
        if (pg->ambiguous)
            diag_set_cause(pg->base.why, "%s", "the connection failed" ESCAPING_ADVICE);
        pg_close(&pg->base);
        return false;
    }
    pg->quoted_schema = quote_name(pg->base.arena, pg->schema);
    pg->table = cstr_format(pg->base.arena, "%s.%s", pg->quoted_schema,
                            quote_name(pg->base.arena, pg->table_name));
    libpq.PQsetNoticeProcessor(pg->connection, ignore_notice, NULL);
    libpq.PQsetnonblocking(pg->connection, 1);
    warn_if_in_the_clear(pg);
    return set_parameters(pg) && ensure_table(pg);
}

static bool pg_list(struct backend *backend, struct cstrs *names)
{
    struct postgres *pg = (struct postgres *)backend;

    return connect_once(pg) &&
           query_into(pg, backend->arena, on_table(pg, "SELECT name FROM %s"), NULL, names);
}

static void remember(struct postgres *pg, struct str text)
{
    struct arena *arena = pg->base.arena;

    VEC_PUSH(arena, &pg->own_digests, digest_hex(arena, DIGEST_SHA256, text));
}

static bool pg_read(struct backend *backend, struct arena *arena, struct str *text)
{
    struct postgres *pg = (struct postgres *)backend;
    struct cstrs column = {0};

    if (!connect_once(pg) ||
        !query_into(pg, arena, on_table(pg, "SELECT data FROM %s WHERE name = $1"),
                    ARGUMENTS(backend->workspace), &column))
        return false;
    *text = str_from(column.len ? column.items[0] : "");
    if (pg->locked_id)
        remember(pg, *text);
    return true;
}

static enum lock_result try_lock(struct postgres *pg, const char *key)
{
    const char *answer = query_one(pg, "SELECT pg_try_advisory_lock($1::bigint)", ARGUMENTS(key));

    return !answer ? LOCK_FAILED : cstr_equal(answer, "t") ? LOCK_TAKEN : LOCK_BUSY;
}

static bool regain_lock(struct postgres *pg)
{
    if (!pg->locked_id)
        return true;
    enum lock_result result = try_lock(pg, pg->locked_id);
    const char *digest =
        result == LOCK_TAKEN
            ? query_one(pg,
                        on_table(pg, "SELECT encode(sha256(convert_to(data, 'UTF8')), 'hex') "
                                     "FROM %s WHERE id = $1"),
                        ARGUMENTS(pg->locked_id))
            : "";
    if (result == LOCK_FAILED || !digest)
        return false;
    return cstrs_contain(&pg->own_digests, digest) ||
           diag_because(
               pg->base.why,
               "the connection broke, and another run has since locked or changed the state");
}

static bool upsert(struct postgres *pg, struct str text)
{
    ENSURE(text.ptr[text.len] == '\0');
    return execute(pg,
                   on_table(pg, "INSERT INTO %s (name, data) VALUES ($1, $2) "
                                "ON CONFLICT (name) DO UPDATE SET data = $2"),
                   ARGUMENTS(pg->base.workspace, text.ptr));
}

static bool pg_write(struct backend *backend, struct str text)
{
    struct postgres *pg = (struct postgres *)backend;
    struct retry retry = {.count = 8, .pause = 0.02, .longest_pause = 3};

    remember(pg, text);
    do {
        bool ready = pg->connection || (connect_once(pg) && regain_lock(pg));
        if (ready && upsert(pg, text))
            return true;
        if (ready && libpq.PQstatus(pg->connection) == CONNECTION_OK)
            return false;
        pg_close(backend);
    } while (retry_again(&retry));
    return false;
}

static bool pg_remove(struct backend *backend)
{
    struct postgres *pg = (struct postgres *)backend;

    return connect_once(pg) && execute(pg, on_table(pg, "DELETE FROM %s WHERE name = $1"),
                                       ARGUMENTS(backend->workspace));
}

/* The key under which OpenTofu, since 1.10, guards creation: FNV-1 of the schema and table. */
static const char *opentofu_creation_lock(const struct postgres *pg)
{
    struct buf name = {.arena = pg->base.arena};
    uint32_t hash = 2166136261U;

    buf_printf(&name, "%s%c%s", pg->schema, '\0', pg->table_name);
    for (size_t i = 0; i < name.len; i++)
        hash = hash * 16777619U ^ (uint8_t)name.data[i];
    return cstr_format(pg->base.arena, "-%u", hash);
}

/* Every run on the database holds this for a moment, so being busy once means little. */
static enum lock_result take_creation_lock(struct postgres *pg, const char *key)
{
    struct retry retry = {.count = 4, .pause = 0.02, .longest_pause = 0.1};
    enum lock_result result = try_lock(pg, key);

    while (result == LOCK_BUSY && retry_again(&retry))
        result = try_lock(pg, key);
    return result;
}

/* The row's id, after making the row if need be. NULL on failure. */
static const char *ensure_row(struct postgres *pg)
{
    struct arena *arena = pg->base.arena;
    const char *find = on_table(pg, "SELECT id FROM %s WHERE name = $1");
    const char *id = query_one(pg, find, ARGUMENTS(pg->base.workspace));
    struct state *empty = state_new(arena);
    struct buf text = {.arena = arena};

    if (!id || *id)
        return id;
    if (!codec_prepare(pg->base.codec, pg->base.why))
        return NULL;
    empty->lineage = bytes_random_uuid(arena);
    state_encode(&text, pg->base.codec, empty);
    return upsert(pg, buf_str(&text)) ? query_one(pg, find, ARGUMENTS(pg->base.workspace)) : NULL;
}

/* A peer that found no row holds only its creation lock, for its whole run. So take those first. */
static enum lock_result pg_lock(struct backend *backend, const struct lock_info *lock,
                                struct str *holder)
{
    struct postgres *pg = (struct postgres *)backend;

    (void)lock;
    (void)holder;
    if (!connect_once(pg))
        return LOCK_FAILED;
    const char *other_key = opentofu_creation_lock(pg), *id = NULL;
    enum lock_result result = take_creation_lock(pg, CREATION_LOCK);
    if (result == LOCK_TAKEN)
        result = take_creation_lock(pg, other_key);
    if (result == LOCK_TAKEN) {
        id = ensure_row(pg);
        result = id ? try_lock(pg, id) : LOCK_FAILED;
    }
    if (result != LOCK_FAILED &&
        !execute(pg, "SELECT pg_advisory_unlock(" CREATION_LOCK "), pg_advisory_unlock($1::bigint)",
                 ARGUMENTS(other_key)))
        return LOCK_FAILED;
    pg->locked_id = result == LOCK_TAKEN ? id : NULL;
    return result;
}

/* Closing would do, but the server notices that later than the next command may start. */
static bool pg_unlock(struct backend *backend, const struct lock_info *lock)
{
    struct postgres *pg = (struct postgres *)backend;

    (void)lock;
    if (pg->connection)
        execute(pg, "SELECT pg_advisory_unlock($1::bigint)", ARGUMENTS(pg->locked_id));
    return true;
}

static bool pg_force_unlock(struct backend *backend, const char *id)
{
    (void)id;
    return diag_because(backend->why,
                        "its lock ends with the connection that holds it. Find that in "
                        "pg_locks and end it with pg_terminate_backend()");
}

const struct backend_type backend_pg = {
    .name = "pg",
    .arguments = arguments,
    .size = sizeof(struct postgres),
    .configure = pg_configure,
    .close = pg_close,
    .list = pg_list,
    .read = pg_read,
    .write = pg_write,
    .remove = pg_remove,
    .lock = pg_lock,
    .unlock = pg_unlock,
    .force_unlock = pg_force_unlock,
};
