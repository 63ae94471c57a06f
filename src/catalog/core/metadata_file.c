#include "catalog/core/metadata_file.h"

#include <sys/param.h>

#include "base/gzip.h"
#include "base/log.h"
#include "base/text.h"
#include "iceberg/table/table.h"

/* About 300,000 snapshots. */
#define MAX_METADATA_BYTES (256 * MIB)

/* For a smaller file, the calls that drop it from the page cache cost more than they save. */
#define MIN_RETIRED_BYTES (128 * KIB)

/* Tidying up may come after the request's own time has run out. */
enum {
    DISCARD_TIMEOUT_MS = 5000
};

/* JSON shrinks to about this part of its size. */
enum {
    USUAL_GZIP_RATIO = 8
};

/* What a gzip file says of its size cannot be trusted, so the room grows until the text fits. */
static bool decompress(const RequestContext *ctx, MemoryReservation *room, const Blob *packed,
                       Blob **plain, Error *err)
{
    for (size_t len = packed->len * USUAL_GZIP_RATIO;; len *= 2) {
        len = MIN(len, MAX_METADATA_BYTES);
        TRY(memory_resize(room, len, ctx->deadline, err));
        if (gzip_decompress(packed->data, packed->len, len, plain, err))
            return true;
        TRY(err->kind == ERROR_TOO_LARGE && len < MAX_METADATA_BYTES);
    }
}

static bool parse(const RequestContext *ctx, Arena *scratch, const EntryKind *kind,
                  const Blob *text, const Metadata *earlier, Metadata **metadata, Error *err)
{
    /* The text of each entry is printed, and then copied into the version. This comes first, since
     * it also covers the copy that splitting a table's text makes. */
    TRY(memory_reserve(ctx->memory, scratch, 2 * text->len, ctx->deadline, err));
    if (kind != &ENTRY_TABLE) {
        size_t bytes = jsontext_tree_bytes(text->data, text->len);

        TRY(memory_reserve(ctx->memory, scratch, bytes + text->len, ctx->deadline, err));
        return kind->parse(text->data, text->len, metadata, err);
    }

    const TableText *split = table_text_split(scratch, (Slice){text->data, text->len}, earlier);
    size_t bytes = table_text_parse_bytes(split);
    TRY(memory_reserve(ctx->memory, scratch, bytes + text->len, ctx->deadline, err));
    return table_text_parse(split, metadata, err);
}

static bool fail_to_parse(const char *file, Error *err)
{
    return error_wrap(err, "%s %s",
                      err->kind == ERROR_UNAVAILABLE ? "could not read" : "invalid metadata in",
                      file);
}

bool metadata_file_read(const RequestContext *ctx, const EntryKind *kind, const char *file,
                        MetadataVersion **version, Error *err)
{
    return metadata_file_read_after(ctx, kind, file, NULL, version, err);
}

bool metadata_file_read_after(const RequestContext *ctx, const EntryKind *kind, const char *file,
                              const Metadata *earlier, MetadataVersion **version, Error *err)
{
    CLEANUP(memory_release) MemoryReservation plain = {.account = ctx->memory};
    CLEANUP(arena_done) Arena scratch = {0};
    Metadata *metadata;
    Blob *content;

    TRY(counted_file_read(context_file_source(ctx), &scratch, file, MAX_METADATA_BYTES, &content,
                          err));
    if (gzip_has_magic(content->data, content->len)) {
        if (!decompress(ctx, &plain, content, &content, err))
            return fail_to_parse(file, err);
        blob_give(&scratch, content);
        TRY(memory_resize(&plain, content->len, ctx->deadline, err));
    }
    if (!parse(ctx, &scratch, kind, content, earlier, &metadata, err))
        return fail_to_parse(file, err);
    *version = version_new(ctx->arena, file, metadata);
    memory_hold(ctx->memory, ctx->arena, version_memory(*version));
    return true;
}

static size_t tree_bytes(const Metadata *metadata)
{
    CLEANUP(arena_done) Arena scratch = {0};
    Slice text = {metadata->json->data, metadata->json->len};

    return metadata->table ? table_text_parse_bytes(table_text_split(&scratch, text, metadata))
                           : jsontext_tree_bytes(text.data, text.len);
}

/* Changing metadata takes less memory than reading it afresh. So a table could otherwise grow until
 * no replica could load it, not even to expire its snapshots. An eighth is left for such a job. */
static bool check_readable(const RequestContext *ctx, const Metadata *metadata, Error *err)
{
    size_t room = memory_account_max_bytes(ctx->memory) / 8 * 7;
    const Blob *text = metadata->json;

    if (text->len <= memory_uncounted_bytes(ctx->memory) ||
        4 * text->len + tree_bytes(metadata) <= room)
        return true;
    return error_set(err, ERROR_TOO_LARGE,
                     "the metadata would be too large to read back under --memory-limit; expire "
                     "snapshots first, or raise the limit");
}

bool metadata_file_write(const RequestContext *ctx, const MetadataVersion *base,
                         const MetadataVersion *version, Error *err)
{
    CLEANUP(arena_done) Arena scratch = {0};
    Blob *content = version->metadata->json;

    if (content->len > MAX_METADATA_BYTES)
        return error_set(err, ERROR_TOO_LARGE,
                         "the metadata would be larger than %zu MiB; expire snapshots first",
                         MAX_METADATA_BYTES / MIB);
    if (!jsontext_check_density(content->data, content->len, err))
        return error_wrap(err, "the metadata could not be read back");
    if (!base || content->len > base->metadata->json->len)
        TRY(check_readable(ctx, version->metadata, err));
    if (text_ends_with(version->file, ".gz.metadata.json")) {
        TRY(memory_reserve(ctx->memory, &scratch, content->len, ctx->deadline, err));
        content = blob_give(&scratch, gzip_compress(content->data, content->len));
    }
    return storage_create(ctx->warehouse->storage, version->file, content->data, content->len,
                          ctx->deadline, err);
}

/* A large table would fill the page cache with files that nobody reads. If their pages are freed,
 * the next file is written into those, which costs less than pages that have not been used yet. */
void metadata_file_retire(const RequestContext *ctx, const MetadataVersion *version)
{
    if (version->metadata->json->len >= MIN_RETIRED_BYTES)
        storage_drop_cached(ctx->warehouse->storage, version->file, ctx->deadline);
}

void metadata_file_discard(const RequestContext *ctx, const char *file)
{
    Error err;

    if (!storage_delete(ctx->warehouse->storage, file, deadline_in_ms(DISCARD_TIMEOUT_MS), &err))
        log_line(LOG_WARNING, "left %s behind: %s", file, err.message);
}
