/* Whether a file leaves the page cache depends on the file system, so this program brings its own
 * posix_fadvise(). */
#include <fcntl.h>
#include <sys/stat.h>

#include "fixture.h"

static ino_t dropped;

int posix_fadvise(int fd, off_t offset, off_t len, int advise)
{
    struct stat status;

    ck_assert_int_eq(fstat(fd, &status), 0);
    if (offset == 0 && len == 0 && advise == POSIX_FADV_DONTNEED)
        dropped = status.st_ino;
    return 0;
}

START_TEST(only_a_file_under_a_root_is_dropped)
{
    struct stat status;

    make_link("wh/link", "../wh2/secret");
    storage_drop_cached(box.storage, expand("file://@/wh/link"), deadline_in_ms(1000));
    storage_drop_cached(box.storage, expand("file://@/wh/absent"), deadline_in_ms(1000));
    storage_drop_cached(box.storage, "s3://lake/file", deadline_in_ms(1000));
    ck_assert_uint_eq(dropped, 0);

    storage_drop_cached(box.storage, expand("file://@/wh/file"), deadline_in_ms(1000));
    ck_assert_int_eq(stat("wh/file", &status), 0);
    ck_assert_uint_eq(dropped, status.st_ino);
}
END_TEST

UNIT_CASE(page_cache)
{
    tcase_add_checked_fixture(tcase, sandbox_set_up, sandbox_tear_down);
    tcase_add_test(tcase, only_a_file_under_a_root_is_dropped);
}
