/* Computing the right answer for an input, and comparing an output with it. */
#include "cpu/clock.h"
#include "cpu/memory.h"
#include "worker/common/elements.h"
#include "worker/common/inputs.h"
#include "worker/verify/compare.h"
#include "worker/verify/result_cache.h"
#include "worker/verify/verify.h"

#include <math.h>

/* A large answer is stored only if computing it takes longer than writing it would. */
enum { ALWAYS_STORED_BYTES = 1 << 20 };
static const double STORED_BYTES_PER_SECOND = 5e8;

/* Not the variants' poison, so that two who both skip an element do not agree on it. */
static uint8_t reference_poison(const be_region *region, size_t input)
{
    return be_poison(be_region_has(region, BE_PARTIAL) ? input : input + 1);
}

static be_output_data output_in(const be_answer *answer, const be_region *region)
{
    const uint8_t *const block = answer->set.block;
    return (be_output_data){&region->buffer, block + region->data,
                            BE_MIN(be_region_length(region, block), region->buffer.count),
                            reference_poison(region, answer->input)};
}

static bool is_kept(const be_job_memory *memory, size_t input)
{
    return input < memory->needs.inputs && memory->input_keys[input];
}

/* Its outputs start with the poison that belongs to the input `poisoned_as`. */
static bool run_reference(be_job *job, be_answer *answer, size_t input, size_t poisoned_as)
{
    be_instance *const reference = job->reference;
    uint8_t *const block = answer->set.block;
    answer->input = SIZE_MAX;
    if (!reference || !be_set_up(reference) || reference->declined)
        return be_job_fail(job, BE_STATUS_ERROR, "there is no reference to compare with");
    if (!be_verify_host_constants(job)) /* or every variant would be set against nonsense */
        return false;
    if (is_kept(&job->memory, input)) {
#pragma omp parallel if (job->layout.block_bytes >= BE_PARALLEL_FROM)
        be_copy_share(block, job->memory.inputs[input].block, job->layout.block_bytes);
    } else if (!be_fill_set(job, &answer->set, input)) {
        return false;
    }
    BE_EACH_REGION(region, &job->layout)
        if (!be_region_has(region, BE_IN))
            memset(block + region->data, reference_poison(region, poisoned_as), region->bytes);

    if (reference->variant) /* its guard zones are verified when it is measured */
        return be_call_hook(reference, BE_PHASE_REFERENCE, &answer->set, reference->variant->run);
    be_call_hook(reference, BE_PHASE_REFERENCE, &answer->set, reference->plugin->plugin.reference);
    be_error error;
    BE_EACH_REGION(region, &job->layout)
        if (!region->constant && !be_guards_intact(region, block, input, &error))
            be_job_fail_in(job, BE_PHASE_REFERENCE, BE_STATUS_ERROR, "%s", error.text);
    return be_job_ok(job);
}

static uint64_t cache_key(const be_job *job, const be_region *region, size_t input)
{
    return be_hash_text(job->memory.input_keys[input], region->buffer.name);
}

static bool recall(const be_job *job, uint8_t *block, size_t input)
{
    BE_EACH_REGION(region, &job->layout)
        if (be_region_has(region, BE_OUT) &&
            !be_result_cache_get(cache_key(job, region, input), block + region->data,
                                 region->bytes))
            return false;
    return true;
}

static void store_if_worth_it(const be_job *job, const uint8_t *block, size_t input, double seconds)
{
    double bytes = 0;
    BE_EACH_REGION(region, &job->layout)
        if (be_region_has(region, BE_OUT))
            bytes += (double)region->bytes;
    if (bytes > ALWAYS_STORED_BYTES && bytes > seconds * STORED_BYTES_PER_SECOND)
        return;
    BE_EACH_REGION(region, &job->layout)
        if (be_region_has(region, BE_OUT))
            be_result_cache_put(cache_key(job, region, input), block + region->data, region->bytes);
}

bool be_compute_answer(be_job *job, be_answer *answer, size_t input)
{
    const bool kept = is_kept(&job->memory, input);
    if (answer->input != input && !(kept && recall(job, answer->set.block, input))) {
        const int64_t start = be_now();
        if (!run_reference(job, answer, input, input))
            return false;
        if (kept)
            store_if_worth_it(job, answer->set.block, input, be_seconds_since(start));
    }
    answer->input = input;
    return true;
}

