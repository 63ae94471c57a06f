#include "maintenance/rewrite_manifests/merge.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>

#include "base/digest.h"
#include "base/random.h"
#include "iceberg/table/partition_spec.h"
#include "iceberg/table/table_state.h"
#include "manifest/partition_range.h"
#include "manifest/writer.h"

#define MAX_SORT_BYTES (64 * MIB)

enum {
    SORTS_PER_SHARE = 4, /* of the memory that the job could take */
    MAX_RANGES = 16,     /* each costs a reading of the group */
};

typedef struct {
    Survey *survey;
    RewriteScope *scope;
    size_t target_bytes, max_sort_bytes;
    bool is_dry_run;
    const char *uuid; /* in the name of each file */
    MergedManifests merged;
} Merge;

/* The merge of one group. */
typedef struct {
    Merge *merge;
    const ManifestGroup *group;
    ManifestHead head;
    const Slice *from, *below; /* the range of partitions at hand; NULL where it has no end */

    Arena sort_arena;
    LIST(CopiedEntry) unsorted;
    Buf copy;
    ManifestWriter *writer; /* or NULL */
    MemoryReservation memory;
} GroupMerge;

static void group_merge_done(GroupMerge *work)
{
    manifest_writer_free(work->writer);
    arena_done(&work->sort_arena);
    buf_done(&work->copy);
    memory_release(&work->memory);
}

/* qsort_r() takes room for two pointers to each item. */
static size_t sort_bytes(const GroupMerge *work)
{
    return work->sort_arena.bytes + work->unsorted.count * 2 * sizeof(void *);
}

static bool reserve(GroupMerge *work, Error *err)
{
    size_t bytes = sort_bytes(work) + work->copy.capacity +
                   (work->writer ? manifest_writer_peak_bytes(work->writer) : 0);

    return bytes <= work->memory.bytes ||
           memory_resize(&work->memory, bytes + MIB, rewrite_scope_deadline(work->merge->scope),
                         err);
}

static int compare_partitions(const ManifestHead *head, const Slice *a, const Slice *b)
{
    int order = 0;

    for (size_t i = 0; i < head->partition_types.count && order == 0; i++)
        order = partition_value_compare(head->partition_types.items[i], a[i], b[i]);
    return order;
}

static int compare_samples(const void *a, const void *b, void *head)
{
    return compare_partitions(head, *(const Slice *const *)a, *(const Slice *const *)b);
}

static int compare_entries(const void *left, const void *right, void *head)
{
    const CopiedEntry *a = left, *b = right;
    int order = compare_partitions(head, a->partition, b->partition);

    return order ? order
                 : (a->sequence_number > b->sequence_number) -
                       (a->sequence_number < b->sequence_number);
}

static bool finish_manifest(GroupMerge *work, Error *err)
{
    CLEANUP(arena_done) Arena scratch = {0};
    Merge *merge = work->merge;
    Arena *arena = merge->scope->ctx.arena;
    const char *name =
        arena_printf(&scratch, "%s-m%zu.avro", merge->uuid, merge->merged.created.count);
    ManifestFile listed;

    if (!work->writer)
        return true;

    const Blob *bytes = blob_give(&scratch, manifest_writer_finish(work->writer, arena, &listed));
    manifest_writer_free(work->writer);
    work->writer = NULL;
    TRY(merge->is_dry_run || rewrite_scope_write(merge->scope, name, bytes, &listed.path, err));
    LIST_PUSH(arena, &merge->merged.created, listed);
    return true;
}

static Digest random_bytes(void)
{
    CLEANUP(arena_done) Arena scratch = {0};
    const char *uuid = random_uuid(&scratch);

    return digest_of(uuid, strlen(uuid));
}

/* The last manifest stays open, so that only the group's very last can be small. */
static bool sort_and_write(GroupMerge *work, Error *err)
{
    if (work->unsorted.count > 1)
        qsort_r(work->unsorted.items, work->unsorted.count, sizeof(CopiedEntry), compare_entries,
                &work->head);
    for (size_t i = 0; i < work->unsorted.count; i++) {
        if (!work->writer) {
            Digest sync = random_bytes();

            work->writer = manifest_writer_new(&work->head, sync.bytes);
        }
        manifest_writer_add(work->writer, &work->unsorted.items[i]);
        TRY(reserve(work, err));
        if (manifest_writer_len(work->writer) >= work->merge->target_bytes)
            TRY(finish_manifest(work, err));
    }
    arena_done(&work->sort_arena);
    memset(&work->unsorted, 0, sizeof work->unsorted);
    return true;
}

