#include "webhook/deliverer.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/alloc.h"
#include "base/lock.h"
#include "base/metrics.h"
#include "catalog/ops/event.h"
#include "db/event_signal.h"
#include "jobs/poller.h"
#include "webhook/batch.h"
#include "webhook/webhook.h"

enum {
    POLL_MS = 1000,
    RETRY_MS = 10, /* after a look that took nothing, since a row may only have been locked */
    IDLE_MS = 3600 * 1000,
};

/* The dispatcher sets the lease while the sender is not busy, and only then. */
typedef struct {
    Deliverer *deliverer;
    Poller poller;
    Arena arena; /* holds the lease's name */
    WebhookLease lease;
    atomic_bool is_busy;
} Sender;

struct Deliverer {
    Catalog *catalog;
    NetClient *client;
    Poller dispatcher;
    Deadline next_survey;
    EventListener listener;
    bool has_enabled;         /* as of the last survey */
    pthread_mutex_t database; /* held by the sender that is using it */
    Sender senders[MAX_WEBHOOKS];
};

enum {
    STATE_OK,
    STATE_FAILING,
    STATE_DISABLED
};

static const char *const STATES[] = {"ok", "failing", "disabled"};

METRIC(by_state, METRIC_GAUGE, "growler_webhooks", .help = "The catalog's webhooks.",
       .label = METRIC_LABEL("state", STATES));
METRIC(lag, METRIC_GAUGE, "growler_webhook_lag_seconds", .is_in_us = true,
       .help = "The age of the oldest event that an enabled webhook has yet to pass.");
METRIC(missed, METRIC_GAUGE, "growler_webhook_missed_events",
       .help = "Events that were trimmed before they had been delivered.");

static DbSession session_of(const Deliverer *deliverer, Arena *arena)
{
    RequestContext ctx = context_of_system(deliverer->catalog, NULL, arena);

    return context_session(&ctx);
}

/* Senders */

static bool read_batch(Sender *sender, Arena *arena, WebhookBatch *batch, Error *err)
{
    LOCK_SCOPE(&sender->deliverer->database);
    DbSession session = session_of(sender->deliverer, arena);

    return webhook_batch_read(&session, &sender->lease, batch, err);
}

static bool release(Sender *sender, Arena *arena, const WebhookProgress *progress, Error *err)
{
    LOCK_SCOPE(&sender->deliverer->database);
    CLEANUP(db_rollback) DbSession session = session_of(sender->deliverer, arena);

    return db_webhook_release(&session, &sender->lease, progress, err);
}

/* After a failure of the database, the lease is left to run out. */
static bool deliver(Sender *sender, Error *err)
{
    CLEANUP(arena_done) Arena arena = {0};
    const Deliverer *deliverer = sender->deliverer;
    WebhookBatch batch;

    TRY(read_batch(sender, &arena, &batch, err));
    if (!batch.webhook.id)
        return true;

    WebhookProgress progress =
        webhook_batch_send(&arena, &deliverer->catalog->config, deliverer->client, &batch);
    return release(sender, &arena, &progress, err);
}

/* The dispatcher looks again afterwards, because another replica that found the webhook taken has
 * left its new events to this one. */
static bool poll_sender(void *context, int64_t *wait_ms, Error *err)
{
    Sender *sender = context;

    *wait_ms = IDLE_MS;
    if (!sender->is_busy)
        return true;

    bool is_done = deliver(sender, err);
    sender->is_busy = false;
    poller_wake(&sender->deliverer->dispatcher);
    return is_done;
}

/* The dispatcher */

/* There must be a sender that is not busy. Its thread starts when it is first needed. */
static bool assign(Deliverer *deliverer, WebhookLease lease, Error *err)
{
    Sender *sender = deliverer->senders;

    while (sender->is_busy)
        sender++;
    if (!sender->poller.is_started) {
        sender->deliverer = deliverer;
        sender->poller = (Poller){"webhook", "deliver a webhook", poll_sender, .context = sender};
        TRY(poller_start(&sender->poller, err));
    }
    arena_done(&sender->arena);
    lease.name = arena_strdup(&sender->arena, lease.name);
    sender->lease = lease;
    sender->is_busy = true;
    poller_wake(&sender->poller);
    return true;
}

static WebhookLeases held_leases(const Deliverer *deliverer, Arena *arena)
{
    WebhookLeases held = {0};

    for (size_t i = 0; i < MAX_WEBHOOKS; i++)
        if (deliverer->senders[i].is_busy)
            LIST_PUSH(arena, &held, deliverer->senders[i].lease);
    return held;
}

