/* Making a repeated request safe.
 *
 * A request with an Idempotency-Key is always carried out as if it were the first with that key.
 * Its transaction also inserts the key, with the response. If the key is taken, the insert fails,
 * the transaction rolls back, and the stored response is sent instead. So a first request pays for
 * no look-up, and two copies that race need no case of their own: the unique index picks one.
 *
 * A 4xx is stored under the key too, before it is sent. A client deletes its files after a 4xx, so
 * a copy of the request that is still on its way must not be able to commit afterwards.
 *
 * A commit that has no key is covered in two narrower ways; see catalog/ops/table_commit.h. The
 * relation that holds the keys is named `receipt`. */
#pragma once

#include "catalog/core/context.h"
#include "catalog/core/metadata_version.h"
#include "db/idempotency_key.h"

enum {
    IDEMPOTENCY_LIFETIME_MINUTES = 30
};

/* What a change is answered with. Zeroed, it stands for an empty answer. */
typedef struct {
    const json_t *document;
    const MetadataVersion *version;
    int64_t entry_id; /* of the version */
} StoredResponse;

/* Every change ends here, even one that found nothing to do. It commits the session's transaction
 * together with the request's key, if it has one. ERROR_CONFLICT if the key is taken. */
MUST_CHECK bool idempotency_commit(const RequestContext *ctx, DbSession *session,
                                   const StoredResponse *response, Error *err);

typedef struct {
    const RequestContext *ctx;
    StoredResponse response;
} AnsweredRequest;

typedef LIST(AnsweredRequest) AnsweredRequests;

/* Whether each key was new. They are set by the session's next round trip. */
typedef LIST(bool *) AddedKeys;

/* These two are for requests that share a transaction. The first reorders them, and defers the
 * inserts of their keys so that those share a round trip too. The second must follow before the
 * commit, and fails with ERROR_CONFLICT if a key is taken. */
MUST_CHECK bool idempotency_add(DbSession *session, AnsweredRequests requests, AddedKeys *keys,
                                Error *err);
MUST_CHECK bool idempotency_check(DbSession *session, AddedKeys keys, Error *err);

/* A key for a request that brought none, which is the same for all its copies. */
const char *idempotency_implied_key(const RequestContext *ctx);

/* Stores a 4xx, after which no copy of the request can commit. If an earlier copy has the key,
 * gives that one's response instead. ERROR_CONTRADICTORY if a different request has the key. */
MUST_CHECK bool idempotency_store_error(const RequestContext *ctx, unsigned status,
                                        const char *body, IdempotencyRow *answer, Error *err);

/* The response to an earlier copy of the request. ERROR_NOT_FOUND. */
MUST_CHECK bool idempotency_find(const RequestContext *ctx, IdempotencyRow *answer, Error *err);
