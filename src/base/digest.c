#include "base/digest.h"

#include <openssl/evp.h>
#include <pthread.h>

#include "base/alloc.h"
#include "base/text.h"

/* OpenSSL would otherwise look the algorithm up by name for each digest, under a lock, which takes
 * as long as hashing a token does. */
static EVP_MD *sha256;

static void fetch_sha256(void)
{
    sha256 = alloc_checked(EVP_MD_fetch(NULL, "SHA256", NULL));
}

Digest digest_of(const void *data, size_t len)
{
    static pthread_once_t fetched = PTHREAD_ONCE_INIT;
    Digest digest;

    pthread_once(&fetched, fetch_sha256);
    if (!EVP_Digest(data, len, digest.bytes, NULL, sha256, NULL))
        alloc_failed();
    return digest;
}

char *digest_hex(Arena *arena, const void *data, size_t len)
{
    Digest digest = digest_of(data, len);

    return text_hex_encode(arena, digest.bytes, sizeof digest.bytes);
}
