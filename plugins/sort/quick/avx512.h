/* The quicksort's operations in AVX-512, for the `quick_key` that the including file defines.
 * network.h, partition.h and tally.h say what each must do. */
#include "parting.h"

#include <immintrin.h>

#define TARGET __attribute__((target("avx512f,popcnt")))
#define INLINE static inline __attribute__((always_inline)) TARGET

typedef __m512i vector;
typedef quick_span lane_numbers __attribute__((vector_size(sizeof(vector))));

enum {
    IS_SIGNED = (quick_key)-1 < 1,
    KEY_WORDS = sizeof(quick_key) / sizeof(uint32_t),
    LANES = sizeof(vector) / sizeof(quick_key),
    ROW_BITS = 5
};

#define BY_WIDTH(operation, ...)                                                                   \
    (KEY_WORDS == 1 ? operation##32(__VA_ARGS__) : operation##64(__VA_ARGS__))

INLINE vector load(const quick_key *from)
{
    return _mm512_loadu_si512(from);
}

INLINE void store(quick_key *to, vector keys)
{
    _mm512_storeu_si512(to, keys);
}

INLINE vector splat(quick_key key)
{
    return KEY_WORDS == 1 ? _mm512_set1_epi32((int32_t)key) : _mm512_set1_epi64((int64_t)key);
}

INLINE vector comparable(vector keys)
{
    return keys;
}

/* Intel's cores have one port for minima and maxima, but two for logic. */
INLINE void order(vector *a, vector *b)
{
    enum { XOR_OF_THREE = 0x96 };
    const vector least = IS_SIGNED ? _mm512_min_epi32(*a, *b) : BY_WIDTH(_mm512_min_epu, *a, *b);
    *b = _mm512_ternarylogic_epi32(*b, *a, least, XOR_OF_THREE);
    *a = least;
}

INLINE lane_numbers own_lanes(void)
{
    static const quick_key numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (lane_numbers)load(numbers);
}

/* The lanes of `b` are numbered after those of `a`. */
INLINE void pick(vector *a, vector *b, lane_numbers for_a, lane_numbers for_b)
{
    const vector new_a = BY_WIDTH(_mm512_permutex2var_epi, *a, (vector)for_a, *b);
    *b = BY_WIDTH(_mm512_permutex2var_epi, *a, (vector)for_b, *b);
    *a = new_a;
}

INLINE void zip(vector *a, vector *b, unsigned group)
{
    if (group * sizeof(quick_key) == sizeof(__m128i)) {
        const vector new_a = BY_WIDTH(_mm512_unpacklo_epi, *a, *b);
        *b = BY_WIDTH(_mm512_unpackhi_epi, *a, *b);
        *a = new_a;
        return;
    }
    const lane_numbers lane = own_lanes(), in_group = lane % group;
    const lane_numbers lower = lane - in_group + in_group / 2 + lane % 2 * LANES;
    pick(a, b, lower, lower + group / 2);
}

INLINE void fold(vector *a, vector *b, unsigned group)
{
    if (group == 2) {
        *b = _mm512_shuffle_epi32(*b, KEY_WORDS == 1 ? _MM_PERM_CDAB : _MM_PERM_BADC);
        return;
    }
    const lane_numbers lane = own_lanes(), in_upper_half = lane & group / 2;
    const lane_numbers lower = lane - in_upper_half + in_upper_half / (group / 2) * LANES;
    pick(a, b, lower, lower ^ (LANES + group - 1));
}

/* Compressing straight to memory would save a shuffle, but Zen 4 does that in microcode. */
INLINE vector parted(vector keys, unsigned count, vector pivot, size_t *highs)
{
    const unsigned counted = (1U << count) - 1;
    if (KEY_WORDS == 2) {
        const size_t above = _mm512_mask_cmpgt_epu64_mask((__mmask8)counted, keys, pivot);
        const vector lanes = _mm512_srlv_epi64(_mm512_set1_epi32((int32_t)parting_orders[above]),
                                               (vector)(own_lanes() * 4));
        *highs = (size_t)__builtin_popcountll(above);
        return _mm512_permutexvar_epi64(lanes, keys);
    }
    const __mmask16 above = IS_SIGNED
                                ? _mm512_mask_cmpgt_epi32_mask((__mmask16)counted, keys, pivot)
                                : _mm512_mask_cmpgt_epu32_mask((__mmask16)counted, keys, pivot);
    const vector at_front = _mm512_mask_compress_epi32(keys, above, keys);
    const vector at_back = _mm512_permutexvar_epi32((vector)(LANES - 1 - own_lanes()), at_front);
    *highs = (size_t)__builtin_popcountll(above);
    return _mm512_mask_compress_epi32(at_back, _knot_mask16(above), keys);
}

INLINE bool any(vector bits)
{
    return _mm512_test_epi32_mask(bits, bits) != 0;
}

INLINE vector count_equal(vector counts, vector keys, vector value)
{
    if (KEY_WORDS == 2)
        return _mm512_mask_add_epi64(counts, _mm512_cmpeq_epi64_mask(keys, value), counts,
                                     splat(1));
    return _mm512_mask_add_epi32(counts, _mm512_cmpeq_epi32_mask(keys, value), counts, splat(1));
}

INLINE vector replaced(vector keys, vector value, vector by)
{
    if (KEY_WORDS == 2)
        return _mm512_mask_mov_epi64(keys, _mm512_cmpeq_epi64_mask(keys, value), by);
    return _mm512_mask_mov_epi32(keys, _mm512_cmpeq_epi32_mask(keys, value), by);
}

INLINE vector without(vector keys, vector value, size_t *count)
{
    if (KEY_WORDS == 2) {
        const __mmask8 kept = _mm512_cmpneq_epi64_mask(keys, value);
        *count = (size_t)__builtin_popcountll(kept);
        return _mm512_mask_compress_epi64(keys, kept, keys);
    }
    const __mmask16 kept = _mm512_cmpneq_epi32_mask(keys, value);
    *count = (size_t)__builtin_popcountll(kept);
    return _mm512_mask_compress_epi32(keys, kept, keys);
}
