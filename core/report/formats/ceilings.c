#include "report/formats/formats.h"

#include "analysis/copies.h"
#include "report/digits.h"

enum { COLUMNS = 3 };

static be_label figure(double value, const char *unit)
{
    be_label label = {""};
    if (value > 0 && !unit)
        snprintf(label.text, sizeof label.text, "%.1f us", value * 1e6);
    else if (value > 0)
        snprintf(label.text, sizeof label.text, "%.3g %s%s", value / (value < 999.5e9 ? 1e9 : 1e12),
                 value < 999.5e9 ? "G" : "T", unit);
    return label;
}

/* A unit of NULL is for times. Rows and last columns with nothing measured are left out. */
static void print_row(FILE *out, const char *name, const char *unit, const double values[COLUMNS])
{
    size_t count = COLUMNS;
    while (count > 0 && values[count - 1] <= 0)
        count--;
    if (count == 0)
        return;
    fprintf(out, "  %-22s", name);
    for (size_t i = 0; i < count; i++)
        fprintf(out, " %14s", figure(values[i], unit).text);
    fputc('\n', out);
}

static void print_links(FILE *out, const be_ceilings *ceilings)
{
    fprintf(out, "\n%-24s %14s %14s %14s\n", "Copies", "upload", "download", "both at once");
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++) {
        if (!be_timings[timing].copies)
            continue;
        const be_link *const link = be_link_of(ceilings, timing);
        print_row(out, be_timings[timing].name, "B/s",
                  (double[]){link->up_bytes, link->down_bytes, link->both_bytes});
    }
}

/* A few sizes of the curves, which the `copies` chart shows in full. */
static void print_curves(FILE *out, const be_ceilings *ceilings)
{
    enum { FIRST = 1 << 10, STEP = 16 };
    const be_copy_curve *curves[BE_TIMING_COUNT];
    size_t count = 0;
    for (be_timing timing = 0; timing < BE_TIMING_COUNT; timing++) {
        if (!be_timings[timing].copies || be_link_of(ceilings, timing)->alone.count == 0)
            continue;
        if (count == 0)
            fputs(
                "\nTime that one buffer adds to a call, as an upload and as a download\n          ",
                out);
        fprintf(out, " %19s", be_timings[timing].name);
        curves[count++] = &be_link_of(ceilings, timing)->alone;
    }
    if (count == 0)
        return;
    fputc('\n', out);
    const uint64_t largest = curves[0]->times[curves[0]->count - 1].bytes;
    for (uint64_t bytes = FIRST; bytes <= largest; bytes *= STEP) {
        fprintf(out, "  %8s", be_bytes_label((double)bytes).text);
        for (size_t c = 0; c < count; c++)
            fprintf(
                out, " %10s %8s",
                be_time_label(be_unsure(be_copy_seconds(curves[c], (double)bytes, true))).text,
                be_time_label(be_unsure(be_copy_seconds(curves[c], (double)bytes, false))).text);
        fputc('\n', out);
    }
}

static void print_table(FILE *out, const be_machine *machine, uint32_t device)
{
    const be_ceilings ceilings = be_ceilings_of(machine, device);
    const be_roof *const one = &ceilings.thread;
    const be_roof *const all = &ceilings.team;
    const be_roof *const gpu = &ceilings.gpu;
    fprintf(out, "%-24s %14s %6u threads%s\n", "Ceilings", "1 thread", machine->threads,
            gpu->memory_bytes > 0 ? "            GPU" : "");
    print_row(out, "memory", "B/s",
              (double[]){one->memory_bytes, all->memory_bytes, gpu->memory_bytes});
    print_row(out, "L2 cache", "B/s",
              (double[]){one->cache_bytes, all->cache_bytes, gpu->cache_bytes});
    print_row(out, "L1 cache", "B/s", (double[]){one->nearest_bytes, all->nearest_bytes, 0});
    print_row(out, "FP32 FMA", "FLOP/s",
              (double[]){one->fp32_flops, all->fp32_flops, gpu->fp32_flops});
    print_row(out, "FP32 FMA, one SM", "FLOP/s",
              (double[]){0, 0, ceilings.multiprocessor_fp32_flops});
    print_row(out, "FP64 FMA", "FLOP/s",
              (double[]){one->fp64_flops, all->fp64_flops, gpu->fp64_flops});
    print_row(out, "starting the threads", NULL, (double[]){0, all->start_seconds, 0});
    print_row(out, "empty kernel", NULL, (double[]){0, 0, gpu->start_seconds});
    print_row(out, "launch and wait", NULL, (double[]){0, 0, ceilings.launch_and_wait_seconds});
    if (ceilings.pageable.up_bytes > 0)
        print_links(out, &ceilings);
    print_curves(out, &ceilings);
}

void be_print_ceilings(FILE *out, const be_machine *machine)
{
    if (machine->card_count == 0)
        print_table(out, machine, 0);
    for (size_t c = 0; c < machine->card_count; c++) {
        const be_card *const card = &machine->cards[c];
        if (machine->card_count > 1)
            fprintf(out, "%sWith %s (GPU %u):\n", c > 0 ? "\n" : "", card->name, card->device);
        print_table(out, machine, card->device);
    }
}
