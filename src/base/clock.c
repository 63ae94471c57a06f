#include "base/clock.h"

#include <errno.h>
#include <limits.h>
#include <sys/param.h>
#include <time.h>

static int64_t read_us(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static struct timespec to_timespec(Deadline deadline)
{
    return (struct timespec){deadline.monotonic_us / 1000000,
                             deadline.monotonic_us % 1000000 * 1000};
}

int64_t clock_wall_ms(void)
{
    return read_us(CLOCK_REALTIME) / 1000;
}

int64_t clock_monotonic_us(void)
{
    return read_us(CLOCK_MONOTONIC);
}

Deadline deadline_in_us(int64_t duration_us)
{
    return (Deadline){.monotonic_us = clock_monotonic_us() + duration_us};
}

Deadline deadline_in_ms(int64_t duration_ms)
{
    return deadline_in_us(duration_ms * 1000);
}

Deadline deadline_within_ms(Deadline deadline, int64_t duration_ms)
{
    deadline.monotonic_us = MIN(deadline.monotonic_us, deadline_in_ms(duration_ms).monotonic_us);
    return deadline;
}

bool deadline_check_may_block(Deadline deadline, Error *err)
{
    return !deadline.is_nonblocking ||
           error_set_code(err, ERROR_UNAVAILABLE, CODE_WOULD_BLOCK, "this would block");
}

int deadline_remaining_ms(Deadline deadline)
{
    int64_t remaining_ms = (deadline.monotonic_us - clock_monotonic_us() + 999) / 1000;

    return remaining_ms < 0 ? 0 : remaining_ms > INT_MAX ? INT_MAX : (int)remaining_ms;
}

bool deadline_passed(Deadline deadline)
{
    return clock_monotonic_us() >= deadline.monotonic_us;
}

bool deadline_wait(Deadline deadline, pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    struct timespec until = to_timespec(deadline);

    return pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until) != ETIMEDOUT;
}

void clock_sleep_us(int64_t duration_us)
{
    struct timespec until = to_timespec(deadline_in_us(duration_us));

    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
        continue;
}

void clock_sleep_ms(int64_t duration_ms)
{
    clock_sleep_us(duration_ms * 1000);
}
