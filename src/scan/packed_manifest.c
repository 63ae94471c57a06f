/* The packed form of a manifest. It is one blob, in which words are aligned and have 32 bits:
 *
 *     a Header
 *     each file          a PackedFile, then its columns, its partition and all the rest
 *     a word a file      where it starts
 *     a word             the number of files
 *
 * The sorted ids of a file's columns are words that come before it. Files mostly have the same
 * columns as the one before, and then share them. All else is varints and counted bytes. */
#include "scan/packed_manifest.h"

#include <string.h>
#include <sys/param.h>

#include "base/buf.h"
#include "manifest/entries.h"
#include "manifest/measure.h"

/* About 300,000 files of 20 columns: many times what writers put in one manifest. */
#define MAX_PACKED_LEN (256 * MIB)

/* What a packed file is expected to take beyond a quarter more than its bytes in the manifest. */
#define EXTRA_BYTES_PER_FILE 64

/* The reservation stays at least this far ahead of the packed form. */
#define RESERVATION_STEP (128 * KIB)

enum {
    MAX_VARINT_LEN = 10,
    FILES_BETWEEN_CLOCK_READINGS = 256,
};

typedef struct {
    ManifestTally tally;
    size_t max_unpacked_bytes; /* of any one file */
} Header;

struct PackedFile {
    uint32_t ids_distance; /* back from here, in words */
    uint32_t column_count;
    uint32_t starts[]; /* of each column and then of the partition, in bytes from here */
};

typedef struct {
    Buf block;
    Buf file_starts;
    size_t ids_start, id_count; /* of the last file */
    Header header;
    Deadline deadline;
    MemoryReservation memory;
    Deadline memory_deadline;
    size_t buffer_len; /* the part of the reservation that is for the reader */
} Packer;

static void packer_done(Packer *packer)
{
    buf_done(&packer->block);
    buf_done(&packer->file_starts);
    memory_release(&packer->memory);
}

/* Adds one first, so that the -1 of an unknown number takes a single byte. */
static inline char *put_number(char *out, int64_t number)
{
    uint64_t rest = (uint64_t)number + 1;

    for (; rest >= 0x80; rest >>= 7)
        *out++ = (char)(rest | 0x80);
    *out++ = (char)rest;
    return out;
}

static inline int64_t take_number(const char **in)
{
    uint64_t sum = 0;

    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = (uint8_t)(*(*in)++);

        sum |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return (int64_t)(sum - 1);
    }
}

static inline char *put_bytes(char *out, Slice bytes)
{
    if (!bytes.data)
        return put_number(out, -1);
    out = put_number(out, (int64_t)bytes.len);

    /* Most bounds are numbers, and a copy of a constant length needs no call. */
    if (bytes.len == sizeof(int64_t))
        return mempcpy(out, bytes.data, sizeof(int64_t));
    if (bytes.len == sizeof(int32_t))
        return mempcpy(out, bytes.data, sizeof(int32_t));
    return mempcpy(out, bytes.data, bytes.len);
}

static inline Slice take_bytes(const char **in)
{
    int64_t len = take_number(in);

    if (len < 0)
        return (Slice){0};
    *in += len;
    return (Slice){*in - len, (size_t)len};
}

static void add_numbers(Buf *buf, const int64_t *numbers, size_t count)
{
    char *start = buf_reserve(buf, count * MAX_VARINT_LEN), *out = start;

    for (size_t i = 0; i < count; i++)
        out = put_number(out, numbers[i]);
    buf_advance(buf, (size_t)(out - start));
}

static void add_number(Buf *buf, int64_t number)
{
    add_numbers(buf, &number, 1);
}

static void add_bytes(Buf *buf, Slice bytes)
{
    char *start = buf_reserve(buf, MAX_VARINT_LEN + bytes.len);

    buf_advance(buf, (size_t)(put_bytes(start, bytes) - start));
}

