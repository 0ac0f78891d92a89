/* Highway's vectorised quicksort as a variant of sort. It is not stable, so it takes no pairs. */
#include "vqsort.h"

#ifdef SORT_WITH_HIGHWAY
#define IF_HIGHWAY(present, absent) present
#else
#define IF_HIGHWAY(present, absent) absent
#endif

static const be_variant variants[] = {
    {.name = "vqsort",
     .backend = BE_SERIAL,
     .flags = BE_ON_REQUEST,
     .setup = IF_HIGHWAY(sort_vqsort_set_up, NULL),
     .run = IF_HIGHWAY(sort_vqsort, NULL),
     .help = "Highway's vectorised quicksort",
     .unavailable = IF_HIGHWAY(NULL, "built without Highway (libhwy-dev and a C++ compiler)")},
};

BE_PLUGIN(.name = "sort-vqsort", .help = "Adds Highway's vqsort to the sort workload",
          .extends = "sort", .supports = "keys=u32,u64,i32,f32 order=* max_key=* key_file=*",
          BE_VARIANTS(variants), .libraries = IF_HIGHWAY(sort_vqsort_version, NULL))
