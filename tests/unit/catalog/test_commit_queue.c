#include "catalog/commit/queue.h"

#include "unit.h"

static const EntryName A = {.ns.path = "db", .name = "a", .display = "db.a"};
static const EntryName B = {.ns.path = "db", .name = "b", .display = "db.b"};
static const EntryName *const BOTH[] = {&A, &B};

/* Whether the head of the queue is reached without a wait. */
static bool is_free(CommitQueue *queue, int64_t warehouse_id, const EntryName *name)
{
    CLEANUP(commit_queue_leave) QueueEntry entry = {0};
    Error err;

    return commit_queue_enter(&entry, queue, warehouse_id, &name, 1, deadline_in_ms(0), &err);
}

START_TEST(blocks_only_the_same_name)
{
    QueueEntry entry = {0};
    CommitQueue *queue;
    Error err;

    queue = commit_queue_new(SIZE_MAX);
    assert_ok(commit_queue_enter(&entry, queue, 1, BOTH, 1, deadline_in_ms(0), &err), &err);
    ck_assert(!is_free(queue, 1, &A));
    ck_assert(is_free(queue, 1, &B));
    ck_assert(is_free(queue, 2, &A));
    commit_queue_leave(&entry);
    ck_assert(is_free(queue, 1, &A));
    commit_queue_free(queue);
}
END_TEST

START_TEST(does_not_overtake_a_waiter)
{
    QueueEntry leader = {0}, waiter = {0};
    CommitQueue *queue;
    Error err;

    queue = commit_queue_new(SIZE_MAX);
    assert_ok(commit_queue_enter(&leader, queue, 1, BOTH, 1, deadline_in_ms(0), &err), &err);
    assert_fails(commit_queue_enter(&waiter, queue, 1, BOTH, 2, deadline_in_ms(0), &err), &err,
                 ERROR_UNAVAILABLE, "db.a");
    ck_assert(!is_free(queue, 1, &B));
    commit_queue_leave(&waiter);
    ck_assert(is_free(queue, 1, &B));
    commit_queue_leave(&leader);
    commit_queue_free(queue);
}
END_TEST

START_TEST(refuses_a_long_line_without_waiting)
{
    QueueEntry leader = {0}, late = {0};
    CommitQueue *queue;
    Error err;

    queue = commit_queue_new(1);
    assert_ok(commit_queue_enter(&leader, queue, 1, BOTH, 1, deadline_in_ms(0), &err), &err);
    assert_fails(commit_queue_enter(&late, queue, 1, BOTH, 1, deadline_in_ms(3600000), &err), &err,
                 ERROR_UNAVAILABLE, "db.a");
    commit_queue_leave(&late);
    commit_queue_leave(&leader);
    commit_queue_free(queue);
}
END_TEST

enum {
    THREADS = 8,
    ROUNDS = 500
};

typedef struct {
    CommitQueue *queue;
    int count; /* guarded by the queue alone */
} Shared;

static void *count_in_order(void *argument)
{
    Shared *shared = argument;

    for (size_t round = 0; round < ROUNDS; round++) {
        CLEANUP(commit_queue_leave) QueueEntry entry = {0};
        Error err;

        if (commit_queue_enter(&entry, shared->queue, 1, BOTH, 1 + round % 2, deadline_in_ms(50000),
                               &err)) {
            int seen = shared->count;

            sched_yield();
            shared->count = seen + 1;
        }
    }
    return NULL;
}

START_TEST(admits_one_thread_at_a_time)
{
    pthread_t threads[THREADS];
    Shared shared = {0};

    shared.queue = commit_queue_new(SIZE_MAX);
    for (size_t i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, count_in_order, &shared), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    ck_assert_int_eq(shared.count, THREADS * ROUNDS);
    commit_queue_free(shared.queue);
}
END_TEST

typedef struct {
    CommitQueue *queue;
    Deadline deadline;
    pthread_t thread;
    bool is_served;
    FollowerState end;
} Follower;

static void *follow(void *argument)
{
    Follower *follower = argument;
    CLEANUP(commit_queue_leave) QueueEntry entry = {0};
    Error err;

    follower->is_served = commit_queue_enter_as_follower(&entry, follower->queue, 1, BOTH, follower,
                                                         follower->deadline, &err);
    follower->end = entry.state;
    return NULL;
}

