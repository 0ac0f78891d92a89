/* The worker as a library for Python. The user's interpreter loads it with ctypes and calls
 * be_python_serve, so it works where there is no libpython to embed. The other half is in
 * python/breakeven/_worker, where abi.py repeats the declarations below.
 *
 * All hooks are written in Python but for the timed one. A callback through ctypes would add more
 * to each call than a small NumPy function takes. */
#include "base/files.h"
#include "cpu/affinity.h"
#include "cpu/memory.h"
#include "worker/common/hooks.h"

#include <assert.h>

/* From Python's stable ABI, which every interpreter exports. The GIL is held all the time. */
typedef struct py_object py_object;
py_object *py_call(py_object *function, py_object *arguments,
                   py_object *keywords) __asm__("PyObject_Call");
py_object *py_list_get(py_object *list, ptrdiff_t index) __asm__("PyList_GetItem");
int py_list_set(py_object *list, ptrdiff_t index, py_object *item) __asm__("PyList_SetItem");
void py_fetch(py_object **type, py_object **value, py_object **trace) __asm__("PyErr_Fetch");
void py_normalise(py_object **type, py_object **value,
                  py_object **trace) __asm__("PyErr_NormalizeException");
int py_set_trace(py_object *exception, py_object *trace) __asm__("PyException_SetTraceback");

/* A static jansson names `stdin` in a way that only a program may, so the linker gives it this one.
 * It would use it only to word an error of json_loadf, which the worker never calls. */
__attribute__((visibility("hidden"))) FILE *be_no_stdin __asm__("__wrap_stdin");

typedef struct be_python_hooks {
    const be_plugin *(*load)(const char *path, const char *const **helpers, be_error *error);
    /* Calls be_python_plan for up to `most_calls`, whose tables lie side by side at call->data. */
    void (*before_run)(be_call *call, size_t most_calls);
    void (*after_run)(be_call *call, size_t calls_made);
    /* Replaces the address of each output that the function has returned. */
    void (*locate)(be_call *call, void **addresses);
} be_python_hooks;

int be_python_serve(const char *own_file, const be_python_hooks *hooks);
void be_python_plan(py_object *function, py_object *keywords, py_object *arguments,
                    py_object *results, const void *const *old_results);
be_hook be_python_run, be_python_allow_overwriting;
void be_python_report(be_call *call, be_report kind, const char *text);
void be_python_refuse(be_error *error, const char *text);
void be_python_prepay(be_call *call, double setup, double first_call);
uint32_t be_python_device(be_call *call);
double be_python_most_cost(be_call *call);
void be_python_unpin(void);
int main(void);

static be_python_hooks python;

/* The calls between one before_run and its after_run. Python keeps the objects alive. */
static struct {
    py_object *function, *keywords; /* `keywords` is a dict, or NULL */
    py_object *arguments, *results; /* lists, with a tuple and a result for each call */
    /* For each call and buffer: where the result lies that the call will free, or NULL. */
    const void *const *old_results;
    void *const *first_table;
    ptrdiff_t table_length;
    size_t calls_made;
    bool raised;
} batch;

void be_python_plan(py_object *function, py_object *keywords, py_object *arguments,
                    py_object *results, const void *const *old_results)
{
    batch.function = function;
    batch.keywords = keywords;
    batch.arguments = arguments;
    batch.results = results;
    batch.old_results = old_results;
}

/* The worker ends after an exception, so the other two references need not be given back. */
static py_object *take_exception(void)
{
    py_object *type = NULL;
    py_object *exception = NULL;
    py_object *trace = NULL;
    py_fetch(&type, &exception, &trace);
    py_normalise(&type, &exception, &trace);
    if (trace)
        py_set_trace(exception, trace);
    return exception;
}

/* A result has to outlive the clock, so that it can be verified. But a program pays for freeing
 * each result, and gets the same memory for the next. So each call frees an earlier one's. */
