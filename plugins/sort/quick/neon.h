/* The quicksort's operations in NEON, for 32-bit keys. network.h, partition.h and tally.h say what
 * each must do. Every AArch64 processor has these instructions. */
#include <arm_neon.h>

#define TARGET
#define INLINE static inline __attribute__((always_inline))

typedef uint32x4_t vector;

enum { IS_SIGNED = (quick_key)-1 < 1, KEY_WORDS = 1, LANES = 4, ROW_BITS = 5 };

INLINE vector load(const quick_key *from)
{
    return vld1q_u32((const uint32_t *)from);
}

INLINE void store(quick_key *to, vector keys)
{
    vst1q_u32((uint32_t *)to, keys);
}

INLINE vector splat(quick_key key)
{
    return vdupq_n_u32((uint32_t)key);
}

INLINE vector comparable(vector keys)
{
    return keys;
}

INLINE void set_both(vector *a, vector *b, vector new_a, vector new_b)
{
    *a = new_a;
    *b = new_b;
}

INLINE void order(vector *a, vector *b)
{
    if (IS_SIGNED)
        set_both(a, b, (vector)vminq_s32((int32x4_t)*a, (int32x4_t)*b),
                 (vector)vmaxq_s32((int32x4_t)*a, (int32x4_t)*b));
    else
        set_both(a, b, vminq_u32(*a, *b), vmaxq_u32(*a, *b));
}

INLINE void zip(vector *a, vector *b, unsigned group)
{
    if (group == LANES)
        set_both(a, b, vzip1q_u32(*a, *b), vzip2q_u32(*a, *b));
    else
        set_both(a, b, vtrn1q_u32(*a, *b), vtrn2q_u32(*a, *b));
}

INLINE void fold(vector *a, vector *b, unsigned group)
{
    if (group == LANES) {
        const uint64x2_t a_halves = vreinterpretq_u64_u32(*a), b_halves = vreinterpretq_u64_u32(*b);
        set_both(a, b, vreinterpretq_u32_u64(vzip1q_u64(a_halves, b_halves)),
                 vreinterpretq_u32_u64(vzip2q_u64(b_halves, a_halves)));
    }
    *b = vrev64q_u32(*b);
}

/* For each mask of lanes, the order of bytes that puts the unmarked lanes before the marked. */
#define BYTES_OF(lane) (0x03020100U + 0x04040404U * (lane))
#define ORDER(a, b, c, d) BYTES_OF(a), BYTES_OF(b), BYTES_OF(c), BYTES_OF(d)
static _Alignas(vector) const uint32_t byte_orders[LANES << LANES] = {
    ORDER(0, 1, 2, 3), ORDER(1, 2, 3, 0), ORDER(0, 2, 3, 1), ORDER(2, 3, 0, 1),
    ORDER(0, 1, 3, 2), ORDER(1, 3, 0, 2), ORDER(0, 3, 1, 2), ORDER(3, 0, 1, 2),
    ORDER(0, 1, 2, 3), ORDER(1, 2, 0, 3), ORDER(0, 2, 1, 3), ORDER(2, 0, 1, 3),
    ORDER(0, 1, 2, 3), ORDER(1, 0, 2, 3), ORDER(0, 1, 2, 3), ORDER(0, 1, 2, 3)};

/* NEON cannot gather a comparison into a mask of bits, nor count the bits of an integer. One sum
 * does both: each lane to move adds its own bit and a sixteen. Lanes 0 and 2 give 17 + 20 = 2 * 16
 * + 5, which is two lanes and the mask 0101. */
INLINE vector moved_to_back(vector keys, vector which, size_t *moved)
{
    enum { MASKS = 1 << LANES };
    const vector weights = {MASKS + 1, MASKS + 2, MASKS + 4, MASKS + 8};
    const size_t sum = vaddvq_u32(which & weights);
    const vector bytes = vld1q_u32(byte_orders + sum % MASKS * LANES);
    *moved = sum / MASKS;
    return vreinterpretq_u32_u8(
        vqtbl1q_u8(vreinterpretq_u8_u32(keys), vreinterpretq_u8_u32(bytes)));
}

INLINE vector parted(vector keys, unsigned count, vector pivot, size_t *highs)
{
    const vector lanes = {0, 1, 2, 3};
    vector above =
        IS_SIGNED ? vcgtq_s32((int32x4_t)keys, (int32x4_t)pivot) : vcgtq_u32(keys, pivot);
    if (count < LANES)
        above &= vcltq_u32(lanes, vdupq_n_u32(count));
    return moved_to_back(keys, above, highs);
}

INLINE bool any(vector bits)
{
    return vmaxvq_u32(bits) != 0;
}

/* A true comparison gives -1. */
INLINE vector count_equal(vector counts, vector keys, vector value)
{
    return counts - vceqq_u32(keys, value);
}

INLINE vector replaced(vector keys, vector value, vector by)
{
    return vbslq_u32(vceqq_u32(keys, value), by, keys);
}

INLINE vector without(vector keys, vector value, size_t *count)
{
    size_t dropped;
    keys = moved_to_back(keys, vceqq_u32(keys, value), &dropped);
    *count = LANES - dropped;
    return keys;
}
