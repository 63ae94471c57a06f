/* SQL for locations that contain one another; base/path.h is the same in C. Locations are compared
 * by whole segments, and must be canonical. Private to this folder. */
#pragma once

/* clang-format off */

/* No index can answer this condition, unlike the queries below. */
#define SQL_IS_WITHIN(location, folder) \
    "starts_with(" location " || '/', rtrim(" folder ", '/') || '/')"

/* An array of the locations in the given text[], and of all their ancestors. */
#define SQL_LOCATIONS_AT_OR_ABOVE(locations) \
    "ARRAY(SELECT DISTINCT array_to_string(parts[1:depth], '/')" \
    " FROM unnest(" locations "::text[]) AS given, string_to_array(given, '/') AS parts," \
    " generate_subscripts(parts, 1) AS depth)"

/* The rows of a relation with an index on `location`, such as growler.claim, that are at any of the
 * locations in a text[]. Each is looked up by itself: a plan for `= ANY` that was made while the
 * relation was small would go on reading all of it as it grew. */
#define SQL_AT_ANY(relation, locations) \
    "SELECT found.* FROM unnest(" locations "::text[]) AS spot, LATERAL (" \
    "  SELECT * FROM growler." relation " WHERE location = spot OFFSET 0) AS found"

/* Those that are at or above any of them. */
#define SQL_AT_OR_ABOVE(relation, locations) SQL_AT_ANY(relation, SQL_LOCATIONS_AT_OR_ABOVE(locations))

/* Those too that are inside one. '0' is the byte after '/'. OFFSET 0 keeps the planner to one range
 * of the index for each location. */
#define SQL_OVERLAPPING(relation, locations) \
    SQL_AT_OR_ABOVE(relation, locations) \
    " UNION ALL SELECT inside.* FROM unnest(" locations "::text[]) AS given, LATERAL (" \
    "  SELECT * FROM growler." relation " WHERE location > given || '/' AND location < given || '0'" \
    "  OFFSET 0) AS inside"

/* The row of a relation with this id, for a FROM list. It is one probe whatever the statistics say. */
#define SQL_ROW(relation, id) "LATERAL (SELECT * FROM growler." relation " WHERE id = " id " OFFSET 0)"

/* A UUID as the index job_uuid holds it. */
#define SQL_UUID_KEY(uuid) "coalesce(" uuid ", '00000000-0000-0000-0000-000000000000'::uuid)"

/* clang-format on */
