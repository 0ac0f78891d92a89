/* Host memory in bulk, for the worker. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Fresh, untouched pages, huge ones where the kernel allows; NULL if it refuses. */
void *be_host_map(size_t bytes);
void be_host_unmap(void *memory, size_t bytes);

/* Every thread of a team calls these, and each does its own share of the bytes. */
void be_copy_share(void *to, const void *from, size_t bytes);
void be_set_share(void *to, uint8_t byte, size_t bytes);

/* See base/digest.h. `bytes` is a multiple of 8. */
uint64_t be_host_digest(const void *memory, size_t bytes, bool parallel);

/* Into this core's caches, as far as they hold it. */
void be_host_read(const void *memory, size_t bytes);

/* Out of every core's caches. False on processors where a program cannot do that. */
bool be_host_evict(void *memory, size_t bytes);
