/* One attempt at a commit to one entry, by the thread at the head of the commit queue. */
#pragma once

#include "catalog/commit/change.h"
#include "catalog/commit/last_commit.h"
#include "catalog/commit/queue.h"

/* What lasts from one attempt to the next. */
typedef struct {
    const RequestContext *ctx;
    Change *change;
    QueueEntry *leader; /* its entry in the commit queue if those behind may join, or else NULL */
    LastCommit last;    /* to its table; zeroed unless it is a leader */
    StringList unused_files; /* written, and certain not to be pointed to */
} Commit;

/* How an attempt comes by the entry's row. */
typedef enum {
    ROW_OF_LAST_COMMIT, /* which saves a round trip, and which only the swap confirms */
    ROW_AWAITED,        /* as another replica's commit, which is expected, leaves it */
    ROW_READ,
    ROW_LOCKED, /* unless many are, since the attempt then holds a connection while it writes */
} RowSource;

typedef enum {
    ATTEMPT_COMMITTED,
    ATTEMPT_FAILED,       /* for the reason in `err` */
    ATTEMPT_LOST_SWAP,    /* another replica changed the entry first */
    ATTEMPT_GROUP_FAILED, /* nothing was committed, and the fault may be a follower's */
    ATTEMPT_NEEDS_ROW,    /* the outcome cannot rest on the last commit's row */
} AttemptResult;

AttemptResult attempt_run(Commit *commit, RowSource source, Error *err);
