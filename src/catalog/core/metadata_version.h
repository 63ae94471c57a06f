/* A metadata file and what it holds. Immutable to its users, and shared between threads. */
#pragma once

#include <pthread.h>

#include "base/memory_budget.h"
#include "catalog/core/planning_mode.h"
#include "iceberg/core/metadata.h"

/* The texts that a version is served as. The two that abridge a table are bits, and combine. */
typedef enum {
    TEXT_WHOLE = 0,
    TEXT_REFS = 1 << 0,           /* only the snapshots that its refs point to */
    TEXT_STANDARD_BLOBS = 1 << 1, /* only the statistics blobs of the types that Puffin defines */
    TEXT_COUNT = 1 << 2,
} VersionText;

typedef struct {
    atomic_size_t references;
    char *file; /* NULL for a staged table, which has none yet */
    Metadata *metadata;
    PlanningMode planning_mode; /* so that a load need not search the properties */
    bool has_custom_blobs;      /* nor the statistics */

    /* Each is made when first asked for. */
    pthread_mutex_t making;
    char *_Atomic tag;
    Blob *_Atomic texts[TEXT_COUNT], *_Atomic deflated[TEXT_COUNT];

    _Atomic uint64_t last_crcs[TEXT_COUNT]; /* what version_crc() was last given, and gave */
} MetadataVersion;

/* Takes over the reference to `metadata`. The arena holds the version's first reference. */
MetadataVersion *version_new(Arena *arena, const char *file, Metadata *metadata);

MetadataVersion *version_ref(MetadataVersion *version);

/* Accepts NULL. */
void version_unref(MetadataVersion *version);

/* Keeps the version for as long as the arena, and returns it. */
MetadataVersion *version_hold(Arena *arena, MetadataVersion *version);

/* Stands for the file's name and content, alike on every replica. The version must have a file. */
const char *version_tag(MetadataVersion *version);

/* These borrow from the version, as the tag does. */
const Blob *version_text(MetadataVersion *version, VersionText which);

/* The text and a closing brace, by gzip_deflate(): the end of an object whose last member it is. */
const Blob *version_deflated(MetadataVersion *version, VersionText which);

/* Continues a CRC-32 over the text and the closing brace. */
uint32_t version_crc(MetadataVersion *version, VersionText which, uint32_t head_crc);

/* Grows as the texts are made. */
size_t version_bytes(const MetadataVersion *version);

/* It has the address of the whole text, so a response that sends that adds nothing to it. */
SharedMemory version_memory(const MetadataVersion *version);
