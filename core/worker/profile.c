#include "worker/profile.h"

#include "base/files.h"
#include "base/json.h"
#include "gpu/tracer.h"
#include "worker/ranges.h"
#include "worker/turns.h"
#include "worker/visit.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef struct profiling {
    be_watcher watcher; /* first, so that its hooks find the rest */
    json_t *reply, *launches;
    const be_tracer *tracer;
    const char *range_name;
    uint64_t range;
} profiling;

static void keep_launch(void *launches, const be_traced_launch *launch)
{
    const uint32_t *const grid = launch->grid;
    const uint32_t *const block = launch->block;
    json_array_append_new(
        launches,
        json_pack("{so sf si si si si si si si si si si}", "name", be_json_text(launch->name),
                  "seconds", launch->seconds, "grid_x", grid[0], "grid_y", grid[1], "grid_z",
                  grid[2], "block_x", block[0], "block_y", block[1], "block_z", block[2],
                  "registers", launch->registers, "static_shared", launch->static_shared_bytes,
                  "dynamic_shared", launch->dynamic_shared_bytes, "sm_shared",
                  launch->sm_shared_bytes));
}

static void *symbol_in(const char *path, const char *name)
{
    void *const module = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    return module ? dlsym(module, name) : NULL;
}

static void start_tracing(be_watcher *watcher)
{
    profiling *const self = (profiling *)watcher;
    be_arena arena = {0};
    const char *const stand_in = getenv("BREAKEVEN_GPU_TRACER"); /* for tests */
    const be_tracer *(*entry)(void) = NULL;
    *(void **)&entry =
        symbol_in(stand_in ? stand_in : be_own_path(&arena, "tracer.so"), "breakeven_tracer");
    const char *const why = entry ? entry()->start(keep_launch, self->launches) : dlerror();
    if (entry && !why)
        self->tracer = entry();
    else
        json_object_set_new(self->reply, "untraced", be_json_text(why));
    be_arena_free(&arena);
}

static void stop_tracing(be_watcher *watcher)
{
    const profiling *const self = (profiling *)watcher;
    if (!self->tracer)
        return;
    be_traced_device device;
    self->tracer->stop(&device);
    for (size_t i = 0; i < json_array_size(self->launches); i++)
        json_object_update_new(json_array_get(self->launches, i),
                               json_pack("{si si si si si si}", "major", device.major, "sms",
                                         device.sms, "sm_warps", device.warps, "sm_blocks",
                                         device.blocks, "sm_registers", device.registers,
                                         "reserved_shared", device.reserved_shared_bytes));
    json_object_set(self->reply, "launches", self->launches);
}

static void tell_driver(const char *function)
{
    int (*call)(void) = NULL;
    *(void **)&call = symbol_in("libcuda.so.1", function);
    if (call)
        call();
}

static void start_counting(be_watcher *watcher)
{
    profiling *const self = (profiling *)watcher;
    self->range = be_range_start(self->range_name);
    tell_driver("cuProfilerStart");
}

static void stop_counting(be_watcher *watcher)
{
    const profiling *const self = (profiling *)watcher;
    tell_driver("cuProfilerStop");
    be_range_end(self->range);
    json_object_set_new(self->reply, "named", json_boolean(be_have_ranges));
}

json_t *be_serve_profile(const json_t *job, be_beacon *beacon)
{
    profiling self = {.watcher = {start_tracing, stop_tracing},
                      .reply = json_object(),
                      .launches = json_array(),
                      .range_name = json_string_value(json_object_get(job, "range"))};
    if (self.range_name)
        self.watcher = (be_watcher){start_counting, stop_counting};

    be_scene scene;
    const bool opened = be_scene_open(&scene, job, beacon);
    if (opened && be_visit_begin(&scene, 0))
        be_watch_one_call(&scene, &self.watcher);
    if (opened && scene.runners->skip)
        json_object_set_new(self.reply, "skip", be_json_text(scene.runners->skip));
    json_decref(self.launches);
    return be_visit_end(&scene, self.reply);
}
