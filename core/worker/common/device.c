#include "worker/common/device.h"

#include "base/files.h"
#include "base/numbers.h"
#include "cpu/affinity.h"
#include "cpu/clock.h"
#include "cpu/system.h"
#include "gpu/monitor.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

void *be_symbol_in(const char *library, const char *name)
{
    void *const module = dlopen(library, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    return module ? dlsym(module, name) : NULL;
}

static const be_gpu *load_back_end(be_error *error)
{
    const char *const stand_in = getenv("BREAKEVEN_GPU_BACKEND"); /* for tests */
#ifdef BE_WHY_NO_CUDA
    if (!stand_in) {
        be_error_set(error, "%s", BE_WHY_NO_CUDA);
        return NULL;
    }
#endif
    be_arena arena = {0};
    const be_gpu *(*entry)(void) = NULL;
    *(void **)&entry =
        be_symbol_in(stand_in ? stand_in : be_own_path(&arena, "cuda.so"), "breakeven_gpu");
    be_arena_free(&arena);
    if (!entry)
        be_error_set(error, "%s", dlerror());
    return entry ? entry() : NULL;
}

static uint64_t available_host_bytes(void)
{
    return (uint64_t)be_available_memory("");
}

/* CUDA's figure for an integrated GPU counts the page cache as taken, though Linux gives that up on
 * demand. After a large download or build, almost nothing would seem to be free. */
static const be_gpu *in_host_memory(const be_gpu *gpu)
{
    static be_gpu copy;
    copy = *gpu;
    copy.free_bytes = available_host_bytes;
    return &copy;
}

be_device *be_device_open(uint32_t index, be_error *error)
{
    static be_device device;
    if (!device.gpu) {
        const int64_t start = be_now();
        device.gpu = load_back_end(error);
        if (!device.gpu)
            return NULL;
        be_unpin_thread();
        device.gpu->open(index, &device.info);
        device.start_seconds = be_seconds_since(start);
        if (device.info.integrated)
            device.gpu = in_host_memory(device.gpu);
        if (!device.gpu->failure())
            be_monitor_open(device.info.bus_id);
        be_repin_thread();
    }
    if (device.gpu->failure()) {
        be_error_set(error, "%s", device.gpu->failure());
        return NULL;
    }
    return &device;
}

static const char *cuda_version(be_arena *arena, int number)
{
    enum { MAJOR = 1000, MINOR = 10 };
    return be_format(arena, "%d.%d", number / MAJOR, number % MAJOR / MINOR);
}

bool be_device_describe(be_arena *arena, uint32_t index, be_card *card, be_error *error)
{
    const be_device *const device = be_device_open(index, error);
    if (!device)
        return false;
    const be_gpu_info *const info = &device->info;
    const be_pcie link = be_monitor_link();
    *card = (be_card){.device = index,
                      .name = info->name,
                      .capability = be_format(arena, "%d.%d", info->major, info->minor),
                      .multiprocessors = (uint32_t)info->multiprocessors,
                      .memory = (double)info->memory_bytes,
                      .cache = (double)info->cache_bytes,
                      .bus_id = info->bus_id[0] ? info->bus_id : NULL,
                      .integrated = info->integrated,
                      .driver = be_monitor_driver(),
                      .driver_cuda = cuda_version(arena, info->driver_version),
                      .runtime_cuda = cuda_version(arena, info->runtime_version)};
    if (link.lanes)
        card->link = be_format(arena, "PCIe %u.0 x%u", link.generation, link.lanes);
    return true;
}

uint64_t be_device_digest(const be_device *device, const void *memory, size_t bytes)
{
    device->gpu->queue_digest(memory, bytes);
    return device->gpu->take_digest();
}

void be_device_download(const be_device *device, void *to, const void *from, size_t bytes)
{
    device->gpu->copy(to, from, bytes, BE_DOWNLOAD);
    device->gpu->wait_stream();
}

bool be_device_pin(be_device *device, size_t bytes, size_t hoped_for)
{
    if (bytes <= device->pinned_bytes)
        return true;
    if (device->pinned)
        device->gpu->unpin(device->pinned);
    device->pinned_bytes = BE_MAX(bytes, hoped_for);
    device->pinned = device->gpu->pin(device->pinned_bytes);
    if (!device->pinned) {
        device->pinned = device->gpu->pin(bytes);
        device->pinned_bytes = device->pinned ? bytes : 0;
    }
    return device->pinned != NULL;
}

bool be_device_open_copier(be_device *device)
{
    const int64_t start = be_now();
    if (device->copier_seconds == 0 && device->gpu->open_copier())
        device->copier_seconds = fmax(be_seconds_since(start), 1e-9);
    return device->copier_seconds > 0;
}
