/* Reads one table's manifest lists and manifests for a request, through the cache. A table's writer
 * can make its metadata name any file, so each is first checked to be one that the caller may read.
 */
#pragma once

#include "catalog/ops/scan_plan.h"
#include "scan/manifest_cache.h"

typedef struct {
    const RequestContext *ctx;
    ScannedTable *table;
    ManifestSource source;
} TableReader;

/* These fail as their counterparts in scan/manifest_cache.h do, or for want of memory. */
MUST_CHECK bool table_reader_list(const TableReader *reader, Arena *arena, const char *location,
                                  ManifestList *list, Error *err);
MUST_CHECK bool table_reader_walk(const TableReader *reader, const ManifestList *manifests,
                                  PackedManifestVisitor *visit, void *context, Error *err);
