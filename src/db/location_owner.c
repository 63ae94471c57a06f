#include "db/location_owner.h"

#include "db/borrowed_location.h"
#include "db/dropped.h"
#include "db/overlap.h"
#include "db/permission.h"
#include "db/query.h"

/* clang-format off */

/* Each of these gives owners of the location `wanted`, with the same columns. `near` is the macro of
 * db/overlap.h that chooses their recorded locations. */
#define LIVE_OWNERS(near) \
    "SELECT 1 AS state, c.location, e.id, e.kind, e.uuid, n.warehouse_id, n.id AS namespace_id," \
    " n.path, e.name, NULL::bigint[] AS managers, NULL::text AS principal," \
    " NULL::bigint AS newest_entry_id, NULL::bigint[] AS former_copies," \
    " NULL::bigint[] AS later_sharers" \
    " FROM (" near("claim", "ARRAY[wanted]") ") AS c, " SQL_ROW("entry", "c.entry_id") " AS e," \
    " " SQL_ROW("namespace", "e.namespace_id") " AS n"

#define RESTORABLE_OWNERS(near) \
    "SELECT 2, c.location, d.id, 'table', d.uuid, d.warehouse_id, d.namespace_id," \
    " d.namespace, d.name, d.managers, d.principal, d.newest_entry_id, d.former_copies," \
    " d.later_sharers" \
    " FROM (" near("dropped_claim", "ARRAY[wanted]") ") AS c, " SQL_ROW("dropped", "c.entry_id") " AS d" \
    " WHERE " SQL_IS_RESTORABLE

/* Temporary access outlasts a staged table's commit, after which the table speaks for itself. It
 * names its namespace only by path, so the highest id lets every grant on that path count. */
#define STAGED_OWNERS(near) \
    "SELECT 3, p.location, 0, 'table', NULL, p.warehouse_id, 9223372036854775807," \
    " p.namespace, p.name, NULL, p.principal, NULL, NULL, NULL" \
    " FROM (" near("pass", "ARRAY[wanted]") " OFFSET 0) AS p WHERE p.expires_at > now()" \
    " AND (SELECT true FROM growler.claim WHERE location = p.location UNION ALL" \
    "  SELECT true FROM growler.dropped_claim WHERE location = p.location LIMIT 1) IS NULL"

#define CATALOGED_OWNERS(near) LIVE_OWNERS(near) " UNION ALL " RESTORABLE_OWNERS(near)
#define ALL_OWNERS(near) CATALOGED_OWNERS(near) " UNION ALL " STAGED_OWNERS(near)

/* Conditions on the owner `o`. */
#define IS_LIVE "o.state = 1"
#define IS_RESTORABLE "o.state = 2"
#define HOLDS(privilege) \
    SQL_HOLDS("viewers", privilege, "o.warehouse_id, o.namespace_id, o.path, o.id")

/* Whether the asker has a say over the files of an owner that is not live. A staged table's managers
 * are NULL. */
#define HAS_SAY \
    "((" HOLDS("create") " AND (o.principal = asker OR o.managers && viewers" \
    " OR " HOLDS("write") ")) IS TRUE)"

/* An OwnerQuestion, as a row for each of its locations. */
#define QUESTION \
    "(SELECT unnest($1::text[]) AS wanted, $2::bigint AS entry, $3::bigint[] AS viewers," \
    " $4::text AS asker) AS question"

#define IS_NEW \
    "(SELECT true FROM (SELECT location FROM growler.claim WHERE entry_id = $2" \
    " UNION ALL SELECT location FROM growler.dropped_claim WHERE entry_id = $2) AS own" \
    " WHERE " SQL_IS_WITHIN("wanted", "own.location") " LIMIT 1) IS NULL"

#define REFUSED_IF(condition) "SELECT wanted FROM " QUESTION " WHERE " condition
#define ANY_OWNER(owners, condition) \
    "(SELECT true FROM (" owners " OFFSET 0) AS o WHERE o.id IS DISTINCT FROM nullif(entry, 0)" \
    " AND " condition " LIMIT 1)"
#define ANY_BORROWER(condition) \
    "(SELECT true FROM (" SQL_OVERLAPPING("borrowed_location", "ARRAY[wanted]") " OFFSET 0) AS b" \
    " WHERE " condition " AND " SQL_IS_STILL_BORROWED " LIMIT 1)"

static const Statement REFUSED[] = {
    [OWNER_USE_CLAIM] = {
        "owner_refuse_claim",
        REFUSED_IF(IS_NEW " AND (" ANY_OWNER(ALL_OWNERS(SQL_OVERLAPPING),
            "NOT CASE WHEN " IS_LIVE " THEN o.location = wanted AND " HOLDS("manage")
            " WHEN " IS_RESTORABLE " THEN " HOLDS("create") " ELSE " HAS_SAY " END")
            " OR " ANY_BORROWER("(b.entry_id <> entry OR viewers IS NOT NULL)") ")"),
    },
    [OWNER_USE_BORROW] = {
        "owner_refuse_borrow",
        REFUSED_IF(ANY_OWNER(ALL_OWNERS(SQL_OVERLAPPING), "true")),
    },
    [OWNER_USE_READ] = {
        "owner_refuse_read",
        REFUSED_IF("NOT (SELECT " HOLDS("read") " OR CASE WHEN " IS_LIVE " THEN false"
            "  WHEN " IS_RESTORABLE " THEN o.managers && viewers AND " HOLDS("create")
            "  ELSE o.principal = asker END AS may_read"
            " FROM (" ALL_OWNERS(SQL_AT_OR_ABOVE) " OFFSET 0) AS o"
            " ORDER BY o.state, may_read DESC LIMIT 1)"),
    },
    [OWNER_USE_WRITE] = {
        "owner_refuse_write",
        REFUSED_IF(ANY_OWNER(CATALOGED_OWNERS(SQL_OVERLAPPING),
            "(" IS_LIVE " OR (entry = ANY (o.later_sharers) OR o.id < entry"
            " AND (entry <= o.newest_entry_id OR entry = ANY (o.former_copies)"
            " OR o.uuid = (SELECT uuid FROM growler.entry WHERE id = $2)))"
            " AND NOT " HAS_SAY ") AND NOT " HOLDS("write")) " OR " ANY_BORROWER("true")),
    },
    [OWNER_USE_TEMPORARY] = {
        "owner_refuse_temporary",
        REFUSED_IF(ANY_OWNER(CATALOGED_OWNERS(SQL_OVERLAPPING),
            "(" IS_LIVE " OR o.principal <> asker AND NOT " HAS_SAY
            " AND NOT " HOLDS("write") ")") " OR " ANY_BORROWER("true")),
    },
};

