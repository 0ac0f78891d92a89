/* Three more variants of the bundled sort, for u32 keys without values. The inputs, the check and
 * the other variants all come from that workload.
 *
 * Each is the classic radix sort, lowest byte first. For each byte: count the digits in each part
 * of the keys, turn the counts into places, and move each part's keys to theirs. */
#include <breakeven/plugin.h>

#include <omp.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, KEY_BITS = 32 };

be_hook lsd_cuda_describe;
be_hook lsd_cuda;

typedef size_t tally[DIGITS];

static void describe(be_call *call)
{
    be_scratch(call, BE_HOST, call->threads * sizeof(tally) + call->size * sizeof(uint32_t));
}

static void count(const uint32_t *keys, size_t begin, size_t end, int shift, tally counts)
{
    memset(counts, 0, sizeof(tally));
    for (size_t i = begin; i < end; i++)
        counts[keys[i] >> shift & (DIGITS - 1)]++;
}

static void counts_to_places(tally *tallies, size_t parts)
{
    size_t place = 0;
    for (size_t digit = 0; digit < DIGITS; digit++)
        for (size_t part = 0; part < parts; part++) {
            const size_t keys = tallies[part][digit];
            tallies[part][digit] = place;
            place += keys;
        }
}

static void move(const uint32_t *from, size_t begin, size_t end, int shift, tally places,
                 uint32_t *to)
{
    for (size_t i = begin; i < end; i++)
        to[places[from[i] >> shift & (DIGITS - 1)]++] = from[i];
}

/* Every thread of a team calls this. Outside a parallel region, the team has one thread. */
static void sort_as_team(uint32_t *from, uint32_t *to, size_t size, tally *tallies)
{
    const size_t part = (size_t)omp_get_thread_num(), parts = (size_t)omp_get_num_threads();
    const size_t begin = size * part / parts, end = size * (part + 1) / parts;
    for (int shift = 0; shift < KEY_BITS; shift += DIGIT_BITS) {
        count(from, begin, end, shift, tallies[part]);
#pragma omp barrier
#pragma omp single
        counts_to_places(tallies, parts);
        move(from, begin, end, shift, tallies[part], to);
#pragma omp barrier
        uint32_t *const spare = from; /* four swaps leave the keys where they began */
        from = to;
        to = spare;
    }
}

static void serial(be_call *call)
{
    tally *tallies = call->host_scratch;
    sort_as_team(be_data(call, "keys"), (uint32_t *)(tallies + call->threads), call->size, tallies);
}

static void openmp(be_call *call)
{
#pragma omp parallel
    serial(call);
}

static const be_variant variants[] = {
    {.name = "lsd-serial",
     .backend = BE_SERIAL,
     .run = serial,
     .help = "one part",
     .describe = describe},
    {.name = "lsd-openmp",
     .backend = BE_OPENMP,
     .run = openmp,
     .help = "a part for each thread",
     .describe = describe},
    {.name = "lsd-cuda",
     .backend = BE_CUDA,
     .run = BE_IF_CUDA(lsd_cuda),
     .help = "a part for each warp",
     .describe = BE_IF_CUDA(lsd_cuda_describe)},
};

/* `keys` and `pairs` are left out of `supports`, so only their defaults reach this code. */
BE_PLUGIN(.name = "lsd", .help = "Example: a radix sort of your own, beside the bundled ones",
          .extends = "sort", .supports = "order=* max_key=* key_file=*", BE_VARIANTS(variants))
