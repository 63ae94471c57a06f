/* A gzip stream, or an Avro file, which is read as a manifest list and as a manifest. Lengths and
 * compression keep mutations out of a file's schema and records, so those may also come bare. */
#include "base/gzip.h"
#include "fuzz.h"
#include "manifest/entry_copy.h"
#include "manifest/writer.h"
#include "scan/packed_manifest.h"
#include "scan/packed_manifest_list.h"

#define SYNC_MARKER "0123456789abcdef"
#define MAX_PLAIN_LEN MIB

static void add_size(Buf *file, size_t size)
{
    for (size *= 2; size > 0x7F; size >>= 7)
        buf_add_char(file, (char)(size | 0x80));
    buf_add_char(file, (char)size);
}

static void add_bytes(Buf *file, const char *data, size_t len)
{
    add_size(file, len);
    buf_append(file, data, len);
}

/* From a schema, then a byte that counts the records, then those. */
static void assemble(Fuzz *fuzz, Buf *file)
{
    const char *schema = fuzz_take_text(fuzz);

    buf_add(file, "Obj\x01");
    add_size(file, 1);
    add_bytes(file, "avro.schema", strlen("avro.schema"));
    add_bytes(file, schema, strlen(schema));
    add_size(file, 0);
    buf_add(file, SYNC_MARKER);
    if (fuzz->len > 0) {
        add_size(file, (unsigned char)fuzz->data[0]);
        add_bytes(file, fuzz->data + 1, fuzz->len - 1);
        buf_add(file, SYNC_MARKER);
    }
}

static bool check_entry(void *context, const ManifestEntry *entry, Error *err)
{
    (void)err;
    assert(text_is_utf8(entry->file_path, strlen(entry->file_path)));
    assert(entry->status <= MANIFEST_ENTRY_DELETED);
    assert(!entry->referenced_data_file || *entry->referenced_data_file);
    manifest_tally_add(context, entry);
    return true;
}

static bool same_bytes(Slice a, Slice b)
{
    return a.data && b.data ? slice_equal(a, b) : a.data == b.data;
}

typedef struct {
    const PackedManifest *packed;
    size_t position;
} Comparison;

static bool check_packed(void *context, const DataFile *data_file, Error *err)
{
    CLEANUP(arena_done) Arena arena = {0};
    Comparison *comparison = context;

    (void)err;
    if (data_file->entry.status == MANIFEST_ENTRY_DELETED)
        return true;

    const PackedFile *file = packed_manifest_file(comparison->packed, comparison->position++);
    DataFile kept = packed_manifest_unpack(&arena, file);
    assert(text_equal(kept.entry.file_path, data_file->entry.file_path));
    assert(kept.entry.record_count == data_file->entry.record_count);
    assert(same_bytes(kept.key_metadata, data_file->key_metadata));
    assert(kept.split_offsets.count == data_file->split_offsets.count);
    assert(kept.equality_ids.count == data_file->equality_ids.count);
    assert(kept.partition.count == data_file->partition.count);
    for (size_t i = 0; i < kept.partition.count; i++)
        assert(same_bytes(kept.partition.items[i], data_file->partition.items[i]));
    for (size_t i = 0; i < data_file->columns.count; i++) {
        const ColumnMetrics *column = &data_file->columns.items[i];
        ColumnStats stats;
        bool is_found = packed_manifest_find_stats(file, column->field_id, &stats);

        assert(is_found && stats.nulls == column->stats.nulls && stats.nulls >= -1);
        assert(same_bytes(stats.upper, column->stats.upper));
    }
    return true;
}

