/* Loads and stores with a say in how they are cached. In PTX, since clang-tidy 14 does not know
 * CUDA's functions for them. */
#ifndef GEMM_HINTS_CUH
#define GEMM_HINTS_CUH

/* The compiler would put off an ordinary load of read-only data until just before its use. */
__device__ __forceinline__ float4 load_now(const float4 *from)
{
    float4 x;
    asm volatile("ld.global.ca.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(x.x), "=f"(x.y), "=f"(x.z), "=f"(x.w)
                 : "l"(from));
    return x;
}

/* These three leave the caches to data that will be used again. */
__device__ __forceinline__ float load_once(const float *from)
{
    float x;
    asm volatile("ld.global.cs.f32 %0, [%1];" : "=f"(x) : "l"(from));
    return x;
}

__device__ __forceinline__ float4 load_once(const float4 *from)
{
    float4 x;
    asm volatile("ld.global.cs.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(x.x), "=f"(x.y), "=f"(x.z), "=f"(x.w)
                 : "l"(from));
    return x;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes to it
__device__ __forceinline__ void store_once(float *to, float4 x)
{
    asm volatile("st.global.cs.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(to), "f"(x.x), "f"(x.y),
                 "f"(x.z), "f"(x.w)
                 : "memory");
}

#endif
