#include "jobs/poller.h"

#include <semaphore.h>

#include "../unit.h"

/* Asks for an hour's sleep, so that the test times out unless something ends it. */
static bool post(void *calls, int64_t *wait_ms, Error *err)
{
    (void)err;
    *wait_ms = INT64_C(3600) * 1000;
    return sem_post(calls) == 0;
}

START_TEST(waking_and_stopping_end_the_sleep)
{
    sem_t calls;
    Poller poller = {"test", "post", post, .context = &calls};
    Error err;

    sem_init(&calls, 0, 0);
    assert_ok(poller_start(&poller, &err), &err);
    sem_wait(&calls);
    poller_wake(&poller);
    sem_wait(&calls);
    poller_stop(&poller);
    ck_assert_int_eq(sem_trywait(&calls), -1);
}
END_TEST

START_TEST(starting_makes_no_call)
{
    sem_t calls;
    Poller poller = {"test", "post", post, .context = &calls};
    Deadline first_call = deadline_in_ms(1000);
    Error err;

    sem_init(&calls, 0, 0);
    assert_ok(poller_start(&poller, &err), &err);
    clock_sleep_ms(50);
    poller_stop(&poller);
    ck_assert(sem_trywait(&calls) == -1 || deadline_passed(first_call));
}
END_TEST

START_TEST(one_that_never_started_can_be_stopped)
{
    poller_stop(&(Poller){0});
}
END_TEST

UNIT_CASE(poller)
{
    tcase_add_test(tcase, waking_and_stopping_end_the_sleep);
    tcase_add_test(tcase, starting_makes_no_call);
    tcase_add_test(tcase, one_that_never_started_can_be_stopped);
}