START_TEST(keeps_a_follower_in_a_group_past_its_deadline)
{
    QueueEntry leader = {0}, *waiter = NULL;
    CommitQueue *queue;
    Error err;

    queue = commit_queue_new(SIZE_MAX);
    assert_ok(commit_queue_enter(&leader, queue, 1, BOTH, 1, deadline_in_ms(0), &err), &err);

    /* On a busy machine a waiter can give up before we see it, and then another is sent. */
    Follower follower = {.queue = queue};
    while (!waiter) {
        follower.deadline = deadline_in_ms(30);
        ck_assert_int_eq(pthread_create(&follower.thread, NULL, follow, &follower), 0);
        while (!(waiter = commit_queue_take_follower(&leader)) &&
               !deadline_passed(follower.deadline))
            sched_yield();
        if (!waiter)
            pthread_join(follower.thread, NULL);
    }
    ck_assert_ptr_eq(waiter->follower, &follower);
    clock_sleep_ms(60);
    commit_queue_release_follower(waiter, (FollowerState)_i);
    pthread_join(follower.thread, NULL);
    ck_assert_int_eq(follower.is_served, _i == FOLLOWER_ANSWERED);
    ck_assert_int_eq(follower.end, _i == FOLLOWER_ANSWERED ? FOLLOWER_ANSWERED : FOLLOWER_ALONE);
    commit_queue_leave(&leader);
    commit_queue_free(queue);
}
END_TEST

START_TEST(stops_awaiting_followers_that_do_not_come)
{
    QueueEntry leader = {0}, other_table = {0};
    CommitQueue *queue = commit_queue_new(SIZE_MAX);
    Follower follower = {.queue = queue, .deadline = deadline_in_ms(60000)};
    Error err;

    assert_ok(commit_queue_enter(&leader, queue, 1, BOTH, 1, deadline_in_ms(0), &err), &err);
    assert_ok(commit_queue_enter(&other_table, queue, 1, BOTH + 1, 1, deadline_in_ms(0), &err),
              &err);
    commit_queue_await_followers(&leader, 5);
    ck_assert_uint_eq(commit_queue_count_behind(&leader), 0);

    ck_assert_int_eq(pthread_create(&follower.thread, NULL, follow, &follower), 0);
    while (commit_queue_count_behind(&leader) == 0)
        commit_queue_await_followers(&leader, 1);
    commit_queue_await_followers(&leader, 5);
    commit_queue_release_follower(commit_queue_take_follower(&leader), FOLLOWER_ANSWERED);
    pthread_join(follower.thread, NULL);
    ck_assert(follower.is_served);
    commit_queue_leave(&other_table);
    commit_queue_leave(&leader);
    commit_queue_free(queue);
}
END_TEST

START_TEST(does_not_take_a_waiter_that_gave_up)
{
    QueueEntry leader = {0}, waiter = {0};
    CommitQueue *queue;
    Error err;

    queue = commit_queue_new(SIZE_MAX);
    assert_ok(commit_queue_enter(&leader, queue, 1, BOTH, 1, deadline_in_ms(0), &err), &err);
    assert_fails(
        commit_queue_enter_as_follower(&waiter, queue, 1, BOTH, &err, deadline_in_ms(0), &err),
        &err, ERROR_UNAVAILABLE, "db.a");
    ck_assert_ptr_null(commit_queue_take_follower(&leader));
    commit_queue_leave(&waiter);
    commit_queue_leave(&leader);
    commit_queue_free(queue);
}
END_TEST

UNIT_CASE(commit_queue)
{
    tcase_add_loop_test(tcase, keeps_a_follower_in_a_group_past_its_deadline, FOLLOWER_ALONE,
                        FOLLOWER_IN_GROUP);
    tcase_add_loop_test(tcase, keeps_a_follower_in_a_group_past_its_deadline, FOLLOWER_ANSWERED,
                        FOLLOWER_ANSWERED + 1);
    tcase_add_test(tcase, does_not_take_a_waiter_that_gave_up);
    tcase_add_test(tcase, stops_awaiting_followers_that_do_not_come);
    tcase_add_test(tcase, blocks_only_the_same_name);
    tcase_add_test(tcase, does_not_overtake_a_waiter);
    tcase_add_test(tcase, refuses_a_long_line_without_waiting);
    tcase_add_test(tcase, admits_one_thread_at_a_time);
}
