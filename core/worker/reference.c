#include "worker/reference.h"

#include "cpu/clock.h"
#include "cpu/memory.h"
#include "worker/compare.h"
#include "worker/elements.h"
#include "worker/inputs.h"
#include "worker/memo.h"
#include "worker/verify.h"

#include <math.h>

/* A large reference is stored only if computing it takes longer than writing it would. */
enum { ALWAYS_STORED_BYTES = 1 << 20 };
static const double STORED_BYTES_PER_SECOND = 5e8;

/* Not the variants' poison, so that two who both skip an element do not agree on it. */
static uint8_t reference_poison(const be_region *region, size_t input)
{
    return be_poison(be_region_has(region, BE_PARTIAL) ? input : input + 1);
}

static be_output_data expected_output(const be_scene *scene, const be_region *region, size_t input)
{
    const uint8_t *const image = scene->stage.expected.image;
    return (be_output_data){&region->buffer, image + region->data,
                            BE_MIN(be_region_length(region, image), region->buffer.count),
                            reference_poison(region, input)};
}

static bool is_kept(const be_stage *stage, size_t input)
{
    return input < stage->needs.inputs && stage->keys[input];
}

static void verify_guards(be_scene *scene, size_t input)
{
    const be_phase outer = (be_phase)scene->beacon->phase;
    be_error error;
    be_scene_enter(scene, BE_PHASE_REFERENCE);
    BE_EACH_REGION(region, &scene->layout)
        if (!region->constant &&
            !be_guards_intact(region, scene->stage.expected.image, input, &error))
            be_scene_fail(scene, BE_STATUS_ERROR, "%s", error.text);
    be_scene_enter(scene, outer);
}

/* Its outputs start with the poison that belongs to the input `poisoned_as`. */
static bool run_reference(be_scene *scene, size_t input, size_t poisoned_as)
{
    be_stage *const stage = &scene->stage;
    be_actor *const actor = scene->reference;
    stage->expected_input = SIZE_MAX;
    if (!actor || !be_actor_set_up(actor) || actor->declined)
        return be_scene_fail(scene, BE_STATUS_ERROR, "there is no reference to compare with");
    if (!be_verify_host_constants(scene)) /* or every variant would be set against nonsense */
        return false;
    if (is_kept(stage, input)) {
#pragma omp parallel if (scene->layout.image_bytes >= BE_PARALLEL_FROM)
        be_copy_share(stage->expected.image, stage->inputs[input].image, scene->layout.image_bytes);
    } else if (!be_fill_frame(scene, &stage->expected, input)) {
        return false;
    }
    BE_EACH_REGION(region, &scene->layout)
        if (!be_region_has(region, BE_IN))
            memset(stage->expected.image + region->data, reference_poison(region, poisoned_as),
                   region->bytes);

    void *const *const outer = actor->call.data; /* `check` may be under way */
    actor->call.data = stage->expected.data;
    be_actor_call(actor, BE_PHASE_REFERENCE,
                  actor->variant ? actor->variant->run : actor->plugin->plugin.reference);
    actor->call.data = outer;
    if (!actor->variant) /* a variant is blamed in its own turn */
        verify_guards(scene, input);
    return be_scene_ok(scene);
}

static uint64_t memo_key(const be_scene *scene, const be_region *region, size_t input)
{
    return be_hash_text(scene->stage.keys[input], region->buffer.name);
}

static bool recall(be_scene *scene, size_t input)
{
    BE_EACH_REGION(region, &scene->layout)
        if (be_region_has(region, BE_OUT) &&
            !be_memo_get(memo_key(scene, region, input), scene->stage.expected.image + region->data,
                         region->bytes))
            return false;
    return true;
}

static void store_if_worth_it(be_scene *scene, size_t input, double seconds)
{
    double bytes = 0;
    BE_EACH_REGION(region, &scene->layout)
        bytes += be_region_has(region, BE_OUT) ? (double)region->bytes : 0;
    if (bytes > ALWAYS_STORED_BYTES && bytes > seconds * STORED_BYTES_PER_SECOND)
        return;
    BE_EACH_REGION(region, &scene->layout)
        if (be_region_has(region, BE_OUT))
            be_memo_put(memo_key(scene, region, input), scene->stage.expected.image + region->data,
                        region->bytes);
}