static void listen_for_events(Deliverer *deliverer, bool listens)
{
    event_signal_listen(db_event_signal(deliverer->catalog->db), &deliverer->listener, listens);
}

static bool survey(Deliverer *deliverer, DbSession *session, Error *err)
{
    int64_t counts[ARRAY_LEN(STATES)] = {0}, lag_ms = 0, missed_events = 0;
    WebhookRows webhooks;

    TRY(db_webhook_list(session, &webhooks, err));
    for (size_t i = 0; i < webhooks.count; i++) {
        const WebhookRow *webhook = &webhooks.items[i];

        missed_events += webhook->missed;
        if (webhook->settings.is_enabled) {
            counts[webhook->failures ? STATE_FAILING : STATE_OK]++;
            lag_ms = MAX(lag_ms, webhook->lag_ms);
        } else {
            counts[STATE_DISABLED]++;
        }
    }
    for (size_t state = 0; state < ARRAY_LEN(STATES); state++)
        metric_set_at(&by_state, state, counts[state]);
    metric_set(&lag, lag_ms * 1000);
    metric_set(&missed, missed_events);
    deliverer->has_enabled = counts[STATE_OK] + counts[STATE_FAILING] > 0;
    listen_for_events(deliverer, deliverer->has_enabled);
    return true;
}

static bool take_due(Deliverer *deliverer, DbSession *session, const WebhookLeases *held,
                     int64_t *wait_ms, Error *err)
{
    WebhookLeases taken;
    int64_t due_in_ms;
    Feed feed;

    TRY(catalog_event_catch_up(session, &feed, err));
    TRY(db_webhook_next_due(session, held, *wait_ms, &due_in_ms, err));
    if (due_in_ms > 0) {
        *wait_ms = due_in_ms;
        return true;
    }
    TRY(db_webhook_take(session, held, MAX_WEBHOOKS - held->count, &taken, err));
    for (size_t i = 0; i < taken.count; i++)
        TRY(assign(deliverer, taken.items[i], err));
    *wait_ms = RETRY_MS;
    return true;
}

static bool dispatch(void *context, int64_t *wait_ms, Error *err)
{
    Deliverer *deliverer = context;
    CLEANUP(arena_done) Arena arena = {0};
    CLEANUP(db_rollback) DbSession session = session_of(deliverer, &arena);
    WebhookLeases held = held_leases(deliverer, &arena);

    if (deadline_passed(deliverer->next_survey)) {
        if (held.count > 0)
            TRY(db_webhook_renew(&session, &held, err));
        TRY(survey(deliverer, &session, err));
        deliverer->next_survey = deadline_in_ms(POLL_MS);
    }
    *wait_ms = MAX(1, deadline_remaining_ms(deliverer->next_survey));
    return !deliverer->has_enabled || held.count == MAX_WEBHOOKS ||
           take_due(deliverer, &session, &held, wait_ms, err);
}

static void wake(void *dispatcher)
{
    poller_wake(dispatcher);
}

bool deliverer_start(Catalog *catalog, Deliverer **deliverer, Error *err)
{
    size_t count;

    TRY(catalog_webhooks_reseal(catalog, &count, err));
    if (count == 0 && catalog->config.allowed_webhooks.count == 0) {
        *deliverer = NULL;
        return true;
    }

    Deliverer *made = xcalloc(1, sizeof *made);
    made->catalog = catalog;
    made->client = net_client_new(NULL);
    made->dispatcher =
        (Poller){"webhooks", "look for events to deliver", dispatch, .context = made};
    made->listener = (EventListener){wake, .context = &made->dispatcher};
    pthread_mutex_init(&made->database, NULL);
    if (!poller_start(&made->dispatcher, err)) {
        deliverer_stop(made);
        return false;
    }
    poller_wake(&made->dispatcher); /* It hears of no event until it has seen the webhooks. */
    *deliverer = made;
    return true;
}

void deliverer_stop(Deliverer *deliverer)
{
    if (!deliverer)
        return;
    poller_stop(&deliverer->dispatcher);
    listen_for_events(deliverer, false);
    for (size_t i = 0; i < MAX_WEBHOOKS; i++) {
        poller_stop(&deliverer->senders[i].poller);
        arena_done(&deliverer->senders[i].arena);
    }
    pthread_mutex_destroy(&deliverer->database);
    net_client_free(deliverer->client);
    free(deliverer);
}
