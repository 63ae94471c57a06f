#include "iceberg/table/table_files.h"

#include <inttypes.h>

#include "base/digest.h"
#include "base/field.h"
#include "base/text.h"
#include "iceberg/table/ancestry.h"
#include "iceberg/table/table_state.h"

/* The last two are older spellings of the first, which Iceberg Java still honours. */
static const char *const PATH_PROPERTIES[] = {
    "write.data.path",
    "write.metadata.path",
    "write.object-storage.path",
    "write.folder-storage.path",
};

StringList table_locations(Arena *arena, const Metadata *metadata)
{
    StringList locations = {0};

    if (metadata->location)
        LIST_PUSH(arena, &locations, metadata->location);
    for (size_t i = 0; i < ARRAY_LEN(PATH_PROPERTIES); i++) {
        const char *path = metadata_property(metadata, PATH_PROPERTIES[i]);

        if (path)
            LIST_PUSH(arena, &locations, path);
    }
    return locations;
}

bool table_same_locations(Arena *arena, const Metadata *a, const Metadata *b)
{
    StringList of_a = table_locations(arena, a), of_b = table_locations(arena, b);

    TRY(of_a.count == of_b.count);
    for (size_t i = 0; i < of_a.count; i++)
        TRY(text_equal(of_a.items[i], of_b.items[i]));
    return true;
}

const char *table_location_source(const Metadata *metadata, const char *location)
{
    for (size_t i = 0; i < ARRAY_LEN(PATH_PROPERTIES); i++)
        if (metadata_property(metadata, PATH_PROPERTIES[i]) == location)
            return PATH_PROPERTIES[i];
    return "location";
}

bool table_is_encrypted(const Metadata *table)
{
    return table->table->parts[PART_ENCRYPTION_KEYS].count > 0 ||
           metadata_property(table, "encryption.key-id");
}

static char *rebased_list_ending(Arena *arena, int64_t snapshot_id, const char *client_list)
{
    return arena_printf(arena, "-rebased-%" PRId64 "-%.16s.avro", snapshot_id,
                        digest_hex(arena, client_list, strlen(client_list)));
}

char *rebased_list_name(Arena *arena, int64_t snapshot_id, const char *client_list,
                        const char *uuid)
{
    return arena_printf(arena, "snap-%s%s", uuid,
                        rebased_list_ending(arena, snapshot_id, client_list));
}

static const char *find_client_list(Arena *arena, int64_t id, const SnapshotFiles *files)
{
    const char *named = json_string_value(json_object_get(files->summary, SUMMARY_CLIENT_LIST));

    if (!named || !files->list)
        return NULL;
    return text_ends_with(files->list, rebased_list_ending(arena, id, named)) ? named : NULL;
}

bool snapshot_files(Arena *arena, const Snapshot *snapshot, SnapshotFiles *files, Error *err)
{
    json_t *json;

    TRY(entry_parse(arena, &snapshot->entry, &json, err));
    *files = (SnapshotFiles){.summary = field_get(json, "summary"),
                             .schema_id = ABSENT,
                             .is_encrypted = field_get(json, "key-id")};
    TRY(field_int32(json, "schema-id", OPTIONAL, &files->schema_id, err));
    TRY(field_string(json, "manifest-list", OPTIONAL, &files->list, err));
    files->client_list = find_client_list(arena, snapshot->entry.id, files);
    return files->list || field_strings(arena, json, "manifests", OPTIONAL, &files->manifests, err);
}

static bool add_snapshot_files(Arena *arena, const Snapshot *snapshot, TableFiles *files,
                               Error *err)
{
    CLEANUP(arena_done) Arena scratch = {0};
    SnapshotFiles named;

    TRY(snapshot_files(&scratch, snapshot, &named, err));
    if (named.list)
        LIST_PUSH(arena, &files->manifest_lists, arena_strdup(arena, named.list));
    if (named.client_list)
        LIST_PUSH(arena, &files->client_lists, arena_strdup(arena, named.client_list));
    for (size_t i = 0; i < named.manifests.count; i++)
        LIST_PUSH(arena, &files->manifests, arena_strdup(arena, named.manifests.items[i]));
    return true;
}

static bool add_statistics_file(Arena *arena, const Entry *entry, TableFiles *files, Error *err)
{
    CLEANUP(arena_done) Arena scratch = {0};
    const char *path;
    json_t *statistics;

    TRY(entry_parse(&scratch, entry, &statistics, err));
    TRY(field_string(statistics, "statistics-path", REQUIRED, &path, err));
    LIST_PUSH(arena, &files->statistics, arena_strdup(arena, path));
    return true;
}

bool table_files(Arena *arena, const Metadata *table, TableFiles *files, Error *err)
{
    const EntryList *parts = table->table->parts;
    TableFiles found = {0};

    for (size_t i = 0; i < parts[PART_SNAPSHOTS].count; i++)
        TRY(add_snapshot_files(arena, entries_at(&parts[PART_SNAPSHOTS], i), &found, err));
    for (TablePart part = PART_STATISTICS; part <= PART_PARTITION_STATISTICS; part++)
        for (size_t i = 0; i < parts[part].count; i++)
            TRY(add_statistics_file(arena, entries_at(&parts[part], i), &found, err));
    *files = found;
    return true;
}

bool table_current_files(Arena *arena, const Metadata *table, TableFiles *files, Error *err)
{
    const Snapshot *current = ancestry_find_snapshot(table, ancestry_current_id(table));

    *files = (TableFiles){0};
    return !current || add_snapshot_files(arena, current, files, err);
}
