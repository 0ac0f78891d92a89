/* results.csv and crossovers.csv. */
#include "fixture.h"

#include "report/report.h"

#include <math.h>
#include <unistd.h>

static double with_gaps(const situation *at, be_record *record)
{
    if (at->entrant->backend == BE_OPENMP && at->size == 2000) {
        record->status = BE_STATUS_ERROR;
        record->cause.text = "=cmd(\"x\"), again";
    }
    return at->entrant->backend == BE_OPENMP && at->size == 4000 ? (double)NAN
                                                                 : usual_costs(at, record);
}

static void results_have_a_row_for_each_cell_seen(void **state)
{
    fixture *const f = *state;
    f->benchmark.passes = 1;
    add_sizes(f, 1000, 4000, 2);
    add_problem(f, "keys=u32");
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "openmp", BE_TIMING_HOST, "threads=2");
    measure(f, with_gaps);
    report(f);
    assert_string_equal(
        read_file(f, "results.csv"),
        "benchmark,params,size,variant,backend,timing,status,samples,median_s,low_s,high_s,"
        "throughput,unit,speedup,note,cache,fits_cache,baseline,file,speedup_low,speedup_high,"
        "winner,margin,doubts,cores\n"
        "sort,keys=u32,1000,serial,serial,host,ok,1,1e-05,,,1e+08,keys/s,1,,warm,no,serial,,,,,,,\n"
        "sort,keys=u32 "
        "threads=2,1000,openmp,openmp,host,ok,1,2.5e-05,,,4e+07,keys/"
        "s,0.4,,warm,no,serial,,,,serial,estimate,,\n"
        "sort,keys=u32,2000,serial,serial,host,ok,1,2e-05,,,1e+08,keys/s,1,,warm,no,serial,,,,,,,\n"
        "sort,keys=u32 threads=2,2000,openmp,openmp,host,error,0,,,,,,,"
        "\"'=cmd(\"\"x\"\"), again\",warm,,,,,,,,,\n"
        "sort,keys=u32,4000,serial,serial,host,ok,1,4e-05,,,1e+08,keys/"
        "s,1,,warm,no,serial,,,,,,,\n");
}

static void a_size_that_a_file_set_is_named_after_it(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 100, 10000, 100);
    f->benchmark.sizes[0].file =
        (be_value){.name = "image", .text = "/in/thumbnail.pgm", .hash = "01"};
    f->benchmark.sizes[1].file = (be_value){.name = "image", .text = "/in/a, b.pgm", .hash = "02"};
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    measure(f, usual_costs);
    report(f);
    assert_contains(read_file(f, "results.csv"), ",serial,/in/thumbnail.pgm,,,,,,\nsort,,10000,");
    assert_contains(read_file(f, "results.csv"), ",serial,\"/in/a, b.pgm\",,,,,,\n");
    assert_contains(f->printed, "thumbnail.pgm     100  ");
    assert_contains(f->printed, "a, b.pgm  10,000  ");
}

static void crossovers_begin_with_the_headlines(void **state)
{
    fixture *const f = *state;
    f->benchmark.name = "@sort";
    f->benchmark.rate = BE_FLOPS_PER_S;
    add_sizes(f, 1250, 80000, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_gpu_variant(f, "cuda");
    measure(f, usual_costs);
    report(f);
    const char *const rows = read_file(f, "crossovers.csv");
    assert_contains(
        rows, "benchmark,params,variant,timing,baseline,verdict,size,low,high,pattern,doubts\n"
              "'@sort,,best-gpu,pageable,best-cpu,overtakes,10000,9");
    assert_contains(rows, "\n'@sort,,cuda,kernel,serial,always,,,,faster,\n");
    assert_int_equal(occurrences(rows, "\n"), 1 + 4 + 4);
    assert_contains(read_file(f, "results.csv"), ",2e+08,FLOP/s,");
}

static void a_headline_against_the_baseline_has_one_row(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 1000, 64000, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "openmp", BE_TIMING_HOST, "");
    measure(f, usual_costs);
    report(f);
    assert_int_equal(occurrences(read_file(f, "crossovers.csv"), "sort,,openmp,host,serial,"), 1);
}

static void a_full_disk_is_an_error(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 1000, 1000, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    measure(f, usual_costs);
    assert_int_equal(symlink("/dev/full", path_in(f, "results.csv")), 0);
    FILE *const out = tmpfile();
    be_error error;
    assert_false(be_report_runs(&f->run, 1, f->folder, out, (be_report_style){0}, &error));
    fclose(out);
    assert_contains(error.text, "results.csv: No space left");
}

static void a_tuning_at_its_default_keeps_its_own_crossover(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 1000, 64000, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "openmp", BE_TIMING_HOST, "chunk=1");
    add_entrant(f, "openmp", BE_TIMING_HOST, "chunk=2");
    f->benchmark.entrants[1].tuning.items->is_default = true;
    measure(f, usual_costs);
    report(f);
    const char *const rows = read_file(f, "crossovers.csv");
    assert_contains(rows, "sort,,openmp,host,serial,overtakes,");
    assert_contains(rows, "sort,chunk=1,openmp,host,serial,overtakes,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_tuning_at_its_default_keeps_its_own_crossover),
        FIXTURE_TEST(results_have_a_row_for_each_cell_seen),
        FIXTURE_TEST(a_size_that_a_file_set_is_named_after_it),
        FIXTURE_TEST(crossovers_begin_with_the_headlines),
        FIXTURE_TEST(a_headline_against_the_baseline_has_one_row),
        FIXTURE_TEST(a_full_disk_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
