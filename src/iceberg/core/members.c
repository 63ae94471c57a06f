#include "iceberg/core/members.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>
#include <uuid/uuid.h>

/* Metadata nests a value deeper than the request that brought it, and must still be readable. */
#define MAX_MEMBER_DEPTH 32

void member_print_if_present(Buf *buf, const char *key, int64_t value)
{
    if (value != ABSENT)
        buf_add_json_int_member(buf, key, value);
}

char *name_in_lower_case(Arena *arena, const char *name)
{
    char *lower = arena_strdup(arena, name);

    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

/* jansson's iterators do not take const, though they change nothing. */
static json_t *iterable(const json_t *object)
{
    return (union {
               const json_t *in;
               json_t *out;
           }){object}
        .out;
}

bool member_fits_depth(const json_t *value, int depth)
{
    const char *key;
    json_t *child;
    size_t i;

    if (depth < 0)
        return !json_is_array(value) && !json_is_object(value);
    json_array_foreach (value, i, child)
        TRY(member_fits_depth(child, depth - 1));
    json_object_foreach (iterable(value), key, child)
        TRY(member_fits_depth(child, depth - 1));
    return true;
}

static bool print_except(Buf *buf, const json_t *object, const char *const *known, Error *err)
{
    const char *key;
    json_t *value;

    json_object_foreach (iterable(object), key, value) {
        if (json_is_null(value) || text_is_among(key, known))
            continue;
        if (!member_fits_depth(value, MAX_MEMBER_DEPTH))
            return error_invalid(err, "\"%s\" is nested more than %d deep", key, MAX_MEMBER_DEPTH);
        if (buf->len == 0)
            buf_add_char(buf, ',');
        else
            buf_add_json_comma(buf);
        buf_add_json_string(buf, key);
        buf_add_char(buf, ':');
        buf_add_json(buf, value);
    }
    return true;
}

bool members_unknown(Arena *arena, const json_t *object, const char *const *known,
                     const char **text, Error *err)
{
    CLEANUP(buf_done) Buf buf = {0};

    TRY(print_except(&buf, object, known, err));
    *text = buf.len ? buf_to_string(&buf, arena) : "";
    return true;
}

static bool print_object(Buf *buf, const json_t *object, const char *left_out, Error *err)
{
    buf_add_char(buf, '{');
    TRY(print_except(buf, object, NAMES(left_out), err));
    buf_add_char(buf, '}');
    return true;
}

bool members_print(Buf *buf, const json_t *object, Error *err)
{
    return print_object(buf, object, NULL, err);
}

bool members_print_with_properties(Buf *buf, const json_t *object, Error *err)
{
    json_t *properties = NULL;

    TRY(field_string_map(object, "properties", OPTIONAL, &properties, err));
    return print_object(buf, object, json_object_size(properties) == 0 ? "properties" : NULL, err);
}

bool member_in_range(const json_t *object, const char *key, Presence presence, int64_t min,
                     int64_t max, int64_t *value, Error *err)
{
    int64_t found = min;

    TRY(field_int64(object, key, presence, &found, err));
    if (found < min || found > max)
        return error_invalid(err, "\"%s\" must be at %s %" PRId64 ", but is %" PRId64, key,
                             found < min ? "least" : "most", found < min ? min : max, found);
    if (field_get(object, key))
        *value = found;
    return true;
}

bool member_not_negative(const json_t *object, const char *key, Presence presence, Origin origin,
                         int64_t *value, Error *err)
{
    TRY(member_in_range(object, key, presence, origin == FROM_FILE ? INT64_MIN : 0, INT64_MAX,
                        value, err));
    if (field_get(object, key) && *value < 0)
        *value = 0;
    return true;
}

bool member_ids(const json_t *object, const char *key, Presence presence, json_t **ids, Error *err)
{
    json_t *found = NULL;

    TRY(field_array(object, key, presence, JSON_INTEGER, &found, err));
    for (size_t i = 0; i < json_array_size(found); i++) {
        json_int_t id = json_integer_value(json_array_get(found, i));

        if (id != (int32_t)id)
            return error_invalid(err, "\"%s\"[%zu] must fit in 32 bits, but is %lld", key, i, id);
    }
    *ids = found;
    return true;
}

bool member_name(const json_t *object, const char *key, const char **name, Error *err)
{
    const char *found;

    TRY(field_string(object, key, REQUIRED, &found, err));
    if (!*found)
        return error_invalid(err, "\"%s\" must not be empty", key);
    *name = found;
    return true;
}

bool member_choice(const json_t *object, const char *key, const char *first, const char *second,
                   bool *is_second, Error *err)
{
    const char *word;

    TRY(field_string(object, key, REQUIRED, &word, err));
    if (strcasecmp(word, first) != 0 && strcasecmp(word, second) != 0)
        return error_invalid(err, "\"%s\" must be \"%s\" or \"%s\", not \"%s\"", key, first, second,
                             word);
    *is_second = strcasecmp(word, second) == 0;
    return true;
}

bool member_uuid(const json_t *object, const char *key, Presence presence, const char **uuid,
                 Error *err)
{
    const char *text = NULL;
    uuid_t bytes;

    TRY(field_string(object, key, presence, &text, err));
    if (!text)
        return true;
    if (uuid_parse(text, bytes) != 0)
        return error_invalid(err, "\"%s\" must be a UUID, not \"%s\"", key, text);
    *uuid = text;
    return true;
}

bool member_location(Arena *arena, const json_t *object, Presence presence, const char **location,
                     Error *err)
{
    const char *text = NULL;

    TRY(field_string(object, "location", presence, &text, err));
    if (!text)
        return true;

    size_t len = strlen(text);
    while (len > 0 && text[len - 1] == '/' && !(len >= 3 && memcmp(text + len - 3, "://", 3) == 0))
        len--;
    if (len == 0)
        return error_invalid(err, "\"location\" must not be empty");
    *location = arena_copy(arena, text, len);
    return true;
}

bool members_of_commit(const json_t *request, json_t **requirements, json_t **updates, Error *err)
{
    bool has_other_members = false;
    const char *key;
    json_t *value;

    json_object_foreach (iterable(request), key, value)
        has_other_members |= !json_is_null(value) && !text_equal(key, "identifier");
    *requirements = *updates = NULL;
    TRY(field_array(request, "requirements", OPTIONAL, JSON_OBJECT, requirements, err));

    /* Other members and neither array are a mistake, and a 200 would say that it had an effect. */
    Presence presence = has_other_members && !*requirements ? REQUIRED : OPTIONAL;
    return field_array(request, "updates", presence, JSON_OBJECT, updates, err);
}