static bool expect(be_scene *scene, size_t input)
{
    const bool kept = is_kept(&scene->stage, input);
    if (scene->stage.expected_input != input && !(kept && recall(scene, input))) {
        const int64_t start = be_now();
        if (!run_reference(scene, input, input))
            return false;
        if (kept)
            store_if_worth_it(scene, input, be_seconds_since(start));
    }
    scene->stage.expected_input = input;
    return true;
}

bool be_compute_expected(be_scene *scene)
{
    scene->checking.used_reference = true;
    return expect(scene, scene->checking.input);
}

/* The magnitude that an output has over several inputs. */
static double usual_magnitude(be_scene *scene, const be_region *region)
{
    enum { SCALE_SAMPLES = 32 };
    double magnitude = 0;
    for (size_t input = 0; input < SCALE_SAMPLES && expect(scene, input); input++)
        magnitude = fmax(magnitude, be_magnitude(expected_output(scene, region, input)));
    return magnitude;
}

static double tolerance_of(const be_scene *scene, const be_buffer *buffer)
{
    if (scene->tolerance > 0)
        return scene->tolerance;
    return buffer->tolerance > 0 ? buffer->tolerance : be_default_tolerance(buffer, &scene->layout);
}

/* Before a variant is blamed for an element: a reference that forgets to write it, or to clear it
 * first, gives another value from other poison. Once a visit, since an audit finds many faults. */
static bool reference_stands_by(be_scene *scene, const be_region *region, size_t index,
                                double tolerance, double magnitude)
{
    if (be_region_has(region, BE_IN | BE_PARTIAL) || scene->stage.reference_doubted)
        return true;
    scene->stage.reference_doubted = true;
    const be_buffer *const buffer = &region->buffer;
    const size_t size = buffer->element_size;
    const uint8_t *const element = scene->stage.expected.image + region->data + index * size;
    const be_output_data before = {buffer, memcpy(be_alloc(&scene->arena, size, 1), element, size),
                                   1, 0};
    const be_output_data after = {buffer, element, 1, 0};
    if (!run_reference(scene, scene->checking.input, scene->checking.input + 1))
        return false;
    be_error unused;
    if (be_outputs_agree(after, before, tolerance, magnitude, &(size_t){0}, &unused))
        return true;
    const be_variant *const source = scene->reference->variant;
    const be_phase outer = (be_phase)scene->beacon->phase;
    be_scene_enter(scene, BE_PHASE_REFERENCE);
    be_scene_fail(scene, BE_STATUS_ERROR,
                  "%s never wrote %s[%zu], or built on what it held: " BE_OUTPUTS_ARE_JUNK,
                  source ? source->name : "`reference`", buffer->name, index);
    be_scene_enter(scene, outer);
    return false;
}

bool be_matches_reference(be_scene *scene, const be_region *region)
{
    if (!be_compute_expected(scene))
        return false;
    const size_t input = scene->checking.input;
    const uint8_t *const image = scene->checking.frame->image;
    const be_output_data expected = expected_output(scene, region, input);
    const be_output_data got = {&region->buffer, image + region->data,
                                be_region_length(region, image), be_poison(input)};
    if (got.count != expected.count)
        return be_scene_fail(scene, BE_STATUS_WRONG, "\"%s\" holds %zu elements, expected %zu",
                             region->buffer.name, got.count, expected.count);

    be_error error;
    size_t bad = 0;
    const bool inexact = be_is_real(got.buffer) && !be_region_has(region, BE_EXACT);
    const double tolerance = tolerance_of(scene, got.buffer);
    double magnitude = inexact ? be_magnitude(expected) : 0;
    if (be_outputs_agree(got, expected, tolerance, magnitude, &bad, &error))
        return true;
    if (inexact && got.count < BE_FEW_ELEMENTS) {
        magnitude = fmax(magnitude, usual_magnitude(scene, region));
        if (expect(scene, input) &&
            be_outputs_agree(got, expected, tolerance, magnitude, &bad, &error))
            return true;
    }
    if (!be_scene_ok(scene) || !reference_stands_by(scene, region, bad, tolerance, magnitude))
        return false;
    const be_variant *const source = scene->reference->variant;
    return be_scene_fail(scene, BE_STATUS_WRONG, "%s%s%s", error.text,
                         source ? "; the reference is " : "", source ? source->name : "");
}