static bool read_manifest(Fuzz *fuzz, ManifestFile *manifest, const Blob *file)
{
    ManifestTally tally = {.length = (int64_t)file->len};
    Blob *packed;

    TRY(fuzz_accepts(fuzz, manifest_read(manifest, file, check_entry, &tally, fuzz->err)));
    if (fuzz_accepts(fuzz, packed_manifest_pack(manifest, file, NULL,
                                                (Deadline){.monotonic_us = INT64_MAX}, &packed,
                                                fuzz->err))) {
        Comparison comparison = {blob_give(fuzz->arena, packed), 0};

        FUZZ_MUST(fuzz, manifest_read_in_full(manifest, file, NULL, (Deadline){0}, check_packed,
                                              &comparison, fuzz->err));
        assert(comparison.position == packed_manifest_count(comparison.packed));

        ManifestTally kept = packed_manifest_tally(comparison.packed);
        assert(memcmp(&kept, &tally, sizeof tally) == 0);
    }
    return true;
}

typedef struct {
    EntryCopier *copier;
    ManifestWriter *writer;
    Buf originals, copies; /* what each entry says */
} Copying;

static void describe(Buf *text, const ManifestEntry *entry)
{
    buf_printf(text, "%s %s %d %" PRId64 " %" PRId64 "\n", entry->file_path, entry->file_format,
               entry->content, entry->record_count, entry->first_row_id);
}

static bool copy_entry(void *context, const DataFile *file, Encoded record, Error *err)
{
    CLEANUP(buf_done) Buf copy = {0};
    Copying *copying = context;
    ManifestEntry entry = file->entry;

    entry.status = MANIFEST_ENTRY_DELETED; /* so that it inherits no row id */
    TRY(entry_copier_copy(copying->copier, &entry, record, &copy, err));
    manifest_writer_add(copying->writer, &(CopiedEntry){.encoded = {copy.data, copy.len}});
    describe(&copying->originals, &entry);
    return true;
}

static bool describe_copy(void *context, const ManifestEntry *entry, Error *err)
{
    (void)err;
    describe(context, entry);
    return true;
}

static void check_copy(Fuzz *fuzz, const ManifestFile *manifest, const Blob *file)
{
    ManifestHead head = {.format_version = 3, .schema = "{}", .spec_fields = "[]"};
    Copying copying = {.copier = entry_copier_new(fuzz->arena, head.format_version)};
    ManifestFile listed;

    if (!fuzz_accepts(
            fuzz, entry_copier_find_schema(copying.copier, file, &head.entry_schema, fuzz->err)))
        return;
    copying.writer = manifest_writer_new(&head, (const uint8_t *)SYNC_MARKER);
    if (fuzz_accepts(fuzz, manifest_read_encoded(manifest, file, NULL, (Deadline){0}, copy_entry,
                                                 &copying, fuzz->err))) {
        file = blob_give(fuzz->arena, manifest_writer_finish(copying.writer, fuzz->arena, &listed));
        FUZZ_MUST(fuzz, manifest_read(manifest, file, describe_copy, &copying.copies, fuzz->err));
        assert(same_bytes((Slice){copying.originals.data, copying.originals.len},
                          (Slice){copying.copies.data, copying.copies.len}));
    }
    manifest_writer_free(copying.writer);
    buf_done(&copying.originals);
    buf_done(&copying.copies);
}

static void check_packed_list(Fuzz *fuzz, const Blob *file, const ManifestList *list)
{
    Blob *packed;

    if (!fuzz_accepts(fuzz, packed_manifest_list_pack(file, &packed, fuzz->err)))
        return;

    ManifestList kept = packed_manifest_list_unpack(fuzz->arena, blob_give(fuzz->arena, packed));
    assert(kept.count == list->count);
    for (size_t i = 0; i < kept.count; i++)
        assert(text_equal(kept.items[i].path, list->items[i].path));
}

