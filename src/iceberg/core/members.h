/* What the readers of metadata objects share. Failures are ERROR_INVALID. */
#pragma once

#include "base/field.h"
#include "base/text.h"

/* A request must give what every client can load. A file already exists, and need only be what
 * Iceberg Java can load. */
typedef enum {
    FROM_REQUEST,
    FROM_FILE,
} Origin;

/* An id or a count that was not given. */
enum {
    ABSENT = -1
};

/* Appends a member, unless its value is ABSENT. */
void member_print_if_present(Buf *buf, const char *key, int64_t value);

/* For names whose case does not count. Only ASCII letters change. */
char *name_in_lower_case(Arena *arena, const char *name);

/* The members that are neither null nor `known`, as JSON text with a comma before each. */
MUST_CHECK bool members_unknown(Arena *arena, const json_t *object, const char *const *known,
                                const char **text, Error *err);

/* The whole object as JSON text, without its null members. */
MUST_CHECK bool members_print(Buf *buf, const json_t *object, Error *err);

/* The same, for an object whose "properties" must hold strings, and are left out if empty. */
MUST_CHECK bool members_print_with_properties(Buf *buf, const json_t *object, Error *err);

/* Reads an integer in a range. */
MUST_CHECK bool member_in_range(const json_t *object, const char *key, Presence presence,
                                int64_t min, int64_t max, int64_t *value, Error *err);

/* Reads a time or a counter. In a file, where Java takes any number, a negative one counts as 0. */
MUST_CHECK bool member_not_negative(const json_t *object, const char *key, Presence presence,
                                    Origin origin, int64_t *value, Error *err);

/* Reads an array of 32-bit ids, which is NULL if it is absent. */
MUST_CHECK bool member_ids(const json_t *object, const char *key, Presence presence, json_t **ids,
                           Error *err);

/* Reads a required string that is not empty. */
MUST_CHECK bool member_name(const json_t *object, const char *key, const char **name, Error *err);

/* Reads a required string that must be one of two words, in any case. */
MUST_CHECK bool member_choice(const json_t *object, const char *key, const char *first,
                              const char *second, bool *is_second, Error *err);

MUST_CHECK bool member_uuid(const json_t *object, const char *key, Presence presence,
                            const char **uuid, Error *err);

/* Reads "location", and drops slashes from its end. */
MUST_CHECK bool member_location(Arena *arena, const json_t *object, Presence presence,
                                const char **location, Error *err);

/* Reads the two arrays of a commit to a table or a view. Each is NULL if it is absent. */
MUST_CHECK bool members_of_commit(const json_t *request, json_t **requirements, json_t **updates,
                                  Error *err);

/* Whether no array or object lies more than `depth` levels inside the value. */
bool member_fits_depth(const json_t *value, int depth);
