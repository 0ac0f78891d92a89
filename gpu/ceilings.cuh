#ifndef BE_GPU_CEILINGS_CUH
#define BE_GPU_CEILINGS_CUH

#include "gpu/backend.h"

/* be_gpu.measure_ceilings. What there is no memory for stays zero. */
void be_measure_gpu_ceilings(const be_gpu *gpu, const be_gpu_info *info, void *pageable,
                             size_t bytes, be_ceilings *ceilings);

#endif
