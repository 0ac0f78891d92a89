/* The sorters of 64-bit keys. */
#include "sorter.cuh"

Entries wide_sorter(bool pairs)
{
    return entries_for<uint64_t, IntegerScale<uint64_t>>(pairs);
}
