#include "catalog/core/idempotency.h"

#include <stdlib.h>
#include <strings.h>

#include "base/text.h"

/* Clients count the lifetime from their own first try, on their own clock. */
enum {
    GRACE_MINUTES = 5
};

/* `added` is set by db_flush(). */
static bool add(const RequestContext *ctx, DbSession *session, IdempotencyRow row, bool *added,
                Error *err)
{
    row.fingerprint = ctx->fingerprint;
    TRY(db_begin(session, err));
    db_idempotency_add(session, ctx->idempotency_key, &row,
                       (IDEMPOTENCY_LIFETIME_MINUTES + GRACE_MINUTES) * 60, added);
    return true;
}

/* Metadata can be large, so its file stands for it. A staged table has none. */
static IdempotencyRow describe(Arena *arena, const StoredResponse *response)
{
    const MetadataVersion *version = response->version;
    Buf json = {0};

    if (version && version->file)
        return (IdempotencyRow){.entry_id = response->entry_id, .metadata_location = version->file};
    if (version)
        return (IdempotencyRow){.body = version->metadata->json->data};
    if (!response->document)
        return (IdempotencyRow){0};
    buf_add_json(&json, response->document);
    return (IdempotencyRow){.body = buf_to_string(&json, arena)};
}

static int compare_keys(const void *left, const void *right)
{
    const char *a = ((const AnsweredRequest *)left)->ctx->idempotency_key;
    const char *b = ((const AnsweredRequest *)right)->ctx->idempotency_key;

    return strcasecmp(a ? a : "", b ? b : "");
}

/* The keys go in order, so that two transactions that have the same ones cannot deadlock. */
bool idempotency_add(DbSession *session, AnsweredRequests requests, AddedKeys *keys, Error *err)
{
    *keys = (AddedKeys){0};
    if (requests.count > 1)
        qsort(requests.items, requests.count, sizeof *requests.items, compare_keys);
    for (size_t i = 0; i < requests.count; i++) {
        const AnsweredRequest *request = &requests.items[i];

        if (!request->ctx->idempotency_key)
            continue;

        bool *is_new = ARENA_NEW(session->arena, bool);
        LIST_PUSH(session->arena, keys, is_new);
        TRY(add(request->ctx, session, describe(session->arena, &request->response), is_new, err));
    }
    return true;
}

bool idempotency_check(DbSession *session, AddedKeys keys, Error *err)
{
    TRY(db_flush(session, err));
    for (size_t i = 0; i < keys.count; i++)
        if (!*keys.items[i])
            return error_set(err, ERROR_CONFLICT, "an earlier request had this Idempotency-Key");
    return true;
}

bool idempotency_commit(const RequestContext *ctx, DbSession *session,
                        const StoredResponse *response, Error *err)
{
    AnsweredRequests only = {&(AnsweredRequest){ctx, *response}, .count = 1};
    AddedKeys keys;

    TRY(idempotency_add(session, only, &keys, err) && idempotency_check(session, keys, err));
    return !session->in_transaction || db_commit(session, err);
}

/* PostgreSQL takes any 32 hexadecimal digits for a UUID. */
const char *idempotency_implied_key(const RequestContext *ctx)
{
    return arena_printf(ctx->arena, "%.32s", ctx->fingerprint);
}

bool idempotency_store_error(const RequestContext *ctx, unsigned status, const char *body,
                             IdempotencyRow *answer, Error *err)
{
    CLEANUP(db_rollback) DbSession session = context_session(ctx);
    IdempotencyRow failure = {.error_status = status, .body = body}, earlier;
    bool added = false;

    do { /* The earlier row can expire between the two statements. */
        TRY(add(ctx, &session, failure, &added, err));
        TRY(db_flush(&session, err));
        if (added) {
            *answer = failure;
            return db_commit(&session, err);
        }
        TRY(db_idempotency_find(&session, ctx->idempotency_key, &earlier, err));
    } while (!earlier.fingerprint);

    if (!text_equal(earlier.fingerprint, ctx->fingerprint))
        return error_set(err, ERROR_CONTRADICTORY,
                         "the Idempotency-Key %s was used for a different request",
                         ctx->idempotency_key);
    *answer = earlier;
    return db_confirm(&session, err);
}

bool idempotency_find(const RequestContext *ctx, IdempotencyRow *answer, Error *err)
{
    CLEANUP(db_rollback) DbSession session = context_session(ctx);

    TRY(db_idempotency_find(&session, ctx->idempotency_key, answer, err));
    if (!answer->fingerprint || !text_equal(answer->fingerprint, ctx->fingerprint))
        return error_set(err, ERROR_NOT_FOUND, "this request has no stored response");
    return db_confirm(&session, err);
}
