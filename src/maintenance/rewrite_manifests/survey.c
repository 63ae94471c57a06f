#include "maintenance/rewrite_manifests/survey.h"

#include <sys/param.h>

#include "base/text.h"
#include "iceberg/table/table_state.h"
#include "maintenance/rewrite_manifests/small_manifests.h"
#include "manifest/tally.h"

/* For its item in each of several lists, and its path in a map. */
#define BYTES_PER_MANIFEST (2 * KIB)

enum {
    MAX_SAMPLES = 512
};

/* What the entries of one manifest add up to. */
typedef struct {
    ManifestTally tally;
    int64_t rows[MANIFEST_ENTRY_DELETED + 1]; /* by status */
    int64_t min_sequence_number;
} Counts;

typedef struct {
    Survey *survey;
    const ManifestList *list; /* that is being walked */
    int64_t target_bytes;
    bool has_deletes;
    size_t arena_bytes_before;
    HashMap group_positions;
    HashMap repeated_paths;
} Surveyor;

/* One manifest, while it is read. */
typedef struct {
    Surveyor *surveyor;
    const ManifestFile *listed;
    const ScanSpec *spec;
    ManifestGroup *group; /* NULL if it cannot be copied */
    Counts counts;
    size_t entry_bytes;
    int64_t dangling_deletes;
} Inspection;

void survey_done(Survey *survey)
{
    live_data_files_done(&survey->live);
    memory_release(&survey->memory);
}

static Counts counts_of_file(const ManifestFile *listed, const Blob *bytes)
{
    return (Counts){.tally.length = (int64_t)bytes->len,
                    .min_sequence_number = listed->sequence_number};
}

static void counts_add(Counts *counts, const ManifestEntry *entry)
{
    manifest_tally_add(&counts->tally, entry);
    counts->rows[entry->status] =
        manifest_add_count(counts->rows[entry->status], entry->record_count);
    if (entry->status != MANIFEST_ENTRY_DELETED)
        counts->min_sequence_number =
            MIN(counts->min_sequence_number, MAX(entry->sequence_number, 0));
}

static bool lacks_counts(const ManifestFile *listed)
{
    return listed->length < 0 || listed->added_files < 0 || listed->existing_files < 0 ||
           listed->deleted_files < 0 || listed->added_rows < 0 || listed->existing_rows < 0 ||
           listed->deleted_rows < 0;
}

static void fill_counts(ManifestFile *listed, const Counts *counts)
{
    listed->length = counts->tally.length;
    listed->added_files = counts->tally.added_files;
    listed->existing_files = counts->tally.existing_files;
    listed->deleted_files = counts->tally.deleted_files;
    listed->added_rows = counts->rows[MANIFEST_ENTRY_ADDED];
    listed->existing_rows = counts->rows[MANIFEST_ENTRY_EXISTING];
    listed->deleted_rows = counts->rows[MANIFEST_ENTRY_DELETED];
    listed->min_sequence_number = counts->min_sequence_number;
}

/* Covers the lists of manifests that later steps make, too. */
static bool reserve(Surveyor *surveyor, Error *err)
{
    Survey *survey = surveyor->survey;
    size_t bytes = survey->scope->ctx.arena->bytes - surveyor->arena_bytes_before +
                   survey->manifests.count * BYTES_PER_MANIFEST;

    return bytes <= survey->memory.bytes ||
           memory_resize(&survey->memory, bytes + bytes / 4, rewrite_scope_deadline(survey->scope),
                         err);
}

/* Whenever there are too many samples, every other one goes, and the spacing doubles. */
static bool sample(Surveyor *surveyor, ManifestGroup *group, const PartitionValues *partition,
                   Error *err)
{
    Arena *arena = surveyor->survey->scope->ctx.arena;

    if (group->sampled_entries++ % group->sample_spacing != 0)
        return true;
    if (group->samples.count == MAX_SAMPLES) {
        group->samples.count /= 2;
        group->sample_spacing *= 2;
        for (size_t i = 0; i < group->samples.count; i++)
            group->samples.items[i] = group->samples.items[2 * i];
    }

    Slice *values = ARENA_ARRAY(arena, Slice, partition->count);
    for (size_t i = 0; i < partition->count; i++)
        values[i] = slice_copy(arena, partition->items[i]);
    LIST_PUSH(arena, &group->samples, values);
    return reserve(surveyor, err);
}

