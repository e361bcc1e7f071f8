#include "provider/native/kafka/client/client.h"

#include <math.h>

#include "base/clock.h"
#include "provider/log.h"
#include "provider/native/kafka/client/canvass.h"
#include "provider/native/kafka/kafka.h"

#define FIRST_PAUSE 0.005
#define LONGEST_PAUSE 0.5
#define SHORTEST_ATTEMPT 10.0
#define STOP_PATIENCE 2.0      /* for the answer to a request that is under way */
#define STRAGGLER_PATIENCE 2.0 /* for the other brokers, once enough have answered */

/* How often every bootstrap server may turn a first connection away. */
enum { MAX_REFUSALS = 6, MAX_REJECTIONS = 2 };

struct kafka_client {
    struct arena *arena;
    struct kafka_settings settings;
    struct link_pool *pool;
    struct stream_limit stop; /* never, until the client is stopped */
    _Atomic size_t turn;      /* spreads questions over the brokers */

    pthread_mutex_t contact_lock; /* is taken first */

    pthread_mutex_t lock;
    struct kafka_brokers brokers; /* replaced, never changed */
    const char *controller;
    const char *failure;
    bool rejected;
};

struct kafka_client *kafka_client_new(struct arena *arena, const struct kafka_settings *settings)
{
    struct kafka_client *client = NEW(arena, struct kafka_client);

    client->arena = arena;
    client->settings = *settings;
    client->pool = link_pool_new(arena, &client->settings);
    client->stop.deadline = INFINITY;
    pthread_mutex_init(&client->contact_lock, NULL);
    pthread_mutex_init(&client->lock, NULL);
    return client;
}

void kafka_client_close(struct kafka_client *client)
{
    link_pool_close(client->pool);
    pthread_mutex_destroy(&client->contact_lock);
    pthread_mutex_destroy(&client->lock);
}

const struct kafka_settings *kafka_client_settings(const struct kafka_client *client)
{
    return &client->settings;
}

struct link_pool *kafka_client_pool(struct kafka_client *client)
{
    return client->pool;
}

static bool is_stopped(const struct kafka_client *client)
{
    return client->stop.deadline < INFINITY;
}

void kafka_client_stop(struct kafka_client *client)
{
    if (!is_stopped(client))
        client->stop.deadline = clock_seconds() + STOP_PATIENCE;
}

const char *kafka_client_failure(struct kafka_client *client)
{
    pthread_mutex_lock(&client->lock);
    const char *failure = client->failure;
    pthread_mutex_unlock(&client->lock);
    return failure;
}

void kafka_client_give_up(struct kafka_client *client, const char *cause)
{
    struct stream_failure last = link_pool_last_failure(client->pool);

    pthread_mutex_lock(&client->lock);
    if (!client->failure)
        client->failure =
            cstr_format(client->arena, "tuff could not use the Kafka cluster at %s: %s.%s%s",
                        cstrs_join(client->arena, &client->settings.servers, ","),
                        is_stopped(client) ? "the run was interrupted" : cause,
                        last.fault ? " The last error was: " : "", last.reason);
    pthread_mutex_unlock(&client->lock);
}

void kafka_client_start_afresh(struct kafka_client *client)
{
    pthread_mutex_lock(&client->lock);
    client->failure = NULL;
    client->brokers = (struct kafka_brokers){0};
    pthread_mutex_unlock(&client->lock);
}

struct kafka_brokers kafka_client_brokers(struct kafka_client *client)
{
    pthread_mutex_lock(&client->lock);
    struct kafka_brokers brokers = client->brokers;
    pthread_mutex_unlock(&client->lock);
    return brokers;
}

/* Up to `width` brokers, from a new start each time. Silent ones only if two cannot be had. */
static struct cstrs choose_brokers(struct kafka_client *client, struct arena *arena, size_t width)
{
    struct kafka_brokers brokers = kafka_client_brokers(client);
    struct cstrs all = {0}, prompt = {0};
    size_t start = client->turn++;

