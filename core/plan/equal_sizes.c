#include "plan/equal_sizes.h"

#include "base/limits.h"
#include "base/names.h"
#include "base/text.h"

static const char *new_name(be_arena *arena, be_names *taken, const char *section, size_t *number)
{
    enum { ROOM_FOR_NUMBER = 10 };
    const int length = be_length_within(section, BE_MAX_NAME_BYTES - ROOM_FOR_NUMBER);
    for (;;) {
        const char *const name = be_format(arena, "%.*s-%zu", length, section, ++*number);
        const size_t count = taken->count;
        if (be_names_add(arena, taken, name) == count)
            return name;
    }
}

static void name_file_in_title(be_arena *arena, be_benchmark *benchmark)
{
    const be_value *const file = &benchmark->sizes[0].file;
    const char *const title =
        be_format(arena, "%s, %s", benchmark->title, file->shown ? file->shown : file->text);
    benchmark->title = be_format(arena, "%.*s", be_length_within(title, BE_MAX_TITLE_BYTES), title);
}

/* An `expect` that covers no size fails, so a new section gets only those that cover its size. */
static void keep_expectations_that_apply(be_arena *arena, be_benchmark *part)
{
    const be_benchmark whole = *part;
    part->expectations = NULL;
    part->expectation_count = 0;
    for (size_t i = 0; i < whole.expectation_count; i++)
        if (whole.expectations[i].from <= part->sizes[0].size)
            *BE_PUSH(arena, part->expectations, part->expectation_count) = whole.expectations[i];
}

static void add_parts(be_arena *arena, be_plan *plan, be_names *taken, const be_benchmark *whole)
{
    const size_t first = plan->benchmark_count;
    *BE_PUSH(arena, plan->benchmarks, plan->benchmark_count) = *whole;
    be_size *kept = NULL;
    size_t kept_count = 0;
    size_t number = 1;
    for (be_size *size = whole->sizes; size < whole->sizes + whole->size_count; size++) {
        if (!size->file.name || be_file_of_size(whole, size->size) == &size->file) {
            *BE_PUSH(arena, kept, kept_count) = *size;
            continue;
        }
        be_benchmark *const part = BE_PUSH(arena, plan->benchmarks, plan->benchmark_count);
        *part = *whole;
        part->parted_from = whole->name;
        part->name = new_name(arena, taken, whole->name, &number);
        part->sizes = size;
        part->size_count = 1;
        name_file_in_title(arena, part);
        keep_expectations_that_apply(arena, part);
    }
    plan->benchmarks[first].sizes = kept;
    plan->benchmarks[first].size_count = kept_count;
    if (kept_count == 1 && whole->size_count > 1)
        name_file_in_title(arena, &plan->benchmarks[first]);
}

void be_part_equal_sizes(be_arena *arena, be_plan *plan)
{
    const be_plan before = *plan;
    be_names taken = {0};
    for (size_t b = 0; b < before.benchmark_count; b++)
        be_names_add(arena, &taken, before.benchmarks[b].name);
    plan->benchmarks = NULL;
    plan->benchmark_count = 0;
    for (size_t b = 0; b < before.benchmark_count; b++)
        add_parts(arena, plan, &taken, &before.benchmarks[b]);
}
