#include "iceberg/table/builder.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/text.h"
#include "iceberg/core/properties.h"
#include "iceberg/table/history.h"
#include "iceberg/table/snapshot.h"

#define DEFAULT_PREVIOUS_VERSIONS_MAX 100

Builder builder_new(Arena *arena, int32_t format_version)
{
    return (Builder){arena, .state = table_state_new(arena, format_version), .changed = true,
                     .selection_changed = true};
}

Builder builder_from(Arena *arena, Metadata *base)
{
    return (Builder){arena, base, .state = table_state_draft(arena, base)};
}

/* Iceberg Java drops a ref whose snapshot is removed. We answer with a conflict, because the client
 * cannot have known of the ref, or it would have removed that too. Otherwise an expiry that raced a
 * rollback would empty the table. */
static bool check_refs_survive(TableState *state, Error *err)
{
    for (size_t i = 0; i < state->parts[PART_REFS].count; i++) {
        const SnapshotRef *ref = entries_at(&state->parts[PART_REFS], i);

        if (!ref->entry.removed &&
            !entries_find_id(&state->parts[PART_SNAPSHOTS], ref->snapshot_id))
            return error_set(err, ERROR_CONFLICT,
                             "cannot remove snapshot %" PRId64 ": %s \"%s\" points to it",
                             ref->snapshot_id, ref->is_tag ? "tag" : "branch", ref->entry.name);
    }
    return true;
}

/* A new snapshot is logged at its own time, unless its writer's clock is too far off. */
static int64_t time_of_move(const EntryList *log, const Snapshot *new_snapshot, int64_t now_ms)
{
    int64_t last_ms = history_last_ms(log);

    if (new_snapshot && !history_steps_back(last_ms, new_snapshot->timestamp_ms) &&
        !history_steps_back(new_snapshot->timestamp_ms, now_ms))
        return new_snapshot->timestamp_ms;
    return MAX(last_ms, now_ms);
}

static void log_main_moves(Builder *builder, int64_t now_ms)
{
    EntryList *parts = builder->state.parts, *log = &parts[PART_SNAPSHOT_LOG];
    const SnapshotRef *current = entries_find_name(&parts[PART_REFS], MAIN_BRANCH);

    for (size_t i = 0; i < builder->main_moves.count; i++) {
        MainMove move = builder->main_moves.items[i];
        const Snapshot *new_snapshot =
            move.is_new ? entries_find_id(&parts[PART_SNAPSHOTS], move.snapshot_id) : NULL;

        /* A snapshot that this commit added and superseded was never seen as current. If it was
         * removed as well, it cuts the log as any removed snapshot does. */
        if (new_snapshot && (!current || current->snapshot_id != move.snapshot_id))
            continue;

        LogEntry logged = history_snapshot_entry(
            builder->arena, time_of_move(log, new_snapshot, now_ms), move.snapshot_id, "");
        entries_append(log, &logged.entry);
    }
}

static void log_base_file(Builder *builder, const char *file)
{
    TableState *state = &builder->state;
    const char *setting =
        properties_get(&state->parts[PART_PROPERTIES], PROPERTY_PREVIOUS_VERSIONS_MAX);
    LogEntry logged = history_file_entry(builder->arena, state->last_updated_ms, file, "");
    int64_t max;

    if (!setting || !text_to_int(setting, &max))
        max = DEFAULT_PREVIOUS_VERSIONS_MAX;
    entries_append(&state->parts[PART_METADATA_LOG], &logged.entry);
    entries_keep_last(&state->parts[PART_METADATA_LOG], max < 1 ? 1 : (size_t)max);
}

/* A commit must not make a file that is too deep to read. */
static bool check_schema_depths(const EntryList *schemas, Error *err)
{
    const SchemaEntry *deep = schemas_find_too_deep(schemas);

    return !deep || error_invalid(err,
                                  "schema %" PRId64
                                  " is nested too deep to be written; replace it and remove it",
                                  deep->entry.id);
}

bool builder_finish(Builder *builder, const VersionContext *context, Metadata **table, Error *err)
{
    TableState *state = &builder->state;

    if (!builder->changed) {
        *table = metadata_ref(builder->base);
        return true;
    }
    if (builder->selection_changed)
        TRY(builder_check_selection(builder, err));
    if (builder->removed_snapshots)
        TRY(check_refs_survive(state, err));
    TRY(check_schema_depths(&state->parts[PART_SCHEMAS], err));
    if (!state->uuid)
        state->uuid = context->fresh_uuid;
    if (!state->location)
        state->location = context->location;
    if (!state->location)
        return error_invalid(err, "the table has no location");

    log_main_moves(builder, context->now_ms);
    if (builder->removed_snapshots)
        entries_trim_log(&state->parts[PART_SNAPSHOT_LOG], &state->parts[PART_SNAPSHOTS]);
    if (builder->base && context->base_file)
        log_base_file(builder, context->base_file);

    /* Replicas' clocks differ, and the table's time never runs backwards. */
    int64_t last_logged_ms = history_last_ms(&state->parts[PART_SNAPSHOT_LOG]);
    state->last_updated_ms = MAX(state->last_updated_ms, context->now_ms);
    if (history_steps_back(last_logged_ms, state->last_updated_ms))
        state->last_updated_ms = last_logged_ms;

    *table = table_state_freeze(state);
    return true;
}
