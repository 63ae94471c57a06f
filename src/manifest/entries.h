/* Further ways to read a manifest's entries. */
#pragma once

#include "manifest/manifest.h"
#include "manifest/nested.h"

enum {
    DATA_FILE_ID = 2
};

/* Like manifest_read_in_full(), but its buffer is too small to need a reservation. So it fails at a
 * block that unpacks to much more than the 64 KB that writers aim at. */
MUST_CHECK bool manifest_read_small_blocks(const ManifestFile *manifest, const Blob *bytes,
                                           MemoryAccount *memory, Deadline deadline,
                                           DataFileVisitor *visit, void *context, Error *err);

/* `record` is the whole entry as the file has it. Both are valid only during the call. */
typedef bool EncodedFileVisitor(void *context, const DataFile *file, Encoded record, Error *err);

/* For copying the entries into another manifest. Otherwise like manifest_read_in_full(). */
MUST_CHECK bool manifest_read_encoded(const ManifestFile *manifest, const Blob *bytes,
                                      MemoryAccount *memory, Deadline deadline,
                                      EncodedFileVisitor *visit, void *context, Error *err);
