#include "fixture.h"

void assert_near_at(double value, double expected, double share, const char *file, int line)
{
    if (!(fabs(value - expected) <= share * fabs(expected)))
        fail_msg("%s:%d: %.9g is not within %g of %.9g", file, line, value, share, expected);
}

int open_run(void **state)
{
    be_arena arena = {0};
    be_run *const run = BE_NEW(&arena, be_run, 1);
    run->arena = BE_NEW(&arena, be_arena, 1);
    *run->arena = arena;
    static be_card card = {.name = "a GPU"};
    run->machine = (be_machine){.cpu = "a CPU", .cards = &card, .card_count = 1, .threads = 2};
    *state = run;
    return 0;
}

int close_run(void **state)
{
    be_arena arena = *((be_run *)*state)->arena;
    be_arena_free(&arena);
    return 0;
}

static be_benchmark *last_benchmark(be_run *run)
{
    return &run->plan.benchmarks[run->plan.benchmark_count - 1];
}

void add_size(be_run *run, uint64_t size)
{
    be_benchmark *const benchmark = last_benchmark(run);
    BE_PUSH(run->arena, benchmark->sizes, benchmark->size_count)->size = size;
}

be_benchmark *add_benchmark(be_run *run, uint64_t smallest, uint64_t largest)
{
    *BE_PUSH(run->arena, run->plan.benchmarks, run->plan.benchmark_count) =
        (be_benchmark){.name = "test",
                       .size_name = "keys",
                       .problems = BE_NEW(run->arena, be_problem, 1),
                       .problem_count = 1,
                       .baseline = "serial",
                       .passes = 12,
                       .max_time = 1,
                       .timeout = 60,
                       .refine = true};
    last_benchmark(run)->problems->values.label = "";
    for (uint64_t size = smallest; size <= largest; size *= 2)
        add_size(run, size);
    return last_benchmark(run);
}

be_entrant *add_entrant(be_run *run, const char *variant, be_timing timing)
{
    be_benchmark *const benchmark = last_benchmark(run);
    const be_backend on_cpu = strstr(variant, "openmp") == variant ? BE_OPENMP : BE_SERIAL;
    be_entrant *const entrant = BE_PUSH(run->arena, benchmark->entrants, benchmark->entrant_count);
    *entrant = (be_entrant){.variant = variant,
                            .backend = timing == BE_TIMING_HOST ? on_cpu : BE_CUDA,
                            .timing = timing,
                            .tuning.label = ""};
    benchmark->problems->unsupported = BE_NEW(run->arena, const char *, benchmark->entrant_count);
    return entrant;
}

void add_gpu_entrants(be_run *run, const char *variant)
{
    for (int timing = BE_TIMING_KERNEL; timing <= BE_TIMING_PAGEABLE; timing++)
        if (be_timings[timing].by_default)
            add_entrant(run, variant, (be_timing)timing);
}

/* Twelve uniform numbers sum to nearly a normal one, with a deviation of 1. */
double noise(uint64_t *seed, double deviation)
{
    *seed = be_random(*seed, 0);
    double sum = -6;
    for (uint64_t i = 0; i < 12; i++)
        sum += be_uniform(*seed, i);
    return exp(deviation * sum);
}