static bool is_deletion_vector(const ManifestEntry *entry)
{
    return entry->content == FILE_CONTENT_POSITION_DELETES &&
           strcasecmp(entry->file_format, "puffin") == 0;
}

/* A deletion vector shares its file with others. */
static void count_dropped(DroppedDeletes *dropped, const ManifestEntry *entry)
{
    bool is_by_equality = entry->content == FILE_CONTENT_EQUALITY_DELETES;
    bool is_vector = is_deletion_vector(entry);
    int64_t *rows = is_by_equality ? &dropped->equalities : &dropped->positions;

    dropped->equality_files += is_by_equality;
    dropped->vectors += is_vector;
    dropped->position_files += !is_by_equality && !is_vector;
    *rows = manifest_add_count(*rows, entry->record_count);
    dropped->bytes =
        manifest_add_count(dropped->bytes, is_vector ? entry->content_size : entry->file_size);
    dropped->newest_sequence_number = MAX(dropped->newest_sequence_number, entry->sequence_number);
}

static bool is_in_range(const GroupMerge *work, const Slice *partition)
{
    return (!work->from || compare_partitions(&work->head, partition, work->from) >= 0) &&
           (!work->below || compare_partitions(&work->head, partition, work->below) < 0);
}

/* A dropped file stays as a deleted entry, by which engines that expire snapshots find it. A
 * dropped vector leaves none: Iceberg Java's incremental cleanup deletes the file that such an
 * entry names, even if live vectors are in it too. */
static bool copy_file(void *context, const DataFile *file, Encoded record, Error *err)
{
    GroupMerge *work = context;
    Survey *survey = work->merge->survey;
    MergedManifests *merged = &work->merge->merged;
    ManifestEntry entry = file->entry;

    if (entry.status == MANIFEST_ENTRY_DELETED)
        return true;
    if (file->partition.count != work->head.partition_types.count)
        return error_invalid(err, "it changed while it was read");
    if (!is_in_range(work, file->partition.items))
        return true;

    bool is_dropped = delete_file_is_dangling(&survey->live, work->group->spec, file);
    entry.status = is_dropped ? MANIFEST_ENTRY_DELETED : MANIFEST_ENTRY_EXISTING;
    if (is_dropped) {
        entry.snapshot_id = merged->snapshot_id;
        count_dropped(&merged->dropped, &entry);
    }
    merged->entries++;
    if (is_dropped && is_deletion_vector(&entry))
        return true;
    work->copy.len = 0;
    TRY(entry_copier_copy(survey->copier, &entry, record, &work->copy, err));

    Arena *arena = &work->sort_arena;
    Slice *partition = ARENA_ARRAY(arena, Slice, file->partition.count);
    for (size_t i = 0; i < file->partition.count; i++)
        partition[i] = slice_copy(arena, file->partition.items[i]);
    LIST_PUSH(arena, &work->unsorted,
              (CopiedEntry){slice_copy(arena, (Slice){work->copy.data, work->copy.len}), partition,
                            entry.record_count, entry.sequence_number, is_dropped});
    TRY(reserve(work, err));
    return sort_bytes(work) < work->merge->max_sort_bytes || sort_and_write(work, err);
}

static bool copy_manifest(void *context, size_t index, const Blob *bytes, Error *err)
{
    GroupMerge *work = context;
    const RewriteScope *scope = work->merge->scope;
    const char *schema;

    TRY(bytes || error_invalid(err, "it has left the table's locations"));
    TRY(entry_copier_find_schema(work->merge->survey->copier, bytes, &schema, err));
    if (schema != work->group->entry_schema)
        return error_invalid(err, "it changed while it was read");
    return manifest_read_encoded(&work->group->sources.items[index], bytes, scope->ctx.memory,
                                 rewrite_scope_deadline(scope), copy_file, work, err);
}

