#include "worker/verify/causes.h"

#include "cpu/memory.h"
#include "worker/common/elements.h"
#include "worker/common/inputs.h"

const char *be_padding_hint(be_arena *arena, be_output_data got, be_output_data expected)
{
    const size_t size = got.buffer->element_size;
    if (got.buffer->type != BE_OPAQUE)
        return "";
    size_t first = SIZE_MAX;
    size_t last = 0;
    for (size_t at = 0; at < got.count * size && first > 0; at++)
        if (((const uint8_t *)got.data)[at] != ((const uint8_t *)expected.data)[at]) {
            first = BE_MIN(first, at % size);
            last = BE_MAX(last, at % size);
        }
    if (first == 0 || first > last) /* a struct never begins with padding */
        return "";
    return be_format(arena,
                     "; the structs differ only within bytes %zu to %zu of their %zu: if that is "
                     "padding, make it a field and set it, or compare the fields in a `check`",
                     first, last, size);
}

/* Each element of the output counts from the start of its own `row` elements of the input; a row
 * of 0 counts from the start of the input. Sets `tied` to the first pair of positions. */
static bool all_tie(const be_buffer *input, const uint8_t *values, size_t row, be_output_data got,
                    be_output_data expected, uint64_t tied[2])
{
    const size_t size = input->element_size;
    const uint64_t limit = row ? row : input->count;
    for (size_t i = got.count; i-- > 0;) {
        const uint64_t ours = be_element_bits(got.buffer, got.data, i);
        const uint64_t theirs = be_element_bits(got.buffer, expected.data, i);
        if (ours == theirs)
            continue;
        if (ours >= limit || theirs >= limit)
            return false;
        tied[0] = i * row + ours;
        tied[1] = i * row + theirs;
        if (memcmp(values + tied[0] * size, values + tied[1] * size, size) != 0)
            return false;
    }
    return true;
}

const char *be_tie_hint(be_arena *arena, const be_layout *layout, const be_buffer_set *inputs,
                        be_output_data got, be_output_data expected)
{
    if (got.buffer->type > BE_I64)
        return "";
    BE_EACH_REGION(region, layout) {
        const be_buffer *const input = &region->buffer;
        const uint8_t *const values = inputs->data[region - layout->regions];
        uint64_t tied[2] = {0};
        if (be_region_has(region, BE_IN) &&
            (all_tie(input, values, 0, got, expected, tied) ||
             all_tie(input, values, input->count / got.count, got, expected, tied)))
            return be_format(arena,
                             "; %s[%zu] and %s[%zu] are equal, so if \"%s\" holds positions, this "
                             "is a tie: break ties as the reference does, or accept either in a "
                             "`check`",
                             input->name, (size_t)tied[0], input->name, (size_t)tied[1],
                             got.buffer->name);
    }
    return "";
}

static uint64_t digest_of_a_call(be_instance *instance, size_t input)
{
    be_job *const job = instance->job;
    const bool on_device = be_gets_device_pointers(instance);
    const be_buffer_set *const set = on_device ? &job->memory.device : &job->memory.working[0];
    if (on_device)
        be_restore_device(job, input);
    else
        be_restore_host(instance, set, (be_rotation){input, 1, job->memory.needs.inputs});
    if (be_on_gpu(instance))
        job->device->gpu->wait_device();
    be_call_hook(instance, BE_PHASE_RUN, set, instance->variant->run);
    if (be_on_gpu(instance))
        job->device->gpu->wait_device();
    return on_device ? be_device_digest(job->device, set->block, job->layout.block_bytes)
                     : be_host_digest(set->block, job->layout.block_bytes, false);
}

void be_see_if_calls_differ(be_instance *instance, size_t input)
{
    be_job *const job = instance->job;
    const uint64_t first = digest_of_a_call(instance, input);
    const bool differ = digest_of_a_call(instance, input) != first;
    if (differ && !(job->device && job->device->gpu->failure()))
        be_error_set(&job->fault.cause,
                     "%s; its output also differs from call to call on the same input, and if that "
                     "is more than rounding or padding, " BE_WHY_CALLS_DIFFER,
                     job->fault.cause.text);
}
