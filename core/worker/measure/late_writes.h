/* Work that goes on after the call has returned. A variant may hand half of its output to a helper
 * thread and forget to wait for it. Verification reads from the front, so the helper stays ahead of
 * it: the output passes, and the time is that of half of the work. A quick look at the outputs just
 * after the call, and another after verification, shows whether they were still changing. */
#pragma once

#include "worker/common/job.h"

/* A checksum of the last word of each output, and of a few dozen others that `turn` chooses. It
 * takes under a microsecond. */
uint64_t be_glance_at_outputs(const be_layout *layout, const be_buffer_set *set, uint64_t turn);
