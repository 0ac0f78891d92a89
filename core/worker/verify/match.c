/* Comparing an output with the reference's. On a mismatch the reference is tested before the
 * variant is blamed, by running it again with something changed. */
#include "worker/common/elements.h"
#include "worker/verify/causes.h"
#include "worker/verify/tolerance.h"
#include "worker/verify/verify.h"

#include <math.h>

typedef struct match {
    be_verifier *verifier;
    be_job *job;
    const be_region *region;
    be_output_data got, expected;
    be_tolerance tolerance;
    size_t bad; /* the first element that differs, and how */
    be_error error;

    /* After a mismatch. */
    be_arena arena;
    be_reference_result *other; /* where the reference runs again */
    uint8_t *amended;           /* the expected output, adjusted for rounding or padding */
    bool knows_padding;         /* so the mismatch lies in a field */
} match;

static void add_caveat(const match *self, be_caveat_kind kind, double share)
{
    be_caveat *const caveat = &self->verifier->evidence.caveats[kind];
    if (share > (double)caveat->share)
        *caveat = (be_caveat){(float)share, (uint32_t)(self->region - self->job->layout.regions)};
}

static bool agrees_with(match *self, const void *data)
{
    be_output_data expected = self->expected;
    expected.data = data;
    return be_outputs_agree(self->got, expected, &self->tolerance, &self->bad, &self->error);
}

/* NULL if the reference failed. The next run overwrites the result. */
static const uint8_t *twisted(const match *self, be_twist twist)
{
    return be_compute_answer(self->job, self->other, self->verifier->input, twist)
               ? self->other->set.block + self->region->data
               : NULL;
}

/* A few elements may all be near zero by chance, so their magnitude is that over several inputs. */
static bool passes_at_usual_magnitude(match *self)
{
    enum { SCALE_SAMPLES = 32 };
    if (!be_is_inexact(self->got.buffer) || self->got.count >= BE_FEW_ELEMENTS)
        return false;
    for (size_t input = 0; input < SCALE_SAMPLES; input++) {
        if (!be_compute_answer(self->job, self->other, input, BE_NO_TWIST))
            return false;
        be_tolerance_widen(&self->tolerance, be_answer_output(self->other, self->region));
    }
    return agrees_with(self, self->expected.data);
}

static double largest_error(const match *self)
{
    double largest = 0;
    for (size_t i = 0; i < self->got.count; i++)
        largest =
            fmax(largest, be_distance_at(self->got.buffer, self->got.data, self->expected.data, i));
    return largest;
}

static double clamp(double value, double one_end, double other_end)
{
    return fmin(fmax(value, fmin(one_end, other_end)), fmax(one_end, other_end));
}

/* A long sum in one float drifts, because its terms become small beside its last digit. An exact
 * sum then differs from it by more than the default tolerance.
 *
 * With every operation rounded up, and then down, the reference gives two bounds on the true sum.
 * They are too wide to judge by: two million squares are bounded by +5.1% and -3.9%, and the true
 * sum lies at +0.1%. But the middle of the bounds is shifted towards the true sum, as each term is
 * nearer to the neighbour that it was rounded to. So an element may lie on that side only, and a
 * few times as far out as the middle of the bounds. A variant that drops squares is still wrong. */