/* The magnitude that an output has over several inputs. */
static double usual_magnitude(be_job *job, be_answer *answer, const be_region *region)
{
    enum { SCALE_SAMPLES = 32 };
    double magnitude = 0;
    for (size_t input = 0; input < SCALE_SAMPLES && be_compute_answer(job, answer, input); input++)
        magnitude = fmax(magnitude, be_magnitude(output_in(answer, region)));
    return magnitude;
}

static be_tolerance tolerance_for(const be_job *job, be_output_data expected)
{
    double share = job->request->tolerance;
    if (share <= 0)
        share = expected.buffer->tolerance;
    if (share <= 0)
        share = be_default_tolerance(expected.buffer, &job->layout);
    return (be_tolerance){share, be_is_inexact(expected.buffer) ? be_magnitude(expected) : 0};
}

/* A reference that forgets to write an element, or to clear it first, gives another value from
 * other poison. Then the fault is its own. `answer` is where it may run again. */
static void retry_reference(be_verifier *verifier, be_answer *answer, const be_region *region,
                            size_t index, be_tolerance tolerance)
{
    be_job *const job = verifier->job;
    const size_t input = verifier->answer.input;
    const size_t size = region->buffer.element_size;
    const size_t offset = region->data + index * size;
    void *const kept =
        memcpy(be_alloc(job->arena, size, 1), verifier->answer.set.block + offset, size);
    const be_output_data before = {&region->buffer, kept, 1, 0};
    const be_output_data after = {&region->buffer, answer->set.block + offset, 1, 0};
    const be_variant *const source = job->reference->variant;
    be_error unused;
    if (run_reference(job, answer, input, input + 1) &&
        !be_outputs_agree(after, before, tolerance, &(size_t){0}, &unused))
        be_job_fail_in(job, BE_PHASE_REFERENCE, BE_STATUS_ERROR,
                       "%s never wrote %s[%zu], or built on what it held: " BE_OUTPUTS_ARE_JUNK,
                       source ? source->name : "`reference`", region->buffer.name, index);
}

bool be_matches_reference(be_verifier *verifier, const be_region *region)
{
    be_job *const job = verifier->job;
    const uint8_t *const block = verifier->set->block;
    const size_t input = verifier->input;
    if (!be_compute_answer(job, &verifier->answer, input))
        return false;
    const be_output_data expected = output_in(&verifier->answer, region);
    const be_output_data got = {&region->buffer, block + region->data,
                                be_region_length(region, block), be_poison(input)};
    if (got.count != expected.count)
        return be_job_fail(job, BE_STATUS_WRONG, "\"%s\" holds %zu elements, expected %zu",
                           region->buffer.name, got.count, expected.count);
    be_error error;
    size_t bad = 0;
    be_tolerance tolerance = tolerance_for(job, expected);
    if (be_outputs_agree(got, expected, tolerance, &bad, &error))
        return true;

    /* Before the variant is blamed, two other explanations are tried. Both run the reference. */
    if (verifier->answer_in_use && !verifier->spare.set.block)
        verifier->spare = (be_answer){be_spare_set(job), SIZE_MAX};
    be_answer *const other = verifier->answer_in_use ? &verifier->spare : &verifier->answer;
    if (be_is_inexact(got.buffer) && got.count < BE_FEW_ELEMENTS) {
        tolerance.magnitude = fmax(tolerance.magnitude, usual_magnitude(job, other, region));
        if (be_compute_answer(job, &verifier->answer, input) &&
            be_outputs_agree(got, expected, tolerance, &bad, &error))
            return true;
    }
    if (be_job_ok(job) && !be_region_has(region, BE_IN | BE_PARTIAL) &&
        !verifier->reference_retried) {
        verifier->reference_retried = true; /* once is enough, and an audit finds many faults */
        retry_reference(verifier, other, region, bad, tolerance);
    }
    const be_variant *const source = job->reference->variant;
    return be_job_fail(job, BE_STATUS_WRONG, "%s%s%s", error.text,
                       source ? "; the reference is " : "", source ? source->name : "");
}