static bool merge_range(GroupMerge *work, const Slice *below, Error *err)
{
    work->from = work->below;
    work->below = below;
    TRY(rewrite_scope_walk(work->merge->scope, &work->group->sources, copy_manifest, work, err));
    return sort_and_write(work, err);
}

/* The estimate leaves a margin, because ranges are chosen from samples and so are uneven. */
static size_t count_ranges(const Merge *merge, const ManifestGroup *group)
{
    size_t overhead = 4 * sizeof(CopiedEntry) + group->spec->field_count * 3 * sizeof(Slice);
    size_t bytes = group->entry_bytes + group->entries * overhead;

    return MIN(MIN(bytes / (merge->max_sort_bytes / 4 * 3) + 1, MAX_RANGES), group->samples.count);
}

static ManifestHead head_of(Arena *arena, const TableState *table, const ManifestGroup *group)
{
    const Entry *schema = entries_scan_id(&table->parts[PART_SCHEMAS], table->current_schema_id);
    const PartitionSpecEntry *spec = entries_scan_id(&table->parts[PART_SPECS], group->spec->id);
    ManifestHead head = {
        .format_version = table->format_version,
        .content = group->content,
        .entry_schema = group->entry_schema,
        .schema_id = table->current_schema_id,
        .spec_id = group->spec->id,
        .schema = slice_copy(arena, schema->json).data,
        .spec_fields = slice_copy(arena, partition_spec_entry_fields(spec)).data,
    };

    for (size_t i = 0; i < group->spec->field_count; i++)
        LIST_PUSH(arena, &head.partition_types, &group->spec->fields[i].type);
    return head;
}

static bool merge_group(Merge *merge, ManifestGroup *group, Error *err)
{
    CLEANUP(arena_done) Arena scratch = {0};
    CLEANUP(group_merge_done)
    GroupMerge work = {merge, group, head_of(&scratch, merge->scope->table->table, group),
                       .memory.account = merge->scope->ctx.memory};
    size_t ranges = count_ranges(merge, group);
    int64_t entries_before = merge->merged.entries;

    if (ranges > 1)
        qsort_r(group->samples.items, group->samples.count, sizeof(const Slice *), compare_samples,
                &work.head);
    for (size_t i = 1; i < ranges; i++) {
        const Slice *below = group->samples.items[i * group->samples.count / ranges];

        if (compare_partitions(&work.head, work.below ? work.below : group->samples.items[0],
                               below))
            TRY(merge_range(&work, below, err));
    }
    TRY(merge_range(&work, NULL, err));
    if (merge->merged.entries - entries_before != (int64_t)group->entries)
        return error_invalid(err, "Cannot rewrite manifests: they changed while they were read");
    return finish_manifest(&work, err);
}

static int64_t random_snapshot_id(void)
{
    Digest noise = random_bytes();
    int64_t id;

    memcpy(&id, noise.bytes, sizeof id);
    return id & INT64_MAX;
}

static void report_progress(const Merge *merge)
{
    CLEANUP(arena_done) Arena scratch = {0};

    job_report_progress(
        merge->scope->job,
        arena_printf(&scratch, "{\"manifests-created\":%zu,\"entries-processed\":%" PRId64 "}",
                     merge->merged.created.count, merge->merged.entries));
}

bool merge_manifests(Survey *survey, int64_t target_bytes, bool is_dry_run, MergedManifests *merged,
                     Error *err)
{
    RewriteScope *scope = survey->scope;
    Merge merge = {
        survey,
        scope,
        .target_bytes = (size_t)target_bytes,
        .max_sort_bytes =
            MIN(MAX_SORT_BYTES, memory_account_max_bytes(scope->ctx.memory) / SORTS_PER_SHARE),
        .is_dry_run = is_dry_run,
        .uuid = random_uuid(scope->ctx.arena),
        .merged.snapshot_id = random_snapshot_id(),
    };

    for (size_t i = 0; i < survey->groups.count; i++) {
        if (!survey->groups.items[i]->is_replaced)
            continue;
        TRY(merge_group(&merge, survey->groups.items[i], err));
        report_progress(&merge);
    }
    *merged = merge.merged;
    return true;
}
