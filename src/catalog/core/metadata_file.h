/* Metadata files in storage, plain or gzipped. */
#pragma once

#include "catalog/core/context.h"
#include "catalog/core/metadata_version.h"

/* The read, the parse and then the version count against the memory budget. ERROR_NOT_FOUND;
 * ERROR_INVALID if the file does not hold valid metadata. */
MUST_CHECK bool metadata_file_read(const RequestContext *ctx, const EntryKind *kind,
                                   const char *file, MetadataVersion **version, Error *err);

/* The same, but faster for a table if `earlier`, which may be NULL, is a recent version of it. */
MUST_CHECK bool metadata_file_read_after(const RequestContext *ctx, const EntryKind *kind,
                                         const char *file, const Metadata *earlier,
                                         MetadataVersion **version, Error *err);

/* Durably, and never over another file. Refuses a version that metadata_file_read() would,
 * though not for want of memory if it is no larger than `base`, which may be NULL. */
MUST_CHECK bool metadata_file_write(const RequestContext *ctx, const MetadataVersion *base,
                                    const MetadataVersion *version, Error *err);

/* Call it once a commit has replaced the version. */
void metadata_file_retire(const RequestContext *ctx, const MetadataVersion *version);

/* Deletes a file that nothing points to. A failure costs only space, so it is logged. */
void metadata_file_discard(const RequestContext *ctx, const char *file);
