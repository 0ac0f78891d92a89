/* The two formats that an FP32 value can be split into. Each keeps 11 bits, so a high half and a
 * low half together keep 22. The method is from Ootomo and Yokota, "Recovering single precision
 * accuracy from Tensor Cores while surpassing the FP32 theoretical peak performance" (2022). */
#ifndef GEMM_FORMATS_CUH
#define GEMM_FORMATS_CUH

#include <cstdint>

/* Tensor cores take their operands in words of 32 bits, each with PER_WORD values. */
struct Words {
    uint32_t high, low;
};

/* TF32 has the range of FP32, and needs no scale. */
struct Tf32 {
    static constexpr int PER_WORD = 1;
    static constexpr bool SCALED = false;

    /* The high half is rounded to nearest. The tensor cores drop the low half's last bits. */
    __device__ static Words split(const float *x, float /* factor */)
    {
        constexpr uint32_t DROPPED = 0x1fff, ROUNDING = 0x1000;
        const uint32_t high = (__float_as_uint(*x) + ROUNDING) & ~DROPPED;
        return {high, __float_as_uint(*x - __uint_as_float(high))};
    }
};

/* FP16 is multiplied twice as fast, but ends at 65,504, and so values are scaled first. */
struct Fp16 {
    static constexpr int PER_WORD = 2;
    static constexpr bool SCALED = true;

    /* Splits x[0] and x[1]. The high half is the nearest FP16, and the low half what it missed:
     * after scaling, 20,001 becomes 20,000 and 1. */
    __device__ static Words split(const float *x, float factor)
    {
        const float2 scaled = {x[0] * factor, x[1] * factor};
        const uint32_t high = pack(scaled);
        const float2 kept = unpack(high);
        return {high, pack({scaled.x - kept.x, scaled.y - kept.y})};
    }

  private:
    __device__ static uint32_t pack(float2 pair)
    {
        uint32_t word;
        asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(word) : "f"(pair.x), "f"(pair.y));
        return word;
    }

    __device__ static float2 unpack(uint32_t word)
    {
        float2 pair;
        asm("{ .reg .f16 x, y; mov.b32 {x, y}, %2; cvt.f32.f16 %0, x; cvt.f32.f16 %1, y; }"
            : "=f"(pair.x), "=f"(pair.y)
            : "r"(word));
        return pair;
    }
};

/* A power of two that brings the largest of some values to between 2^14 and 2^15, and its inverse.
 * If the largest is 5, the factor is 2^12. Multiplying by either rounds nothing. */
struct Scale {
    float factor, inverse;
};

/* It works on the bits of a float, where adding DOUBLING doubles the value, and 2 * ONE - x is the
 * inverse of a power of two. Values that are tiny or all zero get the largest factor, 2^126. */
__device__ __forceinline__ Scale scale_for(float largest)
{
    constexpr uint32_t DOUBLING = 1U << 23, ONE = 127 * DOUBLING, EXPONENT = 255 * DOUBLING;
    const uint32_t inverse =
        max(__float_as_uint(largest) & EXPONENT, 15 * DOUBLING) - 14 * DOUBLING;
    return {__uint_as_float(2 * ONE - inverse), __uint_as_float(inverse)};
}

__device__ __forceinline__ float largest_of(const float *values, int count)
{
    float largest = 0;
#pragma unroll
    for (int i = 0; i < count; i++)
        largest = fmaxf(largest, fabsf(values[i]));
    return largest;
}

#endif
