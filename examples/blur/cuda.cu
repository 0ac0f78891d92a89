/* A block sums down the columns of its tile and of a margin on each side, into shared memory, and
 * then along the rows. */
#include "blur.h"

constexpr int TILE_WIDTH = 64, TILE_HEIGHT = 4;

static __device__ int clamp(int i, int count)
{
    return min(max(i, 0), count - 1);
}

static __global__ void blur_tile(blur_job job)
{
    __shared__ int columns[TILE_HEIGHT][TILE_WIDTH + 2 * MOST_RADIUS];
    const int left = blockIdx.x * TILE_WIDTH, y = blockIdx.y * TILE_HEIGHT + threadIdx.y;
    int *row = columns[threadIdx.y];

    for (int i = threadIdx.x; i < TILE_WIDTH + 2 * job.radius; i += TILE_WIDTH) {
        const uint8_t *column = job.sharp + clamp(left + i - job.radius, job.width);
        int sum = 0;
        for (int d = -job.radius; d <= job.radius; d++)
            sum += (job.radius + 1 - abs(d)) * column[size_t(clamp(y + d, job.height)) * job.width];
        row[i] = sum;
    }
    __syncthreads();

    const int x = left + threadIdx.x;
    if (x >= job.width || y >= job.height)
        return;
    int total = job.weights / 2;
    for (int d = -job.radius; d <= job.radius; d++)
        total += (job.radius + 1 - abs(d)) * row[threadIdx.x + job.radius + d];
    job.blurred[size_t(y) * job.width + x] = uint8_t(total / job.weights);
}

void blur_cuda(be_call *call)
{
    const blur_job job = blur_job_of(call);
    const dim3 tiles((job.width - 1) / TILE_WIDTH + 1, (job.height - 1) / TILE_HEIGHT + 1);
    blur_tile<<<tiles, dim3(TILE_WIDTH, TILE_HEIGHT), 0, cudaStream_t(call->stream)>>>(job);
}
