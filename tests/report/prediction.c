/* The model of copies, on a link with round figures. Each way, a pinned copy takes 5 us and then
 * moves 20 GB/s. A pageable one takes 10 us and moves 5 GB/s. */
#include "fixture.h"

#include "analysis/copies.h"
#include "analysis/placement.h"
#include "analysis/prediction.h"

#include <math.h>

enum { SERIAL, KERNEL, RESIDENT, PINNED, PAGEABLE };
enum { LAST_POINT = 5 }; /* a hundred million keys, of 4 bytes each */

static const double resident_seconds = 20e-6;

static double one_copy(be_timing timing, double bytes)
{
    return timing == BE_TIMING_PAGEABLE ? 10e-6 + bytes / 5e9 : 5e-6 + bytes / 20e9;
}

static double in_place(const situation *at, be_record *record)
{
    const double bytes = 4 * at->size;
    record->work.upload_bytes = record->work.download_bytes = record->work.working_set = bytes;
    if (!be_entrant_on_gpu(at->entrant))
        return 2e-9 * at->size;
    const be_timing timing = at->entrant->timing;
    return resident_seconds + (be_timings[timing].copies ? 2 * one_copy(timing, bytes) : 0);
}

static be_link link_of(fixture *f, be_timing timing, double rate)
{
    be_link link = {.up_bytes = rate, .down_bytes = rate};
    for (uint64_t bytes = 256; bytes <= 1 << 26; bytes *= 4) {
        const double seconds = one_copy(timing, (double)bytes);
        *BE_PUSH(&f->arena, link.alone.times, link.alone.count) =
            (be_copy_time){bytes, seconds, seconds};
    }
    return link;
}

static void measure_link(fixture *f, model *cost)
{
    f->run.machine.cards->ceilings = (be_ceilings){.gpu.memory_bytes = 1e12,
                                                   .pinned = link_of(f, BE_TIMING_PINNED, 20e9),
                                                   .pageable = link_of(f, BE_TIMING_PAGEABLE, 5e9)};
    add_sizes(f, 1000, 100000000, 10);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_gpu_variant(f, "cuda");
    measure(f, cost);
}

static void predict(fixture *f, double speed, uint32_t calls)
{
    be_error error;
    measure_link(f, in_place);
    f->benchmark.link = (be_what_if){speed, calls};
    assert_true(be_predict(&f->run, &error));
}

static void assert_time(const fixture *f, size_t point, size_t entrant, double expected)
{
    const double seconds = be_time_of(f->run.sweeps, point, entrant).value;
    if (!(fabs(seconds / expected - 1) < 0.005))
        fail_msg("%g s, where %g s was expected", seconds, expected);
}

static void the_runs_own_speed_changes_nothing(void **state)
{
    fixture *const f = *state;
    predict(f, 20e9, 0);
    assert_time(f, 0, PINNED, 30.4e-6);
    assert_time(f, LAST_POINT, PAGEABLE, 160e-3);
}

static void a_slow_link_sets_the_pace_of_every_copy(void **state)
{
    fixture *const f = *state;
    predict(f, 1e9, 0);
    assert_time(f, 0, PINNED, 38e-6);
    assert_time(f, LAST_POINT, PINNED, 0.8);
    assert_time(f, LAST_POINT, PAGEABLE, 0.8);
    assert_time(f, LAST_POINT, RESIDENT, resident_seconds);
    assert_time(f, LAST_POINT, SERIAL, 0.2);
    assert_int_equal(be_place(&f->run, f->run.sweeps, LAST_POINT, PINNED).reach, BE_UNPLACED);
}

static void a_fast_link_helps_neither_latency_nor_the_cpus_part(void **state)
{
    fixture *const f = *state;
    predict(f, 200e9, 0);
    assert_time(f, 0, PINNED, 30.04e-6);
    assert_time(f, LAST_POINT, PINNED, 4.03e-3);
    assert_time(f, LAST_POINT, PAGEABLE, 160e-3);
}

static void calls_share_one_round_trip(void **state)
{
    fixture *const f = *state;
    predict(f, 1e9, 10);
    assert_time(f, 0, PINNED, resident_seconds + 1.8e-6);
    assert_time(f, LAST_POINT, PAGEABLE, 0.08);
}

