/* The C library's qsort as a variant of sort. It need not be stable, so it takes no pairs. */
#include "../compare.h"

#include <stdlib.h>

static void run(be_call *call)
{
    const sort_key_type type = sort_keys(call);
    qsort(be_data(call, "keys"), call->size, sort_key_bytes(type), sort_comparison_of(type));
}

static const be_variant variants[] = {
    {.name = "qsort",
     .backend = BE_SERIAL,
     .flags = BE_ON_REQUEST,
     .run = run,
     .help = "the C library's qsort"},
};

BE_PLUGIN(.name = "sort-qsort", .help = "Adds the C library's qsort to the sort workload",
          .extends = "sort", .supports = "keys=u32,u64,i32,f32 order=* max_key=* key_file=*",
          BE_VARIANTS(variants))
