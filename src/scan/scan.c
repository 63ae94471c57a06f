#include "scan/scan.h"

#include <sys/param.h>

#include "base/text.h"
#include "iceberg/table/table_state.h"

/* The specification's reserved columns, which engines select beside a table's own. */
static bool is_metadata_column(Arena *arena, const char *name)
{
    return text_starts_with(name, "_partition.") ||
           text_is_among(name_in_lower_case(arena, name),
                         NAMES("_file", "_pos", "_deleted", "_spec_id", "_partition", "_row_id",
                               "_last_updated_sequence_number", "_change_type", "_change_ordinal",
                               "_commit_snapshot_id"));
}

/* PyIceberg takes the selection from the snapshot's schema, although it does not ask for that. */
static bool check_select(Scan *scan, const Schema *schema, int32_t snapshot_schema_id, Error *err)
{
    const ScanRequest *request = &scan->request;
    const Schema *written_with;
    const Field *field;

    TRY(spec_cache_find_schema(&scan->specs, snapshot_schema_id, &written_with, err));
    for (size_t i = 0; i < request->select.count; i++) {
        const char *name = request->select.items[i];

        if (text_equal(name, "*") || is_metadata_column(scan->arena, name) ||
            (written_with &&
             filter_find_column(written_with, name, request->is_case_sensitive, &field, err)))
            continue;
        if (!filter_find_column(schema, name, request->is_case_sensitive, &field, err))
            return error_wrap(err, "\"select\"");
    }
    return true;
}

static void add_stats_ids(Scan *scan, const Field *field)
{
    if (hash_map_put_id(scan->arena, &scan->stats_ids, field->id, 0))
        for (size_t i = 0; i < field->type.field_count; i++)
            add_stats_ids(scan, &field->type.fields[i]);
}

static bool bind_stats_fields(Scan *scan, const Schema *schema, Error *err)
{
    const ScanRequest *request = &scan->request;
    const Field *field;

    for (size_t i = 0; i < request->stats_fields.count; i++) {
        if (!filter_find_column(schema, request->stats_fields.items[i], request->is_case_sensitive,
                                &field, err))
            return error_wrap(err, "\"stats-fields\"");
        add_stats_ids(scan, field);
    }
    return true;
}

/* Iceberg Java does not pass on its `ignoreResiduals`, so we go by what else its rewrites ask for:
 * copy-on-write selects `_file`, and compaction every column of a given snapshot. */
static bool may_copy_files(const Scan *scan, const Schema *schema)
{
    const ScanRequest *request = &scan->request;
    HashMap selected = {0};

    for (size_t i = 0; i < request->select.count; i++) {
        if (text_equal(request->select.items[i], "_file"))
            return true;
        hash_map_put(scan->arena, &selected, slice_of_text(request->select.items[i]), 0);
    }
    TRY(request->select.count > 0 && request->uses_snapshot_schema && !scan_is_incremental(scan));
    for (size_t i = 0; i < schema->root.field_count; i++) {
        const Field *column = &schema->root.fields[i];

        /* A nested column goes by the names of its parts. */
        if (!type_is_nested(&column->type) &&
            !hash_map_get(&selected, slice_of_text(column->name), NULL))
            return false;
    }
    return true;
}

static bool bind(Scan *scan, int32_t snapshot_schema_id, Error *err)
{
    SpecCache *specs = &scan->specs;
    const Schema *schema;

    TRY(spec_cache_find_schema(specs, scan->pin.schema_id, &schema, err));
    TRY(spec_cache_find_schema(specs, scan->pin.table_schema_id, &specs->table_schema, err));
    if (!schema || !specs->table_schema)
        return error_invalid(err, "the table no longer has schema %d",
                             schema ? scan->pin.table_schema_id : scan->pin.schema_id);
    TRY(filter_bind(scan->arena, scan->request.filter, schema, scan->request.is_case_sensitive,
                    &specs->filter, err));
    TRY(check_select(scan, schema, snapshot_schema_id, err));
    scan->may_copy_files = may_copy_files(scan, schema);
    if (scan->may_copy_files)
        specs->filter = filter_wrap_in_identity(scan->arena, specs->filter);
    return bind_stats_fields(scan, schema, err);
}

static bool choose(Scan *scan, const PlanPin *pin, ScanSnapshots *snapshots, Error *err)
{
    const ScanRequest *request = &scan->request;
    const Metadata *table = scan->reader.table->metadata;
    int64_t id = pin ? pin->snapshot_id : request->snapshot_id;
    int32_t current_schema_id = table->table->current_schema_id;

    if (!pin && id == ABSENT)
        id = ancestry_current_id(table);
    TRY(snapshots_choose(scan->arena, table, request->start_snapshot_id, id, snapshots, err));
    if (pin && !text_equal(pin->digest, snapshots->digest))
        return error_invalid(err, "the table's snapshots have been replaced");

    bool is_of_snapshot = request->uses_snapshot_schema && snapshots->schema_id != ABSENT;
    scan->pin = pin ? *pin
                    : (PlanPin){id, is_of_snapshot ? snapshots->schema_id : current_schema_id,
                                current_schema_id, snapshots->digest};
    return bind(scan, snapshots->schema_id, err);
}

/* A page of a plan and a health report both take memory for each file, up to bounds of their own.
 */
#define MAX_WORKING_BYTES (16 * MIB) /* for data files, and again for delete files */
#define WORKING_BYTES_PER_FILE (4 * KIB)

