#include "worker/verify/reference.h"

#include "cpu/clock.h"
#include "cpu/memory.h"
#include "worker/common/elements.h"
#include "worker/common/inputs.h"
#include "worker/verify/result_cache.h"
#include "worker/verify/verify.h"

#include <fenv.h>

/* A large answer is stored only if computing it takes longer than writing it would. */
enum { ALWAYS_STORED_BYTES = 1 << 20 };
static const double STORED_BYTES_PER_SECOND = 5e8;

/* It differs from the variants' poison. So an element that neither writes is still a mismatch. */
static uint8_t reference_poison(const be_region *region, size_t input, be_twist twist)
{
    input += twist == BE_OTHER_POISON;
    return be_poison(be_region_has(region, BE_PARTIAL) ? input : input + 1);
}

be_output_data be_answer_output(const be_reference_result *answer, const be_region *region)
{
    const uint8_t *const block = answer->set.block;
    return (be_output_data){&region->buffer, block + region->data,
                            BE_MIN(be_region_length(region, block), region->buffer.count),
                            reference_poison(region, answer->input, answer->twist)};
}

static bool is_kept(const be_job_memory *memory, size_t input)
{
    return input < memory->needs.inputs && memory->input_keys[input];
}

static void set_rounding(const be_instance *reference, int mode)
{
#pragma omp parallel num_threads((int)reference->threads)
    fesetround(mode);
}

static void call_reference(be_instance *reference, const be_buffer_set *set, be_twist twist)
{
    const bool rounds_otherwise = twist == BE_ROUND_UP || twist == BE_ROUND_DOWN;
    if (rounds_otherwise)
        set_rounding(reference, twist == BE_ROUND_UP ? FE_UPWARD : FE_DOWNWARD);
    be_call_hook(reference, BE_PHASE_REFERENCE, set,
                 reference->variant ? reference->variant->run
                                    : reference->plugin->plugin.reference);
    if (rounds_otherwise)
        set_rounding(reference, FE_TONEAREST);
}

bool be_run_reference(be_job *job, be_reference_result *answer, size_t input, be_twist twist)
{
    be_instance *const reference = job->reference;
    uint8_t *const block = answer->set.block;
    answer->input = SIZE_MAX;
    if (!reference || !be_set_up(reference) || reference->declined)
        return be_job_fail(job, BE_STATUS_ERROR, "there is no reference to compare with");
    if (!be_verify_host_constants(job)) /* or every variant would be compared with a wrong answer */
        return false;
    if (is_kept(&job->memory, input)) {
#pragma omp parallel if (job->layout.block_bytes >= BE_PARALLEL_FROM)
        be_copy_share(block, job->memory.inputs[input].block, job->layout.block_bytes);
    } else if (!be_fill_set(job, &answer->set, input)) {
        return false;
    }
    BE_EACH_REGION(region, &job->layout)
        if (!be_region_has(region, BE_IN))
            memset(block + region->data, reference_poison(region, input, twist), region->bytes);

    call_reference(reference, &answer->set, twist);
    be_error error;
    /* A variant's guard zones are verified when it is measured. */
    BE_EACH_REGION(region, &job->layout)
        if (!reference->variant && !region->constant &&
            !be_guards_intact(region, block, input, &error))
            be_job_fail_in(job, BE_PHASE_REFERENCE, BE_STATUS_ERROR, "%s", error.text);
    if (!be_job_ok(job))
        return false;
    *answer = (be_reference_result){answer->set, input, twist};
    return true;
}

static uint64_t cache_key(const be_job *job, const be_region *region,
                          const be_reference_result *answer)
{
    return be_hash_text(be_random(job->memory.input_keys[answer->input], answer->twist),
                        region->buffer.name);
}

static bool recall(const be_job *job, const be_reference_result *answer)
{
    BE_EACH_REGION(region, &job->layout)
        if (be_region_has(region, BE_OUT) &&
            !be_result_cache_get(cache_key(job, region, answer), answer->set.block + region->data,
                                 region->bytes))
            return false;
    return true;
}

static void store_if_worth_it(const be_job *job, const be_reference_result *answer, double seconds)
{
    double bytes = 0;
    BE_EACH_REGION(region, &job->layout)
        if (be_region_has(region, BE_OUT))
            bytes += (double)region->bytes;
    if (bytes > ALWAYS_STORED_BYTES && bytes > seconds * STORED_BYTES_PER_SECOND)
        return;
    BE_EACH_REGION(region, &job->layout)
        if (be_region_has(region, BE_OUT))
            be_result_cache_put(cache_key(job, region, answer), answer->set.block + region->data,
                                region->bytes);
}

bool be_compute_answer(be_job *job, be_reference_result *answer, size_t input, be_twist twist)
{
    if (answer->input == input && answer->twist == twist)
        return true;
    const bool kept = is_kept(&job->memory, input);
    *answer = (be_reference_result){answer->set, input, twist};
    if (kept && recall(job, answer))
        return true;
    const int64_t start = be_now();
    if (!be_run_reference(job, answer, input, twist))
        return false;
    if (kept)
        store_if_worth_it(job, answer, be_seconds_since(start));
    return true;
}
