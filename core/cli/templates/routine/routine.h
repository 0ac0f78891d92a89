/* The work on one element, for the CPU and the GPU alike: e^x by its Taylor series. */
#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

ANYWHERE static inline float routine(float x)
{
    float sum = 1;
    for (int k = 16; k > 0; k--)
        sum = 1 + sum * x / (float)k;
    return sum;
}
