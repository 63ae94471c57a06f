/* The packed form, the cache and the walk, on files in a temporary folder. */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/metrics.h"
#include "base/text.h"
#include "base/thread.h"
#include "manifest/sample.h"
#include "scan/manifest_cache.h"

#define MISSES "growler_manifest_cache_misses_total"
#define HITS "growler_manifest_cache_hits_total"
#define BYTES "growler_manifest_cache_bytes"

enum {
    MANIFESTS = 40,
    PATIENCE_MS = 50000
};

static const char *folder;
static ManifestSource source;
static ManifestList manifests;
static Buf expected; /* the text of all their live files */
static Error err;

static void describe_file(Buf *text, const DataFile *data_file)
{
    describe_entry(text, &data_file->entry, NULL);
    describe_details(text, data_file);
}

static bool describe_if_live(void *text, const DataFile *data_file,
                             __attribute__((unused)) Error *unused)
{
    if (data_file->entry.status != MANIFEST_ENTRY_DELETED)
        describe_file(text, data_file);
    return true;
}

static const char *db(const char *name, const Blob *bytes)
{
    const char *path = arena_printf(&test_arena, "%s/%s", folder, name);
    FILE *file = fopen(path, "wb");

    ck_assert(file && fwrite(bytes->data, 1, bytes->len, file) == bytes->len && fclose(file) == 0);
    return arena_printf(&test_arena, "file://%s", path);
}

static void add_manifest(ManifestFile manifest, const Blob *bytes)
{
    manifest.path = db(arena_printf(&test_arena, "m%zu", manifests.count), bytes);
    manifest.length = (int64_t)bytes->len;
    LIST_PUSH(&test_arena, &manifests, manifest);
    assert_ok(manifest_read_in_full(&manifest, bytes, NULL, (Deadline){0}, describe_if_live,
                                    &expected, &err),
              &err);
}

static void start(size_t max_bytes, unsigned sample_count)
{
    source.cache = manifest_cache_new(max_bytes);
    for (unsigned seed = 0; seed < sample_count; seed++)
        add_manifest(manifest_file_at(NULL), sample_manifest(seed, (int)(seed + 6) % 11));
}

