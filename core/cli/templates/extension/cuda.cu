#include <breakeven/plugin.h>

/* be_data gives pointers to the GPU's memory. Launch on call->stream; the harness copies, waits and
 * checks for errors. */
BE_EXTERN_C void run_cuda(be_call *call)
{
    be_fail(call, "run_cuda in cuda.cu is still empty");
}
