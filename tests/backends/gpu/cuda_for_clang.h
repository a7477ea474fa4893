/* What NVIDIA's compilers have built in, for clang without their headers. */
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
#define __shared__ __attribute__((shared))
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __byte_perm __nvvm_prmt

#include <__clang_cuda_builtin_vars.h>

typedef unsigned uint4 __attribute__((ext_vector_type(4)));
#define __ldg __nvvm_ldg_ui4
