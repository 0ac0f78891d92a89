/* What keys and parameters make of a benchmark. */
#include "planning.h"

#include <unistd.h>

static void defaults(void **state)
{
    (void)state;
    const be_benchmark sort = benchmark_of("[Sort]\nsizes = 1", "");
    assert_string_equal(sort.title, "Sort");
    assert_string_equal(sort.size_name, "keys");
    assert_string_equal(entrants_in(sort), "serial/host|openmp/host|cuda/kernel|cuda/resident|"
                                           "cuda/pinned|cuda/pageable");
    assert_string_equal(problems_in(sort), "");
    assert_int_equal(sort.problems[0].values.count, 3);
    assert_string_equal(sort.problems[0].values.items[1].text, "uniform");
    assert_string_equal(sort.entrants[2].tuning.items[0].text, "256");
    assert_string_equal(sort.baseline, "serial");
    assert_true(sort.passes == 12 && sort.max_time == 1 && sort.timeout == 60 && sort.seed == 1);
    assert_true(sort.pause == 0.4 && benchmark_of("[stream]", "passes.pause=0").pause == 0);
    assert_true(sort.refine && !sort.cold && sort.tolerance == 0 && !sort.headline_variant);
    assert_int_equal(sort.chart.formats, BE_CHART_PNG | BE_CHART_SVG);

    const be_benchmark stream = benchmark_of("[stream]", "");
    assert_string_equal(sizes_in(stream), "1024 2048 4096");
    assert_string_equal(entrants_in(stream), "plain/host|staged/pinned|staged/pageable");
    assert_string_equal(stream.baseline, "plain");
}

static void every_key_takes_effect(void **state)
{
    (void)state;
    const be_benchmark got = benchmark_of(
        "[mine]\nplugin = stream\npasses = 3\nmax_time = 250ms\ntimeout = 2min\nrefine = No\n"
        "cache = cold\ntolerance = 1e-4\nseed = 2^40\ndevice = 2\nbaseline = Staged\n"
        "headline = staged VS plain\ntimings = pinned\nchunk = 1Mi, 4Mi\nchart.formats = pdf\n"
        "chart.x = Chunk\nchart.series = streams\nchart.relative_to = chunk = 4Mi\n"
        "chart.font = DejaVu Sans",
        "");
    assert_true(got.passes == 3 && got.max_time == 0.25 && got.timeout == 120 && got.device == 2);
    assert_true(!got.refine && got.cold && got.tolerance == 1e-4 && got.seed == UINT64_C(1) << 40);
    assert_string_equal(got.baseline, "staged");
    assert_string_equal(got.headline_variant, "staged");
    assert_string_equal(got.headline_against, "plain");
    assert_int_equal(got.chart.formats, BE_CHART_PDF);
    assert_string_equal(got.chart.x, "chunk");
    assert_string_equal(got.chart.series, "streams");
    assert_string_equal(got.chart.relative_to, "chunk=4194304");
    assert_string_equal(got.chart.font, "DejaVu Sans");
}

static void lists_multiply_only_what_they_concern(void **state)
{
    (void)state;
    const be_benchmark sort =
        benchmark_of("[sort]\nsizes = 1\norder = few, uniform\nkeys = U64, u32\nblock = 128,256\n"
                     "threads = 1,2\ntimings = pageable, kernel",
                     "");
    assert_string_equal(problems_in(sort), "keys=u64 order=few|keys=u64 order=uniform|"
                                           "keys=u32 order=few|keys=u32 order=uniform");
    assert_string_equal(entrants_in(sort),
                        "serial/host|openmp threads=1/host|openmp threads=2/host|"
                        "cuda block=128/kernel|cuda block=128/pageable|"
                        "cuda block=256/kernel|cuda block=256/pageable");
    assert_true(sort.entrants[0].threads == 0 && sort.entrants[2].threads == 2);

    const char *const stream = "[stream]\nchunk = 1k\nstreams = 2\ntimings = kernel, pinned";
    assert_string_equal(entrants_in(benchmark_of(stream, "threads=1..2")),
                        "plain/host|staged streams=2 chunk=1000 threads=1/pinned|"
                        "staged streams=2 chunk=1000 threads=2/pinned");
    const be_entrant unswept = benchmark_of(stream, "threads=3").entrants[1];
    assert_string_equal(unswept.tuning.label, "streams=2 chunk=1000");
    assert_int_equal(unswept.threads, 3);
}

