/* Partitions, statistics and summaries: the fields that are read straight from the bytes. */
#include "oracle.h"

static const char *const FOLDERS[] = {"java-v1", "java-v2", "java-v3", "pyiceberg-v1",
                                      "pyiceberg-v2"};

static bool describe(void *text, const DataFile *data_file, __attribute__((unused)) Error *err)
{
    describe_details(text, data_file);
    return true;
}

static bool try_details(const ManifestFile *manifest, const Blob *bytes, const char **lines,
                        Error *err)
{
    CLEANUP(buf_done) Buf text = {0};
    ManifestFile unlisted = manifest_file_at("m");

    TRY(manifest_read_in_full(manifest ? manifest : &unlisted, bytes, NULL, (Deadline){0}, describe,
                              &text, err));
    *lines = buf_to_string(&text, &test_arena);
    return true;
}

static const char *details_of(const ManifestFile *manifest, const Blob *bytes)
{
    const char *lines;
    Error err;

    assert_ok(try_details(manifest, bytes, &lines, &err), &err);
    return lines;
}

static const char *summaries_of(const Blob *bytes, ManifestList *list)
{
    Buf text = {0};
    Error err;

    assert_ok(manifest_list_read_in_full(&test_arena, bytes, list, &err), &err);
    for (size_t i = 0; i < list->count; i++) {
        for (size_t j = 0; j < list->items[i].summaries.count; j++) {
            const PartitionSummary *summary = &list->items[i].summaries.items[j];

            buf_printf(&text, " %d %d", summary->may_hold_null, summary->may_hold_nan);
            describe_bytes(&text, summary->lower);
            describe_bytes(&text, summary->upper);
        }
        buf_add_char(&text, '\n');
    }
    return buf_to_string(&text, &test_arena);
}

static Blob *file_in(const char *folder, const char *name)
{
    return golden_file(arena_printf(&test_arena, "%s/%s", folder, name));
}

START_TEST(agrees_with_avro_c_on_real_files)
{
    const Blob *list_bytes = file_in(FOLDERS[_i], "list.avro");
    ManifestList list;
    const char *summaries = summaries_of(list_bytes, &list);

    ck_assert_str_eq(summaries, oracle_summaries(list_bytes));
    ck_assert(strstr(summaries, " 0 0 #0096 #0096 0 0 #19 #19 0 0 #6e6f727468 #6e6f727468\n"));
    for (size_t i = 0; i < list.count; i++) {
        const Blob *bytes = file_in(FOLDERS[_i], strrchr(list.items[i].path, '/') + 1);
        const char *details = details_of(&list.items[i], bytes);

        ck_assert_str_eq(details, oracle_details(bytes));
        ck_assert(strstr(details, "partition #00000096 #00000019 #6e6f727468"));
    }
}
END_TEST

START_TEST(agrees_with_avro_c_on_random_files)
{
    const Blob *bytes = sample_manifest((unsigned)_i, 25);

    ck_assert(strcmp(details_of(NULL, bytes), oracle_details(bytes)) == 0);
}
END_TEST

#define COUNTS FILE_SCHEMA("," FIELD(109, "c", PAIRS("k", "'long'")))
#define PARTITIONED(fields) FILE_SCHEMA("," FIELD(102, "p", RECORD("p", fields)))

START_TEST(takes_a_negative_count_as_unknown)
{
    ck_assert_str_eq(details_of(NULL, FILE_OF(COUNTS, NULL, ENTRY "1 4 -7 0")),
                     "partition, 4: -1 -1 -1 -1 null null, key null, offsets, equal\n");
}
END_TEST

START_TEST(reads_maps_whose_values_may_be_null)
{
    const char *schema = FILE_SCHEMA("," FIELD(109, "c", PAIRS("k", "['null','long']")));
    const char *record = ENTRY "2 4 1 7 5 0 0";
    const char *line =
        "partition, 4: -1 7 -1 -1 null null, 5: -1 -1 -1 -1 null null, key null, offsets, equal\n";

    ck_assert_str_eq(details_of(NULL, FILE_OF(schema, NULL, record, record)),
                     arena_printf(&test_arena, "%s%s", line, line));
}
END_TEST

/* An entry whose last field is a list of the numbers from 1 up, each followed by `suffix`. The last
 * of them is the id of a delete file's paths. */
