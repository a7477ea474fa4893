/* Serpent's linear transformation. Define `word` and `rotl` first. */
ALWAYS_INLINE void mix(word x[4])
{
    x[0] = rotl(x[0], 13);
    x[2] = rotl(x[2], 3);
    x[1] = rotl(x[1] ^ x[0] ^ x[2], 1);
    x[3] = rotl(x[3] ^ x[2] ^ x[0] << 3, 7);
    x[0] = rotl(x[0] ^ x[1] ^ x[3], 5);
    x[2] = rotl(x[2] ^ x[3] ^ x[1] << 7, 22);
}
