#include "storage/storage.h"

#include <strings.h>

#include "base/alloc.h"
#include "base/fan_out.h"
#include "base/metrics.h"
#include "base/path.h"
#include "storage/credential_cache.h"
#include "storage/stores.h"

#define SCHEME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-."

/* Locations */

const StorageProvider *storage_provider_of(const char *location)
{
    size_t len = strspn(location, SCHEME_CHARACTERS);

    if (location[len] != ':')
        return storage_providers[0];
    for (const StorageProvider *const *each = storage_providers; *each; each++)
        for (const char *const *scheme = (*each)->schemes; *scheme; scheme++)
            if (strlen(*scheme) == len && strncasecmp(location, *scheme, len) == 0)
                return *each;
    return NULL;
}

static StorageBackend *backend_of(const Storage *storage, const char *location)
{
    const StorageProvider *provider = storage_provider_of(location);

    for (size_t i = 0; i < storage->backends.count; i++)
        if (storage->backends.items[i].provider == provider)
            return &storage->backends.items[i];
    return NULL;
}

static bool check_text(const char *location, Error *err)
{
    if (!*location)
        return error_invalid(err, "a location must not be empty");
    if (text_has_control(location) || !text_is_utf8(location, strlen(location)))
        return error_invalid(err, "location \"%.400s\" must be UTF-8 with no control characters",
                             location);
    return true;
}

static void fill_scheme_error(Error *err, ErrorKind kind, const char *location)
{
    CLEANUP(buf_done) Buf served = {0};

    for (const StorageProvider *const *each = storage_providers; *each; each++)
        buf_printf(&served, "%s%s://", served.len ? " or " : "", (*each)->schemes[0]);
    error_fill(err, kind, NULL,
               "location \"%.400s\" has a scheme that is not supported; give a path, or a %s URL",
               location, served.data);
}

bool storage_location_from_input(Arena *arena, const char *input, const char **location, Error *err)
{
    const StorageProvider *provider = storage_provider_of(input);

    TRY(check_text(input, err));
    if (provider)
        return provider->from_input(arena, input, location, err);
    fill_scheme_error(err, ERROR_INVALID, input);
    return false;
}

bool storage_same_location(Arena *arena, const char *a, const char *b)
{
    const StorageProvider *provider = storage_provider_of(a);
    ResolvedPath first, second;
    Error ignored;

    return provider && provider == storage_provider_of(b) &&
           provider->resolve(arena, a, &first, &ignored) &&
           provider->resolve(arena, b, &second, &ignored) &&
           text_equal(first.target, second.target);
}

const char *storage_exact_location(Arena *arena, const char *location, const char *canonical)
{
    const StorageProvider *provider = storage_provider_of(location);

    return provider && provider->exact_location ? provider->exact_location(arena, location)
                                                : canonical;
}

static bool resolve_alias(const StorageBackend *backend, Arena *arena, ResolvedPath *path,
                          Error *err)
{
    return !backend->provider->resolve_alias || !backend->state ||
           backend->provider->resolve_alias(backend, arena, path, err);
}

/* Opening */

static bool holds_a_root(const StorageConfig *config, const StorageProvider *provider)
{
    for (size_t i = 0; i < config->allowed.count; i++)
        if (storage_provider_of(config->allowed.items[i]) == provider)
            return true;
    return storage_provider_of(config->warehouse) == provider;
}

/* A provider that is neither used nor set up can only be failing over something in the environment,
 * which may be meant for other programs. It is then left closed. */
static bool add_backend(Storage *storage, const StorageProvider *provider,
                        const StorageConfig *config, Error *err)
{
    Arena *arena = &storage->arena;
    StorageBackend backend = {provider, .credentials = credential_cache_new(arena)};

    for (size_t i = 0; i < config->settings.count; i++) {
        ProviderSettings settings = config->settings.items[i];

        if (settings.provider == provider &&
            !(provider_settings_copy(arena, &settings, err) &&
              provider->open(arena, settings.values, &backend, err)) &&
            (holds_a_root(config, provider) || provider_settings_has_text(&settings)))
            return error_wrap(err, "%s", settings.origin);
    }
    LIST_PUSH(arena, &storage->backends, backend);
    return true;
}

static bool add_root(Storage *storage, Breakers *breakers, const char *input, ResolvedPath *root,
                     Error *err)
{
    const char *location;

    TRY(storage_location_from_input(&storage->arena, input, &location, err));

    StorageBackend *backend = backend_of(storage, location);
    TRY(backend->provider->resolve(&storage->arena, location, root, err));
    TRY(resolve_alias(backend, &storage->arena, root, err));
    TRY(resolved_path_check(root, err));
    if (!text_equal(storage_exact_location(&storage->arena, location, root->target), root->target))
        return error_invalid(err,
                             "location \"%.400s\" must have no empty segment; name the folder "
                             "above it",
                             location);
    if (backend->provider->open && !backend->state)
        return error_invalid(err, "location \"%.400s\" needs settings for %s", location,
                             backend->provider->title);
    root->backend = backend;
    LIST_PUSH(&storage->arena, &storage->roots, root->target);
    stores_add(storage, breakers, backend, root->target);
    return true;
}

