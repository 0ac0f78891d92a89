/* A BE_ANY_GPU variant. It gets host pointers, so it copies for itself, and waits before it
 * returns. What a program would do only once, such as building the kernel, is left to `setup`. */
#include "series.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static const char source[] =
    "kernel void series(global const float *x, global float *y, ulong n, int terms)\n"
    "{\n"
    "    const size_t i = get_global_id(0);\n"
    "    if (i >= n)\n"
    "        return;\n"
    "    float sum = 1;\n"
    "    for (int k = terms; k > 0; k--)\n"
    "        sum = 1 + sum * x[i] * (1 / (float)k);\n"
    "    y[i] = sum;\n"
    "}\n";

/* These last as long as the process, which serves many sizes. */
static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;

typedef struct buffers {
    cl_mem x, y;
} buffers;

static cl_device_id first_device(cl_device_type type)
{
    enum { MOST_PLATFORMS = 16 };
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        return NULL;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        cl_device_id device = NULL;
        if (clGetDeviceIDs(platforms[i], type, 1, &device, NULL) == CL_SUCCESS)
            return device;
    }
    return NULL;
}

/* With no GPU, any device will do to try the code, such as PoCL's on the CPU. */
static cl_device_id choose_device(void)
{
    cl_device_id gpu = first_device(CL_DEVICE_TYPE_GPU);
    return gpu ? gpu : first_device(CL_DEVICE_TYPE_ALL);
}

const char *opencl_device(void)
{
    static char words[300];
    char name[256] = "";
    cl_device_id device = choose_device();
    if (!device)
        return NULL;
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    snprintf(words, sizeof words, "%s (OpenCL%s)", name,
             first_device(CL_DEVICE_TYPE_GPU) ? "" : ", not a GPU");
    return words;
}

static cl_int build_kernel(void)
{
    cl_device_id device = choose_device();
    const char *text = source;
    cl_int error = CL_SUCCESS;
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    if (error != CL_SUCCESS)
        return error;
    queue = clCreateCommandQueue(context, device, 0, &error);
    if (error != CL_SUCCESS)
        return error;
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, &error);
    if (error != CL_SUCCESS)
        return error;
    error = clBuildProgram(program, 1, &device, "", NULL, NULL);
    if (error == CL_SUCCESS)
        kernel = clCreateKernel(program, "series", &error);
    clReleaseProgram(program);
    return error;
}

static bool succeeded(be_call *call, const char *what, cl_int error)
{
    if (error != CL_SUCCESS)
        be_fail(call, "%s gave the OpenCL error %d", what, error);
    return error == CL_SUCCESS;
}

void opencl_setup(be_call *call)
{
    if (!kernel && !succeeded(call, "building the kernel", build_kernel()))
        return;
    buffers *const own = calloc(1, sizeof *own);
    call->state = own;
    const size_t bytes = call->size * sizeof(float);
    cl_int error = own ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    if (error == CL_SUCCESS)
        own->x = clCreateBuffer(context, CL_MEM_READ_ONLY, bytes, NULL, &error);
    if (error == CL_SUCCESS)
        own->y = clCreateBuffer(context, CL_MEM_WRITE_ONLY, bytes, NULL, &error);
    succeeded(call, "allocating", error);
}

static cl_int launch(const buffers *own, cl_ulong count)
{
    const cl_int terms = TERMS;
    const size_t group = 64;
    const size_t items = (count + group - 1) / group * group;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &own->x);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &own->y);
    clSetKernelArg(kernel, 2, sizeof count, &count);
    clSetKernelArg(kernel, 3, sizeof terms, &terms); /* if any of these failed, the launch does */
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL);
}

void opencl_run(be_call *call)
{
    const buffers *const own = call->state;
    const size_t bytes = call->size * sizeof(float);
    cl_int error =
        clEnqueueWriteBuffer(queue, own->x, CL_FALSE, 0, bytes, be_data(call, "x"), 0, NULL, NULL);
    if (error == CL_SUCCESS)
        error = launch(own, call->size);
    if (error == CL_SUCCESS) /* CL_TRUE waits for this copy, and so for all that came before it */
        error = clEnqueueReadBuffer(queue, own->y, CL_TRUE, 0, bytes, be_data(call, "y"), 0, NULL,
                                    NULL);
    succeeded(call, "the call", error);
}

void opencl_teardown(be_call *call)
{
    buffers *const own = call->state;
    clReleaseMemObject(own->x);
    clReleaseMemObject(own->y);
    free(own);
}
