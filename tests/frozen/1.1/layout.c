/* What release 1.1 added to the binary interface. Every later header must compile with this file.
 */
#include <breakeven/plugin.h>

#define HOLDS(claim) _Static_assert(claim, #claim)

#define FIELD(owner, offset, name, type)                                                           \
    _Static_assert(offsetof(owner, name) == (offset) &&                                            \
                       __builtin_types_compatible_p(__typeof__(((owner *)0)->name), type),         \
                   #owner "." #name " has moved or changed its type")

#define SIZE(owner, size)                                                                          \
    _Static_assert(sizeof(owner) == (size) || (sizeof(owner) > (size) && BE_REVISION > 2),         \
                   #owner " may only grow, and BE_REVISION with it")

FIELD(be_variant, 72, device_name, const char *(*)(void));
FIELD(be_plugin, 152, allowed_sizes, const char *);
FIELD(be_buffer, 56, element_tolerance, double);
FIELD(be_call, 152, l2_bytes, uint64_t);

SIZE(be_param, 40);
SIZE(be_variant, 80);
SIZE(be_build, 48);
SIZE(be_plugin, 160);
SIZE(be_buffer, 64);
SIZE(be_services, 120);
SIZE(be_call, 160);

HOLDS(BE_REVISION >= 2);
HOLDS(BE_ANY_GPU == 3);
HOLDS(BE_USES_TENSOR_CORES == 8);
HOLDS(BE_F16 == 11 && BE_BF16 == 12 && BE_COMPLEX_F32 == 13 && BE_COMPLEX_F64 == 14);
