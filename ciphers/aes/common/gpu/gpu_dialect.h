/* The few words in which CUDA and OpenCL C differ. Both have uint4. */
#ifdef __OPENCL_VERSION__

#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
#define INLINE static inline __attribute__((always_inline))
#define GLOBAL __global
#define CONSTANT __constant
#define SHARED __local
#define DECLARE_SHARED(name) \
    __local uint name[SHARED_WORDS(TABLES, THREADS) ? SHARED_WORDS(TABLES, THREADS) : 1]
#define THREAD ((uint)get_local_id(0))
#define GROUP ((uint)get_group_id(0))
#define GROUPS ((uint)get_num_groups(0))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define READ_ONLY(address) (*(address)) /* const and restrict leave the cache to the driver */

/* Each hex digit of `choice` picks one of the eight bytes of a and b. */
#define PICK(i) (((choice >> 4 * i & 4 ? b : a) >> 8 * (choice >> 4 * i & 3) & 0xff) << 8 * i)
INLINE uint permute(uint a, uint b, uint choice)
{
    return PICK(0) | PICK(1) | PICK(2) | PICK(3);
}

#else

typedef unsigned int uint;

/* Without the number of groups to fit, the compiler spills registers to make room for more. */
#define KERNEL \
    extern "C" __global__ void __launch_bounds__(THREADS, TABLES_IN == EVERY_BANK ? 1 : 4)
#define INLINE static __device__ __forceinline__
#define GLOBAL
#define CONSTANT static __constant__ const
#define SHARED
#define DECLARE_SHARED(name) extern __shared__ uint name[] /* a static array ends at 48 KB */
#define THREAD threadIdx.x
#define GROUP blockIdx.x
#define GROUPS gridDim.x
#define BARRIER() __syncthreads()
#define READ_ONLY(address) __ldg(address)
#define permute __byte_perm

#endif

#define UNROLLED _Pragma("unroll")

/* Every lookup in shared memory is made through this, so that a test can watch the addresses. */
#ifndef SHARED_WORD
#define SHARED_WORD(base, byte) (*(SHARED const uint *)((SHARED const char *)(base) + (byte)))
#endif