static bool inspect_file(void *context, const DataFile *file, Encoded record, Error *err)
{
    Inspection *inspection = context;
    Surveyor *surveyor = inspection->surveyor;
    Survey *survey = surveyor->survey;
    bool is_data = file->entry.content == FILE_CONTENT_DATA;

    counts_add(&inspection->counts, &file->entry);
    if (file->entry.status == MANIFEST_ENTRY_DELETED)
        return true;
    if (is_data != (inspection->listed->content == MANIFEST_CONTENT_DATA))
        return error_invalid(err, "%.300s is not of the content that the list gives",
                             file->entry.file_path);
    if (!is_data)
        inspection->dangling_deletes +=
            delete_file_is_dangling(&survey->live, inspection->spec, file);
    else if (surveyor->has_deletes)
        TRY(live_data_files_add(&survey->live, inspection->spec, file,
                                rewrite_scope_deadline(survey->scope), err));

    if (file->partition.count != inspection->spec->field_count ||
        !entry_copier_accepts(survey->copier, &file->entry))
        inspection->group = NULL;
    inspection->entry_bytes += record.bytes.len;
    return !inspection->group || !manifest_is_small(inspection->listed, surveyor->target_bytes) ||
           sample(surveyor, inspection->group, &file->partition, err);
}

/* NULL if the manifest cannot be copied, or if two items of the list share it. */
static ManifestGroup *find_group(Surveyor *surveyor, const Inspection *inspection,
                                 const Blob *bytes)
{
    Survey *survey = surveyor->survey;
    Arena *arena = survey->scope->ctx.arena;
    const ManifestFile *listed = inspection->listed;
    int64_t position = (int64_t)survey->groups.count;
    CLEANUP(buf_done) Buf key = {0};
    const char *schema;
    Error ignored;

    if (hash_map_get(&surveyor->repeated_paths, slice_of_text(listed->path), NULL) ||
        !entry_copier_find_schema(survey->copier, bytes, &schema, &ignored))
        return NULL;

    /* The copier gives equal schemas one address. */
    buf_printf(&key, "%d %d %p", listed->content, listed->spec_id, (const void *)schema);
    if (!hash_map_get(&surveyor->group_positions, slice_of_text(key.data), &position)) {
        ManifestGroup *group = ARENA_NEW(arena, ManifestGroup);

        *group = (ManifestGroup){listed->content, inspection->spec, schema, .sample_spacing = 1};
        LIST_PUSH(arena, &survey->groups, group);
        hash_map_put(arena, &surveyor->group_positions, slice_of_text(key.data), position);
    }
    return survey->groups.items[position];
}

/* Returns the group that the manifest has joined, or NULL. */
static ManifestGroup *join_group(const Inspection *inspection)
{
    Survey *survey = inspection->surveyor->survey;
    const ManifestTally *tally = &inspection->counts.tally;
    ManifestGroup *group = inspection->group;
    bool is_flawed =
        inspection->dangling_deletes > 0 || !manifest_tally_matches(tally, inspection->listed);

    if (!group ||
        !(is_flawed || manifest_is_small(inspection->listed, inspection->surveyor->target_bytes)))
        return NULL;
    LIST_PUSH(survey->scope->ctx.arena, &group->sources, *inspection->listed);
    group->is_replaced |= is_flawed || group->sources.count > 1;
    group->entries += (size_t)(tally->added_files + tally->existing_files);
    group->entry_bytes += inspection->entry_bytes;
    survey->dangling_deletes += inspection->dangling_deletes;
    return group;
}

static bool inspect(Surveyor *surveyor, SurveyedManifest *manifest, const Blob *bytes, Error *err)
{
    RewriteScope *scope = surveyor->survey->scope;
    ManifestFile *listed = &manifest->listed;
    Inspection inspection = {surveyor, listed, .counts = counts_of_file(listed, bytes)};

    if (!spec_cache_find_spec(&scope->specs, listed->spec_id, &inspection.spec, err))
        return error_invalid(err, "%s", err->message);
    inspection.group = find_group(surveyor, &inspection, bytes);
    TRY(manifest_read_encoded(listed, bytes, scope->ctx.memory, rewrite_scope_deadline(scope),
                              inspect_file, &inspection, err));
    TRY(manifest_tally_check(&inspection.counts.tally, listed, err));
    manifest->group = join_group(&inspection);
    if (lacks_counts(listed))
        fill_counts(listed, &inspection.counts);
    return true;
}

