#include "worker/verify/compare.h"

#include "worker/common/elements.h"
#include "worker/verify/tolerance.h"

#include <math.h>

bool be_same_elements(const be_buffer *buffer, const void *a, const void *b, size_t first,
                      size_t count)
{
    const size_t at = first * buffer->element_size;
    return memcmp((const uint8_t *)a + at, (const uint8_t *)b + at, count * buffer->element_size) ==
           0;
}

static be_label value_label(be_output_data output, size_t index)
{
    be_label label = be_element_label(output.buffer, output.data, index);
    if (be_is_untouched(output, index) && be_is_real(output.buffer))
        return (be_label){"never written, or only added to"};
    if (be_is_untouched(output, index)) /* an integer may just happen to equal the poison */
        strncat(label.text, " or never written", sizeof label.text - 1 - strlen(label.text));
    return label;
}

/* For an element that may be what the output held before the call. */
static const char *reminder_of_junk(be_output_data output, size_t index)
{
    const bool is_nan = be_is_real(output.buffer) && !(output.buffer->flags & BE_IN) &&
                        isnan(be_magnitude_at(output.buffer, output.data, index));
    return is_nan || be_is_untouched(output, index) ? "; " BE_OUTPUTS_ARE_JUNK : "";
}

bool be_input_intact(const be_buffer *buffer, const void *now, const void *before, be_error *error)
{
    if (be_same_elements(buffer, now, before, 0, buffer->count))
        return true;
    size_t first = SIZE_MAX;
    size_t changed = 0;
    for (size_t i = 0; i < buffer->count; i++)
        if (!be_same_elements(buffer, now, before, i, 1)) {
            first = BE_MIN(first, i);
            changed++;
        }
    return be_error_set(error,
                        "changed the read-only input \"%s\": %s[%zu] is %s, was %s; %s of %s "
                        "elements differ",
                        buffer->name, buffer->name, first,
                        be_element_label(buffer, now, first).text,
                        be_element_label(buffer, before, first).text, be_grouped(changed).text,
                        be_grouped(buffer->count).text);
}

bool be_all_finite(be_output_data got, be_error *error)
{
    if (!be_is_real(got.buffer) || got.buffer->flags & BE_NONFINITE)
        return true;
    const bool partial = got.buffer->flags & BE_PARTIAL;
    size_t first = SIZE_MAX;
    size_t bad = 0;
#pragma omp parallel for reduction(min : first) reduction(+ : bad) if (got.count >= BE_PARALLEL_FROM)
    for (size_t i = 0; i < got.count; i++)
        if (!isfinite(be_magnitude_at(got.buffer, got.data, i)) &&
            !(partial && be_is_untouched(got, i))) {
            first = BE_MIN(first, i);
            bad++;
        }
    if (bad == 0)
        return true;
    const bool infinite = isinf(be_magnitude_at(got.buffer, got.data, first));
    return be_error_set(error,
                        "%s[%zu] is %s, expected a finite number; %s of %s elements are bad%s",
                        got.buffer->name, first, value_label(got, first).text, be_grouped(bad).text,
                        be_grouped(got.count).text,
                        infinite ? "; if infinities are right, give the buffer BE_NONFINITE"
                                 : reminder_of_junk(got, first));
}

static void advise(be_error *error, const be_buffer *buffer, const be_tolerance *tolerance,
                   double needed)
{
    enum { ROUNDINGS_OF_A_LONG_SUM = 1 << 14, NEAR = 10 };
    const double enough = 1.06 * needed; /* a little over, so that the printed digits will do */
    if (tolerance->own > 0) {
        be_error_set(
            error,
            "%s; the tolerance for each element is %.2g, and the worst has a relative error of "
            "%.2g; if that is rounding in a value near zero, set `tolerance` as well",
            error->text, tolerance->own, needed);
        return;
    }
    const bool far = enough > fmax(ROUNDINGS_OF_A_LONG_SUM * be_types[buffer->type].epsilon,
                                   NEAR * tolerance->share);
    if (isfinite(enough))
        be_error_set(error, "%s; the tolerance is %.2g, and %.2g would have passed%s", error->text,
                     tolerance->share, enough,
                     far ? ", but rounding errors are rarely so large"
                         : "; if this is rounding, declare the flops with be_work, or set the "
                           "buffer's or the config's `tolerance`");
}

bool be_outputs_agree(be_output_data got, be_output_data expected, const be_tolerance *tolerance,
                      size_t *first_bad, be_error *error)
{
    const be_buffer *const buffer = got.buffer;
    enum { CHUNK = 4096 };
    const bool inexact = be_is_inexact(buffer);
    size_t first = SIZE_MAX;
    size_t bad = 0;
    double needed = 0;
#pragma omp parallel for reduction(min : first) reduction(+ : bad) reduction(max : needed) if (got.count >= BE_PARALLEL_FROM)
    for (size_t chunk = 0; chunk < got.count; chunk += CHUNK) {
        const size_t end = BE_MIN(chunk + CHUNK, got.count);
        if (be_same_elements(buffer, got.data, expected.data, chunk, end - chunk))
            continue;
        for (size_t i = chunk; i < end; i++) {
            if (inexact) {
                const double right = be_magnitude_at(buffer, expected.data, i);
                const double off = be_distance_at(buffer, got.data, expected.data, i);
                if (off <= be_error_allowed(tolerance, buffer, right))
                    continue;
                needed = fmax(needed, be_tolerance_needed(tolerance, right, off));
            } else if (be_same_elements(buffer, got.data, expected.data, i, 1)) {
                continue;
            }
            first = BE_MIN(first, i);
            bad++;
        }
    }
    if (bad == 0)
        return true;
    *first_bad = first;
    const be_label wanted = buffer->flags & BE_PARTIAL && be_is_untouched(expected, first)
                                ? (be_label){"it to be left alone, as the reference does"}
                                : be_element_label(buffer, expected.data, first);
    be_error_set(error, "%s[%zu] is %s, expected %s; %s of %s elements are bad%s", buffer->name,
                 first, value_label(got, first).text, wanted.text, be_grouped(bad).text,
                 be_grouped(got.count).text, reminder_of_junk(got, first));
    if (inexact && !be_is_untouched(got, first) && !be_is_untouched(expected, first))
        advise(error, buffer, tolerance, needed);
    return false;
}