    for (size_t i = 0; i < brokers.len; i++) {
        const char *address = brokers.items[(start + i) % brokers.len].address;
        VEC_PUSH(arena, &all, address);
        if (prompt.len < width && !link_pool_is_silent(client->pool, address))
            VEC_PUSH(arena, &prompt, address);
    }
    return prompt.len >= 2 ? prompt : all;
}

static struct canvass ask(const struct polling *polling, struct canvass canvass)
{
    struct stream_limit limit = polling_attempt(polling);

    canvass.pool = polling->client->pool;
    canvass.grace = STRAGGLER_PATIENCE;
    canvass.limit = &limit;
    canvass_run(&canvass);
    canvass.limit = NULL;
    canvass.survey = NULL;
    return canvass;
}

/*
 * Takes the list of brokers from the first of the canvass that has one, and returns that broker's
 * answer. As the first changes from call to call, one that is behind cannot keep a dead broker on
 * the list.
 */
static const struct testimony *adopt_brokers(struct kafka_client *client,
                                             const struct canvass *canvass)
{
    VEC_EACH (answer, &canvass->answers) {
        if ((*answer)->brokers.len == 0)
            continue;
        pthread_mutex_lock(&client->lock);
        client->brokers = (*answer)->brokers;
        pthread_mutex_unlock(&client->lock);
        return *answer;
    }
    return NULL;
}

static struct canvass ask_for_brokers(const struct polling *polling, struct cstrs addresses)
{
    static const struct kafka_objects no_topics = {0};
    struct survey survey = {
        .arena = polling->client->arena, .kind = KIND_TOPIC, .subjects = &no_topics};

    return ask(polling, (struct canvass){.survey = &survey, .addresses = addresses, .quorum = 1});
}

/* Asks the brokers that are known, or else the bootstrap servers. */
static const struct testimony *take_roll_call(const struct polling *polling, bool *all_rejected)
{
    struct kafka_client *client = polling->client;
    const struct cstrs sources[] = {choose_brokers(client, client->arena, EVERY_BROKER),
                                    client->settings.servers};
    const struct testimony *answer = NULL;

    for (size_t i = 0; !answer && i < COUNT_OF(sources); i++) {
        struct canvass canvass = ask_for_brokers(polling, sources[i]);
        answer = adopt_brokers(client, &canvass);
        *all_rejected = canvass.rejections == sources[i].len;
    }
    return answer;
}

void kafka_client_find_brokers(const struct polling *polling)
{
    take_roll_call(polling, &(bool){false});
}

/* With KRaft any broker passes changes on, and the one that is named is picked at random. */
static void choose_controller(struct kafka_client *client, const struct testimony *answer)
{
    const char *chosen = answer->witness;

    VEC_EACH (broker, &answer->brokers)
        if (broker->id == answer->controller && !link_pool_is_silent(client->pool, broker->address))
            chosen = broker->address;
    pthread_mutex_lock(&client->lock);
    client->controller = chosen;
    pthread_mutex_unlock(&client->lock);
}

void kafka_client_change_controller(const struct polling *polling)
{
    const struct testimony *answer = take_roll_call(polling, &(bool){false});

    if (answer)
        choose_controller(polling->client, answer);
}

static bool make_first_contact(struct kafka_client *client, double seconds, struct diags *why)
{
    struct polling polling = polling_begin(client);
    int refusals = 0, rejections = 0;

    if (client->settings.servers.len == 0)
        return diag_because(why, "bootstrap_servers is empty");
    polling.retry.deadline = fmin(polling.retry.deadline, clock_seconds() + seconds);
    polling.retry.pause = LONGEST_PAUSE;
    do {
        const struct testimony *answer = take_roll_call(&polling, &client->rejected);
        if (answer) {
            choose_controller(client, answer);
            return true;
        }
        rejections += client->rejected;
        refusals += link_pool_last_failure(client->pool).fault != STREAM_SILENT;
    } while (rejections < MAX_REJECTIONS && refusals < MAX_REFUSALS && polling_again(&polling));

    if (client->rejected)
        return diag_because(why, "TLS or authentication failed");
    return diag_because(why, refusals > 0 ? "no broker accepted a connection"
                                          : "no broker answered before the timeout");
}