static bool visit_manifest(void *context, size_t index, const Blob *bytes, Error *err)
{
    Surveyor *surveyor = context;
    Survey *survey = surveyor->survey;
    Arena *arena = survey->scope->ctx.arena;
    SurveyedManifest manifest = {.listed = surveyor->list->items[index]};

    if (bytes)
        TRY(inspect(surveyor, &manifest, bytes, err));
    else if (manifest.listed.content == MANIFEST_CONTENT_DATA)
        survey->live.is_incomplete = true;
    hash_map_put(arena, &survey->positions, slice_of_text(manifest.listed.path),
                 (int64_t)survey->manifests.count);
    LIST_PUSH(arena, &survey->manifests, manifest);
    return reserve(surveyor, err);
}

bool survey_run(Survey *survey, const BranchHead *head, int64_t target_bytes, Error *err)
{
    CLEANUP(arena_done) Arena scratch = {0};
    const RewriteScope *scope = survey->scope;
    Surveyor surveyor = {survey, .target_bytes = target_bytes,
                         .arena_bytes_before = scope->ctx.arena->bytes};
    ManifestList by_content[MANIFEST_CONTENT_COUNT] = {0};
    HashMap paths = {0};

    survey->copier = entry_copier_new(scope->ctx.arena, scope->table->table->format_version);
    survey->memory.account = survey->live.memory.account = scope->ctx.memory;
    survey->live.is_incomplete = head->may_lack_data_files;
    for (size_t i = 0; i < head->manifests.count; i++) {
        const ManifestFile *manifest = &head->manifests.items[i];

        LIST_PUSH(&scratch, &by_content[manifest->content], *manifest);
        if (!hash_map_put(&scratch, &paths, slice_of_text(manifest->path), 0))
            hash_map_put(&scratch, &surveyor.repeated_paths, slice_of_text(manifest->path), 0);
    }

    /* Data comes first, so that all of it is known when the deletes are read. */
    surveyor.has_deletes = by_content[MANIFEST_CONTENT_DELETES].count > 0;
    for (ManifestContent content = 0; content <= MANIFEST_CONTENT_DELETES; content++) {
        surveyor.list = &by_content[content];
        TRY(rewrite_scope_walk(scope, surveyor.list, visit_manifest, &surveyor, err));
    }
    for (size_t i = 0; i < survey->groups.count; i++)
        if (survey->groups.items[i]->is_replaced)
            survey->replaced_manifests += (int64_t)survey->groups.items[i]->sources.count;
    return true;
}

const SurveyedManifest *survey_find(const Survey *survey, const char *path)
{
    int64_t position;

    return hash_map_get(&survey->positions, slice_of_text(path), &position)
               ? &survey->manifests.items[position]
               : NULL;
}

bool manifests_inherit_alike(const ManifestFile *a, const ManifestFile *b)
{
    return a->added_snapshot_id == b->added_snapshot_id && a->spec_id == b->spec_id &&
           a->sequence_number == b->sequence_number && a->first_row_id == b->first_row_id;
}

static bool count_entry(void *context, const ManifestEntry *entry, Error *err)
{
    (void)err;
    counts_add(context, entry);
    return true;
}

static bool count_manifest(void *context, size_t index, const Blob *bytes, Error *err)
{
    ManifestFile *listed = context;

    (void)index;
    if (!bytes)
        return error_invalid(err, "it is outside the table's locations, and has no counts");

    Counts counts = counts_of_file(listed, bytes);
    TRY(manifest_read(listed, bytes, count_entry, &counts, err));
    TRY(manifest_tally_check(&counts.tally, listed, err));
    fill_counts(listed, &counts);
    return true;
}

bool survey_complete_counts(const Survey *survey, ManifestFile *listed, Error *err)
{
    if (!lacks_counts(listed))
        return true;

    const SurveyedManifest *surveyed = survey_find(survey, listed->path);
    if (!surveyed || lacks_counts(&surveyed->listed) ||
        !manifests_inherit_alike(&surveyed->listed, listed))
        return rewrite_scope_walk(survey->scope, &(ManifestList){listed, .count = 1},
                                  count_manifest, listed, err);
    *listed = surveyed->listed;
    return true;
}
