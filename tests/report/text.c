/* What a report prints. */
#include "fixture.h"

#include "report/digits.h"
#include "report/words.h"

#include <math.h>

static void digits_follow_the_interval(void **state)
{
    (void)state;
    const double none = (double)NAN;
    assert_string_equal(be_time_label((be_estimate){43.617e-6, 43.57e-6, 43.66e-6, 12}).text,
                        "43.62 us");
    assert_string_equal(be_time_label((be_estimate){43.617e-6, 43.2e-6, 44e-6, 12}).text,
                        "43.6 us");
    assert_string_equal(be_time_label((be_estimate){43.617e-6, 40e-6, 47e-6, 12}).text, "44 us");
    assert_string_equal(be_time_label((be_estimate){999.7e-6, none, none, 1}).text, "1.0 ms");
    assert_string_equal(be_ratio_label((be_estimate){1136.4, 1100, 1170, 12}).text, "1,140x");
    assert_string_equal(be_ratio_label((be_estimate){0.00421, 0.003, 0.005, 12}).text, "0.0042x");
    assert_string_equal(be_spread_label((be_estimate){100, 99, 104, 12}).text, "±4%");
    assert_string_equal(be_spread_label((be_estimate){1, 0.9, 2000, 6}).text, "±>999%");
    assert_string_equal(be_duration_label(0.9997).text, "1 s");
}

static void the_headline_comes_first_and_names_both_sides(void **state)
{
    fixture *const f = *state;
    add_usual_field(f);
    measure(f, usual_costs);
    report(f);
    assert_contains(f->printed, "Best GPU against best CPU\n"
                                "  pageable: cuda overtakes openmp (host) at about 17,");
    assert_contains(f->printed, "cuda (pageable) overtakes at about 10,100 keys (interval ");
    assert_contains(f->printed,
                    "cuda (kernel) is faster at every size from 1,000 to 1,024,000 keys.");
    assert_contains(read_file(f, "report.html"), "pay off: never at 1,000 keys; after ");
    assert_contains(f->printed, "warm cache, and speedup over serial (host)");
    assert_contains(f->printed, "against the reference");
}

static void tables_fit_the_page(void **state)
{
    fixture *const f = *state;
    add_usual_field(f);
    for (int block = 32; block <= 1024; block *= 2)
        add_entrant(f, "tuned", BE_TIMING_KERNEL, be_format(&f->arena, "block=%d", block));
    measure(f, usual_costs);
    report(f);
    size_t width = 0;
    for (const char *at = f->printed; *at; at++) {
        width = *at == '\n' ? 0 : width + ((*at & 0xc0) != 0x80);
        assert_in_range(width, 0, 100);
    }
    assert_contains(f->printed, "tuned block=1024\n");
}

static void one_pass_gives_estimates(void **state)
{
    fixture *const f = *state;
    f->benchmark.passes = 1;
    add_usual_field(f);
    measure(f, usual_costs);
    report(f);
    assert_contains(f->printed, "at about 10,000 keys (estimate, no interval)");
    assert_lacks(f->printed, "±");
    assert_lacks(f->printed, "(interval");
}

static double without_a_gpu(const situation *at, be_record *record)
{
    if (at->entrant->backend == BE_CUDA) {
        record->status = BE_STATUS_SKIPPED;
        record->cause.text = "no CUDA driver";
    }
    return usual_costs(at, record);
}

static void a_missing_gpu_is_said_once(void **state)
{
    fixture *const f = *state;
    add_usual_field(f);
    add_gpu_variant(f, "cub");
    measure(f, without_a_gpu);
    report(f);
    assert_contains(f->printed,
                    "OpenMP against serial\n  host:     openmp overtakes serial at about 4,000");
    assert_int_equal(occurrences(f->printed, "no CUDA driver"), 1);
    assert_contains(f->printed, "in sort: cuda and cub at every size\n");
    assert_lacks(f->printed, "pageable");
}

static double with_trouble(const situation *at, be_record *record)
{
    if (at->entrant->backend == BE_OPENMP && at->size == 8000) {
        record->status = BE_STATUS_WRONG;
        record->cause.text = "keys[3] is 5, not 7";
        return 777e-9;
    }
    if (at->entrant->backend == BE_SERIAL && at->size > 100000) {
        record->status = BE_STATUS_SKIPPED;
        record->cause.text = at->size > 500000 ? "would take 1.2 s" : "would take 300 ms";
    }
    if (at->entrant->backend == BE_CUDA)
        record->cause.text = "uses 8-bit digits";
    record->fits_cache = at->size < 4000;
    return usual_costs(at, record);
}

static void trouble_is_grouped_and_never_a_speed(void **state)
{
    fixture *const f = *state;
    add_usual_field(f);
    measure(f, with_trouble);
    be_names_add(&f->arena, &f->run.warnings, "the CPU was busy");
    f->run.finished = false;
    report(f);
    assert_contains(
        f->printed,
        "Failed or skipped\n  wrong: keys[3] is 5, not 7\n    in sort: openmp at 8,000 keys\n");
    assert_lacks(f->printed, " ns");
    assert_int_equal(occurrences(f->printed, "would take"), 1);
    assert_contains(f->printed, "serial at 4 sizes from 128,000 to 1,024,000 keys");
    assert_contains(f->printed, "Remarks\n  sort: cuda at every size: uses 8-bit digits\n");
    assert_contains(f->printed, "[*]");
    assert_contains(f->printed, "did not finish");
    assert_contains(f->printed, "the CPU was busy");
}

