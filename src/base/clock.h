/* The time of day, and deadlines on a clock that never steps. */
#pragma once

#include <pthread.h>

#include "base/error.h"

int64_t clock_wall_ms(void);
int64_t clock_monotonic_us(void);

/* How long a piece of work may take, and whether it may block.
 *
 * Reads begin on workers that cached loads and health checks share, and get a non-blocking
 * deadline. Storage, the HTTP client and a single-flight refuse such a deadline, so no caller has
 * to remember to. The request then starts again on a worker that may block.
 *
 * While its store is down, a request must not queue behind another, which may be stuck in that
 * store. A single-flight, the commit queue and the limiter of scans then refuse to make it wait. */
typedef struct {
    int64_t monotonic_us;
    bool is_nonblocking;
    bool must_not_queue;
} Deadline;

Deadline deadline_in_ms(int64_t duration_ms);
Deadline deadline_in_us(int64_t duration_us);

/* The same deadline, brought forward if it is more than `duration_ms` away. */
Deadline deadline_within_ms(Deadline deadline, int64_t duration_ms);

/* Call it before waiting for anything but PostgreSQL. Fails with CODE_WOULD_BLOCK. */
MUST_CHECK bool deadline_check_may_block(Deadline deadline, Error *err);

/* Call it before waiting for another request. Fails with CODE_WOULD_BLOCK. */
static inline MUST_CHECK bool deadline_check_may_queue(Deadline deadline, Error *err)
{
    deadline.is_nonblocking |= deadline.must_not_queue;
    return deadline_check_may_block(deadline, err);
}

/* Rounded up, and 0 once it has passed: fit for poll(). */
int deadline_remaining_ms(Deadline deadline);

bool deadline_passed(Deadline deadline);

/* Waits on a condition variable. Returns false if the deadline came first. */
bool deadline_wait(Deadline deadline, pthread_cond_t *condition, pthread_mutex_t *mutex);

void clock_sleep_ms(int64_t duration_ms);
void clock_sleep_us(int64_t duration_us);
