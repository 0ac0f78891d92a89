#include "cpu/memory.h"

#include "base/digest.h"
#include "base/numbers.h"

#include <omp.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#endif

enum { CACHE_LINE = 64 };

void *be_host_map(size_t bytes)
{
    void *const memory =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void be_host_unmap(void *memory, size_t bytes)
{
    munmap(memory, bytes);
}

typedef struct share {
    size_t offset, bytes;
} share;

static share my_share(size_t bytes)
{
    const size_t threads = (size_t)omp_get_num_threads();
    const size_t each = (bytes / threads / CACHE_LINE + 1) * CACHE_LINE;
    const size_t offset = BE_MIN(bytes, each * (size_t)omp_get_thread_num());
    return (share){offset, BE_MIN(each, bytes - offset)};
}

void be_copy_share(void *to, const void *from, size_t bytes)
{
    /* A long memcpy bypasses the cache, which would make a warm run cold from some size on. */
    enum { PIECE = 64 * 1024 };
    const share mine = my_share(bytes);
    const size_t end = mine.offset + mine.bytes;
    for (size_t at = mine.offset; at < end; at += PIECE)
        memcpy((uint8_t *)to + at, (const uint8_t *)from + at, BE_MIN((size_t)PIECE, end - at));
}

void be_set_share(void *to, uint8_t byte, size_t bytes)
{
    const share mine = my_share(bytes);
    memset((uint8_t *)to + mine.offset, byte, mine.bytes);
}

static uint64_t digest_of(const uint64_t *words, share part)
{
    uint64_t sum = 0;
    for (size_t i = part.offset / sizeof *words; i < (part.offset + part.bytes) / sizeof *words;
         i++)
        sum += be_digest_word(words[i], i);
    return sum;
}

uint64_t be_host_digest(const void *memory, size_t bytes, bool parallel)
{
    if (!parallel) /* even a region of one thread costs a system call */
        return digest_of(memory, (share){0, bytes});
    uint64_t sum = 0;
#pragma omp parallel reduction(+ : sum)
    sum += digest_of(memory, my_share(bytes));
    return sum;
}

void be_host_read(const void *memory, size_t bytes)
{
    const volatile uint8_t *const lines = memory;
    for (size_t at = 0; at < bytes; at += CACHE_LINE)
        (void)lines[at];
}

#ifdef __x86_64__

__attribute__((target("clflushopt"))) bool be_host_evict(void *memory, size_t bytes)
{
    /* Plain clflush waits for each line in turn. In a virtual machine, cpuid is slow too. */
    static int pipelined = -1;
    if (pipelined < 0) {
        unsigned features[4] = {0};
        __get_cpuid_count(7, 0, &features[0], &features[1], &features[2], &features[3]);
        pipelined = (features[1] & bit_CLFLUSHOPT) != 0;
    }
    for (size_t at = 0; at < bytes; at += CACHE_LINE)
        if (pipelined)
            _mm_clflushopt((uint8_t *)memory + at);
        else
            _mm_clflush((uint8_t *)memory + at);
    _mm_mfence();
    return true;
}

#elif defined(__aarch64__)

bool be_host_evict(void *memory, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += CACHE_LINE)
        __asm__ volatile("dc civac, %0" : : "r"((uint8_t *)memory + at) : "memory");
    __asm__ volatile("dsb sy" : : : "memory");
    return true;
}

#else

bool be_host_evict(void *memory, size_t bytes)
{
    (void)memory;
    return bytes == 0;
}

#endif