void be_python_run(be_call *call)
{
    if (batch.raised || !batch.function)
        return;
    const ptrdiff_t index = (call->data - batch.first_table) / batch.table_length;
    py_list_set(batch.results, index, NULL);
    py_object *const result =
        py_call(batch.function, py_list_get(batch.arguments, index), batch.keywords);
    batch.raised = !result;
    py_list_set(batch.results, index, result ? result : take_exception());
    batch.calls_made = (size_t)index + 1;
}

static be_job *job_of(be_call *call)
{
    return ((be_hook_call *)call)->job;
}

static void before_run(be_call *call)
{
    const be_job *const job = job_of(call);
    const bool may_batch = call->data == job->memory.working[0].data;
    batch.function = NULL;
    batch.first_table = call->data;
    batch.table_length = (ptrdiff_t)job->layout.count;
    batch.calls_made = 0;
    batch.raised = false;
    python.before_run(call, may_batch ? job->memory.needs.working_sets : 1);
}

/* A call's result gets the memory of the one that it frees. In a program's loop, that memory and
 * the inputs would be in the cache. Here, copying and verifying have pushed them out. One reading
 * is too few, since a last-level cache prefers to keep what has been used several times. */
static void warm(be_call *call)
{
    enum { READINGS = 4 };
    const be_layout *const layout = &job_of(call)->layout;
    if (batch.raised || !batch.function)
        return;
    const void *const *const old_results = batch.old_results + (call->data - batch.first_table);
    for (int reading = 0; reading < READINGS; reading++) {
        for (size_t i = 0; i < layout->count; i++) {
            if (old_results[i])
                be_host_read(old_results[i], layout->regions[i].bytes);
            if (be_region_has(&layout->regions[i], BE_IN))
                be_host_read(call->data[i], layout->regions[i].bytes);
        }
    }
}

static void *const *locate(be_call *call)
{
    static void *addresses[BE_MOST_BUFFERS];
    memcpy(addresses, call->data, job_of(call)->layout.count * sizeof *addresses);
    if (batch.function)
        python.locate(call, addresses);
    return addresses;
}

static void after_run(be_call *call)
{
    const be_job *const job = job_of(call);
    if (batch.function)
        python.after_run(call, batch.calls_made);
    if (!be_on_gpu(((be_hook_call *)call)->instance))
        return;
    assert(call->data == job->memory.device.data);
    void *const *const addresses = locate(call);
    for (size_t i = 0; i < job->layout.count; i++)
        if (addresses[i] != call->data[i])
            job->device->gpu->copy(call->data[i], addresses[i], job->layout.regions[i].bytes,
                                   BE_WITHIN_DEVICE);
}

void be_python_report(be_call *call, be_report kind, const char *text)
{
    if (kind == BE_DECLINED)
        be_decline(call, "%s", text);
    else if (kind == BE_WRONG)
        be_wrong(call, "%s", text);
    else
        be_fail(call, "%s", text);
}

void be_python_refuse(be_error *error, const char *text)
{
    be_error_set(error, "%s", text);
}

void be_python_allow_overwriting(be_call *call)
{
    job_of(call)->layout.may_overwrite_inputs = true;
}

void be_python_prepay(be_call *call, double setup, double first_call)
{
    ((be_hook_call *)call)->instance->prepaid =
        (be_costs){.setup = setup, .first_call = first_call};
}

uint32_t be_python_device(be_call *call)
{
    return job_of(call)->request->device;
}

double be_python_most_cost(be_call *call)
{
    return job_of(call)->request->most_cost;
}

void be_python_unpin(void)
{
    be_unpin_thread();
}

int be_python_serve(const char *own_file, const be_python_hooks *hooks)
{
    static be_adapter adapter;
    python = *hooks;
    adapter = (be_adapter){python.load, before_run, after_run, warm, locate};
    be_set_own_file(own_file);
    be_use_adapter(&adapter);
    return main();
}
