/* What mock_cuda.c hands to the kernels that it has compiled, and what they count. */
struct mock_launch {
    void *function;
    unsigned groups, threads, shared_bytes;
    void *buffers[4];
    unsigned numbers[3];
    unsigned long lookups, outside_own_bank, words; /* the last counts each word once */
};