static void a_variant_with_no_resident_time_is_left_out(void **state)
{
    fixture *const f = *state;
    add_entrant(f, "overlapped", BE_TIMING_PINNED, "");
    predict(f, 1e9, 0);
    report(f);
    assert_contains(read_file(f, "results.csv"), "overlapped,cuda,pinned,skipped");
    assert_contains(f->printed, "cannot be predicted");
}

static void each_buffer_pays_for_its_own_copy(void **state)
{
    fixture *const f = *state;
    measure_link(f, in_place);
    const be_ceilings *const ceilings = &f->run.machine.cards->ceilings;
    f->run.sweeps->points->cells[PINNED].uploads = (be_buffer_sizes){(uint64_t[]){1000, 3000}, 2};
    const be_copy_times copies = be_model_copies(ceilings, f->run.sweeps, 0, PINNED);
    assert_true(fabs(1e6 * copies.up - 10.2) < 0.01);
    assert_true(fabs(1e6 * copies.down - 5.2) < 0.01);
}

static double with_one_slow_size(const situation *at, be_record *record)
{
    const bool is_slow = at->entrant->timing == BE_TIMING_PAGEABLE && at->size == 10000;
    return in_place(at, record) * (is_slow ? 2 : 1);
}

static void the_curves_are_tested_against_the_run(void **state)
{
    fixture *const f = *state;
    measure_link(f, with_one_slow_size);
    report(f);
    assert_contains(f->printed, "pinned: 6 of 6 predictions are within 20%");
    assert_contains(
        f->printed,
        "pageable: 5 of 6 predictions are within 20%; the worst is off by -50%, at 10,000 keys");
    assert_non_null(read_file(f, "charts/sort-copies.dat"));
}

static double timed_apart(const situation *at, be_record *record)
{
    record->upload_seconds = 3e-3;
    record->download_seconds = 1e-3;
    return in_place(at, record);
}

static void the_breakdown_follows_the_copies_own_times(void **state)
{
    fixture *const f = *state;
    measure_link(f, timed_apart);
    be_breakdown parts;
    assert_true(be_break_down(&f->run, f->run.sweeps, LAST_POINT, PINNED, &parts));
    assert_true(parts.timed_apart);
    assert_true(fabs(parts.upload / parts.download - 3) < 1e-3);
}

static void staged_has_a_ceiling_of_its_own(void **state)
{
    fixture *const f = *state;
    add_entrant(f, "cuda", BE_TIMING_STAGED, "");
    measure_link(f, in_place);
    assert_true(fabs(be_place(&f->run, f->run.sweeps, LAST_POINT, 0).share.value - 1) < 0.01);
    f->run.machine.cards->ceilings.staged = (be_link){.up_bytes = 25e9, .down_bytes = 25e9};
    assert_true(fabs(be_place(&f->run, f->run.sweeps, LAST_POINT, 0).share.value - 0.8) < 0.01);
}

static void a_bare_chart_is_marked_too(void **state)
{
    fixture *const f = *state;
    predict(f, 12e9, 10);
    f->benchmark.chart.title = f->benchmark.chart.footer = BE_HIDDEN;
    report(f);
    assert_contains(read_file(f, "charts/sort-headline.gp"),
                    "Predicted for a link of 12 GB/s and 10 calls");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_runs_own_speed_changes_nothing),
        FIXTURE_TEST(a_slow_link_sets_the_pace_of_every_copy),
        FIXTURE_TEST(a_fast_link_helps_neither_latency_nor_the_cpus_part),
        FIXTURE_TEST(calls_share_one_round_trip),
        FIXTURE_TEST(a_variant_with_no_resident_time_is_left_out),
        FIXTURE_TEST(each_buffer_pays_for_its_own_copy),
        FIXTURE_TEST(the_curves_are_tested_against_the_run),
        FIXTURE_TEST(the_breakdown_follows_the_copies_own_times),
        FIXTURE_TEST(staged_has_a_ceiling_of_its_own),
        FIXTURE_TEST(a_bare_chart_is_marked_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