static double too_slow_sooner_with_k(const situation *at, be_record *record)
{
    if (at->size * setting(at, "k", 1) > 3000) {
        record->status = BE_STATUS_SKIPPED;
        record->cause.text = "raise `max_time`, not `<b>` or `";
    }
    return usual_costs(at, record);
}

static void a_note_has_its_sizes_in_order_and_its_keys_as_code(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 1000, 4000, 2);
    add_problem(f, "k=1");
    add_problem(f, "k=2");
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    measure(f, too_slow_sooner_with_k);
    report(f);
    assert_contains(f->printed, "serial at 2,000 and 4,000 keys");
    assert_contains(read_file(f, "report.html"),
                    "raise <code>max_time</code>, not `&lt;b&gt;` or `</span>");
}

static void problems_of_one_size_share_a_table(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 65536, 65536, 2);
    add_problem(f, "chunk=1048576");
    add_problem(f, "chunk=1000000");
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "cuda", BE_TIMING_KERNEL, "");
    measure(f, usual_costs);
    report(f);
    assert_int_equal(occurrences(f->printed, "Radix sort, at 65,536 keys\n"), 1);
    assert_contains(f->printed, "  chunk=1Mi  ");
    assert_contains(f->printed, "  chunk=1000000  ");
    assert_contains(f->printed, "100.0 M keys/s");
}

static void values_go_by_their_names_whatever_their_text(void **state)
{
    be_arena *const arena = &((fixture *)*state)->arena;
    be_value items[] = {be_default_value("mask", "/in/a n=1.pgm"),
                        be_default_value("n", "007168000"), be_default_value("chunk", "2097152"),
                        be_default_value("unset", "1")};
    items[0].shown = "a n=1.pgm";
    items[1].shown = items[1].text;
    items[2].shown = items[2].text;
    const be_values values = be_values_make(arena, items, BE_COUNT(items));
    assert_string_equal(be_values_words(arena, &values), "mask=a n=1.pgm n=007168000 chunk=2Mi");
    const be_values rest = be_values_without(arena, &values, "n");
    assert_string_equal(rest.label, "mask=a n=1.pgm chunk=2097152");
    assert_int_equal(be_values_without(arena, &values, "ask").count, values.count);
}

/* A new row in the table of timings must need nothing else to be reported. Those of whole programs
 * never share a section with these, and tests/programs reports them. */
static void every_timing_in_the_table_is_reported(void **state)
{
    fixture *const f = *state;
    add_sizes(f, 1000, 1000000, 10);
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++)
        if (!be_timings[timing].whole_program)
            add_entrant(f, be_timings[timing].on_gpu ? "cuda" : "serial", timing, "");
    measure(f, usual_costs);
    report(f);
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++) {
        const be_timing_info *const row = &be_timings[timing];
        if (row->whole_program)
            continue;
        assert_contains(read_file(f, "tables.md"), be_format(&f->arena, " (%s) |", row->name));
        assert_contains(read_file(f, "report.html"), row->method);
        assert_int_equal(occurrences(read_file(f, "charts/sort-headline.gp"), row->summary) > 0,
                         row->on_gpu);
        assert_int_equal(
            read_file(f, be_format(&f->arena, "charts/sort-breakdown-%s.gp", row->name)) != NULL,
            row->copies);
        assert_int_equal(row->copying != NULL, row->copies);
        for (be_timing other = 0; other < timing; other++)
            assert_int_not_equal(be_timings[other].pen, row->pen);
    }
    assert_contains(read_file(f, "report.html"), "would move the crossover");
}

static void names_keep_their_first_place(void **state)
{
    be_arena *const arena = &((fixture *)*state)->arena;
    be_names names = {0};
    assert_int_equal(be_names_find(&names, ""), 0);
    for (size_t i = 0; i < 2000; i++)
        assert_int_equal(be_names_add(arena, &names, be_format(arena, "%zu", i % 1000)), i % 1000);
    assert_int_equal(be_names_find(&names, "999"), 999);
    assert_int_equal(be_names_find(&names, "1000"), names.count);
    assert_string_equal(be_names_list(arena, &names), "0, 1, 2, 3, 4, 5 and 994 more");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(digits_follow_the_interval),
        FIXTURE_TEST(the_headline_comes_first_and_names_both_sides),
        FIXTURE_TEST(tables_fit_the_page),
        FIXTURE_TEST(one_pass_gives_estimates),
        FIXTURE_TEST(a_missing_gpu_is_said_once),
        FIXTURE_TEST(trouble_is_grouped_and_never_a_speed),
        FIXTURE_TEST(a_note_has_its_sizes_in_order_and_its_keys_as_code),
        FIXTURE_TEST(problems_of_one_size_share_a_table),
        FIXTURE_TEST(values_go_by_their_names_whatever_their_text),
        FIXTURE_TEST(every_timing_in_the_table_is_reported),
        FIXTURE_TEST(names_keep_their_first_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
