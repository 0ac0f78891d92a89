/* One plugin in several builds, which all have one soname and export the same symbols. */
#include <breakeven/plugin.h>

uint32_t amount(void);

#ifndef FROM_LIBRARY
__attribute__((visibility("default"))) uint32_t amount(void)
{
    return AMOUNT;
}
#endif

#ifdef WITH_UNIQUE_SYMBOL /* what g++ makes of `inline int table;` */
__asm__(".pushsection .data; .globl table; .type table, %gnu_unique_object; table: .long 0; "
        ".popsection");
#endif

#ifndef IS_LIBRARY
static uint64_t count; /* a build whose `describe` was not called would write nothing */

static void describe(be_call *call)
{
    count = call->size;
    be_input(call, "x", BE_U32, call->size + SPARE);
    be_output(call, "y", BE_U32, call->size);
}

static void add(be_call *call)
{
    const uint32_t *const x = call->data[0];
    uint32_t *const y = call->data[1];
    for (size_t i = 0; i < count; i++)
        y[i] = x[i] + amount();
}

static const be_variant variants[] = {{.name = "serial", .run = add}};

BE_PLUGIN(.name = "twin", BE_VARIANTS(variants), .describe = describe)
#endif
