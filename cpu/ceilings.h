#pragma once

#include "model/ceilings.h"

#include <stddef.h>

/* Sets `thread` and `team`. `memory` is page-aligned, and should be far larger than the cache. */
void be_measure_cpu_ceilings(int threads, void *memory, size_t bytes, be_ceilings *ceilings);
