/* A quicksort in vector registers, for unsigned keys without values.
 *
 * It is written once, in recursion.h, partition.h and network.h, over the few operations that
 * avx2.h and avx512.h define. Each .c file here compiles it for one of those and one key width.
 */
#ifndef SORT_QUICK_H
#define SORT_QUICK_H

#include <stddef.h>
#include <stdint.h>

/* Sorts keys that lie within low..high into `to`, which is `from` or does not overlap it. `from` is
 * used as working room. */
typedef void quick_sort(void *from, void *to, size_t count, uint64_t low, uint64_t high);

#ifdef __x86_64__
quick_sort quick_avx2_32, quick_avx2_64, quick_avx512_32, quick_avx512_64;
#endif

#endif