static bool configure(Storage *storage, const StorageConfig *config, Error *err)
{
    ResolvedPath allowed;

    for (const StorageProvider *const *each = storage_providers; *each; each++)
        TRY(add_backend(storage, *each, config, err));
    TRY(add_root(storage, config->breakers, config->warehouse, &storage->warehouse, err));
    for (size_t i = 0; i < config->allowed.count; i++)
        TRY(add_root(storage, config->breakers, config->allowed.items[i], &allowed, err));

    const StorageProvider *provider = storage->warehouse.backend->provider;
    return !provider->prepare_warehouse || provider->prepare_warehouse(&storage->warehouse, err);
}

bool storage_new(const StorageConfig *config, Storage **storage, Error *err)
{
    Storage *made = xcalloc(1, sizeof *made);

    made->references = 1;
    if (!configure(made, config, err)) {
        storage_free(made);
        return false;
    }
    *storage = made;
    return true;
}

void storage_free(Storage *storage)
{
    if (storage)
        stores_close(storage);
}

BulkheadKey storage_store(const Storage *storage)
{
    return storage->stores.items[0]->key;
}

bool storage_check_store(const Storage *storage, Error *err)
{
    return breaker_check(storage->stores.items[0]->breaker, err);
}

bool storage_check_any_store(const Storage *storage, Error *err)
{
    for (size_t i = 1; i < storage->stores.count; i++)
        if (storage->stores.items[i]->root &&
            !breaker_down_since_ms(storage->stores.items[i]->breaker))
            return true;
    return storage_check_store(storage, err);
}

StoreOutages storage_outages(const Storage *storage, Arena *arena)
{
    StoreOutages outages = {0};

    for (size_t i = 0; i < storage->stores.count; i++) {
        const StoreUse *use = storage->stores.items[i];
        StoreOutage outage = {use->key.name, breaker_down_since_ms(use->breaker)};
        bool is_new = outage.down_since_ms != 0;

        for (size_t j = 0; j < outages.count; j++)
            is_new &= !text_equal(outages.items[j].name, outage.name);
        if (is_new)
            LIST_PUSH(arena, &outages, outage);
    }
    return outages;
}

Pairs storage_catalog_config(const Storage *storage)
{
    return storage->warehouse.backend->catalog_config;
}

/* Admission */

/* A path that could not be followed to its end must not be taken for one outside the roots, because
 * a purge retains only the files that it knows to be inside. */
static bool may_have_led_to_a_root(const Storage *storage, const ResolvedPath *path)
{
    for (size_t i = 0; path->obstacle && i < storage->roots.count; i++)
        if (path_is_within(storage->roots.items[i], path->target, '/'))
            return true;
    return path->disk_failed;
}

static void fill_outside_error(Error *err, const Storage *storage, const char *location)
{
    /* No flag admits such a location: the server would not start with it. */
    if (!storage_provider_of(location))
        fill_scheme_error(err, ERROR_FORBIDDEN, location);
    else
        error_fill(err, ERROR_FORBIDDEN, NULL,
                   "location \"%.400s\" is outside the warehouse \"%.400s\"; "
                   "the server's --allow-location flag admits other locations",
                   location, storage->warehouse.location);
}

#define fail_outside(storage, location, err)                                                       \
    (fill_outside_error(err, storage, location), error_false())

/* A disk that hangs does so first while a path is resolved, so that counts as a call to its store.
 * Where the path leads is not known yet, and its spelling has to say which store that is. */
static bool resolve(const Storage *storage, const StorageProvider *provider, Arena *arena,
                    const char *location, ResolvedPath *path, Error *err)
{
    Breaker *breaker = provider->resolve_does_io ? stores_breaker_of(storage, location) : NULL;

    TRY(breaker_begin_call(breaker, err));
    return breaker_end_call(breaker, provider->resolve(arena, location, path, err), err);
}

/* Every operation on a location starts here. A root has no empty segment, so whatever is spelt
 * under one has its canonical location there too. */
static bool admit(const Storage *storage, Arena *arena, const char *location, ResolvedPath *path,
                  Error *err)
{
    const StorageBackend *backend = backend_of(storage, location);

    TRY(check_text(location, err));
    if (!backend)
        return fail_outside(storage, location, err);
    TRY(resolve(storage, backend->provider, arena, location, path, err));
    TRY(resolve_alias(backend, arena, path, err));
    if (!path_is_within_any(storage_exact_location(arena, location, path->target),
                            &storage->roots) &&
        !may_have_led_to_a_root(storage, path))
        return fail_outside(storage, location, err);
    path->backend = backend;
    return resolved_path_check(path, err);
}

