/* Versions by entry, bounded in bytes; the least recently used entries go first. A look-up names
 * the row's id, version and file, and those never come to mean anything else, so nothing is ever
 * invalidated. Thread-safe. */
#pragma once

#include "catalog/core/metadata_version.h"
#include "db/entry.h"

typedef struct MetadataCache MetadataCache;

MetadataCache *metadata_cache_new(size_t max_bytes);
void metadata_cache_free(MetadataCache *cache);

/* What keeping the version counts for against the bound. */
size_t metadata_cache_cost(const MetadataVersion *version);

/* The version that the row points to, held by the arena; or NULL. */
MetadataVersion *metadata_cache_get(MetadataCache *cache, Arena *arena, const EntryRow *row);

/* The version that was last put for the entry, held by the arena; or NULL. It may have been
 * replaced since, or have lost its swap. */
MetadataVersion *metadata_cache_get_newest(MetadataCache *cache, Arena *arena, int64_t entry_id);

/* The version's locations must have been checked or recorded, since a later file that names the
 * same is not checked again.
 *
 * Also keeps the entry's previous version for a moment, so that a commit can put its version here
 * before the swap, and loads on either side of the swap both hit. */
void metadata_cache_put(MetadataCache *cache, int64_t entry_id, int64_t row_version,
                        MetadataVersion *version);

/* Frees the previous versions that have not been asked for in the last second. */
void metadata_cache_drop_superseded(MetadataCache *cache);

/* Frees the memory of an entry that is gone. */
void metadata_cache_forget(MetadataCache *cache, int64_t entry_id);
