#include "catalog/authz/authorize.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/log.h"
#include "base/text.h"
#include "db/permission.h"

#define HOW_TO_GET "; whoever manages that can grant it, with POST /management/v1/grants"

bool authorize_deny(const RequestContext *ctx, Error *err, const char *reason, ...)
{
    char text[sizeof err->message];
    va_list arguments;

    va_start(arguments, reason);
    (void)vsnprintf(text, sizeof text, reason, arguments);
    va_end(arguments);
    error_fill(err, ERROR_FORBIDDEN, NULL, "\"%s\" %s", ctx->actor.name, text);
    err->code = CODE_DENIED;
    log_line(LOG_WARNING, "denied: %s", err->message);
    return false;
}

bool authorize_signed_in(const RequestContext *ctx, Error *err)
{
    return actor_is_unrestricted(&ctx->actor) || ctx->actor.kind == ACTOR_JOB ||
           (ctx->actor.kind == ACTOR_PRINCIPAL && ctx->actor.caller) ||
           error_set(err, ERROR_UNAUTHENTICATED, "the caller has not signed in");
}

/* Gives the context's actor, with its roles and what it holds on the object as they are now. */
static bool confirm(const RequestContext *ctx, DbSession *session, Securable object, Actor *actor,
                    Error *err)
{
    TRY(authorize_signed_in(ctx, err));
    *actor = ctx->actor;
    return actor->kind != ACTOR_PRINCIPAL ||
           caller_confirm(ctx, session, &object, &actor->caller, err);
}

bool authorize_admin(RequestContext *ctx, const char *action, Error *err)
{
    TRY(authorize_signed_in(ctx, err));

    DbSession session = context_session(ctx);
    TRY(confirm(ctx, &session, (Securable){.path = ""}, &ctx->actor, err));
    return actor_is_admin(&ctx->actor) ||
           authorize_deny(ctx, err,
                          "is not an admin: %s is only for members of the role \"" ADMIN "\"",
                          action);
}

Securable securable_of_entry(Arena *arena, int64_t warehouse_id, const char *namespace_path,
                             const char *permissions)
{
    StringList words = permissions ? text_split(arena, permissions, ' ') : (StringList){0};
    Securable entry = {.warehouse_id = warehouse_id, .path = namespace_path};

    for (size_t i = 0; i + 1 < words.count; i += 2)
        LIST_PUSH(arena, &entry.grants,
                  (EntryGrant){words.items[i], privileges_granted_by(words.items[i + 1])});
    return entry;
}

/* The entry `row` of the namespace, or else the namespace, or else the warehouse. */
static Securable securable(const RequestContext *ctx, const Namespace *ns, const EntryRow *row)
{
    Securable object = securable_of_entry(ctx->arena, ctx->warehouse ? ctx->warehouse->id : 0,
                                          ns ? ns->path : "", row ? row->permissions : NULL);

    object.entry_id = row ? row->id : 0;
    return object;
}

static Privileges held_by(const Actor *actor, Securable object)
{
    return actor_privileges(actor, &object);
}

bool authorize_holds(const RequestContext *ctx, const Namespace *ns, Privileges needed)
{
    return held_by(&ctx->actor, securable(ctx, ns, NULL)) & needed;
}

bool authorize_holds_entry(const RequestContext *ctx, const EntryName *name, const EntryRow *row,
                           Privileges needed)
{
    return held_by(&ctx->actor, securable(ctx, &name->ns, row)) & needed;
}

bool authorize_find_held(const RequestContext *ctx, DbSession *session, Securable object,
                         Privileges wanted, Privileges *held, Error *err)
{
    Actor fresh;

    *held = held_by(&ctx->actor, object);
    if (*held & wanted)
        return true;
    TRY(confirm(ctx, session, object, &fresh, err));
    *held = held_by(&fresh, object);
    return true;
}

