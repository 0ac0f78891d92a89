#include "vqsort.h"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace
{

template <typename Key>
void sort_as(be_call *call)
{
    // Newer releases prefer VQSort(), and keep this class as a wrapper of it.
    static const hwy::Sorter sorter;
    sorter(static_cast<Key *>(be_data(call, "keys")), call->size, hwy::SortAscending());
}

} // namespace

// Highway's general AVX-512 code compresses straight to memory, which Zen 4 does in microcode.
// Without it, Highway takes its Zen 4 code if it has any, or else AVX2, at several times the speed.
void sort_vqsort_set_up([[maybe_unused]] be_call *call)
{
#ifdef __x86_64__
    constexpr uint32_t FAMILY_BITS = 0x0ff00f00, ZEN_3_OR_4 = 0x00a00f00;
    uint32_t signature = 0, unused = 0;
    __get_cpuid(1, &signature, &unused, &unused, &unused);
    if (__builtin_cpu_is("amd") && (signature & FAMILY_BITS) == ZEN_3_OR_4)
        hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
#endif
}

void sort_vqsort(be_call *call)
{
    switch (sort_keys(call)) {
    case SORT_U32:
        return sort_as<uint32_t>(call);
    case SORT_U64:
        return sort_as<uint64_t>(call);
    case SORT_I32:
        return sort_as<int32_t>(call);
    case SORT_F32:
        return sort_as<float>(call);
    }
}

const char *sort_vqsort_version(void)
{
    return "Highway " HWY_STR(HWY_MAJOR) "." HWY_STR(HWY_MINOR) "." HWY_STR(HWY_PATCH);
}
