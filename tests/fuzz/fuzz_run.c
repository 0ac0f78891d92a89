/* Any results.jsonl is either refused or analysed. */
#include "analysis/analysis.h"
#include "store/reader.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    if (count == 0)
        return 0;
    be_arena arena = {0};
    FILE *const file = fmemopen(memcpy(be_alloc(&arena, count, 1), bytes, count), count, "r");
    be_run run = {.arena = &arena};
    be_error error;
    if (be_run_read(&run, file, BE_RESULTS_FILE, &error))
        for (size_t i = 0; i < run.sweep_count; i++)
            be_analyse(&arena, &run.sweeps[i]);
    fclose(file);
    be_arena_free(&arena);
    return 0;
}
