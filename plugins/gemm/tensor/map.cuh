/* Describes A to Hopper's copy engine, which can then bring a box of it in one instruction, with
 * zeros past its edges. */
#ifndef GEMM_MAP_CUH
#define GEMM_MAP_CUH

#include "operands.cuh"

#include <cuda.h>
#include <dlfcn.h>

/* One stage of TILE rows. The copy engine stores float4 number f of row r in place f ^ (r % 8), so
 * that the same float4 of neighbouring rows lies in different banks. CUDA calls that a swizzle. */
struct alignas(1024) Box {
    float4 fours[TILE][DEPTH / 4];
};

/* The rows of A must start on 16 bytes. Returns whether the driver made the map. */
inline bool map_boxes_of_a(CUtensorMap *map, const gemm_problem &p)
{
    /* Linking to the driver would keep the plugin from loading on a machine that has none. */
    static const auto encode = reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(
        dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuTensorMapEncodeTiled"));
    const cuuint64_t sides[] = {cuuint64_t(p.k), cuuint64_t(p.m)};
    const cuuint64_t pitch = gemm_pieces(p.k, 4) * sizeof(float4);
    const cuuint32_t box[] = {DEPTH, TILE}, strides[] = {1, 1};
    return encode && encode(map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, const_cast<float *>(p.a),
                            sides, &pitch, box, strides, CU_TENSOR_MAP_INTERLEAVE_NONE,
                            CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                            CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
}

#endif