static const Blob *long_list(const char *schema, int count, const char *suffix)
{
    CLEANUP(buf_done) Buf record = {0};

    buf_printf(&record, ENTRY "%d", count);
    for (int n = 1; n <= count; n++)
        buf_printf(&record, " %d%s", n < count ? n : DELETE_FILE_PATH_ID, suffix);
    buf_add(&record, " 0");
    return FILE_OF(schema, NULL, record.data);
}

START_TEST(keeps_the_statistics_of_only_so_many_columns)
{
    const char *details = details_of(NULL, long_list(COUNTS, 20000, " 7"));

    ck_assert(strstr(details, ", 16000: -1 7 ") && !strstr(details, ", 16001: "));
    ck_assert(strstr(details, ", 2147483546: -1 7 "));
}
END_TEST

static const struct {
    const char *schema, *suffix;
} LONG_LISTS[] = {
    {COUNTS, " 7"},
    {FILE_SCHEMA("," FIELD(132, "c", ARRAY("'long'"))), ""},
    {FILE_SCHEMA("," FIELD(135, "c", ARRAY("'int'"))), ""},
};

START_TEST(a_long_list_needs_memory_and_is_not_left_out_for_want_of_it)
{
    CLEANUP(buf_done) Buf text = {0};
    MemoryAccount account = {.budget = memory_budget_new(256 * KIB, 256 * KIB)};
    const Blob *bytes = long_list(LONG_LISTS[_i].schema, 100000, LONG_LISTS[_i].suffix);
    ManifestFile manifest = manifest_file_at("m");
    Error err;

    assert_fails(
        manifest_read_in_full(&manifest, bytes, &account, deadline_in_ms(0), describe, &text, &err),
        &err, ERROR_UNAVAILABLE, "--memory-limit");
    ck_assert_uint_eq(account.bytes, 0);
    memory_budget_free(account.budget);
}
END_TEST

static const struct {
    const char *schema, *record;
} USELESS[] = {
    {COUNTS, ENTRY "2 4 1 4 2 0"},
    {COUNTS, ENTRY "1 4294967296 1 0"},
    {COUNTS, ENTRY "1 -2147483649 1 0"},
    {COUNTS, ENTRY "2 9223372036854775807 1 4 1 0"},
    {FILE_SCHEMA("," FIELD(109, "c", "'long'")), ENTRY "1"},
    {FILE_SCHEMA("," FIELD(109, "c", ARRAY("'long'"))), ENTRY "1 1 0"},
    {FILE_SCHEMA("," FIELD(109, "c", PAIRS("k", "'bytes'"))), ENTRY "1 1 'a 0"},
    {FILE_SCHEMA("," FIELD(125, "c", PAIRS("k", "'long'"))), ENTRY "1 1 1 0"},
    {FILE_SCHEMA("," FIELD(132, "c", ARRAY("'null'"))), ENTRY "131072 1 0"},
};

/* Each comes twice, because a map is read in another way once there is room for it. */
START_TEST(leaves_out_statistics_that_make_no_sense)
{
    const Blob *bytes = FILE_OF(USELESS[_i].schema, NULL, USELESS[_i].record, USELESS[_i].record);

    ck_assert_str_eq(details_of(NULL, bytes), "partition, key null, offsets, equal\n"
                                              "partition, key null, offsets, equal\n");
}
END_TEST

static const struct {
    const char *schema, *record, *message;
} BAD[] = {
    {FILE_SCHEMA("," FIELD(135, "c", ARRAY("'null'"))), ENTRY "131072 1 0", "more than 131072"},
    {FILE_SCHEMA("," FIELD(102, "p", "'int'")), ENTRY "1", "the same struct"},
    {PARTITIONED(FIELD(1000, "a", ARRAY("'int'"))), ENTRY "0", "not of a primitive type"},
};

START_TEST(refuses_bad_details_only_when_asked_for_them)
{
    const Blob *bytes = FILE_OF(BAD[_i].schema, NULL, BAD[_i].record);
    const char *lines;
    Error err;

    assert_fails(try_details(NULL, bytes, &lines, &err), &err, ERROR_INVALID, BAD[_i].message);
    assert_ok(try_read(NULL, bytes, &err), &err);
}
END_TEST

