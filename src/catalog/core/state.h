/* What all requests of one server process share. Each part belongs to the module that is named
 * beside it, and is opaque to the others. catalog/catalog.c makes and frees them. */
#pragma once

#include "catalog/core/config.h"
#include "db/db.h"

typedef struct {
    Arena arena;
    Db *db;
    CatalogConfig config;
    struct Breakers *breakers;           /* storage/breaker.h */
    struct Bulkhead *store_workers;      /* rest/admission.h */
    struct Bulkhead *outage_workers;     /* rest/admission.h */
    struct Poller *store_watch;          /* catalog/catalog.c */
    struct WarehouseCache *warehouses;   /* catalog/warehouse/cache.h */
    struct PrincipalCache *principals;   /* catalog/authz/principal_cache.h */
    struct MetadataCache *metadata;      /* catalog/entry/metadata_cache.h */
    struct SingleFlight *metadata_reads; /* catalog/entry/load.c */
    struct CommitQueue *commit_queue;    /* catalog/commit/queue.h */
    struct LastCommits *last_commits;    /* catalog/commit/last_commit.h */
    struct SwapQueue *swap_queue;        /* catalog/commit/plain_swap.h */
    struct Conflicts *conflicts;         /* catalog/commit/conflict_stats.h */
    struct BlobCache *added_files;       /* catalog/commit/added_files.h */
    struct JobSignal *job_signal;        /* jobs/signal.h */
    struct Compactor *compactor;         /* maintenance/compact/compactor.h; the server sets it */
    struct ReadAudit *read_audit;        /* catalog/ops/read_audit.h; the server may set it */
    struct Identity *identity;           /* identity/identity.h */
} Catalog;

static inline bool catalog_has_access_control(const Catalog *catalog)
{
    return catalog->config.admin_secret != NULL;
}

static inline MUST_CHECK bool catalog_require_access_control(const Catalog *catalog, Error *err)
{
    return catalog_has_access_control(catalog) ||
           error_invalid(err, "access control is off, so nobody needs to sign in; to turn it on, "
                              "start the server with GROWLER_ADMIN_SECRET");
}
