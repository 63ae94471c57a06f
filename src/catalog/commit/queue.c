#include "catalog/commit/queue.h"

#include "base/alloc.h"
#include "base/lock.h"
#include "base/metrics.h"

#include <stdlib.h>
#include <sys/param.h>

/* About the time that a busy client takes to read an answer and send its next commit. */
enum {
    MAX_ARRIVAL_GAP_US = 500
};

METRIC(waiters, METRIC_GAUGE, "growler_commits_waiting",
       .help = "Commits that wait behind another to the same table.");

struct CommitQueue {
    pthread_mutex_t mutex;
    TAILQ_HEAD(, QueueEntry) entries; /* oldest first; one for each worker at most */
    size_t max_blockers;
};

CommitQueue *commit_queue_new(size_t max_blockers)
{
    CommitQueue *queue = xmalloc(sizeof *queue);

    *queue = (CommitQueue){PTHREAD_MUTEX_INITIALIZER, TAILQ_HEAD_INITIALIZER(queue->entries),
                           max_blockers};
    return queue;
}

void commit_queue_free(CommitQueue *queue)
{
    pthread_mutex_destroy(&queue->mutex);
    free(queue);
}

static bool share_a_name(const QueueEntry *a, const QueueEntry *b)
{
    if (a->warehouse_id != b->warehouse_id)
        return false;
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        int order = entry_name_compare(a->names[i], b->names[j]);

        if (order == 0)
            return true;
        i += order < 0;
        j += order > 0;
    }
    return false;
}

/* With the mutex held. */
static bool wait_until_served(QueueEntry *entry, Deadline deadline)
{
    pthread_mutex_t *mutex = &entry->queue->mutex;

    while (entry->blockers > 0 && entry->state != FOLLOWER_ANSWERED) {
        if (entry->state == FOLLOWER_IN_GROUP)
            pthread_cond_wait(&entry->changed, mutex);
        else if (deadline_passed(deadline))
            return false;
        else
            deadline_wait(deadline, &entry->changed, mutex);
    }
    return true;
}

static bool enter(QueueEntry *entry, Deadline deadline, Error *err)
{
    CommitQueue *queue = entry->queue;

    pthread_cond_init(&entry->changed, NULL);

    LOCK_SCOPE(&queue->mutex);
    for (QueueEntry *earlier = TAILQ_FIRST(&queue->entries); earlier;
         earlier = TAILQ_NEXT(earlier, link)) {
        if (!share_a_name(entry, earlier))
            continue;
        entry->blockers++;
        if (earlier->awaited > 0 && --earlier->awaited == 0)
            pthread_cond_signal(&earlier->changed);
    }
    TAILQ_INSERT_TAIL(&queue->entries, entry, link);
    if (entry->blockers == 0)
        return true;
    if (!deadline_check_may_queue(deadline, err)) {
        entry->state = FOLLOWER_ALONE;
        return false;
    }

    metric_add(&waiters, 1);
    bool is_served = entry->blockers < queue->max_blockers && wait_until_served(entry, deadline);
    metric_add(&waiters, -1);
    if (is_served)
        return true;

    /* It stays in the queue until commit_queue_leave(), and must not be picked up meanwhile. */
    entry->state = FOLLOWER_ALONE;
    return error_set(err, ERROR_UNAVAILABLE, "too many other requests are waiting for %s",
                     entry->names[0]->display);
}

bool commit_queue_enter(QueueEntry *entry, CommitQueue *queue, int64_t warehouse_id,
                        const EntryName *const *names, size_t count, Deadline deadline, Error *err)
{
    *entry =
        (QueueEntry){.queue = queue, .warehouse_id = warehouse_id, .names = names, .count = count};
    return enter(entry, deadline, err);
}

bool commit_queue_enter_as_follower(QueueEntry *entry, CommitQueue *queue, int64_t warehouse_id,
                                    const EntryName *const *name, void *follower, Deadline deadline,
                                    Error *err)
{
    *entry = (QueueEntry){.queue = queue, .warehouse_id = warehouse_id, .names = name, .count = 1};
    entry->follower = follower;
    entry->state = FOLLOWER_WAITING;
    return enter(entry, deadline, err);
}

/* With the mutex held. */
static size_t count_behind(const QueueEntry *leader)
{
    size_t count = 0;

    for (const QueueEntry *later = TAILQ_NEXT(leader, link); later; later = TAILQ_NEXT(later, link))
        count += share_a_name(leader, later);
    return count;
}

size_t commit_queue_count_behind(QueueEntry *leader)
{
    LOCK_SCOPE(&leader->queue->mutex);

    return count_behind(leader);
}

void commit_queue_await_followers(QueueEntry *leader, size_t count)
{
    LOCK_SCOPE(&leader->queue->mutex);

    leader->awaited = count - MIN(count, count_behind(leader));
    for (size_t before = 0; leader->awaited > 0 && leader->awaited != before;) {
        before = leader->awaited;
        deadline_wait(deadline_in_us(MAX_ARRIVAL_GAP_US), &leader->changed, &leader->queue->mutex);
    }
    leader->awaited = 0;
}

QueueEntry *commit_queue_take_follower(QueueEntry *leader)
{
    LOCK_SCOPE(&leader->queue->mutex);
    QueueEntry *next = TAILQ_NEXT(leader, link);

    while (next && (next->state == FOLLOWER_IN_GROUP || !share_a_name(leader, next)))
        next = TAILQ_NEXT(next, link);
    if (!next || next->state != FOLLOWER_WAITING)
        return NULL;
    next->state = FOLLOWER_IN_GROUP;
    return next;
}

void commit_queue_release_follower(QueueEntry *entry, FollowerState state)
{
    LOCK_SCOPE(&entry->queue->mutex);
    entry->state = state;
    pthread_cond_signal(&entry->changed);
}

void commit_queue_leave(QueueEntry *entry)
{
    if (!entry->queue)
        return;

    LOCK_SCOPE(&entry->queue->mutex);
    for (QueueEntry *later = TAILQ_NEXT(entry, link); later; later = TAILQ_NEXT(later, link))
        if (share_a_name(entry, later) && --later->blockers == 0)
            pthread_cond_signal(&later->changed);
    TAILQ_REMOVE(&entry->queue->entries, entry, link);
    pthread_cond_destroy(&entry->changed);
    entry->queue = NULL;
}
