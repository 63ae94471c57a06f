#include "scan/table_reader.h"

/* Its path and summaries, and its item in each of the lists that a scan makes. */
#define BYTES_PER_LISTED_MANIFEST KIB

bool table_reader_list(const TableReader *reader, Arena *arena, const char *location,
                       ManifestList *list, Error *err)
{
    TRY(catalog_plan_check_file(reader->ctx, reader->table, location, err));
    TRY(manifest_cache_read_list(&reader->source, arena, location, list, err));
    return memory_reserve(reader->ctx->memory, arena, list->count * BYTES_PER_LISTED_MANIFEST,
                          reader->ctx->deadline, err);
}

typedef struct {
    const RequestContext *ctx;
    PackedManifestVisitor *visit;
    void *context;
} Walk;

/* The cache may drop the manifest while it is visited, and visitors unpack a file at a time. */
static bool reserve_and_visit(void *context, const ManifestFile *manifest,
                              const PackedManifest *packed, Error *err)
{
    const Walk *walk = context;
    CLEANUP(memory_release) MemoryReservation visited = {.account = walk->ctx->memory};

    TRY(memory_resize(&visited, packed->len + packed_manifest_max_unpacked_bytes(packed),
                      walk->ctx->deadline, err));
    return walk->visit(walk->context, manifest, packed, err);
}

bool table_reader_walk(const TableReader *reader, const ManifestList *manifests,
                       PackedManifestVisitor *visit, void *context, Error *err)
{
    for (size_t i = 0; i < manifests->count; i++)
        TRY(catalog_plan_check_file(reader->ctx, reader->table, manifests->items[i].path, err));
    return manifest_cache_walk(&reader->source, manifests, reserve_and_visit,
                               &(Walk){reader->ctx, visit, context}, err);
}
