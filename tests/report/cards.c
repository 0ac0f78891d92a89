/* Two sections that do the same work in the same time, each on a GPU of its own. */
#include "fixture.h"

#include "profile/profile.h"

/* A gigabyte in 2 ms, which is 500 GB/s. */
static double streaming(const situation *at, be_record *record)
{
    record->work.bytes = record->work.working_set = 1e9;
    return at->entrant->backend == BE_CUDA ? 2e-3 : 1;
}

static void measure_on_two_cards(fixture *f)
{
    add_sizes(f, 1000, 2000, 2);
    add_problem(f, "");
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "cuda", BE_TIMING_KERNEL, "");
    be_benchmark *const sections = BE_NEW(&f->arena, be_benchmark, 2);
    sections[0] = sections[1] = f->benchmark;
    sections[1].name = sections[1].title = "other";
    sections[1].device = 3;
    sections[1].passes = 20;
    f->run.plan = (be_plan){.benchmarks = sections, .benchmark_count = 2};

    /* The cards are listed in the other order, so that a position is no device's number. */
    be_card *const cards = BE_NEW(&f->arena, be_card, 2);
    cards[0] = (be_card){.device = 3, .name = "Big", .capability = "9.0"};
    cards[1] = (be_card){.device = 0, .name = "Small", .capability = "7.5"};
    cards[0].ceilings.gpu = (be_roof){.memory_bytes = 2e12, .fp32_flops = 60e12};
    cards[1].ceilings.gpu = (be_roof){.memory_bytes = 1e12, .fp32_flops = 8e12};
    f->run.machine.cards = cards;
    f->run.machine.card_count = 2;
    f->run.machine.ceilings.thread = (be_roof){.memory_bytes = 10e9, .fp32_flops = 100e9};
    measure(f, streaming);
}

static void each_section_is_placed_against_its_own_card(void **state)
{
    fixture *const f = *state;
    measure_on_two_cards(f);
    report(f);
    const char *const rows = read_file(f, "placements.csv");
    assert_contains(rows, "sort,,2000,cuda,cuda,kernel,memory,50,near,1e+12,");
    assert_contains(rows, "other,,2000,cuda,cuda,kernel,memory,25,far,2e+12,");
    assert_contains(read_file(f, "charts/sort-roofline.gp"), "GPU: 1.0 TB/s, 8.0 TFLOP/s");
    assert_contains(read_file(f, "charts/other-roofline.gp"), "GPU: 2.0 TB/s, 60 TFLOP/s");
    const char *const page = read_file(f, "report.html");
    const char *const small = strstr(page, "With Small (GPU 0):");
    assert_contains(page, "With Big (GPU 3):");
    assert_contains(page, " 60 TFLOP/s\n");
    assert_contains(small, " 8 TFLOP/s\n");
    assert_lacks(small, " 60 TFLOP/s");
}

static void each_section_is_labelled_with_its_own_card(void **state)
{
    fixture *const f = *state;
    measure_on_two_cards(f);
    const be_profile profile = {"other",           "",          "cuda", "", 2000, .note = "",
                                .no_counters = "", .report = ""};
    json_t *const line = be_profile_to_json(&profile);
    char text[512] = {0};
    assert_true(json_dumpb(line, text, sizeof text, 0) < sizeof text);
    json_decref(line);
    *BE_PUSH(&f->arena, f->run.profiles, f->run.profile_count) = be_strdup(&f->arena, text);
    report(f);
    assert_contains(f->printed, "Measured on Big (GPU 3) and Small (GPU 0); Model CPU");
    assert_contains(f->printed, "Radix sort, on Small (GPU 0)\n");
    assert_contains(f->printed, "other, on Big (GPU 3)\n");
    assert_contains(f->printed, "Profile of [other] size 2,000, cuda, on Big (GPU 3)\n");
    assert_contains(read_file(f, "charts/sort-time.gp"), "\"Small (GPU 0); Model CPU");
    assert_contains(read_file(f, "charts/other-time.gp"), "\"Big (GPU 3); Model CPU");
    assert_contains(read_file(f, "tables.md"), "Measured on Small (GPU 0); Model CPU");
    const char *const page = read_file(f, "report.html");
    assert_contains(page, "in up to 20 passes over the sizes (some sections asked for only 12).");
    assert_contains(page, "Section sort ran on Small (GPU 0). Section other ran on Big (GPU 3).");
    assert_contains(page, "Big (GPU 3): compute capability 9.0");
    assert_contains(page, "Small (GPU 0): compute capability 7.5");
    const char *const other = strstr(read_file(f, "benchmark.json"), "\"name\": \"other/");
    assert_contains(other, "\"label\": \"Big (GPU 3)\"");
    assert_lacks(other, "Small");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_section_is_placed_against_its_own_card),
        FIXTURE_TEST(each_section_is_labelled_with_its_own_card),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
