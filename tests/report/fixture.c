#include "fixture.h"

#include "report/report.h"

#include <ftw.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const be_timing gpu_timings[] = {BE_TIMING_KERNEL, BE_TIMING_RESIDENT, BE_TIMING_PINNED,
                                        BE_TIMING_PAGEABLE};

int fixture_open(void **state)
{
    fixture *const f = *state = calloc(1, sizeof *f);
    if (!f)
        return -1;
    f->benchmark = (be_benchmark){.name = "sort",
                                  .title = "Radix sort",
                                  .size_name = "keys",
                                  .baseline = "serial",
                                  .passes = 12,
                                  .chart = {.formats = BE_CHART_SVG}};
    f->run = (be_run){.arena = &f->arena,
                      .plan = {.benchmarks = &f->benchmark, .benchmark_count = 1},
                      .machine = {.cpu = "Model CPU",
                                  .cards = BE_NEW(&f->arena, be_card, 1),
                                  .card_count = 1,
                                  .threads = 16},
                      .command = "harness sort.ini",
                      .finished = true};
    *f->run.machine.cards = (be_card){.name = "Model GPU", .capability = "9.0"};
    f->folder = mkdtemp(be_strdup(&f->arena, P_tmpdir "/breakeven-report-XXXXXX"));
    return f->folder ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int fixture_close(void **state)
{
    fixture *const f = *state;
    const int failure = nftw(f->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    be_arena_free(&f->arena);
    free(f);
    return failure;
}

void add_sizes(fixture *f, uint64_t first, uint64_t last, uint64_t factor)
{
    for (uint64_t size = first; size <= last; size *= factor)
        BE_PUSH(&f->arena, f->benchmark.sizes, f->benchmark.size_count)->size = size;
}

/* From "streams=4 chunk=2", as a config would have set them. */
static be_values values_of(fixture *f, const char *label)
{
    be_values values = {0};
    char *rest = be_strdup(&f->arena, label);
    for (char *word = NULL; (word = strtok_r(rest, " ", &rest));) {
        const char *const name = strsep(&word, "=");
        be_value value = be_default_value(name, word);
        value.shown = word;
        value.is_default = false;
        *BE_PUSH(&f->arena, values.items, values.count) = value;
    }
    return be_values_make(&f->arena, values.items, values.count);
}

void add_problem(fixture *f, const char *label)
{
    BE_PUSH(&f->arena, f->benchmark.problems, f->benchmark.problem_count)->values =
        values_of(f, label);
}

void add_entrant(fixture *f, const char *variant, be_timing timing, const char *tuning)
{
    const be_backend backend = timing != BE_TIMING_HOST         ? BE_CUDA
                               : strcmp(variant, "openmp") == 0 ? BE_OPENMP
                                                                : BE_SERIAL;
    *BE_PUSH(&f->arena, f->benchmark.entrants, f->benchmark.entrant_count) = (be_entrant){
        .variant = variant, .backend = backend, .timing = timing, .tuning = values_of(f, tuning)};
}

void add_gpu_variant(fixture *f, const char *variant)
{
    for (size_t t = 0; t < BE_COUNT(gpu_timings); t++)
        add_entrant(f, variant, gpu_timings[t], "");
}

void add_usual_field(fixture *f)
{
    add_sizes(f, 1000, 1024000, 2);
    add_entrant(f, "serial", BE_TIMING_HOST, "");
    add_entrant(f, "openmp", BE_TIMING_HOST, "");
    add_gpu_variant(f, "cuda");
}

static void measure_cell(fixture *f, model *cost, be_record record)
{
    const be_benchmark *const benchmark = &f->benchmark;
    const be_entrant *const entrant = &benchmark->entrants[record.entrant];
    const situation at = {entrant,
                          be_format(&f->arena, " %s %s",
                                    benchmark->problems[record.problem].values.label,
                                    entrant->tuning.label),
                          (double)record.size};
    record.work = (be_call_work){.elements = at.size, .bytes = 8 * at.size, .flops = 2 * at.size};
    const double seconds = cost(&at, &record);
    for (record.pass = 1; !isnan(seconds) && record.pass <= benchmark->passes; record.pass++) {
        const size_t rank = record.pass - 1;
        const double spread = entrant->backend == BE_SERIAL ? 0 : 0.01;
        double sample = seconds * (1 + spread * ((double)(2 * rank + 1) / benchmark->passes - 1));
        record.samples = &sample;
        be_run_add(&f->run, &record);
    }
}

void measure(fixture *f, model *cost)
{
    const be_benchmark *const benchmark = &f->benchmark;
    if (benchmark->problem_count == 0)
        add_problem(f, "");
    be_run_begin(&f->run);
    for (size_t b = 0; b < f->run.plan.benchmark_count; b++)
        for (size_t p = 0; p < benchmark->problem_count; p++)
            for (size_t s = 0; s < benchmark->size_count; s++)
                for (size_t e = 0; e < benchmark->entrant_count; e++)
                    measure_cell(f, cost,
                                 (be_record){.benchmark = b,
                                             .problem = p,
                                             .entrant = e,
                                             .size = benchmark->sizes[s].size,
                                             .cause.text = "",
                                             .sample_count = 1,
                                             .check = BE_CHECK_REFERENCE});
}

double usual_costs(const situation *at, be_record *record)
{
    (void)record;
    if (at->entrant->backend == BE_SERIAL)
        return 10e-9 * at->size;
    if (at->entrant->backend == BE_OPENMP)
        return 20e-6 + 5e-9 * at->size;
    const be_timing_info *const timing = &be_timings[at->entrant->timing];
    const double factors[] = {
        [BE_IN_ORDINARY_MEMORY] = 1, [BE_IN_PINNED_MEMORY] = 3, [BE_IN_GPU_MEMORY] = 9};
    return (90e-6 + 1e-9 * at->size) / factors[timing->data] / (timing->by_events ? 3 : 1);
}

double setting(const situation *at, const char *name, double otherwise)
{
    char wanted[64];
    snprintf(wanted, sizeof wanted, " %s=", name);
    const char *const found = strstr(at->labels, wanted);
    return found ? strtod(found + strlen(wanted), NULL) : otherwise;
}

/* Closes the file. */
static const char *contents_of(fixture *f, FILE *file)
{
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    const size_t length = (size_t)ftell(file);
    char *const text = BE_NEW(&f->arena, char, length + 1);
    rewind(file);
    assert_int_equal(fread(text, 1, length, file), length);
    fclose(file);
    return text;
}

static void report_on_this_path(fixture *f)
{
    FILE *const out = tmpfile();
    FILE *const complaints = tmpfile();
    FILE *const usual = stderr;
    be_error error;
    stderr = complaints;
    const bool written =
        be_report_runs(&f->run, 1, f->folder, out, (be_report_style){!f->brief, true}, &error);
    stderr = usual;
    f->printed = contents_of(f, out);
    f->complaints = contents_of(f, complaints);
    if (!written)
        fail_msg("%s", error.text);
}

void report(fixture *f)
{
    const char *const set = getenv("PATH");
    const char *const usual = be_strdup(&f->arena, set ? set : "");
    setenv("PATH", f->folder, 1);
    report_on_this_path(f);
    setenv("PATH", usual, 1);
}

void report_and_draw(fixture *f)
{
    report_on_this_path(f);
    if (strstr(f->complaints, "gnuplot was not found")) {
        print_message("gnuplot is not installed\n");
        skip();
    }
    assert_string_equal(f->complaints, "");
}

const char *path_in(fixture *f, const char *path)
{
    return be_format(&f->arena, "%s/%s", f->folder, path);
}

const char *read_file(fixture *f, const char *path)
{
    FILE *const file = fopen(path_in(f, path), "re");
    return file ? contents_of(f, file) : NULL;
}

void write_file(fixture *f, const char *path, const char *text)
{
    FILE *const file = fopen(path_in(f, path), "we");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

const char *listing(fixture *f, const char *pattern)
{
    glob_t found = {0};
    const char *list = "";
    glob(path_in(f, pattern), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        list = be_format(&f->arena, "%s%s%s", list, i > 0 ? " " : "",
                         strrchr(found.gl_pathv[i], '/') + 1);
    globfree(&found);
    return list;
}

size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; text && (text = strstr(text, part)); text++)
        count++;
    return count;
}

void assert_contains(const char *text, const char *part)
{
    if (occurrences(text, part) == 0)
        fail_msg("no \"%s\" in:\n%s", part, text ? text : "a missing file");
}

void assert_lacks(const char *text, const char *part)
{
    if (!text || occurrences(text, part) > 0)
        fail_msg("\"%s\" in:\n%s", part, text ? text : "a missing file");
}
