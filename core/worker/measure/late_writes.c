#include "worker/measure/late_writes.h"

#include "base/digest.h"
#include "base/numbers.h"

uint64_t be_glance_at_outputs(const be_layout *layout, const be_buffer_set *set, uint64_t turn)
{
    enum { PLACES = 64, WORDS_IN_CACHE_LINE = 8 };
    uint64_t sum = 0;
    BE_EACH_REGION(region, layout) {
        if (!be_region_has(region, BE_OUT) || region->bytes == 0)
            continue;
        /* The end is written last, so it is read first. */
        const volatile uint64_t *const words = (const void *)(set->block + region->data);
        const size_t last = (region->bytes - 1) / sizeof *words;
        const size_t step = BE_MAX(last / PLACES, (size_t)WORDS_IN_CACHE_LINE);
        sum += be_digest_word(words[last], last);
        for (size_t back = be_random(turn, 0) % step; back <= last; back += step)
            sum += be_digest_word(words[last - back], back);
    }
    return sum;
}
