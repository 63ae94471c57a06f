/* Random commits, under clocks that jump. Whatever is accepted must read back as the same bytes,
 * must not depend on whether its base came from memory or from a file, and must leave that base as
 * it was. Reading it, or a damaged copy, must not depend on which earlier version is at hand. */
#include "fixture.h"

#include <stdlib.h>

#include "reuse_oracle.h"

#define SEEDS 12
#define COMMITS 200
#define DAMAGED_COPIES 6

/* '#' becomes a small number, '@' a time and '^' the commit's number. */
/* clang-format off */
static const char *const TEMPLATES[] = {
    "{'action':'add-snapshot','snapshot':{'snapshot-id':^,'parent-snapshot-id':#,'timestamp-ms':@,"
    "'sequence-number':^,'first-row-id':^0,'added-rows':#,'manifest-list':'m',"
    "'summary':{'operation':'append'}}}," SET_MAIN(^),
    ADD_SNAPSHOT(#, "'timestamp-ms':@,'first-row-id':^0,'added-rows':0"),
    ADD_SNAPSHOT(^, "'timestamp-ms':@,'added-rows':#,'schema-id':-#,'x':[0.#,null,'\\n\\u00e#']"),
    SET_MAIN(#),
    SET_REF("t#", #, "tag"),
    "{'action':'remove-snapshot-ref','ref-name':'main'}",
    "{'action':'remove-snapshot-ref','ref-name':'t#'}",
    "{'action':'remove-snapshots','snapshot-ids':[#,#]}",
    "{'action':'add-schema','schema':" STRUCT(COLUMNS "," COLUMN(#, "c#", "string")) "}",
    "{'action':'set-current-schema','schema-id':#}",
    "{'action':'remove-schemas','schema-ids':[#]}",
    "{'action':'add-spec','spec':{'fields':[{'name':'c#','transform':'bucket[#]','source-id':#}]}},"
    "{'action':'set-default-spec','spec-id':-1}",
    "{'action':'set-default-spec','spec-id':#}",
    "{'action':'remove-partition-specs','spec-ids':[#]}",
    "{'action':'add-sort-order','sort-order':{'fields':[{'transform':'identity','source-id':#,"
    "'direction':'asc','null-order':'nulls-last'}]}}",
    "{'action':'set-default-sort-order','sort-order-id':#}",
    "{'action':'set-properties','updates':{'p#':'#','write.metadata.previous-versions-max':'#'}}",
    "{'action':'remove-properties','removals':['p#']}",
    "{'action':'set-statistics','statistics':{'snapshot-id':#,'statistics-path':'s',"
    "'file-size-in-bytes':#,'file-footer-size-in-bytes':1,'blob-metadata':[]}}",
    "{'action':'add-encryption-key','encryption-key':{'key-id':'#','encrypted-key-metadata':'QQ=='}}",
    "{'action':'remove-encryption-key','key-id':'#'}",
    "{'action':'upgrade-format-version','format-version':#}",
};
/* clang-format on */

static int64_t random_time(unsigned *seed)
{
    return NOW_MS + rand_r(seed) % 600000;
}

static const char *random_updates(unsigned *seed, int commit_number)
{
    Buf buf = {0};

    for (int left = 1 + rand_r(seed) % 3; left > 0; left--) {
        buf_add_json_comma(&buf);
        for (const char *c = TEMPLATES[(size_t)rand_r(seed) % ARRAY_LEN(TEMPLATES)]; *c; c++) {
            if (*c == '#')
                buf_add_int(&buf, rand_r(seed) % 6);
            else if (*c == '@')
                buf_add_int(&buf, random_time(seed));
            else if (*c == '^')
                buf_add_int(&buf, commit_number);
            else
                buf_add_char(&buf, *c);
        }
    }
    return buf_to_string(&buf, &test_arena);
}

static bool has_text(const Metadata *table, const char *text)
{
    return strcmp(table->json->data, text) == 0;
}

START_TEST(random_commits_read_back)
{
    Metadata *table = new_table(1 + _i % 3);
    unsigned seed = (unsigned)_i;
    int changes = 0;

    for (int i = 1; i <= COMMITS; i++) {
        const char *updates = random_updates(&seed, i);
        const char *before = arena_strdup(&test_arena, table->json->data);
        Metadata *from_file, *next = table;
        Error err;

        test_context.now_ms = random_time(&seed);
        assert_ok(try_parse(before, &from_file, &err), &err);
        ck_assert(try_updates(table, updates, &next, &err) ==
                  try_updates(from_file, updates, &from_file, &err));
        ck_assert(has_text(from_file, next->json->data));
        ck_assert(has_text(table, before));
        changes += next != table;
        table = next;
    }
    ck_assert_int_gt(changes, COMMITS / 5);
}
END_TEST

static size_t random_below(unsigned *seed, size_t limit)
{
    return (size_t)rand_r(seed) % limit;
}

static const char *spliced(const char *text, size_t at, size_t removed, Slice added)
{
    return arena_printf(&test_arena, "%.*s%.*s%s", (int)at, text, (int)added.len, added.data,
                        text + at + removed);
}

/* Each is followed by its own comma. */
static const char *const OVERRIDES[] = {
    "'last-sequence-number':1,", "'last-updated-ms':1,", "'format-version':1,",
    "'snapshots':[],",           "'snapshots':null,",    "'snapshot\\u0073':[],",
    "'snapshot-log':{},",        "'metadata-log':[],",   "'schemas':[],",
};

/* Most damage is at the edge of an item, since that is where a match begins and ends. */
static const char *damaged(unsigned *seed, const Metadata *table)
{
    static const TablePart parts[] = {PART_SCHEMAS, PART_SNAPSHOTS, PART_SNAPSHOT_LOG,
                                      PART_METADATA_LOG};
    static const char characters[] = "{}[],:\"\\ 019-\xEF";
    const EntryList *list = &table->table->parts[parts[random_below(seed, ARRAY_LEN(parts))]];

    if (list->count == 0)
        list = &table->table->parts[PART_SCHEMAS];

    const char *text = table->json->data;
    Slice item = ((const Entry *)entries_at(list, random_below(seed, list->count)))->json;
    Slice other = ((const Entry *)entries_at(list, random_below(seed, list->count)))->json;
    Slice character = {characters + random_below(seed, sizeof characters - 1), 1};
    Slice member = slice_of_text(requote(OVERRIDES[random_below(seed, ARRAY_LEN(OVERRIDES))]));
    size_t start = (size_t)(item.data - text), end = start + item.len;

    switch (random_below(seed, 9)) {
    case 0:
        return spliced(text, end, random_below(seed, 2), character);
    case 1:
        return spliced(text, start - random_below(seed, 2), random_below(seed, 2), character);
    case 2:
        return spliced(text, start + random_below(seed, item.len), 1, character);
    case 3:
        return spliced(text, start, item.len, other);
    case 4:
        return spliced(spliced(text, end, 0, other), end, 0, slice_of_text(","));
    case 5:
        return spliced(text, start, item.len + random_below(seed, 2), slice_of_text(""));
    case 6:
        return arena_copy(&test_arena, text, end + random_below(seed, 2));
    case 7:
        return spliced(text, (size_t)(strstr(text, "\"refs\":") - text), 0, member);
    default:
        return arena_printf(&test_arena, "%.*s,%.*s}", (int)table->json->len - 1, text,
                            (int)member.len - 1, member.data);
    }
}

/* Returns whether the text is valid. */
static bool check_reuse(const char *text, const Metadata *earlier)
{
    Metadata *parsed;
    const char *difference = reuse_find_difference(slice_of_text(text), earlier, &parsed);
    bool is_valid = parsed != NULL;

    ck_assert_msg(!difference, "%s differs for %.3000s", difference, text);
    metadata_unref(parsed);
    return is_valid;
}

/* Past 256 KiB a fault is reported by the parse of the pieces, and not of the whole. */
static const char *padded(const char *text)
{
    return arena_printf(&test_arena, "%s%*s", text, (int)(256 * KIB), "");
}

START_TEST(an_earlier_version_never_changes_what_is_read)
{
    Metadata *versions[COMMITS / 2] = {new_table(1 + _i % 3)};
    unsigned seed = (unsigned)_i;
    size_t valid = 0, copies = 0;

    for (size_t i = 1; i < ARRAY_LEN(versions); i++) {
        Error err;

        test_context.now_ms = random_time(&seed);
        test_context.base_file = arena_printf(&test_arena, "%zu.json", i);
        if (!try_updates(versions[i - 1], random_updates(&seed, (int)i), &versions[i], &err))
            versions[i] = versions[i - 1];
    }
    for (size_t i = 1; i < ARRAY_LEN(versions); i++) {
        const Metadata *any = versions[random_below(&seed, ARRAY_LEN(versions))];

        ck_assert(check_reuse(versions[i]->json->data, versions[i - 1]));
        ck_assert(check_reuse(versions[i]->json->data, any));
        for (int j = 0; j < DAMAGED_COPIES; j++, copies++) {
            const char *text = damaged(&seed, versions[i]);

            valid += check_reuse(copies % 47 ? text : padded(text), j % 3 ? versions[i - 1] : any);
        }
    }
    ck_assert_uint_gt(valid, copies / 10);
    ck_assert_uint_lt(valid, copies / 10 * 9);
}
END_TEST

/* Each step back is under a minute, so only the loss of the middle entry makes the log invalid. */
START_TEST(known_log_entries_must_still_be_in_order)
{
    static const char middle[] = "{'timestamp-ms':960000,'snapshot-id':2},";
    const char *log = arena_printf(&test_arena,
                                   "'snapshot-log':[{'timestamp-ms':1000000,'snapshot-id':1},%s"
                                   "{'timestamp-ms':920000,'snapshot-id':3}",
                                   middle);
    const char *empty = new_table(2)->json->data, *opening = requote("'snapshot-log':[");
    const char *text = spliced(empty, (size_t)(strstr(empty, opening) - empty), strlen(opening),
                               slice_of_text(requote(log)));
    Metadata *earlier;
    Error err;

    assert_ok(try_parse(text, &earlier, &err), &err);
    text = spliced(text, (size_t)(strstr(text, requote(middle)) - text), strlen(middle),
                   slice_of_text(""));
    ck_assert(!check_reuse(text, earlier));
    ck_assert(!check_reuse(padded(text), earlier));
}
END_TEST

START_TEST(a_known_lone_schema_may_still_be_too_deep_for_the_list)
{
    const char *head = "{'format-version':1,'location':'s3://b/t','last-updated-ms':1,"
                       "'last-column-id':999,'partition-spec':[],";
    const int structs = 330; /* Each is three levels, and the file and the lists add ten. */
    CLEANUP(buf_done) Buf text = {0};
    Metadata *earlier;
    Error err;

    buf_printf(&text, "%s'schema':", head);
    for (int id = 1; id <= structs; id++)
        buf_printf(&text,
                   "{'type':'struct','fields':[{'id':%d,'name':'a','required':false,'type':", id);
    buf_add(&text, "'int','x':[[[[[[[[[]]]]]]]]]");
    for (int id = 1; id <= structs; id++)
        buf_add(&text, "}]}");
    buf_add_char(&text, '}');

    assert_ok(table_metadata_parse(requote(text.data), text.len, &earlier, &err), &err);

    Slice schema = ((const Entry *)entries_at(&earlier->table->parts[PART_SCHEMAS], 0))->json;
    const char *listed = arena_printf(&test_arena, "%s\"current-schema-id\":0,\"schemas\":[%.*s]}",
                                      requote(head), (int)schema.len, schema.data);
    ck_assert(!check_reuse(listed, earlier));
    metadata_unref(earlier);
}
END_TEST

UNIT_CASE(sequences)
{
    use_fixture(tcase);
    tcase_add_loop_test(tcase, random_commits_read_back, 0, SEEDS);
    tcase_add_loop_test(tcase, an_earlier_version_never_changes_what_is_read, 0, SEEDS);
    tcase_add_test(tcase, known_log_entries_must_still_be_in_order);
    tcase_add_test(tcase, a_known_lone_schema_may_still_be_too_deep_for_the_list);
}
