#include "server/event_watcher.h"

#include "db/event.h"
#include "db/event_signal.h"

enum {
    INTERVAL_MS = 100,
    TIMEOUT_MS = 2000,
};

static bool watch(void *context, int64_t *wait_ms, Error *err)
{
    EventWatcher *watcher = context;
    EventSignal *signal = db_event_signal(watcher->db);
    CLEANUP(arena_done) Arena arena = {0};
    DbSession session = {
        .db = watcher->db, .arena = &arena, .deadline = deadline_in_ms(TIMEOUT_MS)};
    Feed feed;

    if (event_signal_has_listeners(signal)) {
        TRY(db_feed_read(&session, &feed, err));
        if (feed.has_unnumbered || feed.newest != watcher->newest)
            event_signal_send(signal);
        watcher->newest = feed.newest;
    }
    *wait_ms = INTERVAL_MS;
    return true;
}

bool event_watcher_start(EventWatcher *watcher, Db *db, Error *err)
{
    *watcher = (EventWatcher){{"events", "watch for events", watch, .context = watcher}, .db = db};
    TRY(poller_start(&watcher->poller, err));
    poller_wake(&watcher->poller); /* A reader may begin to wait at once. */
    return true;
}

void event_watcher_stop(EventWatcher *watcher)
{
    poller_stop(&watcher->poller);
}