/* $1 holds $2 and its ancestors. */
#define HAS_NEAR(relation) \
    "EXISTS (" SQL_AT_ANY(relation, "$1") ") OR" \
    " EXISTS (SELECT FROM growler." relation " WHERE location > $2 || '/' AND location < $2 || '0')"

/* Every owner and borrower has a row in one of these relations. */
static const Statement ANY_RECORDED = {
    "owner_any_recorded",
    "SELECT WHERE " HAS_NEAR("claim") " OR " HAS_NEAR("dropped_claim") " OR " HAS_NEAR("pass")
    " OR " HAS_NEAR("borrowed_location"),
};

static const Statement FIND_NEW = {
    "owner_find_new",
    "SELECT wanted FROM unnest($1::text[]) AS wanted WHERE " IS_NEW,
};

static const Statement LIST_LIVE = {
    "owner_list_live",
    "SELECT DISTINCT may_read, id, kind, (SELECT name FROM growler.warehouse WHERE id = warehouse_id),"
    " path, name FROM (SELECT o.*, " HOLDS("read") " AS may_read FROM " QUESTION ","
    "  LATERAL (" LIVE_OWNERS(SQL_OVERLAPPING) ") AS o WHERE o.id <> entry LIMIT 100) AS others"
    " ORDER BY may_read DESC, id LIMIT 5",
};

static const Statement SUPERSEDE = {
    "owner_supersede",
    "DELETE FROM growler.dropped WHERE job_id IS NULL AND id = ANY (ARRAY(SELECT o.id"
    " FROM (SELECT $2::bigint[] AS viewers, $3::text AS asker) AS question, growler.entry e,"
    " LATERAL (SELECT id, warehouse_id, namespace_id, namespace AS path, managers, principal"
    "  FROM growler.dropped WHERE uuid = e.uuid AND metadata_location = e.metadata_location"
    "  OFFSET 0) AS o"
    " WHERE e.id = $1 AND " HAS_SAY "))",
};
/* clang-format on */

static bool ask(DbSession *session, const Statement *statement, const OwnerQuestion *question,
                Rows *rows, Error *err)
{
    return query(session, statement,
                 PARAMS(param_texts(session, question->locations),
                        param_int(session, question->entry_id),
                        question->viewers ? param_texts(session, question->viewers) : NULL,
                        question->principal),
                 rows, err);
}

static bool find_any_recorded(DbSession *session, const char *location, Rows *rows, Error *err)
{
    return query(session, &ANY_RECORDED,
                 PARAMS(param_with_ancestors(session, location, '/'), location), rows, err);
}

bool db_owner_find_refused(DbSession *session, OwnerUse use, const OwnerQuestion *question,
                           StringList *refused, Error *err)
{
    Rows rows;

    /* Nearly every claim is of one location that nobody is near. Finding that out costs PostgreSQL
     * far less than setting up the plan of the whole question. */
    bool may_be_refused = true;
    if (use == OWNER_USE_CLAIM && question->locations->count == 1) {
        TRY(find_any_recorded(session, question->locations->items[0], &rows, err));
        may_be_refused = rows.count > 0;
    }
    if (may_be_refused)
        TRY(ask(session, &REFUSED[use], question, &rows, err));
    *refused = rows_texts(session, &rows);
    return true;
}

bool db_owner_find_new(DbSession *session, int64_t entry_id, const StringList *locations,
                       StringList *found, Error *err)
{
    Rows rows;

    TRY(query(session, &FIND_NEW,
              PARAMS(param_texts(session, locations), param_int(session, entry_id)), &rows, err));
    *found = rows_texts(session, &rows);
    return true;
}

bool db_owner_list_live(DbSession *session, const OwnerQuestion *question, LiveOwners *owners,
                        Error *err)
{
    Rows rows;

    TRY(ask(session, &LIST_LIVE, question, &rows, err));
    *owners = (LiveOwners){0};
    for (size_t i = 0; i < rows.count; i++) {
        LiveOwner owner = {.kind = rows_text(&rows, i, 2)};

        if (*rows_text(&rows, i, 0) == 't')
            owner = (LiveOwner){owner.kind, rows_text(&rows, i, 3), rows_text(&rows, i, 4),
                                rows_text(&rows, i, 5)};
        LIST_PUSH(session->arena, owners, owner);
    }
    return true;
}

bool db_owner_supersede(DbSession *session, const OwnerQuestion *question, Error *err)
{
    return query(session, &SUPERSEDE,
                 PARAMS(param_int(session, question->entry_id),
                        question->viewers ? param_texts(session, question->viewers) : NULL,
                        question->principal),
                 NULL, err);
}
