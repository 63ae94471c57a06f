/* A decoded manifest, packed into one immutable blob that a cache can hold. Thread-safe. */
#pragma once

#include "base/memory_budget.h"
#include "manifest/tally.h"

/* The live files of one manifest, in its order, with what they inherit filled in. */
typedef Blob PackedManifest;

/* A handle that is good for as long as its packed manifest. */
typedef struct PackedFile PackedFile;

/* The caller owns the result. What packing takes is reserved from `memory`, which may be NULL,
 * until the call returns. ERROR_INVALID; or ERROR_UNAVAILABLE for want of memory or of time. */
MUST_CHECK bool packed_manifest_pack(const ManifestFile *manifest, const Blob *bytes,
                                     MemoryAccount *memory, Deadline deadline,
                                     PackedManifest **packed, Error *err);

/* Fills in the error for a deadline that has passed. */
static inline bool packed_manifest_timed_out(Error *err)
{
    return error_set(err, ERROR_UNAVAILABLE, "reading the table's manifests took too long");
}

/* Of the whole file, with its deleted entries. */
ManifestTally packed_manifest_tally(const PackedManifest *packed);

size_t packed_manifest_count(const PackedManifest *packed);
const PackedFile *packed_manifest_file(const PackedManifest *packed, size_t position);

/* These two are what pruning reads, and allocate nothing once `partition` has room. The values are
 * in the order of the manifest's own partition struct, which is that of its spec. */
void packed_manifest_partition(Arena *arena, const PackedFile *file, PartitionValues *partition);
bool packed_manifest_find_stats(const void *file, int32_t field_id,
                                ColumnStats *stats); /* a StatsFinder */

/* All that is known of a file. It borrows from the arena and the packed manifest. */
DataFile packed_manifest_unpack(Arena *arena, const PackedFile *file);

/* About the most that unpacking one of its files takes from the arena. */
size_t packed_manifest_max_unpacked_bytes(const PackedManifest *packed);