static void assert_same_manifest(const ManifestFile *a, const ManifestFile *b)
{
    assert(text_equal(a->path, b->path) && a->length == b->length && a->spec_id == b->spec_id);
    assert(a->content == b->content && a->added_snapshot_id == b->added_snapshot_id);
    assert(a->sequence_number == b->sequence_number);
    assert(a->min_sequence_number == b->min_sequence_number);
    assert(a->added_files == b->added_files && a->added_rows == b->added_rows);
    assert(a->existing_files == b->existing_files && a->existing_rows == b->existing_rows);
    assert(a->deleted_files == b->deleted_files && a->deleted_rows == b->deleted_rows);
    assert(a->first_row_id < 0 || a->first_row_id == b->first_row_id);
    assert(a->has_summaries == b->has_summaries && a->summaries.count == b->summaries.count);
    for (size_t i = 0; i < a->summaries.count; i++) {
        const PartitionSummary *x = &a->summaries.items[i], *y = &b->summaries.items[i];

        assert(x->may_hold_null == y->may_hold_null && x->may_hold_nan == y->may_hold_nan);
        assert(x->omits_nan == y->omits_nan);
        assert(same_bytes(x->lower, y->lower) && same_bytes(x->upper, y->upper));
    }
}

/* Puts the list in front of itself, and then in front of that, whose blocks are copied. */
static void check_written_list(Fuzz *fuzz, const Blob *file, int32_t format_version)
{
    ManifestListHead head = {.format_version = format_version};
    ManifestList list, again;

    if (!fuzz_accepts(fuzz, manifest_list_read_in_full(fuzz->arena, file, &list, fuzz->err)))
        return;
    for (size_t copies = 2; copies <= 3; copies++) {
        Blob *written;

        head.sync[0]++;
        if (!fuzz_accepts(fuzz, manifest_list_write(&head, &list, file, &written,
                                                    &head.first_row_id, fuzz->err)))
            return;
        file = blob_give(fuzz->arena, written);
        FUZZ_MUST(fuzz, manifest_list_read_in_full(fuzz->arena, file, &again, fuzz->err));
        assert(again.count == copies * list.count);
        for (size_t copy = 0; copy < copies; copy++)
            for (size_t i = 0; i < list.count; i++)
                assert_same_manifest(&list.items[i], &again.items[copy * list.count + i]);
    }
}

static void read_avro(Fuzz *fuzz, const Blob *file)
{
    ManifestFile manifest = manifest_file_at("manifest.avro");
    ManifestList list;

    if (fuzz_accepts(fuzz, manifest_list_read(fuzz->arena, file, &list, fuzz->err))) {
        for (size_t i = 0; i < list.count; i++) {
            assert(text_is_utf8(list.items[i].path, strlen(list.items[i].path)));
            assert(list.items[i].length >= -1 && list.items[i].spec_id >= 0);
        }
        manifest_list_may_be_truncated(file);
        check_packed_list(fuzz, file, &list);
        check_written_list(fuzz, file, 2);
        check_written_list(fuzz, file, 3);
        return;
    }
    manifest.first_row_id = 1;
    if (read_manifest(fuzz, &manifest, file))
        check_copy(fuzz, &manifest, file);
}

static void read_gzip(Fuzz *fuzz)
{
    Blob *plain, *again;

    if (!fuzz_accepts(fuzz,
                      gzip_decompress(fuzz->data, fuzz->len, MAX_PLAIN_LEN, &plain, fuzz->err)))
        return;
    assert(plain->len <= MAX_PLAIN_LEN);

    const Blob *packed = blob_give(fuzz->arena, gzip_compress(plain->data, plain->len));
    FUZZ_MUST(fuzz, gzip_decompress(packed->data, packed->len, plain->len, &again, fuzz->err));
    assert(again->len == plain->len && memcmp(again->data, plain->data, plain->len) == 0);
    blob_unref(plain);
    blob_unref(again);
}

void fuzz_target(Fuzz *fuzz)
{
    Buf file = {0};

    if (gzip_has_magic(fuzz->data, fuzz->len)) {
        read_gzip(fuzz);
        return;
    }
    if (fuzz->len > 0 && fuzz->data[0] == '{')
        assemble(fuzz, &file);
    else
        buf_append(&file, fuzz->data, fuzz->len);
    read_avro(fuzz, blob_give(fuzz->arena, buf_to_blob(&file)));
}