/* With its NUL, so that it can be used where it lies. */
static void add_text(Buf *buf, const char *text)
{
    add_bytes(buf, (Slice){text, text ? strlen(text) + 1 : 0});
}

static void add_word(Buf *buf, size_t value)
{
    uint32_t word = (uint32_t)value;

    buf_append(buf, &word, sizeof word);
}

static char *put_column(char *out, const ColumnMetrics *column)
{
    out = put_number(out, column->stats.values);
    out = put_number(out, column->stats.nulls);
    out = put_number(out, column->stats.nans);
    out = put_bytes(out, column->stats.lower);
    out = put_bytes(out, column->stats.upper);
    return put_number(out, column->size);
}

/* Leaves the column's size to be taken. */
static inline void take_stats(const char **in, ColumnStats *stats)
{
    stats->values = take_number(in);
    stats->nulls = take_number(in);
    stats->nans = take_number(in);
    stats->lower = take_bytes(in);
    stats->upper = take_bytes(in);
}

static void add_entry(Buf *buf, const ManifestEntry *entry)
{
    add_text(buf, entry->file_path);
    add_text(buf, entry->file_format);
    add_text(buf, entry->referenced_data_file);

    const int64_t numbers[] = {
        entry->status,          entry->content,
        entry->spec_id,         entry->record_count,
        entry->file_size,       entry->snapshot_id,
        entry->sequence_number, entry->file_sequence_number,
        entry->first_row_id,    entry->sort_order_id,
        entry->content_offset,  entry->content_size,
    };
    add_numbers(buf, numbers, ARRAY_LEN(numbers));
}

static void take_entry(const char **in, ManifestEntry *entry)
{
    entry->file_path = take_bytes(in).data;
    entry->file_format = take_bytes(in).data;
    entry->referenced_data_file = take_bytes(in).data;
    entry->status = (ManifestEntryStatus)take_number(in);
    entry->content = (FileContent)take_number(in);
    entry->spec_id = (int32_t)take_number(in);
    entry->record_count = take_number(in);
    entry->file_size = take_number(in);
    entry->snapshot_id = take_number(in);
    entry->sequence_number = take_number(in);
    entry->file_sequence_number = take_number(in);
    entry->first_row_id = take_number(in);
    entry->sort_order_id = (int32_t)take_number(in);
    entry->content_offset = take_number(in);
    entry->content_size = take_number(in);
}

static bool has_last_ids(const Packer *packer, const DataFile *data_file)
{
    if (data_file->columns.count != packer->id_count)
        return false;
    for (size_t i = 0; i < packer->id_count; i++) {
        const int32_t *ids = (const int32_t *)(packer->block.data + packer->ids_start);

        if (ids[i] != data_file->columns.items[i].field_id)
            return false;
    }
    return true;
}

static void add_ids(Packer *packer, const DataFile *data_file)
{
    packer->ids_start = packer->block.len;
    packer->id_count = data_file->columns.count;
    for (size_t i = 0; i < data_file->columns.count; i++)
        buf_append(&packer->block, &data_file->columns.items[i].field_id, sizeof(int32_t));
}

static void add_columns(Packer *packer, const DataFile *data_file)
{
    const ColumnMetrics *columns = data_file->columns.items;
    size_t count = data_file->columns.count;
    size_t head_len = sizeof(PackedFile) + (count + 1) * sizeof(uint32_t), max_len = head_len;

    for (size_t i = 0; i < count; i++)
        max_len += 6 * MAX_VARINT_LEN + columns[i].stats.lower.len + columns[i].stats.upper.len;

    char *start = buf_reserve(&packer->block, max_len), *out = start + head_len;
    PackedFile *file = (PackedFile *)start;

    file->ids_distance = (uint32_t)((packer->block.len - packer->ids_start) / sizeof(uint32_t));
    file->column_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        file->starts[i] = (uint32_t)(out - start);
        out = put_column(out, &columns[i]);
    }
    file->starts[count] = (uint32_t)(out - start);
    buf_advance(&packer->block, (size_t)(out - start));
}

