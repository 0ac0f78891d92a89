/* Sorts 32-bit integers, and floats by their bits, with no pass to recode them.
 *
 * Read as signed integers, floats are in order except that the negative ones run backwards:
 * -1, -2, -3, 1, 2, 3. So they are sorted as integers, and the negative ones are then reversed.
 */
#include "recursion.h"

TARGET static void sort_signed_keys(int32_t *keys, size_t count, bool are_floats)
{
    if (are_floats && straighten(keys, count, INT32_MAX))
        return;
    sort_keys(keys, count, (uint64_t)INT32_MIN, INT32_MAX);
    if (are_floats)
        reverse(keys, count_below(keys, count, 0));
}
