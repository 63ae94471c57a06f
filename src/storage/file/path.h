/* Local locations and the paths that they lead to. Private to this folder. */
#pragma once

#include "storage/provider.h"

/* The absolute path within a location, or NULL if it is not one of the forms that we accept. */
const char *file_path_of(const char *location);

MUST_CHECK bool file_path_from_input(Arena *arena, const char *input, const char **location,
                                     Error *err);

/* Resolves `.`, `..` and links like realpath(), but the path need not exist. */
MUST_CHECK bool file_path_resolve(Arena *arena, const char *location, ResolvedPath *path,
                                  Error *err);

/* Opens with O_PATH. It fails if any component is a link, and where openat2() is absent or
 * forbidden. */
int file_open_without_links(const char *path, int flags);

/* Turns errno into "could not <verb> <location>: <cause>", and evaluates to false. It is
 * ERROR_INVALID where the path is to blame, and otherwise ERROR_UNAVAILABLE. */
#define file_fail(err, verb, location) (file_fill_error(err, verb, location), error_false())
void file_fill_error(Error *err, const char *verb, const char *location);