static void set_up(void)
{
    folder = mkdtemp(arena_strdup(&test_arena, P_tmpdir "/growler-manifests-XXXXXX"));
    ck_assert_ptr_nonnull(folder);

    StorageConfig config = {.warehouse = arena_printf(&test_arena, "file://%s", folder)};
    source = (ManifestSource){.table_id = 1, .deadline = deadline_in_ms(PATIENCE_MS)};
    manifests = (ManifestList){0};
    assert_ok(storage_new(&config, &source.storage, &err), &err);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void tear_down(void)
{
    manifest_cache_free(source.cache);
    storage_free(source.storage);
    ck_assert_int_eq(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
    buf_done(&expected);
    arena_done(&test_arena);
}

static int64_t metric(const char *name)
{
    CLEANUP(buf_done) Buf text = {0};

    metrics_write(&text);
    const char *line = strstr(text.data, arena_printf(&test_arena, "\n%s ", name));
    ck_assert_ptr_nonnull(line);
    return strtoll(strchr(line, ' '), NULL, 10);
}

/* Takes the partition and the statistics as pruning does. */
static void describe_packed(Buf *text, const PackedManifest *packed)
{
    CLEANUP(arena_done) Arena arena = {0};
    PartitionValues partition = {0};

    for (size_t i = 0; i < packed_manifest_count(packed); i++) {
        const PackedFile *file = packed_manifest_file(packed, i);
        DataFile data_file = packed_manifest_unpack(&arena, file);
        ColumnStats stats;

        packed_manifest_partition(&arena, file, &partition);
        data_file.partition = partition;
        for (size_t j = 0; j < data_file.columns.count; j++) {
            ColumnMetrics *column = &data_file.columns.items[j];

            column->stats = packed_manifest_find_stats(file, column->field_id, &stats)
                                ? stats
                                : (ColumnStats){0};
        }
        if (packed_manifest_find_stats(file, 5, &stats))
            buf_add(text, "a column that no file has");
        describe_file(text, &data_file);
    }
}

static bool describe_visit(void *text, const ManifestFile *manifest, const PackedManifest *packed,
                           Error *unused)
{
    (void)manifest, (void)unused;
    describe_packed(text, packed);
    return true;
}

static bool try_walk(Error *failure)
{
    CLEANUP(buf_done) Buf text = {0};

    TRY(manifest_cache_walk(&source, &manifests, describe_visit, &text, failure));
    if (!slice_equal((Slice){text.data, text.len}, (Slice){expected.data, expected.len}))
        return error_invalid(failure, "other files were visited: %.900s", text.data);
    return true;
}

START_TEST(reads_each_manifest_once)
{
    start(64 * MIB, MANIFESTS);
    assert_ok(try_walk(&err), &err);
    assert_ok(try_walk(&err), &err);
    ck_assert_int_eq(metric(MISSES), MANIFESTS);
    ck_assert_int_eq(metric(HITS), MANIFESTS);
}
END_TEST

static const char *const FOLDERS[] = {"java-v1", "java-v3", "pyiceberg-v2"};

static const char *describe_list(const ManifestList *list)
{
    Buf text = {0};

    for (size_t i = 0; i < list->count; i++) {
        const PartitionSummaries *summaries = &list->items[i].summaries;

        describe_manifest(&text, &list->items[i]);
        for (size_t j = 0; j < summaries->count; j++) {
            describe_bytes(&text, summaries->items[j].lower);
            describe_bytes(&text, summaries->items[j].upper);
        }
    }
    return buf_to_string(&text, &test_arena);
}

START_TEST(keeps_all_that_real_files_say)
{
    const Blob *bytes = golden_file(arena_printf(&test_arena, "%s/list.avro", FOLDERS[_i]));
    const char *location = db("list", bytes);
    ManifestList list, kept;

    start(MIB, 0);
    assert_ok(manifest_list_read_in_full(&test_arena, bytes, &list, &err), &err);
    for (int round = 0; round < 2; round++) {
        assert_ok(manifest_cache_read_list(&source, &test_arena, location, &kept, &err), &err);
        ck_assert_str_eq(describe_list(&kept), describe_list(&list));
        kept.items[0].length = 0; /* The items are the caller's own. */
    }
    ck_assert_int_eq(metric(MISSES), 1);

    for (size_t i = 0; i < list.count; i++) {
        const char *name = strrchr(list.items[i].path, '/');

        add_manifest(list.items[i],
                     golden_file(arena_printf(&test_arena, "%s%s", FOLDERS[_i], name)));
    }
    assert_ok(try_walk(&err), &err);
}
END_TEST

START_TEST(shares_nothing_between_tables_or_inheritances)
{
    start(MIB, 1);
    assert_ok(try_walk(&err), &err);
    source.table_id++;
    assert_ok(try_walk(&err), &err);
    ck_assert_int_eq(metric(MISSES), 2);

    ManifestFile *manifest = &manifests.items[0];
    int64_t *const numbers[] = {&manifest->sequence_number, &manifest->added_snapshot_id,
                                &manifest->first_row_id};
    for (size_t i = 0; i < ARRAY_LEN(numbers); i++) {
        *numbers[i] += 100;
        ck_assert(!try_walk(&err));
        *numbers[i] -= 100;
    }
    assert_ok(try_walk(&err), &err);
}
END_TEST

static const size_t LIMITS[] = {0, 20 * KIB};

START_TEST(streams_more_than_fits)
{
    start(LIMITS[_i], MANIFESTS);
    assert_ok(try_walk(&err), &err);
    assert_ok(try_walk(&err), &err);
    ck_assert_int_gt(metric(MISSES), MANIFESTS);
    ck_assert_int_le(metric(BYTES), (int64_t)LIMITS[_i]);
    ck_assert_int_ge(metric(BYTES), (int64_t)LIMITS[_i] / 2);
}
END_TEST

START_TEST(names_a_file_that_it_cannot_read)
{
    const char *missing = arena_printf(&test_arena, "file://%s/missing", folder);
    const struct {
        const char *location;
        ErrorKind kind;
    } cases[] = {
        {missing, ERROR_INTERNAL},
        {db("damaged", FILE_OF(NULL, NULL, ENTRY)), ERROR_INTERNAL},
        {arena_printf(&test_arena, "file://%s-outside/m", folder), ERROR_FORBIDDEN},
    };
    ManifestList list;

    start(MIB, MANIFESTS);
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        const char *location = cases[i].location;

        manifests.items[3].path = location;
        assert_fails(try_walk(&err), &err, cases[i].kind, location);
        assert_fails(manifest_cache_read_list(&source, &test_arena, location, &list, &err), &err,
                     cases[i].kind, location);
    }
}
END_TEST

/* Its files take about 3 MB when packed. */
static const Blob *large_manifest(const char *codec, int files_per_block)
{
    CLEANUP(buf_done) Buf records = {0};
    Buf file = {0};

    put_header(&file, ENTRY_SCHEMA(""), codec, NULL);
    for (int i = 1; i <= 3000; i++) {
        put_values(&records, arena_printf(&test_arena, "1 '%01000d 'ORC 10 20", i));
        if (i % files_per_block == 0) {
            put_block(&file, codec, files_per_block, &records);
            buf_done(&records);
        }
    }
    return finish_file(&file);
}

static const struct {
    const char *codec;
    int files_per_block;
} LAYOUTS[] = {{"deflate", 50}, {"deflate", 1500}, {"null", 50}, {"null", 1500}};

START_TEST(packs_only_in_memory_that_it_has_reserved)
{
    const Blob *bytes = large_manifest(LAYOUTS[_i].codec, LAYOUTS[_i].files_per_block);
    MemoryAccount account = {.budget = memory_budget_new(16 * MIB, 16 * MIB)};
    MemoryAccount other_account = {.budget = account.budget};
    MemoryReservation other = {.account = &other_account};
    ManifestFile manifest = manifest_file_at("m");
    CLEANUP(buf_done) Buf text = {0};
    Blob *packed;

    assert_ok(memory_resize_now(&other, 10 * MIB, &err), &err);
    assert_fails(
        packed_manifest_pack(&manifest, bytes, &account, deadline_in_ms(300), &packed, &err), &err,
        ERROR_UNAVAILABLE, "too busy");
    ck_assert_uint_eq(account.bytes, 0);

    memory_release(&other);
    assert_ok(packed_manifest_pack(&manifest, bytes, &account, source.deadline, &packed, &err),
              &err);
    ck_assert_uint_eq(account.bytes, 0);
    describe_packed(&text, blob_give(&test_arena, packed));
    assert_ok(manifest_read_in_full(&manifest, bytes, NULL, (Deadline){0}, describe_if_live,
                                    &expected, &err),
              &err);
    ck_assert(text.data && expected.data && text_equal(text.data, expected.data));
    memory_budget_free(account.budget);
}
END_TEST

/* Only the sizes of its columns are known. It unpacks to 1.5 MB, and takes 5 MB when packed. */
static const Blob *sparse_manifest(int files_per_block)
{
    const int columns = 500;
    CLEANUP(buf_done) Buf records = {0};
    Buf file = {0};

    put_header(&file, FILE_SCHEMA("," FIELD(108, "sizes", PAIRS("k", "'long'"))), "deflate", NULL);
    for (int i = 1; i <= 1000; i++) {
        put_values(&records, ENTRY);
        put_long(&records, columns);
        for (int id = 1; id <= columns; id++) {
            put_long(&records, id);
            put_long(&records, 7);
        }
        put_long(&records, 0);
        if (i % files_per_block == 0) {
            put_block(&file, "deflate", files_per_block, &records);
            buf_done(&records);
        }
    }
    return finish_file(&file);
}

static const int SPARSE_FILES_PER_BLOCK[] = {20, 250};

START_TEST(reserves_more_for_a_manifest_that_outgrows_its_estimate)
{
    const Blob *bytes = sparse_manifest(SPARSE_FILES_PER_BLOCK[_i]);
    MemoryAccount small = {.budget = memory_budget_new(4 * MIB, 4 * MIB)};
    MemoryAccount large = {.budget = memory_budget_new(8 * MIB, 8 * MIB)};
    ManifestFile manifest = manifest_file_at("m");
    Blob *packed;

    assert_ok(packed_manifest_pack(&manifest, bytes, &large, source.deadline, &packed, &err), &err);
    ck_assert_uint_gt(blob_give(&test_arena, packed)->len, memory_account_max_bytes(&small));
    assert_fails(packed_manifest_pack(&manifest, bytes, &small, source.deadline, &packed, &err),
                 &err, ERROR_UNAVAILABLE, "raise that limit");
    ck_assert_uint_eq(small.bytes + large.bytes, 0);
    memory_budget_free(small.budget);
    memory_budget_free(large.budget);
}
END_TEST

/* One offset more than a power of two is the worst case for a list that doubles. */
START_TEST(knows_what_its_largest_file_takes_to_unpack)
{
    const int offsets[] = {1, 65537, 1};
    ManifestFile manifest = manifest_file_at("m");
    CLEANUP(arena_done) Arena arena = {0};
    CLEANUP(buf_done) Buf records = {0};
    Buf file = {0};
    Blob *packed;

    put_header(&file, FILE_SCHEMA("," FIELD(132, "offsets", "{'type':'array','items':'long'}")),
               "null", NULL);
    for (size_t i = 0; i < ARRAY_LEN(offsets); i++) {
        put_values(&records, ENTRY);
        put_long(&records, offsets[i]);
        for (int j = 0; j < offsets[i]; j++)
            put_long(&records, 4);
        put_long(&records, 0);
    }
    put_block(&file, "null", ARRAY_LEN(offsets), &records);
    assert_ok(
        packed_manifest_pack(&manifest, finish_file(&file), NULL, source.deadline, &packed, &err),
        &err);
    blob_give(&test_arena, packed);

    DataFile largest = packed_manifest_unpack(&arena, packed_manifest_file(packed, 1));
    ck_assert_uint_eq(largest.split_offsets.count, (size_t)offsets[1]);
    ck_assert_double_eq_tol(
        (double)packed_manifest_max_unpacked_bytes(packed) / (double)arena.bytes, 1, 0.02);
}
END_TEST

static bool walk_again(void *context, const ManifestFile *manifest, const PackedManifest *packed,
                       Error *failure)
{
    (void)context, (void)manifest, (void)packed;
    ManifestSource hurried = source;
    ManifestFile huge = manifest_file_at("never read");

    huge.length = INT64_MAX;
    hurried.deadline = deadline_in_ms(20);
    return manifest_cache_walk(&hurried, &(ManifestList){&huge, 1, 0}, walk_again, NULL, failure);
}

/* A manifest that needs the whole allowance cannot start while another is being visited. */
START_TEST(waits_for_memory_until_the_deadline)
{
    start(MIB, 2);
    assert_fails(manifest_cache_walk(&source, &manifests, walk_again, NULL, &err), &err,
                 ERROR_UNAVAILABLE, "took too long");
    assert_ok(try_walk(&err), &err);
    source.deadline = deadline_in_ms(0);
    assert_fails(try_walk(&err), &err, ERROR_UNAVAILABLE, "took too long");
}
END_TEST

static bool give_up(void *context, const ManifestFile *manifest, const PackedManifest *packed,
                    Error *failure)
{
    (void)context, (void)manifest, (void)packed;
    return error_set(failure, ERROR_TOO_LARGE, "enough");
}

/* As the pages of one large manifest do. */
START_TEST(reads_nothing_for_a_walk_that_ends_in_a_cached_manifest)
{
    start(MIB, MANIFESTS);
    manifests.count = 1;
    assert_fails(manifest_cache_walk(&source, &manifests, give_up, NULL, &err), &err,
                 ERROR_TOO_LARGE, "enough");
    manifests.count = MANIFESTS;
    for (int page = 0; page < 1000; page++)
        ck_assert(!manifest_cache_walk(&source, &manifests, give_up, NULL, &err));
    ck_assert_int_eq(metric(MISSES), 1);
}
END_TEST

/* Returns NULL, or its Error. */
static void *walk_often(void *failure)
{
    for (int round = 0; round < 3; round++) {
        if (manifest_cache_walk(&source, &manifests, give_up, NULL, failure) || !try_walk(failure))
            return failure;
    }
    return NULL;
}

START_TEST(serves_many_walks_at_once)
{
    pthread_t threads[6];
    Error failures[ARRAY_LEN(threads)];

    /* A manifest of unknown length takes much of the allowance, so walks must take turns. */
    start(50 * KIB, MANIFESTS);
    for (size_t i = 0; i < MANIFESTS; i += 3)
        manifests.items[i].length = -1;
    for (size_t i = 0; i < ARRAY_LEN(threads); i++)
        assert_ok(thread_start("walk", walk_often, &failures[i], &threads[i], &err), &err);
    for (size_t i = 0; i < ARRAY_LEN(threads); i++) {
        void *failure;

        pthread_join(threads[i], &failure);
        assert_ok(!failure, &failures[i]);
    }
}
END_TEST

UNIT_CASE(manifest_cache)
{
    tcase_add_checked_fixture(tcase, set_up, tear_down);
    tcase_add_test(tcase, reads_each_manifest_once);
    unit_add_table(tcase, keeps_all_that_real_files_say, FOLDERS);
    tcase_add_test(tcase, shares_nothing_between_tables_or_inheritances);
    unit_add_table(tcase, streams_more_than_fits, LIMITS);
    tcase_add_test(tcase, names_a_file_that_it_cannot_read);
    unit_add_table(tcase, packs_only_in_memory_that_it_has_reserved, LAYOUTS);
    unit_add_table(tcase, reserves_more_for_a_manifest_that_outgrows_its_estimate,
                   SPARSE_FILES_PER_BLOCK);
    tcase_add_test(tcase, knows_what_its_largest_file_takes_to_unpack);
    tcase_add_test(tcase, waits_for_memory_until_the_deadline);
    tcase_add_test(tcase, reads_nothing_for_a_walk_that_ends_in_a_cached_manifest);
    tcase_add_test(tcase, serves_many_walks_at_once);
}