/* Creating and deleting act on a link itself, so the link too must lie under a root. */
static bool check_may_change(const Storage *storage, const ResolvedPath *path, Error *err)
{
    return path_is_within_any(path->entry, &storage->roots) ||
           fail_outside(storage, path->location, err);
}

bool storage_resolve(Storage *storage, Arena *arena, const char *location, const char **canonical,
                     Error *err)
{
    ResolvedPath path;

    TRY(admit(storage, arena, location, &path, err));
    *canonical = path.target;
    return true;
}

bool storage_canonicalize(Storage *storage, Arena *arena, const char *location,
                          const char **canonical, Error *err)
{
    const StorageBackend *backend = backend_of(storage, location);
    ResolvedPath path;

    TRY(check_text(location, err));
    if (!backend)
        return error_invalid(err, "location \"%.400s\" has a scheme that is not supported",
                             location);
    TRY(resolve(storage, backend->provider, arena, location, &path, err));
    TRY(resolve_alias(backend, arena, &path, err));
    if (path.obstacle && !path.disk_failed)
        return error_invalid(err, "%s", path.obstacle->message);
    TRY(resolved_path_check(&path, err));
    *canonical = path.target;
    return true;
}

/* I/O */

typedef enum {
    STORAGE_CALL_READ,
    STORAGE_CALL_CREATE,
    STORAGE_CALL_DELETE,
    STORAGE_CALL_LIST,
} StorageCall;

static const char *const CALLS[] = {
    [STORAGE_CALL_READ] = "read",
    [STORAGE_CALL_CREATE] = "create",
    [STORAGE_CALL_DELETE] = "delete",
    [STORAGE_CALL_LIST] = "list",
};

METRIC(durations, METRIC_HISTOGRAM, "growler_storage_call_duration_seconds",
       .help = "The time that calls to storage take, with their retries.",
       .label = METRIC_LABEL("call", CALLS));
METRIC(errors, METRIC_COUNTER, "growler_storage_errors_total",
       .help = "Calls that storage failed. A missing file is no failure.",
       .label = METRIC_LABEL("call", CALLS));

/* One call to a provider about one location. It goes between call_begin() and call_end(). */
typedef struct {
    StorageCall kind;
    Arena scratch;
    ResolvedPath path;
    const StorageProvider *provider;
    Breaker *breaker;
    int64_t began_us;
} Call;

static void call_done(Call *call)
{
    arena_done(&call->scratch);
}

static bool call_admit(Call *call, const Storage *storage, const char *location, Deadline deadline,
                       Error *err)
{
    TRY(deadline_check_may_block(deadline, err));
    TRY(admit(storage, &call->scratch, location, &call->path, err));
    if (call->kind == STORAGE_CALL_CREATE || call->kind == STORAGE_CALL_DELETE)
        TRY(check_may_change(storage, &call->path, err));
    call->provider = call->path.backend->provider;
    call->breaker = stores_breaker_of(storage, call->path.target);
    call->began_us = clock_monotonic_us();
    return breaker_check(call->breaker, err);
}

static bool call_begin(Call *call, const Storage *storage, const char *location, Deadline deadline,
                       Error *err)
{
    return call_admit(call, storage, location, deadline, err) &&
           breaker_begin_call(call->breaker, err);
}

static bool call_end(const Call *call, bool succeeded, const Error *err)
{
    metric_observe(&durations, call->kind, clock_monotonic_us() - call->began_us);
    if (!succeeded && !error_is_client_error(err))
        metric_add_at(&errors, call->kind, 1);
    return breaker_end_call(call->breaker, succeeded, err);
}

bool storage_stat(Storage *storage, const char *location, Deadline deadline, StorageFile *file,
                  Error *err)
{
    CLEANUP(call_done) Call call = {.kind = STORAGE_CALL_READ};

    TRY(call_begin(&call, storage, location, deadline, err));
    TRY(call_end(&call, call.provider->stat(&call.path, deadline, file, err), err));
    file->location = location;
    return true;
}

bool storage_read(Storage *storage, const char *location, size_t max_len, Deadline deadline,
                  Blob **content, Error *err)
{
    CLEANUP(call_done) Call call = {.kind = STORAGE_CALL_READ};

    TRY(call_begin(&call, storage, location, deadline, err));
    return call_end(&call, call.provider->read(&call.path, max_len, deadline, content, err), err);
}

bool storage_create(Storage *storage, const char *location, const void *data, size_t len,
                    Deadline deadline, Error *err)
{
    CLEANUP(call_done) Call call = {.kind = STORAGE_CALL_CREATE};

    TRY(call_begin(&call, storage, location, deadline, err));
    return call_end(&call, call.provider->create(&call.path, data, len, deadline, err), err);
}