/* A list that has grown takes up to four times its items, with the arrays that it has outgrown. */
static size_t unpacked_bytes(const DataFile *file)
{
    return file->columns.count * sizeof(ColumnMetrics) +
           4 * (file->partition.count * sizeof(Slice) +
                file->split_offsets.count * sizeof(int64_t) +
                file->equality_ids.count * sizeof(int32_t));
}

static void add_file(Packer *packer, const DataFile *data_file)
{
    Buf *block = &packer->block;

    packer->header.max_unpacked_bytes =
        MAX(packer->header.max_unpacked_bytes, unpacked_bytes(data_file));
    if (!has_last_ids(packer, data_file))
        add_ids(packer, data_file);
    add_word(&packer->file_starts, block->len);
    add_columns(packer, data_file);

    add_number(block, (int64_t)data_file->partition.count);
    for (size_t i = 0; i < data_file->partition.count; i++)
        add_bytes(block, data_file->partition.items[i]);
    add_entry(block, &data_file->entry);
    add_bytes(block, data_file->key_metadata);
    add_number(block, (int64_t)data_file->split_offsets.count);
    add_numbers(block, data_file->split_offsets.items, data_file->split_offsets.count);
    add_number(block, (int64_t)data_file->equality_ids.count);
    for (size_t i = 0; i < data_file->equality_ids.count; i++)
        add_number(block, data_file->equality_ids.items[i]);
    buf_append(block, "\0\0\0", -block->len % sizeof(uint32_t));
}

static bool reserve_ahead(Packer *packer, Error *err)
{
    size_t needed =
        packer->buffer_len + packer->block.len + packer->file_starts.len + RESERVATION_STEP;

    return needed <= packer->memory.bytes ||
           memory_resize(&packer->memory, needed + RESERVATION_STEP, packer->memory_deadline, err);
}

static bool pack_file(void *context, const DataFile *data_file, Error *err)
{
    Packer *packer = context;
    size_t count = packer->file_starts.len / sizeof(uint32_t);

    if (count % FILES_BETWEEN_CLOCK_READINGS == 0 && deadline_passed(packer->deadline))
        return packed_manifest_timed_out(err);
    TRY(reserve_ahead(packer, err));
    manifest_tally_add(&packer->header.tally, &data_file->entry);
    if (data_file->entry.status != MANIFEST_ENTRY_DELETED)
        add_file(packer, data_file);
    if (packer->block.len > MAX_PACKED_LEN)
        return error_invalid(err, "it takes more than %zu MiB of memory", MAX_PACKED_LEN / MIB);
    return true;
}

static Packer packer_begin(const Blob *bytes, MemoryAccount *memory, Deadline deadline)
{
    Packer packer = {
        .header.tally.length = (int64_t)bytes->len,
        .deadline = deadline,
        .memory.account = memory,
        .memory_deadline = deadline,
    };

    buf_append(&packer.block, &packer.header, sizeof packer.header);
    return packer;
}

static PackedManifest *packer_finish(Packer *packer)
{
    memcpy(packer->block.data, &packer->header, sizeof packer->header);
    add_word(&packer->file_starts, packer->file_starts.len / sizeof(uint32_t));
    buf_append(&packer->block, packer->file_starts.data, packer->file_starts.len);
    return buf_to_blob(&packer->block);
}

static bool reserve_in_advance(Packer *packer, const Blob *bytes, Error *err)
{
    AvroSize size;

    TRY(manifest_measure(bytes, packer->memory.account, packer->deadline, &size, err));

    size_t packed_len = size.plain_len / 4 * 5 + size.records * EXTRA_BYTES_PER_FILE;
    packer->buffer_len = size.buffer_len;
    return memory_resize(&packer->memory, size.buffer_len + packed_len + RESERVATION_STEP,
                         packer->deadline, err);
}

