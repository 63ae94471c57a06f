/* What a kind of store, such as S3, gives the rest of the server: its settings, its I/O, and its
 * ways of letting engines at a table's files. Each folder under storage/ that serves locations
 * defines one StorageProvider, and providers.c lists them. No other code names a provider,
 * except that the released column and fingerprint of a warehouse have a place of their own for S3.
 *
 * A provider has little to check. storage.c admits only locations under the warehouse's roots,
 * refuses a deadline that may not block, and keeps the metrics. delegation.c narrows a scope to the
 * provider's own locations, and caches what is vended. Both guard each call with a breaker, so a
 * failure must have CODE_NO_ANSWER if the store was silent or out of order. Every function must be
 * thread-safe. */
#pragma once

#include "base/bulkhead.h"
#include "base/json.h"
#include "base/text.h"
#include "storage/breaker.h"
#include "storage/engine_setting.h"

typedef struct StorageProvider StorageProvider;

/* Settings */

typedef enum {
    SETTING_TEXT,     /* a `const char *`, which is NULL if it was not given */
    SETTING_PATH,     /* the same, but a flag's value is made absolute */
    SETTING_SWITCH,   /* a `bool` */
    SETTING_DURATION, /* an `int64_t` of milliseconds; it must be SETTING_SERVER_WIDE */
} SettingType;

enum {
    SETTING_SERVER_WIDE = 1 << 0,   /* its flag applies to all warehouses, and the API lacks it */
    SETTING_CREDENTIAL = 1 << 1,    /* it can be read from a file, such as a mounted secret */
    SETTING_SECRET = 1 << 2,        /* it is stored encrypted, and never shown or fingerprinted */
    SETTING_DESTINATION = 1 << 3,   /* whoever changes it must give the secrets again */
    SETTING_BINDS_SECRETS = 1 << 4, /* stored secrets decrypt only while it has the same value */
    SETTING_BASE64 = 1 << 5,        /* a credential whose file holds the bytes that it encodes */
    SETTING_MULTILINE = 1 << 6,     /* a document, which may hold line ends and tabs */
};

/* One member of the provider's object in a warehouse, and the flag --PROVIDER-NAME. */
typedef struct {
    const char *name;
    size_t offset; /* of its field in the provider's own struct of settings */
    SettingType type;
    unsigned traits;
    size_t max_bytes; /* of a text; 0 stands for 2,048 */

    /* These are as in server/settings_table.h. A setting with no `help` has no flag. */
    const char *value_name, *help, *fallback, *fallback_help, *min, *max;
} ProviderSetting;

/* A provider, opened with one warehouse's settings. Immutable once it is open. */
typedef struct {
    const StorageProvider *provider;
    struct CredentialCache *credentials; /* storage/credential_cache.h */
    Breaker *issuer_breaker;             /* for a signer that goes to the issuer itself */

    /* The provider's open() fills in the rest. */
    void *state;
    Pairs catalog_config; /* for GET /v1/config, if the warehouse is in this store; no secrets */
    Pairs table_config;   /* goes with vended credentials and with remote signing; no secrets */
    bool can_vend, can_sign;
    const char *issuer; /* of vended credentials, for messages: "STS at https://..." */
} StorageBackend;

/* I/O */

/* Where a location leads. `target` and `entry` are canonical locations. */
typedef struct {
    const char *location; /* as it was given, for messages */
    const char *target;   /* with every link followed */
    const char *entry;    /* the same, unless the last component is a link: then the link itself */

    /* Why `target` is only as far as we got, or NULL. Outside the roots it is not reported, so that
     * it tells nothing about what lies there. */
    const Error *obstacle;
    bool disk_failed; /* the obstacle says nothing about the path, which may yet lead to a root */

    const StorageBackend *backend; /* storage.c fills this in */
} ResolvedPath;

typedef LIST(ResolvedPath) ResolvedPaths;

static inline bool resolved_path_check(const ResolvedPath *path, Error *err)
{
    if (path->obstacle)
        *err = *path->obstacle;
    return !path->obstacle;
}

typedef struct {
    const char *location;
    int64_t size; /* -1 if a stat could not tell */
    int64_t modified_at_ms;
    const char *exact; /* in a listing, as from storage_exact_location() */
} StorageFile;

/* The file, whose location is canonical, is lent for the call. Returning false ends the listing
 * with that error. */
typedef bool StorageVisitor(void *context, const StorageFile *file, Error *err);

/* Fails with ERROR_NOT_FOUND, in the words of Iceberg Java, which clients match on. */
#define storage_fail_not_found(err, path)                                                          \
    error_set(err, ERROR_NOT_FOUND, "Failed to open input stream for file: %s", (path)->location)

#define storage_fail_exists(err, path)                                                             \
    error_set(err, ERROR_EXISTS, "\"%.600s\" already exists", (path)->location)

#define storage_fail_too_large(err, path, max_len)                                                 \
    error_set(err, ERROR_TOO_LARGE, "\"%.600s\" is larger than the limit of %zu bytes",            \
              (path)->location, max_len)

/* Access delegation */

/* What an engine may touch. A provider is shown only its own folders, and none of either list is
 * inside another. It is shown `read_only` folders only beside `locations` that may be written. */
typedef struct {
    StringList locations; /* canonical folders, and the exact locations of any that differ */
    bool may_write;
    const char *principal; /* may be NULL */
    StringList read_only;  /* further folders, which may be read and listed but never written */
} AccessScope;

