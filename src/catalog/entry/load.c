#include "catalog/entry/load.h"

#include "base/metrics.h"
#include "catalog/authz/authorize.h"
#include "catalog/core/location.h"
#include "catalog/core/metadata_file.h"
#include "catalog/entry/metadata_cache.h"
#include "db/table_location.h"
#include "iceberg/table/table_files.h"

#include <inttypes.h>

METRIC(hits, METRIC_COUNTER, "growler_cache_hits_total",
       .help = "Times that current metadata was found in the cache.");
METRIC(misses, METRIC_COUNTER, "growler_cache_misses_total",
       .help = "Times that current metadata had to be read from storage.");

METRIC(waiters, METRIC_GAUGE, "growler_cache_waiters",
       .help = "Workers that wait for metadata that another is reading from storage.");

SingleFlight *load_singleflight_new(void)
{
    return singleflight_new(&waiters);
}

MetadataVersion *load_peek(const RequestContext *ctx, Arena *arena, const EntryRow *row)
{
    MetadataVersion *version = metadata_cache_get(ctx->catalog->metadata, arena, row);

    if (version && storage_has_lost(ctx->warehouse->storage, row->metadata_location))
        return NULL;
    return version;
}

static bool fetch_cached(const RequestContext *ctx, const EntryRow *row, MetadataVersion **version)
{
    *version = load_peek(ctx, ctx->arena, row);
    if (!*version)
        return false;
    metric_add(&hits, 1);
    return true;
}

/* Whoever may write a table's files can overwrite its metadata file. The locations in that file
 * decide what credentials cover, what a scan may read and where the next file is written. So
 * wherever callers are kept apart, they must be ones that a commit was allowed to record. */
static bool check_locations_recorded(const RequestContext *ctx, DbSession *session,
                                     const EntryRow *row, const MetadataVersion *version,
                                     Error *err)
{
    StringList named, recorded;

    TRY(location_list_own(ctx, version->metadata, &named, err));
    bool can_delegate = warehouse_can_delegate(ctx->warehouse, &named);
    if (!can_delegate && !catalog_has_access_control(ctx->catalog))
        return true;
    TRY(db_location_list(session, row->id, &recorded, err));

    /* With no locations, the entry has just been dropped. */
    if (recorded.count == 0)
        return error_set(err, ERROR_NOT_FOUND, "%s is no longer in the catalog", version->file);

    /* A folder may have been moved behind a symbolic link. If none of the recorded locations leads
     * into the warehouse any more, there is nothing to compare with. */
    TRY(location_resolve_all(ctx, recorded, &recorded, err));
    if (recorded.count == 0 && !can_delegate)
        return true;
    for (size_t i = 0; i < named.count; i++)
        if (!path_is_within_any(named.items[i], &recorded))
            return error_set(err, ERROR_INTERNAL,
                             "%s was changed outside the catalog: it names the location %s; "
                             "register a sound file over it",
                             version->file, named.items[i]);
    return true;
}

/* What this replica last knew of a table, held and counted by the arena; or NULL. It only saves
 * time, and must not be why a file cannot be read. So there must be room for it at once, and it
 * must fit well within the eighth of an account that metadata_file_write() leaves free. */
static const Metadata *find_earlier(const RequestContext *ctx, Arena *arena, const EntryRow *row)
{
    const MetadataVersion *earlier =
        metadata_cache_get_newest(ctx->catalog->metadata, arena, row->id);
    Deadline at_once = ctx->deadline;
    Error ignored;

    at_once.is_nonblocking = true;
    if (earlier && earlier->metadata->table &&
        version_bytes(earlier) <= memory_account_max_bytes(ctx->memory) / 16 &&
        memory_admit(ctx->memory, arena, version_memory(earlier), at_once, &ignored))
        return earlier->metadata;
    arena_done(arena);
    return NULL;
}

/* A cached version has passed the check above, or a commit has recorded its locations, and those
 * stay recorded for as long as the entry exists. But after a restore of the database an id can be
 * another entry's, so the row must point into them too. */
static bool keeps_locations(Arena *arena, const Metadata *earlier, const MetadataVersion *version)
{
    StringList known = table_locations(arena, earlier);

    return table_same_locations(arena, earlier, version->metadata) &&
           path_is_within_any(version->file, &known);
}