static bool passes_given_rounding(match *self)
{
    enum { TIMES_THE_MIDDLE = 3 };
    const be_buffer *const buffer = self->got.buffer;
    if (!self->tolerance.is_default || !be_job_ok(self->job))
        return false;
    const double off = largest_error(self) / self->tolerance.largest;
    const uint8_t *const upper =
        off <= be_worst_rounding(buffer, &self->job->layout) ? twisted(self, BE_ROUND_UP) : NULL;
    if (!upper)
        return false;
    memcpy(self->amended, upper, self->region->bytes);
    const uint8_t *const lower = twisted(self, BE_ROUND_DOWN);
    if (!lower)
        return false;
    bool within_bounds = true;
    for (size_t i = 0; i < self->got.count * be_types[buffer->type].parts; i++) {
        const double got = be_part_at(buffer, self->got.data, i);
        const double usual = be_part_at(buffer, self->expected.data, i);
        const double up = be_part_at(buffer, self->amended, i);
        const double down = be_part_at(buffer, lower, i);
        const double drift = TIMES_THE_MIDDLE * ((up - usual) + (down - usual)) / 2;
        const double furthest = isfinite(drift) ? clamp(usual + drift, down, up) : usual;
        within_bounds &= be_distance(got, clamp(got, down, up)) <=
                         be_error_allowed(&self->tolerance, buffer, usual);
        be_part_set(buffer, self->amended, i,
                    isfinite(usual) ? clamp(got, usual, furthest) : usual);
    }
    if (agrees_with(self, self->amended)) {
        add_caveat(self, BE_CAVEAT_ROUNDED, off);
        return true;
    }
    agrees_with(self, self->expected.data); /* the message quotes the reference's own value */
    if (within_bounds)
        be_error_set(&self->error,
                     "%s; the reference itself may be off by that much, through rounding: write a "
                     "`reference` in higher precision",
                     self->error.text);
    return false;
}

/* Padding is the bytes that the reference never writes, in a struct whose first byte it does write.
 * Sets `amended` to the expected output with the padding of `source`, and counts the bytes. */
static size_t take_padding(const match *self, const uint8_t *repoisoned, const uint8_t *source)
{
    const uint8_t *const expected = self->expected.data;
    const uint8_t other_poison = be_answer_output(self->other, self->region).poison;
    const size_t size = self->got.buffer->element_size;
    memcpy(self->amended, expected, self->region->bytes);
    size_t count = 0;
    bool is_written = false;
    for (size_t at = 0; at < self->got.count * size; at++) {
        const bool left_alone =
            expected[at] == self->expected.poison && repoisoned[at] == other_poison;
        if (at % size == 0)
            is_written = !left_alone;
        if (left_alone && is_written) {
            self->amended[at] = source[at];
            count++;
        }
    }
    return count;
}

static bool passes_but_for_padding(match *self)
{
    if (self->got.buffer->type != BE_OPAQUE || be_region_has(self->region, BE_IN | BE_PARTIAL))
        return false;
    const uint8_t *const repoisoned = twisted(self, BE_OTHER_POISON);
    const size_t padding = repoisoned ? take_padding(self, repoisoned, self->got.data) : 0;
    self->knows_padding = padding > 0;
    if (padding == 0 || !agrees_with(self, self->amended))
        return false;
    add_caveat(self, BE_CAVEAT_PADDED,
               (double)padding / (double)(self->got.count * self->got.buffer->element_size));
    return true;
}

static const char *name_of_reference(const be_job *job)
{
    return job->reference->variant ? job->reference->variant->name : "`reference`";
}

/* It gets two more runs, since a random answer may come out the same by chance. */
static bool reference_repeats(match *self)
{
    be_job *const job = self->job;
    for (int runs = 0; runs < 2; runs++) {
        if (!be_run_reference(job, self->other, self->verifier->input, BE_NO_TWIST))
            return false;
        be_output_data again = be_answer_output(self->other, self->region);
        again.count = self->expected.count;
        size_t at = 0;
        be_error unused;
        if (be_outputs_agree(again, self->expected, &self->tolerance, &at, &unused))
            continue;
        const char *const padding = be_padding_hint(&self->arena, again, self->expected);
        return be_job_fail_in(job, BE_PHASE_REFERENCE, BE_STATUS_ERROR,
                              "%s gave %s[%zu] as %s and then as %s, for the same input%s",
                              name_of_reference(job), again.buffer->name, at,
                              be_element_label(again.buffer, self->expected.data, at).text,
                              be_element_label(again.buffer, again.data, at).text,
                              *padding ? padding : "; " BE_WHY_CALLS_DIFFER);
    }
    return true;
}

/* A reference that forgets to write an element, or to clear it first, gives another value from
 * other poison. */
