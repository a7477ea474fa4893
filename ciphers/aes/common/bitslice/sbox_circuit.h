/*
 * The S-box as 105 gates, at most 17 deep. The includer defines `word`.
 *
 * It descends from the 113 XOR and AND gates, 27 deep, of Boyar and Peralta (2013) as shortened by
 * NIST's circuit complexity team (2020). A CPU also has OR and AND-NOT, which do the work of
 * several of those: a | b is a ^ b ^ (a & b). Simulated annealing rewrote and reordered the gates,
 * keeping the truth table, for few gates, a short path, and few spills from 13 and from 16
 * registers.
 *
 * A gate's letter gives its stage, between the inputs u and the outputs s:
 *
 *   a   a linear map into the tower field GF(((2^2)^2)^2), with the sums that the products need
 *   n   the norm: the two halves multiplied, into GF(2^4)
 *   i   its inverse in GF(2^4)
 *   p   each half times that inverse
 *   b   back from the tower field, merged with the linear part of the affine map
 */
#ifndef SBOX_CIRCUIT_H
#define SBOX_CIRCUIT_H

#include "aes.h"

/* These passes would reorder the gates in all that follows, and spill. That costs a round 12%. */
#if __GNUC__ >= 8 && !defined(__clang__)
#pragma GCC optimize("no-tree-ter", "no-tree-reassoc")
#endif

/* The circuit's four inverted outputs add this constant. Leaving them plain saves four gates. */
#define SBOX_CONSTANT 0x63

/* q[b] holds bit b of many bytes. Each byte x becomes S(x) xor SBOX_CONSTANT. */
ALWAYS_INLINE void sbox_circuit(word q[8])
{
    const word u0 = q[7], u1 = q[6], u2 = q[5], u3 = q[4];
    const word u4 = q[3], u5 = q[2], u6 = q[1], u7 = q[0];

    const word a1 = u4 ^ u5;
    const word a2 = u5 ^ u3;
    const word a3 = u1 ^ u2;
    const word a4 = a3 ^ u7;
    const word a5 = u0 ^ u6;
    const word n1 = a4 | u6;
    const word a6 = a5 ^ a1;
    const word a7 = a6 ^ a2;
    const word a8 = u0 ^ u2;
    const word a9 = a8 ^ a6;
    const word n2 = a9 & a5;
    const word a10 = a3 ^ a9;
    const word a11 = a4 ^ u0;
    const word a12 = u0 ^ u3;
    const word n3 = a10 | a12;
    const word n4 = a2 & ~a8;
    const word a13 = u7 ^ a10;
    const word n5 = a13 & a11;
    const word a14 = a3 ^ u3;
    const word a15 = a7 ^ a3;
    const word n6 = n1 ^ n4;
    const word n7 = u7 & ~a14;
    const word n8 = n7 ^ a8;
    const word a16 = a1 ^ a14;
    const word a17 = u6 ^ a16;
    const word n9 = n2 ^ n6;
    const word n10 = a15 & ~a17;
    const word n11 = n6 ^ n10;
    const word a18 = a7 ^ u7;
    const word n12 = n8 ^ n10;
    const word n13 = a18 & ~a16;
    const word n14 = n9 ^ n3;
    const word n15 = n13 ^ n4;
    const word n16 = n11 ^ n5;
    const word n17 = a7 & ~a1;
    const word n18 = n17 ^ n3;
    const word n19 = n15 ^ n18;
    const word n20 = n14 ^ a14;
    const word n21 = n20 ^ n16;
    const word n22 = n12 ^ n18;
    const word i1 = n16 & n22;
    const word n23 = n15 ^ n12;
    const word i2 = n19 & n20;
    const word i3 = i2 | n21;
    const word i4 = i3 ^ i1;
    const word i5 = i2 ^ n21;
    const word i6 = i2 | n23;
    const word i7 = n20 & ~i1;
    const word i8 = i7 ^ i5;
    const word i9 = i6 ^ n22;
    const word p1 = a14 & i4;
    const word p2 = i8 & a16;
    const word p3 = a18 & i8;
    const word i10 = i5 & n23;
    const word i11 = i9 | i10;
    const word b1 = p2 ^ p1;
    const word i12 = i10 ^ n22;
    const word i13 = i8 ^ i4;
    const word p4 = i12 & a11;
    const word p5 = a1 & i13;
    const word p6 = i11 & a9;
    const word p7 = i4 & u7;
    const word p8 = a7 & i13;
    const word i14 = i12 ^ i11;
    const word b2 = p8 ^ p7;
    const word b3 = p8 ^ p3;
    const word b4 = p5 ^ p2;
    const word i15 = i14 ^ i8;
    const word p9 = u6 & i14;
    const word i16 = i12 ^ i4;
    const word p10 = i14 & a4;
    const word p11 = a13 & i12;
    const word p12 = i11 & a5;
    const word i17 = i11 ^ i13;
    const word b5 = p10 ^ p6;
    const word p13 = i17 & a8;
    const word b6 = p11 ^ p6;
    const word b7 = p9 ^ p11;
    const word p14 = i17 & a2;
    const word p15 = a12 & i16;
    const word b8 = b4 ^ p15;
    const word b9 = p12 ^ p15;
    const word b10 = b7 ^ b9;
    const word b11 = p14 ^ b5;
    const word p16 = a15 & i15;
    const word b12 = b6 ^ b2;
    const word b13 = p13 ^ p16;
    const word b14 = b13 ^ b1;
    const word b15 = b3 ^ b5;
    const word p17 = i16 & a10;
    const word s6 = b10 ^ b13;
    const word b16 = p13 ^ b8;
    const word s3 = b11 ^ b8;
    const word s1 = b16 ^ p17;
    const word b17 = b2 ^ b10;
    const word b18 = b9 ^ p4;
    const word p18 = a17 & i15;
    const word b19 = b2 ^ p18;
    const word b20 = b18 ^ b19;
    const word b21 = b18 ^ b15;
    const word s5 = b21 ^ b14;
    const word s4 = b12 ^ s3;
    const word s7 = b17 ^ b11;
    const word s0 = b15 ^ s1;
    const word s2 = b20 ^ p17;

    q[7] = s0;
    q[6] = s1;
    q[5] = s2;
    q[4] = s3;
    q[3] = s4;
    q[2] = s5;
    q[1] = s6;
    q[0] = s7;
}

#endif