bool storage_make_folder(Storage *storage, const char *location, Deadline deadline, Error *err)
{
    CLEANUP(call_done) Call call = {.kind = STORAGE_CALL_CREATE};
    const StorageProvider *provider = storage_provider_of(location);

    if (provider && !provider->make_folder)
        return true;
    TRY(call_begin(&call, storage, location, deadline, err));
    return call_end(&call, call.provider->make_folder(&call.path, deadline, err), err);
}

bool storage_delete(Storage *storage, const char *location, Deadline deadline, Error *err)
{
    CLEANUP(call_done) Call call = {.kind = STORAGE_CALL_DELETE};

    TRY(call_begin(&call, storage, location, deadline, err));
    return call_end(&call, call.provider->remove(&call.path, deadline, err), err);
}

typedef struct {
    Storage *storage;
    const StringList *locations;
    Deadline deadline;
    atomic_size_t not_files;
} Deletion;

/* Accepts the failure if it says that the location cannot be a file's. */
static bool count_not_file(Deletion *deletion, const Error *err)
{
    deletion->not_files += err->kind == ERROR_INVALID;
    return err->kind == ERROR_INVALID;
}

static bool delete_unless_batched(void *context, size_t index, Error *err)
{
    Deletion *deletion = context;
    const char *location = deletion->locations->items[index];
    const StorageProvider *provider = storage_provider_of(location);

    return (provider && provider->remove_many) ||
           storage_delete(deletion->storage, location, deletion->deadline, err) ||
           count_not_file(deletion, err);
}

static bool delete_batch(Deletion *deletion, const StorageProvider *provider, Error *err)
{
    CLEANUP(call_done) Call call = {.kind = STORAGE_CALL_DELETE};
    ResolvedPaths batch = {0};
    size_t not_files = 0;

    for (size_t i = 0; i < deletion->locations->count; i++) {
        const char *location = deletion->locations->items[i];

        if (storage_provider_of(location) != provider)
            continue;
        if (call_admit(&call, deletion->storage, location, deletion->deadline, err))
            LIST_PUSH(&call.scratch, &batch, call.path);
        else
            TRY(count_not_file(deletion, err));
    }
    if (batch.count == 0)
        return true;
    TRY(breaker_begin_call(call.breaker, err));
    TRY(call_end(&call, provider->remove_many(&batch, deletion->deadline, &not_files, err), err));
    deletion->not_files += not_files;
    return true;
}

bool storage_delete_many(Storage *storage, const StringList *locations, Deadline deadline,
                         size_t *not_files, Error *err)
{
    Deletion deletion = {storage, locations, deadline, 0};

    TRY(fan_out(locations->count, delete_unless_batched, &deletion, err));
    for (const StorageProvider *const *each = storage_providers; *each; each++)
        if ((*each)->remove_many)
            TRY(delete_batch(&deletion, *each, err));
    *not_files = deletion.not_files;
    return true;
}

typedef struct {
    StorageVisitor *visit;
    void *context;
} Listener;

static bool visit_if_valid(void *context, const StorageFile *file, Error *err)
{
    const Listener *listener = context;
    StorageFile listed = *file;

    listed.exact = file->exact ? file->exact : file->location;
    return !check_text(file->location, err) || listener->visit(listener->context, &listed, err);
}

bool storage_list(Storage *storage, const char *folder, Deadline deadline, StorageVisitor *visit,
                  void *context, Error *err)
{
    CLEANUP(call_done) Call call = {.kind = STORAGE_CALL_LIST};
    Listener listener = {visit, context};

    TRY(call_begin(&call, storage, folder, deadline, err));
    return call_end(&call,
                    call.provider->list(&call.path, deadline, visit_if_valid, &listener, err), err);
}

void storage_drop_cached(const Storage *storage, const char *location, Deadline deadline)
{
    CLEANUP(call_done) Call call = {.kind = STORAGE_CALL_READ};
    const StorageProvider *provider = storage_provider_of(location);
    Error err;

    if (provider && provider->drop_cached && call_begin(&call, storage, location, deadline, &err))
        breaker_end_call(call.breaker, call.provider->drop_cached(&call.path, &err), &err);
}

/* The location was admitted when its file was read or written. */
bool storage_has_lost(const Storage *storage, const char *location)
{
    const StorageProvider *provider = storage_provider_of(location);
    Error ignored;

    TRY(provider && provider->has_lost);

    Breaker *breaker = stores_breaker_of(storage, location);
    TRY(breaker_begin_call(breaker, &ignored));

    bool is_lost = provider->has_lost(location);
    breaker_end_call(breaker, true, &ignored);
    return is_lost;
}
