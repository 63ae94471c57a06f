#include "catalog/catalog.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "catalog/authz/principal_cache.h"
#include "catalog/commit/added_files.h"
#include "catalog/commit/conflict_stats.h"
#include "catalog/commit/last_commit.h"
#include "catalog/commit/plain_swap.h"
#include "catalog/commit/queue.h"
#include "catalog/entry/load.h"
#include "catalog/entry/metadata_cache.h"
#include "catalog/warehouse/bootstrap.h"
#include "catalog/warehouse/cache.h"
#include "identity/bootstrap.h"
#include "jobs/poller.h"
#include "jobs/signal.h"

/* Each has a worker, and one stalled table must leave some for the others in its store. */
enum {
    MAX_QUEUED_COMMITS = 192
};

/* Of the slow workers, ten twelfths are for stores that are up, and one for those that are down.
 * The last is left to requests that are in no warehouse, such as sign-in. */
enum {
    DEFAULT_WORKERS = 768,
    MAX_WORKERS_IN_OUTAGE = 4,
    WATCH_INTERVAL_MS = 250,
};

/* When a store goes down, all its waiters give up. Refused at the same instant, their clients would
 * come back together after every Retry-After, and each wave would delay the other warehouses. So
 * waiters are let go a few at a time. */
enum {
    WAITERS_PER_SWEEP = 4,
    SWEEP_INTERVAL_MS = 4,
};

METRIC(store_queue, METRIC_GAUGE, "growler_store_queue_length",
       .help = "Requests that wait because their store has its share of the workers.");

static bool watch_stores(void *context, int64_t *wait_ms, Error *err)
{
    const Catalog *catalog = context;

    (void)err;
    breakers_watch(catalog->breakers);

    size_t resumed = bulkhead_sweep(catalog->store_workers, WAITERS_PER_SWEEP) +
                     bulkhead_sweep(catalog->outage_workers, WAITERS_PER_SWEEP);
    *wait_ms = resumed > 0 ? SWEEP_INTERVAL_MS : WATCH_INTERVAL_MS;
    return true;
}

/* It is woken at once, since even the first call to a store may stall. */
static bool start_watching_stores(Catalog *catalog, Error *err)
{
    catalog->store_watch = ARENA_NEW(&catalog->arena, Poller);
    *catalog->store_watch =
        (Poller){"stores", "watch the stores", watch_stores, .context = catalog};
    TRY(poller_start(catalog->store_watch, err));
    poller_wake(catalog->store_watch);
    return true;
}

bool catalog_open(Db *db, const CatalogConfig *config, Catalog **catalog, Error *err)
{
    Catalog *opened = xmalloc(sizeof *opened);
    size_t twelfth = (config->max_workers ? config->max_workers : DEFAULT_WORKERS) / 12;

    *opened = (Catalog){
        .db = db,
        .config = *config,
        .breakers = breakers_new(),
        .store_workers =
            bulkhead_new((BulkheadConfig){10 * twelfth, 4 * twelfth, NULL, &store_queue}),
        .outage_workers =
            bulkhead_new((BulkheadConfig){twelfth, MAX_WORKERS_IN_OUTAGE, NULL, &store_queue}),
        .warehouses = warehouse_cache_new(),
        .principals = principal_cache_new(),
        .metadata = metadata_cache_new(config->cache_bytes),
        .metadata_reads = load_singleflight_new(),
        .commit_queue = commit_queue_new(MAX_QUEUED_COMMITS),
        .last_commits = last_commits_new(),
        .swap_queue = swap_queue_new(),
        .conflicts = conflicts_new(),
        .added_files = added_files_cache_new(),
        .job_signal = job_signal_new(),
        .identity = identity_new(config),
    };
    if (!start_watching_stores(opened, err) ||
        (!config->skips_bootstrap &&
         (!warehouse_bootstrap(opened, err) || !identity_bootstrap(opened, err)))) {
        catalog_close(opened);
        return false;
    }
    *catalog = opened;
    return true;
}

void catalog_close(Catalog *catalog)
{
    if (!catalog)
        return;
    poller_stop(catalog->store_watch);
    identity_free(catalog->identity);
    job_signal_free(catalog->job_signal);
    blob_cache_free(catalog->added_files);
    conflicts_free(catalog->conflicts);
    swap_queue_free(catalog->swap_queue);
    last_commits_free(catalog->last_commits);
    commit_queue_free(catalog->commit_queue);
    singleflight_free(catalog->metadata_reads);
    metadata_cache_free(catalog->metadata);
    principal_cache_free(catalog->principals);
    warehouse_cache_free(catalog->warehouses);
    bulkhead_free(catalog->outage_workers);
    bulkhead_free(catalog->store_workers);
    breakers_free(catalog->breakers);
    arena_done(&catalog->arena);
    free(catalog);
}