static void numbers_get_one_spelling(void **state)
{
    (void)state;
    assert_string_equal(problems_in(benchmark_of("[stream]\nshift = -1..1 +1, -2^40", "")),
                        "shift=-1|shift=0|shift=1|shift=-1099511627776");
    assert_string_equal(problems_in(benchmark_of("[stream]\ngain = .10, 1E-1,-2.50, 2^3", "")),
                        "gain=0.1|gain=-2.5|gain=8");
}

static void bad_values_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"streams = 0", "\"0\"|allowed range, 1..32"},
        {"streams = 8..64", "holds 64|1..32"},
        {"shift = 0..8", "0..8 +1"},
        {"gain = 11", "-10..10"},
        {"gain = 0,5", "decimal comma"},
        {"gain = 1.000,5", "decimal comma"},
        {"gain = nan", "not a number"},
        {"gain = 1..4", "not a number"},
        {"passes = 1,5", "one whole number"},
        {"passes = 0", "1..1000"},
        {"seed = -1", "0 or more"},
        {"timeout = 10", "needs a unit"},
        {"tolerance = 0", "above 0"},
        {"tolerance = 0,001", "above 0"},
        {"cache = clod", "did you mean \"cold\""},
        {"cache = warm, cold", "not both"},
        {"refine = maybe", "yes, no"},
        {"timings = pined", "did you mean \"pinned\""},
        {"timings = kernel", "\"staged\"|has only pinned, pageable"},
        {"variants = plain, plain", "twice"},
        {"baseline = serial", "plain, staged"},
        {"headline = staged", "vs"},
        {"headline = staged vs nobody", "\"nobody\""},
        {"chart.formats = jpg", "png, svg, pdf"},
        {"chart.x = stream", "did you mean \"streams\""},
        {"chart.series = gain\nchart.x = gain", "chart.x already"},
        {"chart.relative_to = streams=1", "values of streams|4"},
        {"expect = staged wins", "a line such as"},
        {"expect = staged beats plain", "one of its timings|pageable"},
        {"expect = staged kernel beats plain", "timings of staged"},
        {"expect = staged pinned beats nobody", "\"nobody\""},
        {"expect = staged pinned beats staged", "itself"},
        {"expect = staged pinned beats plain from 5,000", "a line such as"},
        {"expect = staged pinned beats plain from 0", "start at 1"},
        {"expect = staged pinned beats plain from 2^62", "nothing is checked"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        const char *const refusal =
            refusal_of(be_format(&world.arena, "[stream]\n%s", cases[i][0]), "");
        assert_mentions(refusal, cases[i][1]);
        assert_mentions(refusal, "test.ini, line 2");
    }
    assert_mentions(refusal_of("[sort]\nsizes = 1\nvariants = serial\nblock = 100", ""),
                    "line 4|32..1024 +32");
}

static void set_beats_section_beats_global(void **state)
{
    (void)state;
    const char *const config =
        "[global]\npasses = 2\nsizes = 1\nkeys = u64\n[sort]\npasses = 3\n[stream]";
    be_plan plan = plan_of(config, "");
    assert_true(plan.benchmarks[0].passes == 3 && plan.benchmarks[1].passes == 2);
    assert_string_equal(problems_in(plan.benchmarks[0]), "keys=u64");

    plan = plan_of(config, "passes=9 Passes=5 gain=2");
    assert_true(plan.benchmarks[0].passes == 5 && plan.benchmarks[1].passes == 5);
    assert_string_equal(problems_in(plan.benchmarks[1]), "gain=2");

    assert_mentions(refusal_of(config, "gian=2"), "--set gian=2|did you mean \"gain\"");
    assert_mentions(refusal_of(config, "passes=x"), "--set passes=x: \"x\"");
    assert_mentions(refusal_of(config, "=3"), "KEY=VALUE");
    assert_mentions(refusal_of("[global]\nkeys = u64\n[stream]", ""), "line 2|unknown key");
}

