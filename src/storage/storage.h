/* The files of one warehouse, addressed by location, whatever holds them.
 *
 * A Storage reaches only what lies under its roots, compared on `/` boundaries after `..` and
 * symbolic links are resolved. Every function checks that; anything else is ERROR_FORBIDDEN. A
 * location is an opaque string after its scheme: nothing in it is percent-decoded. A failure of the
 * store itself is ERROR_UNAVAILABLE. Whatever takes a deadline refuses a non-blocking one, even for
 * a local file. Thread-safe. */
#pragma once

#include "storage/settings.h"

typedef struct Storage Storage;

typedef struct {
    const char *warehouse;    /* the first root */
    StringList allowed;       /* further roots */
    StorageSettings settings; /* a provider that is left out can hold no root */
    Breakers *breakers;       /* must outlive the storage; without them, no call fails fast */
} StorageConfig;

/* Copies the configuration. Uses no network, but creates a local warehouse's folder if it is
 * missing. */
MUST_CHECK bool storage_new(const StorageConfig *config, Storage **storage, Error *err);

/* Accepts NULL. */
void storage_free(Storage *storage);

/* NULL for a scheme that is not served. */
const StorageProvider *storage_provider_of(const char *location);

/* The store that holds the warehouse. Warehouses in one bucket have the same. */
BulkheadKey storage_store(const Storage *storage);

/* ERROR_UNAVAILABLE, which names the store that holds the warehouse, if that is down. */
MUST_CHECK bool storage_check_store(const Storage *storage, Error *err);

/* The same, but only if the stores of all other roots are down too, so that no call can succeed. */
MUST_CHECK bool storage_check_any_store(const Storage *storage, Error *err);

typedef struct {
    const char *name;
    int64_t down_since_ms;
} StoreOutage;

typedef LIST(StoreOutage) StoreOutages;

/* The stores of its roots, and the issuers of their credentials, that are down. */
StoreOutages storage_outages(const Storage *storage, Arena *arena);

/* The settings that clients need in order to reach the warehouse's own store. None is a secret. */
Pairs storage_catalog_config(const Storage *storage);

/* Gives what a person typed the form that engines need: a path, even a relative one, becomes an
 * absolute file:// URL, and trailing slashes go. A variant of a scheme, such as s3a://, stays.
 * ERROR_INVALID for a scheme that is not served. */
MUST_CHECK bool storage_location_from_input(Arena *arena, const char *input, const char **location,
                                            Error *err);

/* Whether two locations lead to the same file or folder. */
bool storage_same_location(Arena *arena, const char *a, const char *b);

/* Checks that a location, which need not exist, is a root or lies under one, and gives the one
 * spelling that all its spellings share, with no trailing slash. ERROR_INVALID if it is malformed.
 */
MUST_CHECK bool storage_resolve(Storage *storage, Arena *arena, const char *location,
                                const char **canonical, Error *err);

/* The same spelling for a location that need not lie under a root, so that it can be compared with
 * those that do. It tells where links lead, so it is not for what a client sends. ERROR_INVALID if
 * the location is malformed, has a scheme that is not served, or cannot be followed to its end. */
MUST_CHECK bool storage_canonicalize(Storage *storage, Arena *arena, const char *location,
                                     const char **canonical, Error *err);

/* Takes a location and its canonical one, and gives the spelling by which to reach that very file.
 * The two differ only where a store tells apart what engines may not, as S3 does "a//b" and "a/b".
 * Ownership and comparisons go by the canonical location, and I/O and policies by this one. */
const char *storage_exact_location(Arena *arena, const char *location, const char *canonical);

/* Describes a file without reading it, and borrows `location` for the result. ERROR_NOT_FOUND means
 * that the file is missing, and never that its bucket is. ERROR_INVALID for a folder. */
MUST_CHECK bool storage_stat(Storage *storage, const char *location, Deadline deadline,
                             StorageFile *file, Error *err);

/* Reads a whole file; the caller owns the blob. ERROR_NOT_FOUND, ERROR_TOO_LARGE. */
MUST_CHECK bool storage_read(Storage *storage, const char *location, size_t max_len,
                             Deadline deadline, Blob **content, Error *err);

/* Writes a new file. On success it, and every folder above it, survives a power cut. ERROR_EXISTS
 * if the name is taken, in which case nothing is touched. If a remote write had to be sent again,
 * a file with the very same content counts as written. */
MUST_CHECK bool storage_create(Storage *storage, const char *location, const void *data, size_t len,
                               Deadline deadline, Error *err);

/* Makes an empty folder, and those above it, unless they exist. An object store has no folders, and
 * is not called. */
MUST_CHECK bool storage_make_folder(Storage *storage, const char *location, Deadline deadline,
                                    Error *err);

/* Deletes a file. One that is already gone counts as deleted. */
MUST_CHECK bool storage_delete(Storage *storage, const char *location, Deadline deadline,
                               Error *err);

/* A provider can count on getting no more than this at once. */
enum {
    STORAGE_MAX_BATCH = 1000
};

/* Deletes up to STORAGE_MAX_BATCH files, in no particular order. A location that cannot be a file,
 * such as a folder's, is passed over and counted. After a failure, any of them may be gone. */
MUST_CHECK bool storage_delete_many(Storage *storage, const StringList *locations,
                                    Deadline deadline, size_t *not_files, Error *err);

/* Visits each file at any depth under a folder, in no particular order, holding one page of them
 * at a time. A folder that does not exist is empty. Links, and objects whose keys are not valid in
 * a location, are passed over. The visitor may delete the files that it has been shown. */
MUST_CHECK bool storage_list(Storage *storage, const char *folder, Deadline deadline,
                             StorageVisitor *visit, void *context, Error *err);

/* Writes, reads, lists and deletes a scratch file under the warehouse. ERROR_UNAVAILABLE says
 * which of these failed, and why. */
MUST_CHECK bool storage_probe(Storage *storage, Deadline deadline, Error *err);

/* If the warehouse's store vends credentials, gets some for a scratch folder and discards them. It
 * bypasses the cache and the breaker. ERROR_UNAVAILABLE gives the issuer's reason. */
MUST_CHECK bool storage_probe_vending(Storage *storage, Deadline deadline, Error *err);

/* Whether the warehouse's own store is set up to vend credentials. */
bool storage_vends(const Storage *storage);

/* Tells the system that a file is unlikely to be read again, so that it can free its cached copy.
 * It does nothing for a remote store. */
void storage_drop_cached(const Storage *storage, const char *location, Deadline deadline);

/* Whether a file that was read or written earlier is known to have gone since. It is cheap enough
 * for every load: one stat for a local file, and no request to a remote store or to one that is
 * down. */
bool storage_has_lost(const Storage *storage, const char *location);
