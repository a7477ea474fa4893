/* The types and word macros that the eSTREAM framework gave to submissions. */
#ifndef ECRYPT_PORTABLE
#define ECRYPT_PORTABLE

#include "ecrypt-config.h"

typedef signed I8T s8;
typedef unsigned I8T u8;
typedef signed I16T s16;
typedef unsigned I16T u16;
typedef signed I32T s32;
typedef unsigned I32T u32;
typedef signed I64T s64;
typedef unsigned I64T u64;

#define U8V(value) ((u8)(value))
#define U16V(value) ((u16)(value))
#define U32V(value) ((u32)(value))
#define U64V(value) ((u64)(value))

/* Rotations and byte swaps, in forms that compilers turn into one instruction. */
#define ECRYPT_ROTATE(bits, word, left)                    \
    U##bits##V(U##bits##V(word) << ((left) & ((bits)-1)) | \
               U##bits##V(word) >> (-(left) & ((bits)-1)))

#define ROTL8(word, count) ECRYPT_ROTATE(8, word, count)
#define ROTL16(word, count) ECRYPT_ROTATE(16, word, count)
#define ROTL32(word, count) ECRYPT_ROTATE(32, word, count)
#define ROTL64(word, count) ECRYPT_ROTATE(64, word, count)
#define ROTR8(word, count) ROTL8(word, -(count))
#define ROTR16(word, count) ROTL16(word, -(count))
#define ROTR32(word, count) ROTL32(word, -(count))
#define ROTR64(word, count) ROTL64(word, -(count))

#define SWAP16(word) __builtin_bswap16(word)
#define SWAP32(word) __builtin_bswap32(word)
#define SWAP64(word) __builtin_bswap64(word)

/* A word in one byte order, from or to the machine's own. */
#ifdef ECRYPT_LITTLE_ENDIAN
#define ECRYPT_LITTLE(bits, word) (word)
#define ECRYPT_BIG(bits, word) SWAP##bits(word)
#else
#define ECRYPT_LITTLE(bits, word) SWAP##bits(word)
#define ECRYPT_BIG(bits, word) (word)
#endif

#define U16TO16_LITTLE(word) ECRYPT_LITTLE(16, word)
#define U32TO32_LITTLE(word) ECRYPT_LITTLE(32, word)
#define U64TO64_LITTLE(word) ECRYPT_LITTLE(64, word)
#define U16TO16_BIG(word) ECRYPT_BIG(16, word)
#define U32TO32_BIG(word) ECRYPT_BIG(32, word)
#define U64TO64_BIG(word) ECRYPT_BIG(64, word)

/* Loads and stores at any address, so that a need for alignment is never these macros' fault. */
typedef u16 ecrypt_unaligned16 __attribute__((aligned(1), may_alias));
typedef u32 ecrypt_unaligned32 __attribute__((aligned(1), may_alias));
typedef u64 ecrypt_unaligned64 __attribute__((aligned(1), may_alias));

#define ECRYPT_LOAD(order, bits, bytes) \
    order(bits, (u##bits) * (const ecrypt_unaligned##bits *)(bytes))
#define ECRYPT_STORE(order, bits, bytes, word) \
    (*(ecrypt_unaligned##bits *)(bytes) = order(bits, (u##bits)(word)))

#define U8TO16_LITTLE(bytes) ECRYPT_LOAD(ECRYPT_LITTLE, 16, bytes)
#define U8TO32_LITTLE(bytes) ECRYPT_LOAD(ECRYPT_LITTLE, 32, bytes)
#define U8TO64_LITTLE(bytes) ECRYPT_LOAD(ECRYPT_LITTLE, 64, bytes)
#define U8TO16_BIG(bytes) ECRYPT_LOAD(ECRYPT_BIG, 16, bytes)
#define U8TO32_BIG(bytes) ECRYPT_LOAD(ECRYPT_BIG, 32, bytes)
#define U8TO64_BIG(bytes) ECRYPT_LOAD(ECRYPT_BIG, 64, bytes)

#define U16TO8_LITTLE(bytes, word) ECRYPT_STORE(ECRYPT_LITTLE, 16, bytes, word)
#define U32TO8_LITTLE(bytes, word) ECRYPT_STORE(ECRYPT_LITTLE, 32, bytes, word)
#define U64TO8_LITTLE(bytes, word) ECRYPT_STORE(ECRYPT_LITTLE, 64, bytes, word)
#define U16TO8_BIG(bytes, word) ECRYPT_STORE(ECRYPT_BIG, 16, bytes, word)
#define U32TO8_BIG(bytes, word) ECRYPT_STORE(ECRYPT_BIG, 32, bytes, word)
#define U64TO8_BIG(bytes, word) ECRYPT_STORE(ECRYPT_BIG, 64, bytes, word)

/* Declares `name`, whose member b is an array that is aligned like MAXT. */
#define ALIGN(type, name, count)                                            \
    union {                                                                 \
        type b[count];                                                      \
        MAXT l[((count) * sizeof(type) + sizeof(MAXT) - 1) / sizeof(MAXT)]; \
    } name

#endif
