/* What the workers of a run have learnt: outputs found to be right, and references that were slow
 * to compute. It lives in a nameless file that the supervisor hands from one worker to the next.
 * It only saves time, so a write that fails is forgotten. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void be_result_cache_open(void);
void be_result_cache_put(uint64_t key, const void *value, size_t bytes);
bool be_result_cache_get(uint64_t key, void *value, size_t bytes);