/* As in Iceberg's REST specification. */
typedef struct {
    const char *prefix;
    Pairs config;
} StorageCredential;

typedef LIST(StorageCredential) StorageCredentials;

/* One set of short-lived credentials, in each of the forms in which clients take it. */
typedef struct {
    Pairs config;                   /* joins the "config" of a loaded table */
    StorageCredentials for_load;    /* the "storage-credentials" of a loaded table */
    StorageCredentials for_refresh; /* those of the loadCredentials route */
    int64_t expires_at_ms;
    const void *native; /* whatever the provider's own signer needs of them */
} VendedCredentials;

/* A RemoteSignResult. */
typedef struct {
    const char *uri;
    Pairs headers;
    bool is_reusable; /* for the same method and URI, whatever the other headers and the body */
} RemoteSignature;

/* `request` is a RemoteSignRequest. See storage/delegation.h for what each function promises. */
typedef struct {
    void (*add_config)(Arena *arena, const char *sign_route, Pairs *config);
    bool (*sign)(const StorageBackend *backend, Arena *arena, const json_t *request,
                 const AccessScope *scope, Deadline deadline, RemoteSignature *signature,
                 Error *err);
    bool (*find_target)(const StorageBackend *backend, Arena *arena, const json_t *request,
                        const char **location, Error *err);
} RemoteSigner;

struct StorageProvider {
    const char *name;           /* the member of a warehouse, and the start of each flag: "s3" */
    const char *title;          /* for messages: "S3" */
    const char *const *schemes; /* NAMES(), with the usual one first */
    const char *spark_package;  /* what Spark needs besides Iceberg's runtime; or NULL */
    const char *file_io;        /* Iceberg's Java class for it, if it can vend or sign */
    bool is_local;              /* engines reach it as the server's own user */
    bool resolve_does_io;       /* as following links does */

    /* What engines must be told by hand to reach the store. Ends with an empty one; or NULL. */
    const EngineSetting *engine_settings;

    /* A provider that needs neither settings nor state leaves these four empty. */
    const ProviderSetting *settings; /* ends with an empty one */
    size_t settings_size;
    /* Optional. Fills the gaps in a stored warehouse's settings from the server's flags, which
     * last until open() has returned. */
    void (*inherit)(void *settings, const void *server_settings);
    /* Uses no network. The arena and the settings last as long as the backend; defer any clean-up
     * to the arena. ERROR_INVALID names a setting, and never quotes a secret. */
    bool (*open)(Arena *arena, const void *settings, StorageBackend *backend, Error *err);

    /* These keep the promises that storage.h makes for the functions of like names. */
    bool (*from_input)(Arena *arena, const char *input, const char **location, Error *err);
    bool (*resolve)(Arena *arena, const char *location, ResolvedPath *path, Error *err);
    bool (*stat)(const ResolvedPath *path, Deadline deadline, StorageFile *file, Error *err);
    bool (*read)(const ResolvedPath *path, size_t max_len, Deadline deadline, Blob **content,
                 Error *err);
    bool (*create)(const ResolvedPath *path, const void *data, size_t len, Deadline deadline,
                   Error *err);
    bool (*remove)(const ResolvedPath *path, Deadline deadline, Error *err);
    bool (*list)(const ResolvedPath *folder, Deadline deadline, StorageVisitor *visit,
                 void *context, Error *err);

    /* The rest are optional. Without remove_many(), several threads call remove(). It is given at
     * least one path, may reorder them, and adds to `not_files`. */
    bool (*remove_many)(ResolvedPaths *paths, Deadline deadline, size_t *not_files, Error *err);
    /* For a store that has several names, which only its settings tell. It follows resolve(), and
     * puts the one name in `target` and `entry`. ERROR_FORBIDDEN if they name no such store. */
    bool (*resolve_alias)(const StorageBackend *backend, Arena *arena, ResolvedPath *path,
                          Error *err);
    /* For a store that tells apart spellings which have one canonical location. Such a provider
     * also fills in `exact` when it lists. */
    const char *(*exact_location)(Arena *arena, const char *location);
    bool (*prepare_warehouse)(const ResolvedPath *folder, Error *err);
    bool (*make_folder)(const ResolvedPath *folder, Deadline deadline, Error *err);
    void (*remove_empty_folder)(const StorageBackend *backend, const char *canonical);
    bool (*has_lost)(const char *location);
    bool (*drop_cached)(const ResolvedPath *path, Error *err);
    /* Names the store that holds a canonical location, for messages, with its endpoint as the
     * group. Without this function, each root is a store of its own. */
    BulkheadKey (*name_store)(const StorageBackend *backend, Arena *arena, const char *canonical);

    /* Gets new credentials that reach no more than the scope. The arena is cached with them, so
     * nothing else should go in it. ERROR_FORBIDDEN means that no credentials can be confined to
     * this scope. Say so before using the network, since the deadline may be non-blocking.
     * If the issuer refuses the server, that is ERROR_UNAVAILABLE with CODE_NOT_ISSUED. */
    bool (*vend)(const StorageBackend *backend, Arena *arena, const AccessScope *scope,
                 Deadline deadline, VendedCredentials *vended, Error *err);
    /* Asks the issuer anything at all, to see whether it answers. */
    bool (*ask_issuer)(const StorageBackend *backend, Deadline deadline, Error *err);
    const char *refresh_endpoint_key; /* the client's property for the loadCredentials route */
    const RemoteSigner *signer;
};

/* Ends with NULL. The first one serves locations that have no scheme. */
extern const StorageProvider *const storage_providers[];
