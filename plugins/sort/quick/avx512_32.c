#include "quick.h"

#ifdef __x86_64__
typedef uint32_t quick_key;

#include "avx512.h"
#include "recursion.h"

TARGET void quick_avx512_32(void *from, void *to, size_t count, uint64_t low, uint64_t high)
{
    sort_keys(from, to, count, low, high);
}
#endif
