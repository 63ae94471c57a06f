#include "rest/metadata.h"

#include "base/digest.h"
#include "base/gzip.h"
#include "base/log.h"
#include "base/text.h"
#include "catalog/ops/scan_plan.h"
#include "maintenance/compact/confinement.h"
#include "maintenance/compact/options.h"
#include "rest/client_kind.h"
#include "rest/delegation.h"
#include "rest/encoding.h"
#include "rest/etag.h"
#include "rest/response.h"

/* Trimming or compressing more than this would hold up the other loads of a batch. */
#define MAX_QUICK_TEXT_BYTES (64 * KIB)

typedef struct {
    MetadataVersion *version;
    VersionText which;
    const char *planning_mode; /* or NULL */
    const char *config;        /* the members "config" and "storage-credentials"; may be empty */
    bool gives_access;
} Representation;

/* A job's engine plans for itself. It rewrites whole files, and its token does not reach plans. */
static PlanningMode planning_mode_for(const RequestContext *ctx, const MetadataVersion *version)
{
    return ctx->actor.kind == ACTOR_JOB ? PLANNING_ON_CLIENT
                                        : catalog_planning_mode(ctx->catalog, version);
}

static Representation represent(const RestRequest *request, MetadataVersion *version,
                                VersionText which, const Delegation *access)
{
    const char *mode = planning_mode_name(planning_mode_for(&request->ctx, version));
    bool gives_access = access->config.count > 0;
    Buf json = {0};

    /* PyIceberg cannot load a table that has a statistics blob of a type that it does not know. */
    if (version->has_custom_blobs && client_kind(request->http) == CLIENT_PYICEBERG)
        which |= TEXT_STANDARD_BLOBS;
    if (!mode && !gives_access)
        return (Representation){version, which, .config = ""};
    buf_add(&json, "\"config\":{");
    buf_add_json_text_member(&json, PLANNING_MODE_KEY, mode);
    delegation_add_config(&json, access->config);
    buf_add_char(&json, '}');
    if (access->credentials.count > 0)
        delegation_add_credentials(&json, &access->credentials);
    return (Representation){version, which, mode, buf_to_string(&json, request->ctx.arena),
                            gives_access};
}

/* The tag is weak, because it is the same whether or not the body is compressed. It covers the
 * credentials and the planning mode, since a client that is told 304 goes on using those that it
 * has. */
static const char *entity_tag(Arena *arena, const Representation *shown)
{
    const char *access = shown->gives_access ? shown->config : NULL;

    return arena_printf(arena, ETAG_WEAK "\"%s%s%s%.1s%.16s\"", version_tag(shown->version),
                        shown->which & TEXT_REFS ? "-refs" : "",
                        shown->which & TEXT_STANDARD_BLOBS ? "-standard" : "",
                        shown->planning_mode ? shown->planning_mode : "",
                        access ? digest_hex(arena, access, strlen(access)) : "");
}

static void add_validators(Arena *arena, HttpResponse *response, const Representation *shown)
{
    /* Iceberg Java knows only this spelling. */
    if (shown->version->file)
        response_header(arena, response, "ETag", entity_tag(arena, shown));
    response_header(arena, response, "Vary",
                    shown->version->has_custom_blobs ? "Accept-Encoding, " CLIENT_KIND_HEADERS
                                                     : "Accept-Encoding");
    if (shown->gives_access)
        response_forbid_storing(arena, response);
}

static void respond_plain(Arena *arena, HttpResponse *response, Buf *head, const Blob *text)
{
    response_json(arena, response, head);
    response_add_part(arena, response, text->data, text->len);
    response_add_part(arena, response, "}", 1);
}

/* The head can differ from one response to the next. The metadata comes last so that it does not,
 * and is compressed once. */
static void respond_compressed(Arena *arena, HttpResponse *response, const Buf *head,
                               const Representation *shown)
{
    const Blob *text = version_text(shown->version, shown->which);
    const Blob *deflated = version_deflated(shown->version, shown->which);
    uint32_t crc = version_crc(shown->version, shown->which, gzip_crc(0, head->data, head->len));
    Buf start = {0}, end = {0};

    gzip_add_head(&start, head->data, head->len);
    gzip_add_trailer(&end, crc, head->len + text->len + 1);

    const Blob *trailer = blob_give(arena, buf_to_blob(&end));
    response_json(arena, response, &start);
    response_add_part(arena, response, deflated->data, deflated->len);
    response_add_part(arena, response, trailer->data, trailer->len);
    encoding_mark_gzip(arena, response);
}

/* Compressing takes a copy of the text, and room for the result. It is not worth a wait. */
static bool may_compress(const HttpRequest *http, Arena *scratch, const Representation *shown)
{
    Error ignored;

    return encoding_wants_gzip(http) &&
           (shown->version->deflated[shown->which] ||
            memory_reserve(http->memory->account, scratch,
                           2 * version_text(shown->version, shown->which)->len, deadline_in_ms(0),
                           &ignored));
}

static void respond(const HttpRequest *http, HttpResponse *response, const Representation *shown)
{
    CLEANUP(arena_done) Arena scratch = {0};
    CLEANUP(buf_done) Buf head = {0};

    buf_add_char(&head, '{');
    buf_add(&head, shown->config);
    buf_add_json_text_member(&head, "metadata-location", shown->version->file);
    buf_add_json_key(&head, "metadata");
    if (may_compress(http, &scratch, shown))
        respond_compressed(http->arena, response, &head, shown);
    else
        respond_plain(http->arena, response, &head, version_text(shown->version, shown->which));
    add_validators(http->arena, response, shown);
}

bool metadata_respond(const RestRequest *request, HttpResponse *response, MetadataVersion *version,
                      Error *err)
{
    Delegation access = {0};

    /* A change that has been made must not be reported as failed. The client's next load will say
     * what is wrong. A staged table has no next load, and has changed nothing. */
    if (!delegation_for_request(request, version, &access, err)) {
        TRY(version->file);
        log_line(LOG_WARNING, "answered for %s without access to its files: %s",
                 request->name.display, err->message);
    }

    Representation shown = represent(request, version, TEXT_WHOLE, &access);
    respond(request->http, response, &shown);
    return true;
}

static bool client_holds(const HttpRequest *http, const Representation *shown)
{
    return http_request_header(http, "If-None-Match") &&
           etag_is_known(http, entity_tag(http->arena, shown));
}

bool metadata_respond_to_load(const RestRequest *request, HttpResponse *response,
                              MetadataVersion *version, VersionText which, Error *err)
{
    CLEANUP(arena_done) Arena scratch = {0};
    Delegation access;

    TRY(delegation_for_request(request, version, &access, err));

    /* The table may have changed since its job checked it. */
    if (request->ctx.actor.kind == ACTOR_JOB) {
        TRY(compact_check_properties(version->metadata, err));
        TRY(confinement_apply(&request->ctx, version->metadata, &access.config, err));
    }

    Representation shown = represent(request, version, which, &access);
    if (client_holds(request->http, &shown)) {
        response->status = HTTP_NOT_MODIFIED;
        add_validators(request->ctx.arena, response, &shown);
        return true;
    }

    bool is_made = encoding_wants_gzip(request->http) ? version->deflated[shown.which]
                                                      : version->texts[shown.which];
    if (!is_made && version->metadata->json->len > MAX_QUICK_TEXT_BYTES)
        TRY(deadline_check_may_block(request->ctx.deadline, err));
    if (!version->texts[shown.which])
        TRY(memory_reserve(request->ctx.memory, &scratch, version->metadata->json->len,
                           request->ctx.deadline, err));
    respond(request->http, response, &shown);
    return true;
}
