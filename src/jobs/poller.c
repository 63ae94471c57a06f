#include "jobs/poller.h"

#include "base/lock.h"
#include "base/log.h"
#include "base/thread.h"

enum {
    DEFAULT_WAIT_MS = 1000
};

static void raise_flag(Poller *poller, bool *flag)
{
    LOCK_SCOPE(&poller->mutex);

    *flag = true;
    pthread_cond_signal(&poller->changed);
}

void poller_wake(Poller *poller)
{
    raise_flag(poller, &poller->is_woken);
}

bool poller_sleep(Poller *poller, Deadline until)
{
    LOCK_SCOPE(&poller->mutex);

    while (!poller->is_stopping && !poller->is_woken)
        if (!deadline_wait(until, &poller->changed, &poller->mutex))
            break;
    poller->is_woken = false;
    return !poller->is_stopping;
}

static void *run(void *argument)
{
    Poller *poller = argument;
    bool was_working = true;

    for (int64_t wait_ms = DEFAULT_WAIT_MS; poller_sleep(poller, deadline_in_ms(wait_ms));) {
        Error err;

        wait_ms = DEFAULT_WAIT_MS;
        bool is_working = poller->poll(poller->context, &wait_ms, &err);
        if (was_working && !is_working)
            log_line(LOG_WARNING, "could not %s: %s", poller->purpose, err.message);
        was_working = is_working;
    }
    return NULL;
}

bool poller_start(Poller *poller, Error *err)
{
    poller->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    poller->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    poller->is_started = thread_start(poller->thread_name, run, poller, &poller->thread, err);
    return poller->is_started;
}

void poller_ask_to_stop(Poller *poller)
{
    if (poller->is_started)
        raise_flag(poller, &poller->is_stopping);
}

void poller_stop(Poller *poller)
{
    poller_ask_to_stop(poller);
    if (poller->is_started)
        pthread_join(poller->thread, NULL);
}