static void test_reference(match *self)
{
    if (!reference_repeats(self) || be_region_has(self->region, BE_IN | BE_PARTIAL))
        return;
    const uint8_t *const repoisoned = twisted(self, BE_OTHER_POISON);
    if (!repoisoned)
        return;
    const be_buffer *const buffer = self->got.buffer;
    const uint8_t *earlier = self->expected.data;
    if (buffer->type == BE_OPAQUE) {
        take_padding(self, repoisoned, repoisoned);
        earlier = self->amended;
    }
    const size_t offset = self->bad * buffer->element_size;
    const be_output_data before = {buffer, earlier + offset, 1, 0};
    const be_output_data after = {buffer, repoisoned + offset, 1, 0};
    be_error unused;
    if (!be_outputs_agree(after, before, &self->tolerance, &(size_t){0}, &unused))
        be_job_fail_in(self->job, BE_PHASE_REFERENCE, BE_STATUS_ERROR,
                       "%s never wrote %s[%zu], or used its old value: " BE_OUTPUTS_ARE_JUNK "%s",
                       name_of_reference(self->job), buffer->name, self->bad,
                       buffer->element_size == 1 ? "; if that byte is padding in a struct, declare "
                                                   "BE_OPAQUE with the struct's element_size"
                                                 : "");
}

/* Passes the output after all, or fails the job. */
static bool look_into_mismatch(match *self)
{
    be_verifier *const verifier = self->verifier;
    be_job *const job = self->job;
    const size_t bytes = self->region->bytes;
    if (verifier->answer_in_use && !verifier->spare.set.block)
        verifier->spare = (be_reference_result){.set = be_spare_set(job), .input = SIZE_MAX};
    self->other = verifier->answer_in_use ? &verifier->spare : &verifier->answer;
    self->expected.data = memcpy(be_alloc(&self->arena, bytes, 1), self->expected.data, bytes);
    self->amended = be_alloc(&self->arena, bytes, 1);
    if (passes_at_usual_magnitude(self) || passes_given_rounding(self) ||
        passes_but_for_padding(self))
        return true;

    if (be_job_ok(job) && !verifier->reference_retried) {
        verifier->reference_retried = true; /* once is enough, and an audit finds many faults */
        test_reference(self);
    }
    const be_variant *const source = job->reference->variant;
    const char *const padding =
        self->knows_padding ? "" : be_padding_hint(&self->arena, self->got, self->expected);
    return be_job_fail(job, BE_STATUS_WRONG, "%s%s%s%s%s", self->error.text, padding,
                       be_tie_hint(&self->arena, &job->layout, verifier->services.original,
                                   self->got, self->expected),
                       source ? "; the reference is " : "", source ? source->name : "");
}

/* Rounding leaves a few values of any output near zero, so only a large share gets a warning. */
static void note_unseen(const match *self)
{
    const be_unseen unseen = be_count_unseen(self->got, self->expected, &self->tolerance);
    if (2 * unseen.hidden > unseen.values)
        add_caveat(self, BE_CAVEAT_HIDDEN, (double)unseen.hidden / (double)unseen.values);
    if (3 * unseen.doubtful > unseen.values)
        add_caveat(self, BE_CAVEAT_DOUBTFUL, (double)unseen.doubtful / (double)self->got.count);
}

bool be_matches_reference(be_verifier *verifier, const be_region *region)
{
    be_job *const job = verifier->job;
    if (!be_compute_answer(job, &verifier->answer, verifier->input, BE_NO_TWIST))
        return false;
    match self = {.verifier = verifier,
                  .job = job,
                  .region = region,
                  .got = be_examined_output(verifier, region),
                  .expected = be_answer_output(&verifier->answer, region)};
    if (self.got.count != self.expected.count)
        return be_job_fail(job, BE_STATUS_WRONG, "\"%s\" holds %zu elements, expected %zu",
                           region->buffer.name, self.got.count, self.expected.count);
    self.tolerance = be_tolerance_for(job, self.expected);
    if (agrees_with(&self, self.expected.data)) {
        if (be_is_inexact(&region->buffer) && self.tolerance.own == 0)
            note_unseen(&self);
        return true;
    }
    const bool passes = look_into_mismatch(&self);
    be_arena_free(&self.arena);
    return passes;
}