/* Adds a spec of the fields 1000, 1001 and 1002 to a file's header. */
static Blob *with_spec(const Blob *bytes)
{
    const size_t magic_len = 4;
    Buf file = {0};

    buf_append(&file, bytes->data, magic_len);
    put_values(&file,
               "1 'partition-spec '[{\"field-id\":1000},{\"field-id\":1001},{\"field-id\":1002}]");
    buf_append(&file, bytes->data + magic_len, bytes->len - magic_len);
    return finish_file(&file);
}

#define PART(id) FIELD(id, "f", "'string'")

static const struct {
    const char *schema, *record, *outcome;
} PLACES[] = {
    {PARTITIONED(PART(7) "," PART(8) "," PART(9)), ENTRY "'a 'b 'c", "partition #61 #62 #63,"},
    {PARTITIONED(PART(1000) "," PART(1002)), ENTRY "'a 'c", "partition #61 null #63,"},
    {PARTITIONED(""), ENTRY, "partition null null null,"},
    {PARTITIONED(PART(1002) "," PART(1000)), ENTRY "'c 'a", "partition #61 null #63,"},
    {PARTITIONED(PART(1002) "," PART(1000) "," PART(1001)), ENTRY "'c 'a 'b",
     "partition #61 #62 #63,"},
    {PARTITIONED(PART(9) "," PART(1000) "," PART(1001) "," PART(1002)), ENTRY "'x 'a 'b 'c",
     "partition #61 #62 #63,"},
    {PARTITIONED(PART(7) "," PART(8)), ENTRY "'a 'b", "does not match the header's"},
    {FILE_SCHEMA(""), ENTRY, "has no \"partition\""},
};

START_TEST(places_partition_values_as_the_spec_does)
{
    const Blob *bytes = with_spec(FILE_OF(PLACES[_i].schema, NULL, PLACES[_i].record));
    const char *outcome;
    Error err;

    if (!try_details(NULL, bytes, &outcome, &err))
        outcome = err.message;
    ck_assert_msg(strstr(outcome, PLACES[_i].outcome), "%s", outcome);
}
END_TEST

#define SUMMARIZED(fields)                                                                         \
    RECORD("m", LIST_FIELDS "," NULLABLE(507, "partitions", ARRAY(RECORD("s", fields))))

START_TEST(doubts_what_a_summary_does_not_say)
{
    const char *schema = SUMMARIZED(FIELD(509, "null", "'boolean'") "," FIELD(
        999, "later", "'int'") "," NULLABLE(510, "lower", "'bytes'"));
    ManifestList list;

    ck_assert_str_eq(
        summaries_of(FILE_OF(schema, NULL, "'a 1 0 1 2 #00 5 1 ' #01 5 0 0", "'b 1 0 0"), &list),
        " 0 1 # null 1 1 null null\n\n");
}
END_TEST

START_TEST(leaves_out_a_summary_that_makes_no_sense)
{
    const Blob *bytes = FILE_OF(SUMMARIZED(FIELD(509, "null", "'int'")), NULL, "'a 1 0 1 1 0 0");
    ManifestList list;

    ck_assert_str_eq(summaries_of(bytes, &list), "\n");
    ck_assert(!list.items[0].has_summaries && list.items[0].has_unknown_fields);
}
END_TEST

UNIT_CASE(in_full)
{
    fixture_use(tcase);
    unit_add_table(tcase, agrees_with_avro_c_on_real_files, FOLDERS);
    tcase_add_loop_test(tcase, agrees_with_avro_c_on_random_files, 0, 8);
    tcase_add_test(tcase, takes_a_negative_count_as_unknown);
    tcase_add_test(tcase, reads_maps_whose_values_may_be_null);
    tcase_add_test(tcase, keeps_the_statistics_of_only_so_many_columns);
    unit_add_table(tcase, a_long_list_needs_memory_and_is_not_left_out_for_want_of_it, LONG_LISTS);
    unit_add_table(tcase, leaves_out_statistics_that_make_no_sense, USELESS);
    unit_add_table(tcase, refuses_bad_details_only_when_asked_for_them, BAD);
    unit_add_table(tcase, places_partition_values_as_the_spec_does, PLACES);
    tcase_add_test(tcase, doubts_what_a_summary_does_not_say);
    tcase_add_test(tcase, leaves_out_a_summary_that_makes_no_sense);
}
