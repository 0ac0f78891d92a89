/* The right answer, in double precision and with no library: Cooley and Tukey's radix-2 method for
 * a power of two, and Bluestein's for any other side.
 *
 * Bluestein's method rests on j k = (j^2 + k^2 - (k - j)^2) / 2. With the "chirp"
 * c[j] = exp(-pi i j^2 / side), that makes spectrum[k] = c[k] sum(signal[j] c[j] conj(c[k - j])).
 * This sum is a convolution, which may be padded to a power of two and done by three transforms. */
#include "axes.h"
#include "hooks.h"

static bool is_power_of_two(size_t n)
{
    return (n & (n - 1)) == 0;
}

/* The length of the radix-2 transforms. A convolution needs room for k - j of either sign. */
static size_t padded(size_t side)
{
    size_t length = 1;
    while (length < (is_power_of_two(side) ? side : 2 * side - 1))
        length *= 2;
    return length;
}

static void reverse_index_bits(size_t length, double complex *x)
{
    for (size_t index = 0, reversed = 0; index < length; index++) {
        if (index < reversed) {
            const double complex displaced = x[index];
            x[index] = x[reversed];
            x[reversed] = displaced;
        }
        /* This adds 1 to `reversed`, with the carry running from the top bit down. */
        size_t bit = length / 2;
        for (; reversed & bit; bit /= 2)
            reversed ^= bit;
        reversed |= bit;
    }
}

/* Each stage joins pairs of transforms of length `half`, and has its roots from roots[half] on. */
static void radix_2(const double complex *roots, size_t length, double complex *x)
{
    reverse_index_bits(length, x);
    for (size_t half = 1; half < length; half *= 2) {
        for (double complex *pair = x; pair < x + length; pair += 2 * half) {
            for (size_t k = 0; k < half; k++) {
                const double complex even = pair[k], odd = pair[half + k] * roots[half + k];
                pair[k] = even + odd;
                pair[half + k] = even - odd;
            }
        }
    }
}

/* The tables are the roots, then the transform of the conjugate chirp, then the chirp. */
static void bluestein(const double complex *tables, size_t side, double complex *line)
{
    const size_t length = padded(side);
    const double complex *const filter = tables + length, *const chirp = filter + length;
    for (size_t j = 0; j < length; j++)
        line[j] = j < side ? line[j] * chirp[j] : 0;
    radix_2(tables, length, line);
    /* A forward transform between two conjugations is an inverse one, except for its scale. */
    for (size_t k = 0; k < length; k++)
        line[k] = conj(line[k] * filter[k]);
    radix_2(tables, length, line);
    for (size_t k = 0; k < side; k++)
        line[k] = conj(line[k]) * chirp[k] / (double)length;
}

static void fill_tables(size_t side, double complex *roots)
{
    const size_t length = padded(side);
    for (size_t half = 1; half < length; half *= 2)
        for (size_t k = 0; k < half; k++)
            roots[half + k] = fft_root(k, 2 * half);
    if (is_power_of_two(side))
        return;
    double complex *const filter = roots + length, *const chirp = filter + length;
    memset(filter, 0, length * sizeof *filter);
    for (size_t j = 0; j < side; j++) {
        chirp[j] = fft_root(j * j, 2 * side);
        filter[j] = filter[(length - j) % length] = conj(chirp[j]);
    }
    radix_2(roots, length, filter);
}

static fft_line_method method_for(size_t side)
{
    const size_t length = padded(side);
    if (is_power_of_two(side))
        return (fft_line_method){radix_2, .table_length = length, .line_length = length};
    return (fft_line_method){bluestein, .table_length = 2 * length + side, .line_length = length};
}

void fft_reference_describe(be_call *call)
{
    fft_axes_describe(call, method_for(call->size));
}

void fft_reference(be_call *call)
{
    fill_tables(call->size, call->host_scratch);
    fft_along_axes(call, method_for(call->size));
}