static bool read_checked(const RequestContext *ctx, DbSession *session, const EntryKind *kind,
                         const EntryRow *row, MetadataVersion **version, Error *err)
{
    CLEANUP(arena_done) Arena scratch = {0};
    const Metadata *earlier = find_earlier(ctx, &scratch, row);

    if (!metadata_file_read_after(ctx, kind, row->metadata_location, earlier, version, err)) {
        /* The file was valid when we pointed to it, so this is not the caller's mistake. */
        if (err->kind == ERROR_INVALID || err->kind == ERROR_TOO_LARGE)
            err->kind = ERROR_INTERNAL;
        return false;
    }
    return (earlier && keeps_locations(&scratch, earlier, *version)) ||
           check_locations_recorded(ctx, session, row, *version, err);
}

bool load_without_caching(const RequestContext *ctx, const EntryKind *kind, const EntryRow *row,
                          MetadataVersion **version, Error *err)
{
    DbSession session = context_session(ctx);

    *version = load_peek(ctx, ctx->arena, row);
    if (*version)
        return context_count_version(ctx, *version, err);
    return read_checked(ctx, &session, kind, row, version, err);
}

typedef struct {
    const RequestContext *ctx;
    DbSession *session;
    const EntryKind *kind;
    const EntryRow *row;
    MetadataVersion **version;
} Miss;

static bool read_missed(void *context, Error *err)
{
    const Miss *miss = context;
    const RequestContext *ctx = miss->ctx;
    const EntryRow *row = miss->row;
    MetadataVersion **version = miss->version;

    /* Another thread's read may have ended since we looked. */
    if (fetch_cached(ctx, row, version))
        return true;

    metric_add(&misses, 1);
    TRY(read_checked(ctx, miss->session, miss->kind, row, version, err));
    metadata_cache_put(ctx->catalog->metadata, row->id, row->version, *version);
    return true;
}

static void share_version(const void *leader_miss, void *follower_miss)
{
    const Miss *leader = leader_miss, *follower = follower_miss;

    *follower->version = version_hold(follower->ctx->arena, *leader->version);
}

static bool fetch(const RequestContext *ctx, DbSession *session, const EntryName *name,
                  const EntryRow *row, MetadataVersion **version, Error *err)
{
    if (fetch_cached(ctx, row, version))
        return true;

    FlightRequest read = {
        .key = arena_printf(ctx->arena, "%" PRId64 " %" PRId64 " %s", row->id, row->version,
                            row->metadata_location),
        .what = arena_printf(ctx->arena, "%s to be read", row->metadata_location),
        .deadline = ctx->deadline,
        .fetch = read_missed,
        .share = share_version,
        .context = &(Miss){ctx, session, name->kind, row, version},
    };
    return singleflight_run(ctx->catalog->metadata_reads, &read, err);
}

/* A later commit may have deleted the file since the row was read. So a missing file sends us back
 * to the row, and only a pointer that has not moved shows that the file is lost. */
bool load_from_row(const RequestContext *ctx, DbSession *session, const EntryName *name,
                   const EntryRow *known, Privileges needed, LoadedEntry *loaded, Error *err)
{
    for (EntryRow row, missed = {0};; missed = row) {
        MetadataVersion *version = NULL;
        Privileges held = 0;

        if (known && !missed.id)
            row = *known;
        else
            TRY(entry_find(ctx, session, name, ENTRY_READ, &row, err));
        if (!entry_is(&row, name->kind))
            return entry_fail_missing(name, err);
        TRY(authorize_entry_held(ctx, session, name, &row, needed, &held, err));
        if (fetch(ctx, session, name, &row, &version, err)) {
            *loaded = (LoadedEntry){row, version, held};
            return context_count_version(ctx, version, err);
        }
        if (err->kind != ERROR_NOT_FOUND || (row.id == missed.id && row.version == missed.version))
            return false;
    }
}

bool load_current(const RequestContext *ctx, DbSession *session, const EntryName *name,
                  Privileges needed, LoadedEntry *loaded, Error *err)
{
    return load_from_row(ctx, session, name, NULL, needed, loaded, err);
}

bool catalog_entry_load(const RequestContext *ctx, const EntryName *name, const EntryRow *row,
                        LoadedEntry *loaded, Error *err)
{
    DbSession session = context_session(ctx);

    return load_from_row(ctx, &session, name, row, PRIVILEGE_READ, loaded, err);
}

bool load_peeked(const RequestContext *ctx, const EntryName *name, const EntryRow *row,
                 MetadataVersion *version, LoadedEntry *loaded, Error *err)
{
    DbSession session = context_session(ctx);
    Privileges held = 0;

    if (!version || !entry_is(row, name->kind))
        return catalog_entry_load(ctx, name, row, loaded, err);
    TRY(authorize_entry_held(ctx, &session, name, row, PRIVILEGE_READ, &held, err));
    metric_add(&hits, 1);
    *loaded = (LoadedEntry){*row, version_hold(ctx->arena, version), held};
    return context_count_version(ctx, version, err);
}
