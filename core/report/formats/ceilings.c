#include "report/formats/formats.h"

#include "base/numbers.h"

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
    print_row(out, "fork and join", NULL, (double[]){0, all->start_seconds, 0});
    print_row(out, "empty kernel", NULL, (double[]){0, 0, gpu->start_seconds});
    print_row(out, "launch and wait", NULL, (double[]){0, 0, ceilings.launch_and_wait_seconds});
    if (ceilings.pageable.up_bytes <= 0)
        return;
    const be_link *const pinned = &ceilings.pinned;
    fprintf(out, "\n%-24s %14s %14s %14s\n", "Copies", "up", "down", "both at once");
    print_row(out, "pinned", "B/s",
              (double[]){pinned->up_bytes, pinned->down_bytes, pinned->both_bytes});
    print_row(out, "pageable", "B/s",
              (double[]){ceilings.pageable.up_bytes, ceilings.pageable.down_bytes, 0});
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
