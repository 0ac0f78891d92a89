/* Makes the inputs. Each key is a function of the seed and its index alone: the order gives a
 * fraction of the key range, in units of 2^-64, and the key type turns that into a key. */
#include "cpu.h"

enum { FEW_KEYS = 16, STRAY_BITS = 20 };

static const uint64_t half = UINT64_C(1) << 63;

typedef struct recipe {
    sort_order order;
    uint64_t seed;
    uint64_t count;
    uint64_t step; /* the fraction that one key of a sorted input has to itself */
    uint64_t max_key;
    bool centred;  /* zero lies in the middle of the range */
    uint64_t bits; /* of the largest key */
} recipe;

static inline uint64_t part_of(uint64_t whole, uint64_t fraction)
{
    return (uint64_t)(__extension__(unsigned __int128) whole * fraction >> 64);
}

/* Halves a uniform key a random number of times, so that every magnitude is as common. */
static inline uint64_t skewed(const recipe *input, uint64_t fraction, uint64_t index)
{
    const uint64_t halvings = part_of(input->bits, be_random(~input->seed, index));
    const uint64_t zero = input->centred ? half : 0;
    return (fraction >> halvings) + (zero - (zero >> halvings));
}

static inline uint64_t one_of_few(const recipe *input, uint64_t random)
{
    return be_random(~input->seed, random % FEW_KEYS);
}

/* Moves one key in 2^16 by up to a millionth of the range. */
static inline uint64_t one_of_few_or_stray(const recipe *input, uint64_t random)
{
    const bool strays = random % (1U << STRAY_BITS) < FEW_KEYS;
    return one_of_few(input, random) ^ (strays ? random >> STRAY_BITS : 0);
}

static inline uint64_t fraction_at(const recipe *input, uint64_t index)
{
    const uint64_t random = be_random(input->seed, index);
    switch (input->order) {
    case SORT_SORTED:
        return index * input->step + part_of(input->step, random);
    case SORT_REVERSED:
        return (input->count - 1 - index) * input->step + part_of(input->step, random);
    case SORT_FEW:
        return one_of_few(input, random);
    case SORT_STRAYS:
        return one_of_few_or_stray(input, random);
    case SORT_EQUAL:
        return be_random(input->seed, 0);
    case SORT_SKEWED:
        return skewed(input, random, index);
    case SORT_UNIFORM:
        break;
    }
    return random;
}

static inline uint64_t key_64(const recipe *input, uint64_t fraction)
{
    return input->max_key ? part_of(input->max_key + 1, fraction) : fraction;
}

static inline uint32_t key_32(const recipe *input, uint64_t fraction)
{
    if (input->max_key)
        return (uint32_t)key_64(input, fraction);
    return (uint32_t)((input->centred ? fraction - half : fraction) >> 32);
}

static inline float key_real(const recipe *input, uint64_t fraction)
{
    if (input->max_key)
        return (float)(int64_t)(fraction >> 1) * 0x1p-63F * (float)input->max_key;
    return (float)(int64_t)(fraction - half) * 0x1p-63F;
}

void sort_fill(be_call *call)
{
    const sort_key_type type = sort_keys(call);
    const uint64_t max_key = (uint64_t)be_int(call, "max_key");
    const recipe input = {
        .order = (sort_order)be_int(call, "order"),
        .seed = call->seed,
        .count = call->size,
        .step = UINT64_MAX / call->size,
        .max_key = max_key,
        .centred = !max_key && (type == SORT_I32 || type == SORT_F32),
        .bits = max_key ? 64 - (uint64_t)__builtin_clzll(max_key) : 8 * sort_key_bytes(type),
    };
    void *keys = call->data[SORT_KEYS];
    uint32_t *values = sort_has_values(call) ? call->data[SORT_VALUES] : NULL;

#pragma omp parallel for firstprivate(input) if (input.count >= SORT_PARALLEL_KEYS)
    for (uint64_t i = 0; i < input.count; i++) {
        const uint64_t fraction = fraction_at(&input, i);
        if (type == SORT_U64)
            ((uint64_t *)keys)[i] = key_64(&input, fraction);
        else if (type == SORT_F32)
            ((float *)keys)[i] = key_real(&input, fraction);
        else
            ((uint32_t *)keys)[i] = key_32(&input, fraction);
        if (values)
            values[i] = (uint32_t)i;
    }
}