/* Finds the brokers, unless that is done. */
static enum contact make_contact(struct kafka_client *client, double seconds)
{
    pthread_mutex_lock(&client->contact_lock);
    if (!kafka_client_failure(client) && kafka_client_brokers(client).len == 0) {
        struct diags why = {.arena = client->arena};
        if (!make_first_contact(client, seconds, &why))
            kafka_client_give_up(client, diags_cause(&why));
    }
    enum contact failed = client->rejected ? CONTACT_REJECTED : CONTACT_NONE;
    pthread_mutex_unlock(&client->contact_lock);
    return kafka_client_failure(client) ? failed : CONTACT_MADE;
}

enum contact kafka_client_probe(struct kafka_client *client, double seconds)
{
    enum contact contact = make_contact(client, seconds);
    struct polling polling = polling_begin(client);

    polling.retry.deadline = fmin(polling.retry.deadline, clock_seconds() + seconds);
    if (contact != CONTACT_MADE ||
        ask_for_brokers(&polling, choose_brokers(client, client->arena, EVERY_BROKER)).answers.len >
            0)
        return contact;
    kafka_client_give_up(client, "no broker answered at the address that it advertises");
    return CONTACT_NONE;
}

const char *kafka_client_controller(struct kafka_client *client)
{
    if (make_contact(client, INFINITY) != CONTACT_MADE)
        return NULL;
    pthread_mutex_lock(&client->lock);
    const char *controller = client->controller;
    pthread_mutex_unlock(&client->lock);
    return controller;
}

static struct testimonies survey_once(const struct polling *polling, const struct survey *survey,
                                      size_t width)
{
    struct canvass canvass =
        ask(polling,
            (struct canvass){.survey = survey,
                             .addresses = choose_brokers(polling->client, survey->arena, width),
                             .quorum = 2});

    provider_log(LOG_DEBUG, KAFKA_PROVIDER_NAME, "request %s for %zu, answered by %zu of %zu",
                 kafka_api_name(survey_api(survey->kind)),
                 survey->subjects          ? survey->subjects->len
                 : canvass.answers.len > 0 ? canvass.answers.items[0]->sightings.len
                                           : 0,
                 canvass.answers.len, canvass.addresses.len);
    return canvass.answers;
}

struct testimonies kafka_client_survey(struct kafka_client *client, const struct survey *survey,
                                       size_t width)
{
    struct polling polling = polling_begin(client);

    while (make_contact(client, INFINITY) == CONTACT_MADE) {
        struct testimonies answers = survey_once(&polling, survey, width);

        if (answers.len < width && width < kafka_client_brokers(client).len) {
            struct testimonies more = survey_once(&polling, survey, EVERY_BROKER);
            answers = more.len > answers.len ? more : answers;
        }
        if (answers.len > 0)
            return answers;
        if (polling_again(&polling))
            kafka_client_find_brokers(&polling);
        else
            kafka_client_give_up(client, "no broker answered before the timeout");
    }
    return (struct testimonies){0};
}

/* Ends a little early, so that the whole command fails within the timeout. */
struct polling polling_begin(struct kafka_client *client)
{
    double seconds = (double)client->settings.timeout - LONGEST_PAUSE / 2;
    return (struct polling){.client = client,
                            .retry = {.deadline = clock_seconds() + seconds,
                                      .pause = FIRST_PAUSE,
                                      .longest_pause = LONGEST_PAUSE}};
}

bool polling_again(struct polling *polling)
{
    return !is_stopped(polling->client) && retry_again(&polling->retry);
}

struct stream_limit polling_attempt(const struct polling *polling)
{
    double share = fmax((double)polling->client->settings.timeout / 3, SHORTEST_ATTEMPT);
    double now = clock_seconds();

    return (struct stream_limit){
        .deadline = fmax(fmin(now + share, polling->retry.deadline), now + LONGEST_PAUSE / 2),
        .outer = &polling->client->stop};
}