static void set_can_narrow_any_config_to_one_point(void **state)
{
    (void)state;
    const char *const config = "[stream]\nstreams = 1, 2\nbaseline = staged\nchart.x = streams\n"
                               "headline = staged vs plain\nchart.relative_to = streams=1";
    const be_benchmark cpu = benchmark_of(config, "variants=plain timings=host sizes=7");
    assert_string_equal(cpu.baseline, "plain");
    assert_true(!cpu.headline_variant && !cpu.chart.x && !cpu.chart.relative_to);
    assert_null(benchmark_of(config, "streams=2").chart.relative_to);
    assert_mentions(refusal_of(config, "variants=plain baseline=staged"), "--set baseline");
    assert_mentions(refusal_of("[stream]\nchart.width = wide", "variants=plain"), "in, cm, mm, pt");
    assert_true(plan_of(config, "Sizes=7").sizes_overridden);
    assert_false(plan_of(config, "streams=2").sizes_overridden);
}

static void only_needs_no_other_plugin(void **state)
{
    (void)state;
    const char *const config = "[global]\nwidth = 3\n[absent]\n[stream]";
    assert_string_equal(benchmark_of(config, "STREAM").name, "stream");
    assert_mentions(refusal_of(config, "steam"), "--only steam|\"stream\"|absent, stream");
    assert_int_equal(plan_of("[global]\nkeys = u64\n[sort]\n[stream]", "stream").benchmark_count,
                     1);
    assert_mentions(refusal_of("[global]\npases = 1\n[sort]\n[stream]", "stream"), "\"passes\"");
}

static void files_set_sizes(void **state)
{
    (void)state;
    const char *const first = fake_text(&world, "in/a, b#1;x:y.pgm", "one");
    const char *const second = fake_text(&world, "c ; d.pgm", "two");
    const be_benchmark blur = benchmark_of("[global]\nsizes = 5\n[blur]\n"
                                           "image = in/a, b#1;x:y.pgm ; a comment\n"
                                           "        \"in/../c ; d.pgm\"\n",
                                           "");
    assert_string_equal(sizes_in(blur), "0 0");
    assert_string_equal(blur.sizes[0].file.name, "image");
    assert_string_equal(blur.sizes[0].file.text, first);
    assert_string_equal(blur.sizes[1].file.text, second);
    assert_string_not_equal(blur.sizes[0].file.hash, blur.sizes[1].file.hash);
    assert_int_equal(blur.problems[0].values.count, 1);

    const be_benchmark generated = benchmark_of("[blur]\nsizes = 5\nimage =", "");
    assert_null(generated.sizes[0].file.name);
    assert_string_equal(generated.problems[0].values.items[0].text, "");
    assert_mentions(refusal_of("[blur]", ""), "needs \"sizes\"|or files");
    assert_mentions(refusal_of("[blur]\nimage = 'c ; d.pgm'\nsizes = 5", ""),
                    "line 3|set the sizes");
}

static void paths_start_at_the_config_or_the_command(void **state)
{
    (void)state;
    const char *const beside = fake_text(&world, "m", "beside");
    const char *const current = fake_text(&world, "user/m", "current");
    assert_int_equal(chdir(be_format(&world.arena, "%s/user", world.root)), 0);
    const be_benchmark blur = benchmark_of("[blur]\nsizes = 5\nmask = m", "image=m");
    assert_string_equal(problems_in(blur), "mask=m");
    assert_string_equal(blur.problems[0].values.items[0].text, beside);
    assert_string_equal(blur.sizes[0].file.text, current);
    assert_int_equal(chdir("/"), 0);

    assert_mentions(refusal_of("[blur]\nimage = m\n  gone", ""), "line 3|gone|No such file");
    assert_mentions(refusal_of("[blur]\nimage = m, m", ""), "one to a line");
    assert_mentions(refusal_of("[blur]\nimage = m\n  ./m", ""), "twice");
    assert_mentions(refusal_of("[blur]\nimage = user", ""), "not a regular file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(defaults),
                                       TEST(every_key_takes_effect),
                                       TEST(lists_multiply_only_what_they_concern),
                                       TEST(numbers_get_one_spelling),
                                       TEST(bad_values_are_refused),
                                       TEST(set_beats_section_beats_global),
                                       TEST(set_can_narrow_any_config_to_one_point),
                                       TEST(only_needs_no_other_plugin),
                                       TEST(files_set_sizes),
                                       TEST(paths_start_at_the_config_or_the_command)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
