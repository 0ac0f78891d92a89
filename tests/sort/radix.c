/* The CPU sorts against the reference, at its thresholds and on keys that no `order` makes. */
#include "point.h"

#include "radix/radix.h"

#include <omp.h>

/* Gives the top bits of a key. */
typedef uint64_t pattern(uint64_t index, uint64_t count);

static uint64_t uniform(uint64_t index, uint64_t count)
{
    return be_random(count, index);
}

/* Two outliers stretch the first digit over nothing. */
static uint64_t cluster(uint64_t index, uint64_t count)
{
    if (index < 2)
        return index ? 0 : UINT64_MAX;
    return (UINT64_C(1) << 62) + (uniform(index, count) >> 20);
}

/* Clusters within clusters, as deep as the key is wide. */
static uint64_t nested(uint64_t index, uint64_t count)
{
    return UINT64_C(0x5555555555555555) ^ (UINT64_MAX >> uniform(index, count) % 64);
}

static uint64_t long_tail(uint64_t index, uint64_t count)
{
    return uniform(index, count) >> uniform(index, 0) % 64;
}

/* The largest key is also what pads a sorting network. */
static uint64_t extremes(uint64_t index, uint64_t count)
{
    return (uniform(index, count) % 5 - 2) << 32 | UINT32_MAX;
}

/* For signed keys, the largest lies next to the smallest. */
static uint64_t signed_extremes(uint64_t index, uint64_t count)
{
    return extremes(index, count) ^ UINT64_C(1) << 63;
}

/* By their bits. Read as integers or floats, they rise only in stretches. */
static uint64_t rising(uint64_t index, uint64_t count)
{
    return index * (UINT64_MAX / count);
}

/* From a large negative float, through the small ones, to a large positive one. */
static uint64_t rising_floats(uint64_t index, uint64_t count)
{
    const uint64_t step = (UINT64_C(1) << 63) / count, half = count / 2;
    return index < half ? (UINT64_C(1) << 63) + (half - index) * step : (index - half) * step;
}

static uint64_t falling_floats(uint64_t index, uint64_t count)
{
    return rising_floats(count - 1 - index, count);
}

static uint64_t equal_but_the_last(uint64_t index, uint64_t count)
{
    return index + 1 < count ? UINT64_C(3) << 60 : UINT64_C(1) << 60;
}

/* The one descent lies just where two threads' shares meet. */
static uint64_t two_runs(uint64_t index, uint64_t count)
{
    return (index < count / 2 ? index + count : index) << 32;
}

/* A sample shows a few values, and misses the rest. */
static uint64_t few_and_strays(uint64_t index, uint64_t count)
{
    return uniform(index % 701 == 700 ? index : uniform(index, 0) % 3, count);
}

/* The strays all lie at the end, in the last whole blocks and in the odd keys after them. */
static uint64_t late_strays(uint64_t index, uint64_t count)
{
    return uniform(index > count - count / 100 ? index : index % 2, count);
}

/* The count begins by gathering strays from every block, and later stops expecting them. */
static uint64_t early_strays(uint64_t index, uint64_t count)
{
    return uniform(index <= count / 1000 ? index + 2 : uniform(index, 0) % 3 == 1, count);
}

/* One value has half of the keys. Its strays are like that too, and so are theirs. */
static uint64_t halving_odds(uint64_t index, uint64_t count)
{
    return uniform((uint64_t)__builtin_ctzll(uniform(index, count) | UINT64_C(1) << 20), 0);
}

/* The most common value is the lowest, and it is not the median. */
static uint64_t common_zero(uint64_t index, uint64_t count)
{
    const uint64_t key = uniform(index, count) % 5 < 2 ? 0 : 1 + halving_odds(index, count) % 99;
    return key << 32 | key;
}

static uint64_t one_and_strays(uint64_t index, uint64_t count)
{
    return uniform(uniform(index, 0) % 10 ? 0 : index, count);
}

/* The second value is too rare for a sample to show, and is only noticed on the way. */
static uint64_t rare_second(uint64_t index, uint64_t count)
{
    return uniform(index % 97 == 1, count);
}

/* Partitions soon narrow these to ranges whose every value is counted. */
static uint64_t neighbours(uint64_t index, uint64_t count)
{
    const uint64_t key = uniform(index, count) % 40;
    return key << 32 | key;
}

/* Mid-range, so that the first split seems even; nearly in order, so that its sizes are known. */
static uint64_t huddle(uint64_t index, uint64_t count)
{
    (void)count;
    return (UINT64_C(1) << 63) + ((index ^ 1) << 32);
}

/* Any real but NaN and -0, which become infinity and the smallest denormal. */
static uint32_t real_bits(uint32_t bits)
{
    const uint32_t magnitude = bits & INT32_MAX, infinity = 0x7f800000;
    if (magnitude > infinity)
        return bits - magnitude + infinity;
    return magnitude ? bits : 1;
}

static void write_keys(point *input, pattern *key_at)
{
    for (uint64_t i = 0; i < input->call.size; i++) {
        const uint64_t key = key_at(i, input->call.size);
        const uint32_t top = (uint32_t)(key >> 32);
        if (input->keys == SORT_U64)
            ((uint64_t *)input->data[SORT_KEYS])[i] = key;
        else
            ((uint32_t *)input->data[SORT_KEYS])[i] =
                input->keys == SORT_F32 ? real_bits(top) : top;
        ((uint32_t *)input->data[SORT_VALUES])[i] = (uint32_t)i;
    }
}

