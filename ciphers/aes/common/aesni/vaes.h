/* What vaes256 and vaes512 add to aesni_cached.h: calls without the stored U run every round. */
#ifndef VAES_H
#define VAES_H

#include "aesni_cached.h"

static inline void without_table(const __m128i *keys, uint8_t *out, const uint8_t *in,
                                 size_t length, __m128i count, size_t low)
{
    plain_span(keys, (struct span){repeat_block(count), low, out, in, length});
    leave_vectors();
}

#endif