static size_t working_bytes(const ManifestList *manifests)
{
    int64_t files = 0;

    for (size_t i = 0; i < manifests->count; i++) {
        const ManifestFile *manifest = &manifests->items[i];

        if (manifest->added_files < 0 || manifest->existing_files < 0)
            return MAX_WORKING_BYTES;
        files = manifest_add_count(files, manifest->added_files);
        files = manifest_add_count(files, manifest->existing_files);
    }
    return MIN((size_t)files, MAX_WORKING_BYTES / WORKING_BYTES_PER_FILE) * WORKING_BYTES_PER_FILE;
}

bool scan_prepare(Scan *scan, const json_t *request, const PlanPin *pin, Error *err)
{
    ScanSnapshots snapshots;

    spec_cache_init(&scan->specs, scan->arena, scan->reader.table->metadata);
    TRY(scan_request_decode(scan->arena, request, &scan->request, err));
    if (!choose(scan, pin, &snapshots, err)) {
        if (pin && err->kind == ERROR_INVALID)
            err->kind = ERROR_NOT_FOUND;
        return false;
    }
    TRY(snapshots_list_manifests(scan->arena, &scan->reader, &snapshots, &scan->manifests, err));

    size_t bytes = working_bytes(&scan->manifests.data) + working_bytes(&scan->manifests.deletes);
    return memory_reserve(scan->reader.ctx->memory, scan->arena, bytes, scan->reader.ctx->deadline,
                          err);
}

bool scan_is_incremental(const Scan *scan)
{
    return scan->request.start_snapshot_id != ABSENT;
}

bool scan_may_match_manifest(Scan *scan, const ManifestFile *manifest, bool *may_match, Error *err)
{
    const ScanSpec *spec;

    *may_match =
        manifest->added_files != 0 || (manifest->existing_files != 0 && !scan_is_incremental(scan));
    if (!*may_match || manifest->spec_id == ABSENT)
        return true;
    if (!spec_cache_find_spec(&scan->specs, manifest->spec_id, &spec, err))
        return error_wrap(err, "the manifest %s", manifest->path);
    *may_match = filter_may_match_summaries(spec->filter, &manifest->summaries);
    return true;
}

typedef struct {
    Scan *scan;
    ScanVisitor *visit;
    void *context;
} Walk;

/* All the files of a manifest have one spec, and the same partition fields. */
static bool find_spec_of(Scan *scan, const PackedManifest *packed, const ScanSpec **spec,
                         Error *err)
{
    CLEANUP(arena_done) Arena scratch = {0};
    DataFile first = packed_manifest_unpack(&scratch, packed_manifest_file(packed, 0));

    TRY(spec_cache_find_spec(&scan->specs, first.entry.spec_id, spec, err));
    if (first.partition.count != (*spec)->field_count)
        return error_set(err, ERROR_INTERNAL, "its partitions have %zu values, and spec %d has %zu",
                         first.partition.count, first.entry.spec_id, (*spec)->field_count);
    return true;
}

/* scan_prepare() has reserved memory by the list's counts, which may be too low. */
static bool reserve_for_unlisted(Scan *scan, const ManifestFile *manifest, size_t count, Error *err)
{
    const RequestContext *ctx = scan->reader.ctx;
    size_t listed =
        (size_t)manifest_add_count(MAX(manifest->added_files, 0), manifest->existing_files);

    if (manifest->added_files < 0 || manifest->existing_files < 0 || count <= listed)
        return true;

    size_t bytes = MIN((count - listed) * WORKING_BYTES_PER_FILE,
                       2 * MAX_WORKING_BYTES - scan->unlisted_bytes);
    scan->unlisted_bytes += bytes;
    return memory_reserve(ctx->memory, scan->arena, bytes, ctx->deadline, err);
}

static bool visit_manifest(void *context, const ManifestFile *manifest,
                           const PackedManifest *packed, Error *err)
{
    const Walk *walk = context;
    const ScanSpec *spec;

    if (deadline_passed(walk->scan->reader.ctx->deadline))
        return error_set(err, ERROR_UNAVAILABLE, "planning took longer than --request-timeout");
    if (packed_manifest_count(packed) == 0)
        return walk->visit(walk->context, NULL, manifest, packed, err);
    TRY(reserve_for_unlisted(walk->scan, manifest, packed_manifest_count(packed), err));
    if (!find_spec_of(walk->scan, packed, &spec, err) ||
        !walk->visit(walk->context, spec, manifest, packed, err))
        return error_wrap(err, "the manifest %s", manifest->path);
    return true;
}

bool scan_walk(Scan *scan, const ManifestList *manifests, ScanVisitor *visit, void *context,
               Error *err)
{
    return table_reader_walk(&scan->reader, manifests, visit_manifest,
                             &(Walk){scan, visit, context}, err);
}

bool scan_may_match_file(const Scan *scan, const ScanSpec *spec, const PackedFile *file,
                         PartitionValues *partition)
{
    if (!filter_may_match_stats(scan->specs.filter, packed_manifest_find_stats, file))
        return false;
    packed_manifest_partition(scan->arena, file, partition);
    return filter_may_match_partition(spec->filter, partition);
}

bool scan_takes_entry(const Scan *scan, const ManifestFile *manifest, const ManifestEntry *entry)
{
    if (entry->record_count == 0 && scan->request.filter)
        return false;
    return !scan_is_incremental(scan) || (entry->status == MANIFEST_ENTRY_ADDED &&
                                          entry->snapshot_id == manifest->added_snapshot_id);
}
