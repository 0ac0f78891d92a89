/* The quicksort's operations in AVX2, for the `quick_key` that the including file defines.
 * network.h, partition.h and tally.h say what each must do. */
#include "parting.h"

#include <immintrin.h>

#define TARGET __attribute__((target("avx2,popcnt")))
#define INLINE static inline __attribute__((always_inline)) TARGET

typedef __m256i vector;

enum {
    IS_SIGNED = (quick_key)-1 < 1,
    KEY_WORDS = sizeof(quick_key) / sizeof(uint32_t),
    LANES = sizeof(vector) / sizeof(quick_key),
    ROW_BITS = 4
};

INLINE vector load(const quick_key *from)
{
    return _mm256_loadu_si256((const void *)from);
}

INLINE void store(quick_key *to, vector keys)
{
    _mm256_storeu_si256((void *)to, keys);
}

INLINE vector splat(quick_key key)
{
    return KEY_WORDS == 1 ? _mm256_set1_epi32((int32_t)key) : _mm256_set1_epi64x((int64_t)key);
}

/* AVX2 compares signed integers only. */
INLINE vector as_signed(vector keys)
{
    const quick_span top_bit = ~((quick_span)-1 >> 1);
    return keys ^ splat(IS_SIGNED ? 0 : (quick_key)top_bit);
}

INLINE vector comparable(vector keys)
{
    return KEY_WORDS == 1 ? keys : as_signed(keys);
}

INLINE void set_both(vector *a, vector *b, vector new_a, vector new_b)
{
    *a = new_a;
    *b = new_b;
}

INLINE void order(vector *a, vector *b)
{
    if (IS_SIGNED) {
        set_both(a, b, _mm256_min_epi32(*a, *b), _mm256_max_epi32(*a, *b));
        return;
    }
    if (KEY_WORDS == 1) {
        set_both(a, b, _mm256_min_epu32(*a, *b), _mm256_max_epu32(*a, *b));
        return;
    }
    const vector change = (*a ^ *b) & _mm256_cmpgt_epi64(*a, *b);
    set_both(a, b, *a ^ change, *b ^ change);
}

INLINE void gather_halves(vector *a, vector *b)
{
    set_both(a, b, _mm256_inserti128_si256(*a, _mm256_castsi256_si128(*b), 1),
             _mm256_permute2x128_si256(*a, *b, 0x31));
}

INLINE void zip(vector *a, vector *b, unsigned group)
{
    if (KEY_WORDS == 2)
        set_both(a, b, _mm256_unpacklo_epi64(*a, *b), _mm256_unpackhi_epi64(*a, *b));
    else if (group > 2)
        set_both(a, b, _mm256_unpacklo_epi32(*a, *b), _mm256_unpackhi_epi32(*a, *b));
    else
        set_both(a, b, _mm256_blend_epi32(*a, _mm256_slli_epi64(*b, 32), 0xaa),
                 _mm256_blend_epi32(_mm256_srli_epi64(*a, 32), *b, 0xaa));
    if (group == LANES)
        gather_halves(a, b);
}

/* Reverses each group of keys, of at most 128 bits. */
INLINE vector mirror(vector keys, unsigned group)
{
    if (KEY_WORDS == 2)
        return _mm256_shuffle_epi32(keys, _MM_SHUFFLE(1, 0, 3, 2));
    return group == 2 ? _mm256_shuffle_epi32(keys, _MM_SHUFFLE(2, 3, 0, 1))
                      : _mm256_shuffle_epi32(keys, _MM_SHUFFLE(0, 1, 2, 3));
}

INLINE void fold(vector *a, vector *b, unsigned group)
{
    if (group == 2)
        *b = mirror(*b, group);
    else if (group < LANES)
        set_both(a, b, _mm256_unpacklo_epi64(*a, *b),
                 (vector)_mm256_shuffle_ps((__m256)*b, (__m256)*a, _MM_SHUFFLE(2, 3, 2, 3)));
    else
        set_both(a, b, _mm256_inserti128_si256(*a, _mm256_castsi256_si128(*b), 1),
                 mirror(_mm256_permute2x128_si256(*b, *a, 0x31), group / 2));
}

INLINE vector equal(vector a, vector b)
{
    return KEY_WORDS == 1 ? _mm256_cmpeq_epi32(a, b) : _mm256_cmpeq_epi64(a, b);
}

/* `words` has a bit for each 32-bit word that is to move. */
INLINE vector moved_to_back(vector keys, unsigned words, size_t *moved)
{
    const vector lanes = _mm256_srlv_epi32(_mm256_set1_epi32((int32_t)parting_orders[words]),
                                           _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    *moved = (size_t)__builtin_popcountll(words) / KEY_WORDS;
    return _mm256_permutevar8x32_epi32(keys, lanes);
}

INLINE vector parted(vector keys, unsigned count, vector pivot, size_t *highs)
{
    const vector above = KEY_WORDS == 1 ? _mm256_cmpgt_epi32(as_signed(keys), as_signed(pivot))
                                        : _mm256_cmpgt_epi64(as_signed(keys), as_signed(pivot));
    unsigned words = (unsigned)_mm256_movemask_ps((__m256)above);
    if (count < LANES)
        words &= (1U << count * KEY_WORDS) - 1;
    return moved_to_back(keys, words, highs);
}

INLINE bool any(vector bits)
{
    return !_mm256_testz_si256(bits, bits);
}

/* A true comparison gives -1. */
INLINE vector count_equal(vector counts, vector keys, vector value)
{
    return KEY_WORDS == 1 ? _mm256_sub_epi32(counts, equal(keys, value))
                          : _mm256_sub_epi64(counts, equal(keys, value));
}

INLINE vector replaced(vector keys, vector value, vector by)
{
    return _mm256_blendv_epi8(keys, by, equal(keys, value));
}

INLINE vector without(vector keys, vector value, size_t *count)
{
    size_t dropped;
    keys = moved_to_back(keys, (unsigned)_mm256_movemask_ps((__m256)equal(keys, value)), &dropped);
    *count = LANES - dropped;
    return keys;
}