/* A way to sort: as the `openmp` variant does, or on one thread with a quicksort of our choosing.
 */
typedef struct way {
    const char *name;
    int threads;
    bool forced;
    const quicksort *narrow, *wide;
} way;

static void sort_by(way how, point *input)
{
    input->call.threads = (uint64_t)how.threads;
    omp_set_num_threads(how.threads);
    sort_openmp_describe(&input->call);
    if (!how.forced) {
        sort_openmp(&input->call);
        return;
    }
    radix_job job = radix_job_of(&input->call, 1);
    job.quick = input->keys == SORT_U64 ? how.wide : how.narrow;
    radix_sort_alone(&job);
}

static void assert_agrees(way how, pattern *key_at, const point *expected)
{
    const size_t count = expected->call.size;
    point actual = {.call.size = count, .keys = expected->keys, .pairs = expected->pairs};
    point_open(&actual);
    write_keys(&actual, key_at);
    sort_by(how, &actual);
    if (memcmp(actual.data[SORT_KEYS], expected->data[SORT_KEYS],
               count * sort_key_bytes(actual.keys)) != 0 ||
        memcmp(actual.data[SORT_VALUES], expected->data[SORT_VALUES], count * sizeof(uint32_t)) !=
            0)
        fail_msg("%s: %zu keys of type %d, pairs %d", how.name, count, actual.keys, actual.pairs);
    point_close(&actual);
}

static void assert_sorts(pattern *key_at, size_t count, sort_key_type keys, bool pairs)
{
    point expected = {.call.size = count, .keys = keys, .pairs = pairs};
    point_open(&expected);
    write_keys(&expected, key_at);
    sort_reference(&expected.call);

    assert_agrees((way){.name = "one thread", .threads = 1}, key_at, &expected);
    assert_agrees((way){.name = "two threads", .threads = 2}, key_at, &expected);
    assert_agrees((way){.name = "seven threads", .threads = 7}, key_at, &expected);
    if (!pairs)
        assert_agrees((way){"no vectors", 1, true, NULL, NULL}, key_at, &expected);
#ifdef __x86_64__
    if (!pairs && __builtin_cpu_supports("avx512f")) /* which the others have used */
        assert_agrees((way){"AVX2", 1, true, &quick_avx2_32, &quick_avx2_64}, key_at, &expected);
#endif
    point_close(&expected);
}

static void assert_sorts_every_type(pattern *key_at, size_t count)
{
    for (sort_key_type keys = SORT_U32; keys <= SORT_F32; keys++) {
        assert_sorts(key_at, count, keys, false);
        assert_sorts(key_at, count, keys, true);
    }
}

/* Every height of network and every remainder of a vector, then on past the in-place threshold. */
static void every_small_size(void **state)
{
    (void)state;
    for (size_t count = 1; count < 2500; count += count < 300 ? 1 : 53) {
        assert_sorts(uniform, count, SORT_U32, false);
        assert_sorts(uniform, count, SORT_U64, false);
        assert_sorts(uniform, count, SORT_F32, false);
        assert_sorts(long_tail, count, SORT_U64, true);
    }
}

static void awkward_keys(void **state)
{
    (void)state;
    pattern *const patterns[] = {
        uniform,         cluster,        nested,        long_tail,      extremes,
        signed_extremes, rising,         rising_floats, falling_floats, equal_but_the_last,
        two_runs,        few_and_strays, late_strays,   early_strays,   halving_odds,
        common_zero,     one_and_strays, rare_second,   neighbours};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        assert_sorts_every_type(patterns[i], 777);
        assert_sorts_every_type(patterns[i], RADIX_FINISH_KEYS + 1);
    }
}

/* The high side of the first split just overfills a network of 64, 128, 256 or 512 keys. Guessed
 * pivots then miss it until the depth is reached from which they halve the range. */
static void guesses_run_out(void **state)
{
    (void)state;
    const size_t counts[] = {125, 269, 550, 1100};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        assert_sorts(huddle, counts[i], SORT_U32, false);
        assert_sorts(huddle, counts[i], SORT_U64, false);
        assert_sorts(huddle, counts[i], SORT_I32, false);
    }
}

static void a_full_workspace(void **state)
{
    (void)state;
    assert_sorts(uniform, RADIX_FINISH_KEYS, SORT_U64, true);
}

/* The quicksort parts these in four, and the radix sort scatters them in batches. Each of two
 * threads also has more than one slice. */
static void beyond_the_caches(void **state)
{
    (void)state;
    assert_sorts(cluster, RADIX_STREAM_KEYS + 77, SORT_U32, false);
    assert_sorts(uniform, RADIX_STREAM_KEYS / 2 + 77, SORT_F32, false);
    assert_sorts(long_tail, RADIX_STREAM_KEYS / 4 + 77, SORT_U64, false);
    assert_sorts(long_tail, RADIX_STREAM_KEYS + 77, SORT_U64, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_size),  cmocka_unit_test(awkward_keys),
        cmocka_unit_test(guesses_run_out),   cmocka_unit_test(a_full_workspace),
        cmocka_unit_test(beyond_the_caches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
