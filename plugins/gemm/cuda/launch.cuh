/* Launches kernels, and asks what the GPU can do.
 *
 * From Hopper on, a kernel may be launched while the one before it still runs, and then wait for
 * its results. That hides the launch, a microsecond or two. CUDA calls this programmatic dependent
 * launch. */
#ifndef GEMM_LAUNCH_CUH
#define GEMM_LAUNCH_CUH

__device__ __forceinline__ void let_next_kernel_start()
{
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

__device__ __forceinline__ void await_previous_kernel()
{
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
}

/* What a kernel was compiled for, which may be older than the GPU: 80 for 8.0. */
template <class Kernel>
int architecture_of(Kernel *kernel)
{
    cudaFuncAttributes attributes = {};
    cudaFuncGetAttributes(&attributes, kernel);
    return attributes.ptxVersion;
}

/* In code for an older GPU, await_previous_kernel does nothing, so it must not start early. */
template <class Kernel>
bool can_start_early(Kernel *kernel)
{
    return architecture_of(kernel) >= 90;
}

template <class Kernel, class... Arguments>
void launch(Kernel *kernel, cudaLaunchConfig_t config, bool early, Arguments... arguments)
{
    cudaLaunchAttribute overlap = {cudaLaunchAttributeProgrammaticStreamSerialization};
    overlap.val.programmaticStreamSerializationAllowed = 1;
    config.attrs = &overlap;
    config.numAttrs = early ? 1 : 0;
    cudaLaunchKernelEx(&config, kernel, arguments...);
}

/* Returns an attribute of the GPU in use. */
inline int gpu_attribute(cudaDeviceAttr attribute)
{
    int device = 0, value = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&value, attribute, device);
    return value;
}

#endif