static const char *describe_namespace(const RequestContext *ctx, const Namespace *ns)
{
    return ns ? arena_printf(ctx->arena, "the namespace %s", ns->display)
              : arena_printf(ctx->arena, "the warehouse %s", ctx->warehouse->name);
}

static bool deny_privilege(const RequestContext *ctx, Privileges needed, const char *object,
                           Error *err)
{
    return authorize_deny(ctx, err, "lacks the privilege \"%s\" on %s" HOW_TO_GET,
                          privilege_word(needed), object);
}

bool authorize_namespace(const RequestContext *ctx, DbSession *session, const Namespace *ns,
                         Privileges needed, Error *err)
{
    Privileges held;

    TRY(authorize_find_held(ctx, session, securable(ctx, ns, NULL), needed, &held, err));
    if (held & needed)
        return true;
    (void)deny_privilege(ctx, needed, describe_namespace(ctx, ns), err);
    if (ns)
        namespace_explain_dots(ns, err);
    return false;
}

bool authorize_entry_held(const RequestContext *ctx, DbSession *session, const EntryName *name,
                          const EntryRow *row, Privileges needed, Privileges *held, Error *err)
{
    TRY(authorize_find_held(ctx, session, securable(ctx, &name->ns, row), needed, held, err));
    return *held & needed ||
           deny_privilege(ctx, needed,
                          arena_printf(ctx->arena, "the %s %s", row->kind, name->display), err);
}

bool authorize_entry(const RequestContext *ctx, DbSession *session, const EntryName *name,
                     const EntryRow *row, Privileges needed, Error *err)
{
    Privileges held;

    return authorize_entry_held(ctx, session, name, row, needed, &held, err);
}

bool authorize_seeing(const RequestContext *ctx, DbSession *session, const Namespace *ns,
                      Privileges reveal_all, const StringList **viewers, Error *err)
{
    Securable object = securable(ctx, ns, NULL);
    Actor actor = ctx->actor;
    bool holds_inside;

    if (!(held_by(&actor, object) & reveal_all))
        TRY(confirm(ctx, session, object, &actor, err));

    Privileges held = held_by(&actor, object);
    *viewers = held & reveal_all ? NULL : &actor.caller->grantee_ids;
    if (held || !ns)
        return true;
    TRY(db_permission_any_within(session, *viewers, object.warehouse_id, object.path, &holds_inside,
                                 err));
    return holds_inside ||
           authorize_deny(ctx, err, "holds no privilege in %s, such as \"read\"" HOW_TO_GET,
                          describe_namespace(ctx, ns));
}

bool authorize_viewers(const RequestContext *ctx, DbSession *session, Privileges reveal_all,
                       const StringList **viewers, Error *err)
{
    Securable warehouse = securable(ctx, NULL, NULL);
    Actor fresh;

    TRY(confirm(ctx, session, warehouse, &fresh, err));
    *viewers = held_by(&fresh, warehouse) & reveal_all ? NULL : &fresh.caller->grantee_ids;
    return true;
}

/* A creator who inherits `manage` gets no grant of its own, so that revoking the inherited grant
 * takes everything away. The database decides that: a cached grant may be on a namespace that has
 * since been dropped and created again, and the cache lacks one on a namespace that is new. */
bool authorize_creator(const RequestContext *ctx, DbSession *session, const Namespace *ns,
                       int64_t namespace_id, int64_t entry_id, Error *err)
{
    Actor actor = ctx->actor;

    TRY(authorize_signed_in(ctx, err));
    if (ctx->catalog->config.withholds_creator_grants)
        return true;
    if (!actor_is_admin(&actor))
        TRY(confirm(ctx, session, securable(ctx, ns, NULL), &actor, err));
    if (!(held_by(&actor, securable(ctx, ns, NULL)) & PRIVILEGE_MANAGE))
        db_permission_add_creator(session, actor.caller->id, privilege_word(PRIVILEGE_MANAGE),
                                  namespace_id, entry_id);
    return true;
}
