#include "catalog/core/metadata_version.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/digest.h"
#include "base/gzip.h"
#include "base/lock.h"
#include "iceberg/table/table.h"

enum {
    TAG_BYTES = 32
};

static void release(void *version)
{
    version_unref(version);
}

MetadataVersion *version_new(Arena *arena, const char *file, Metadata *metadata)
{
    MetadataVersion *version = xcalloc(1, sizeof *version);

    atomic_init(&version->references, 1);
    version->file = file ? xstrdup(file) : NULL;
    pthread_mutex_init(&version->making, NULL);
    version->texts[TEXT_WHOLE] = blob_ref(metadata->json);
    version->metadata = metadata;
    version->planning_mode = planning_mode_of_table(metadata);
    version->has_custom_blobs = metadata->table && table_metadata_has_custom_blobs(metadata);
    arena_defer(arena, release, version);
    return version;
}

MetadataVersion *version_ref(MetadataVersion *version)
{
    atomic_fetch_add_explicit(&version->references, 1, memory_order_relaxed);
    return version;
}

void version_unref(MetadataVersion *version)
{
    if (!version || atomic_fetch_sub_explicit(&version->references, 1, memory_order_acq_rel) > 1)
        return;
    metadata_unref(version->metadata);
    for (VersionText which = 0; which < TEXT_COUNT; which++) {
        blob_unref(version->texts[which]);
        blob_unref(version->deflated[which]);
    }
    pthread_mutex_destroy(&version->making);
    free(version->tag);
    free(version->file);
    free(version);
}

MetadataVersion *version_hold(Arena *arena, MetadataVersion *version)
{
    arena_defer(arena, release, version_ref(version));
    return version;
}

/* We never use a file's name twice. A registered one can come back with other content. */
static char *make_tag(const MetadataVersion *version)
{
    CLEANUP(arena_done) Arena scratch = {0};
    const Blob *json = version->metadata->json;
    const char *name = digest_hex(&scratch, version->file, strlen(version->file));

    return xstrdup(arena_printf(&scratch, "%.24s%08x", name, gzip_crc(0, json->data, json->len)));
}

/* It takes no lock, so that a 304 never waits while another thread compresses the text. */
const char *version_tag(MetadataVersion *version)
{
    if (!version->tag) {
        char *none = NULL, *made = make_tag(version);

        if (!atomic_compare_exchange_strong(&version->tag, &none, made))
            free(made);
    }
    return version->tag;
}

const Blob *version_text(MetadataVersion *version, VersionText which)
{
    if (!version->texts[which]) {
        LOCK_SCOPE(&version->making);
        Omissions omissions = {.unreferenced_snapshots = which & TEXT_REFS,
                               .custom_blobs = which & TEXT_STANDARD_BLOBS};

        if (!version->texts[which])
            version->texts[which] = table_metadata_abridge(version->metadata, omissions);
    }
    return version->texts[which];
}

static Blob *deflate_with_brace(const Blob *text)
{
    CLEANUP(buf_done) Buf tail = {0};

    buf_reserve(&tail, text->len + 1);
    buf_append(&tail, text->data, text->len);
    buf_add_char(&tail, '}');
    return gzip_deflate(tail.data, tail.len);
}

const Blob *version_deflated(MetadataVersion *version, VersionText which)
{
    const Blob *text = version_text(version, which);

    if (!version->deflated[which]) {
        LOCK_SCOPE(&version->making);

        if (!version->deflated[which])
            version->deflated[which] = deflate_with_brace(text);
    }
    return version->deflated[which];
}

/* Most responses have the same head as the last, and need not go over the whole text again. */
uint32_t version_crc(MetadataVersion *version, VersionText which, uint32_t head_crc)
{
    uint64_t last = version->last_crcs[which];

    if (last && last >> 32 == head_crc)
        return (uint32_t)last;

    const Blob *text = version_text(version, which);
    uint32_t crc = gzip_crc(gzip_crc(head_crc, text->data, text->len), "}", 1);

    version->last_crcs[which] = (uint64_t)head_crc << 32 | crc;
    return crc;
}

size_t version_bytes(const MetadataVersion *version)
{
    size_t bytes = sizeof *version + metadata_bytes(version->metadata);

    if (version->file)
        bytes += strlen(version->file) + TAG_BYTES;
    for (VersionText which = 0; which < TEXT_COUNT; which++) {
        const Blob *text = version->texts[which], *deflated = version->deflated[which];

        bytes += text && text != version->metadata->json ? text->len : 0;
        bytes += deflated ? deflated->len : 0;
    }
    return bytes;
}

SharedMemory version_memory(const MetadataVersion *version)
{
    return (SharedMemory){version->metadata->json->data, version_bytes(version)};
}
