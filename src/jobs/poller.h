/* A thread that calls one function again and again, and sleeps in between. Dispatchers,
 * their slots and housekeeping each run on one. */
#pragma once

#include "base/clock.h"

/* Set the first four fields, and zero the rest. */
typedef struct Poller {
    const char *thread_name;
    const char *purpose; /* completes "could not ..." in the log */

    /* The next call comes after `wait_ms`, which is a second unless the function changes it. Only
     * the first of consecutive failures is logged, so that an outage costs one line. */
    bool (*poll)(void *context, int64_t *wait_ms, Error *err);
    void *context;

    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    bool is_started, is_stopping, is_woken;
} Poller;

/* The first call comes after a second, or at a wake-up. A server's pollers would otherwise all open
 * database connections just as its first requests need them. The poller must not move until it has
 * stopped. */
MUST_CHECK bool poller_start(Poller *poller, Error *err);

/* Ends the current sleep, or else the next. Thread-safe. */
void poller_wake(Poller *poller);

/* Sleeps until the deadline or a wake-up, and returns false if the poller is stopping. Only the
 * poller's own thread may call it. */
bool poller_sleep(Poller *poller, Deadline until);

/* Begins a stop without waiting for it, so that several pollers can stop together. */
void poller_ask_to_stop(Poller *poller);

/* Waits for the current call to return. Accepts a poller that never started. Afterwards a wake-up
 * does nothing, and a sleep returns false at once. */
void poller_stop(Poller *poller);
