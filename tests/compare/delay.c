/* Linked into a second build of a bundled plugin, with --wrap=RUN. Each call of the function RUN
 * then keeps its core busy for PERCENT of its own time more. */
#include <breakeven/plugin.h>
#include <time.h>

#define SYMBOL(prefix, name) __asm__(prefix QUOTED(name))
#define QUOTED(name) #name

void original(be_call *call) SYMBOL("__real_", RUN);
void delayed(be_call *call) SYMBOL("__wrap_", RUN);

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void delayed(be_call *call)
{
    const int64_t start = nanoseconds();
    original(call);
    const int64_t end = nanoseconds();
    for (int64_t now = end; (now - end) * 100 < (end - start) * PERCENT;)
        now = nanoseconds();
}
