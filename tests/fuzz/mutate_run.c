/* How libFuzzer changes a results.jsonl to make a new input for fuzz_run.c. */
#include "base/arena.h"

#include <breakeven/plugin.h>
#include <ctype.h>
#include <string.h>

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t count, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t count, size_t capacity);

/* Nearly every random change breaks the JSON and so never reaches the analysis. Most of the time,
 * swap one number for another instead. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t count, size_t capacity, unsigned seed)
{
    static const char *const numbers[] = {"0",     "1",   "2",     "3",
                                          "12",    "10",  "50",    "1000",
                                          "1e-15", "1e9", "1e300", "9223372036854775807"};
    size_t start = count > 0 ? be_random(seed, 0) % count : 0;
    while (start < count && !isdigit(bytes[start]))
        start++;
    size_t end = start;
    while (end < count && (isdigit(bytes[end]) || (bytes[end] && strchr(".e-", bytes[end]))))
        end++;
    const char *const number = numbers[be_random(seed, 1) % BE_COUNT(numbers)];
    const size_t length = strlen(number);
    const size_t changed = count - (end - start) + length;
    if (be_random(seed, 2) % 4 == 0 || start == end || changed > capacity)
        return LLVMFuzzerMutate(bytes, count, capacity);
    memmove(bytes + start + length, bytes + end, count - end);
    for (size_t i = 0; i < length; i++)
        bytes[start + i] = (uint8_t)number[i];
    return changed;
}
