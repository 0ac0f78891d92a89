/* The sorters of 32-bit keys. */
#include "sorter.cuh"

Entries narrow_sorter(bool real, bool pairs)
{
    return real ? entries_for<uint32_t, RealScale>(pairs)
                : entries_for<uint32_t, IntegerScale<uint32_t>>(pairs);
}
