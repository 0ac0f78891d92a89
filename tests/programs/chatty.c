/* Wraps a routine that prints in every call. */
#include <breakeven/plugin.h>
#include <stdio.h>
#include <stdlib.h>

static void describe(be_call *call)
{
    be_output(call, "y", BE_U8, call->size);
}

static void serial(be_call *call)
{
    static int calls;
    calls++;
    for (int step = 1; step <= 30; step++)
        printf("call %d, step %d\n", calls, step);
    memset(be_data(call, "y"), 1, call->size);
}

static void gives_up(be_call *call)
{
    serial(call);
    puts("the matrix is singular");
    abort();
}

static const be_variant variants[] = {{.name = "serial", .run = serial},
                                      {.name = "gives_up", .run = gives_up}};

BE_PLUGIN(.name = "chatty", BE_VARIANTS(variants), .describe = describe)