/* To measure a manifest is to unpack it, which is a large part of the cost of reading it. So the
 * first try takes memory as it goes. It never waits, since fetches that each held a part of what
 * they need could all be stuck. If it fails, for whatever reason, the second try measures the
 * manifest and waits for an estimate of the whole. That too may have to grow: a column with only
 * one statistic is several times as long when packed. */
bool packed_manifest_pack(const ManifestFile *manifest, const Blob *bytes, MemoryAccount *memory,
                          Deadline deadline, PackedManifest **packed, Error *err)
{
    CLEANUP(packer_done) Packer packer = packer_begin(bytes, memory, deadline);

    packer.memory_deadline.is_nonblocking = true;
    if (!manifest_read_small_blocks(manifest, bytes, memory, packer.memory_deadline, pack_file,
                                    &packer, err)) {
        packer_done(&packer);
        packer = packer_begin(bytes, memory, deadline);
        TRY(reserve_in_advance(&packer, bytes, err));
        TRY(manifest_read_in_full(manifest, bytes, memory, deadline, pack_file, &packer, err));
    }
    *packed = packer_finish(&packer);
    return true;
}

static Header header_of(const PackedManifest *packed)
{
    Header header;

    memcpy(&header, packed->data, sizeof header);
    return header;
}

ManifestTally packed_manifest_tally(const PackedManifest *packed)
{
    return header_of(packed).tally;
}

size_t packed_manifest_max_unpacked_bytes(const PackedManifest *packed)
{
    return header_of(packed).max_unpacked_bytes;
}

static const uint32_t *last_word(const PackedManifest *packed)
{
    return (const uint32_t *)(packed->data + packed->len) - 1;
}

size_t packed_manifest_count(const PackedManifest *packed)
{
    return *last_word(packed);
}

const PackedFile *packed_manifest_file(const PackedManifest *packed, size_t position)
{
    const uint32_t *starts = last_word(packed) - packed_manifest_count(packed);

    return (const PackedFile *)(packed->data + starts[position]);
}

static const int32_t *column_ids(const PackedFile *file)
{
    return (const int32_t *)file - file->ids_distance;
}

static const char *part_of(const PackedFile *file, size_t part)
{
    return (const char *)file + file->starts[part];
}

bool packed_manifest_find_stats(const void *handle, int32_t field_id, ColumnStats *stats)
{
    const PackedFile *file = handle;
    const int32_t *ids = column_ids(file);

    for (size_t low = 0, high = file->column_count; low < high;) {
        size_t middle = (low + high) / 2;

        if (ids[middle] == field_id) {
            const char *in = part_of(file, middle);

            take_stats(&in, stats);
            return true;
        }
        if (ids[middle] < field_id)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

static void take_partition(Arena *arena, const char **in, PartitionValues *partition)
{
    partition->count = 0;
    for (int64_t left = take_number(in); left > 0; left--)
        LIST_PUSH(arena, partition, take_bytes(in));
}

void packed_manifest_partition(Arena *arena, const PackedFile *file, PartitionValues *partition)
{
    const char *in = part_of(file, file->column_count);

    take_partition(arena, &in, partition);
}

DataFile packed_manifest_unpack(Arena *arena, const PackedFile *file)
{
    const char *in = part_of(file, 0);
    DataFile data_file = {
        .columns = {ARENA_ARRAY(arena, ColumnMetrics, file->column_count), file->column_count, 0},
    };

    for (size_t i = 0; i < file->column_count; i++) {
        ColumnMetrics *column = &data_file.columns.items[i];

        column->field_id = column_ids(file)[i];
        take_stats(&in, &column->stats);
        column->size = take_number(&in);
    }
    take_partition(arena, &in, &data_file.partition);
    take_entry(&in, &data_file.entry);
    data_file.key_metadata = take_bytes(&in);
    for (int64_t left = take_number(&in); left > 0; left--)
        LIST_PUSH(arena, &data_file.split_offsets, take_number(&in));
    for (int64_t left = take_number(&in); left > 0; left--)
        LIST_PUSH(arena, &data_file.equality_ids, (int32_t)take_number(&in));
    return data_file;
}
