/* To transform a square, transform every row, and then every column. This does that for any number
 * of dimensions, in double precision, for the reference and for the naive variant. */
#ifndef FFT_AXES_H
#define FFT_AXES_H

#include "fft.h"

#include <complex.h>

/* How to transform one line, in place. */
typedef struct fft_line_method {
    void (*transform)(const double complex *tables, size_t side, double complex *line);
    size_t table_length; /* elements that the caller fills at the start of the host scratch */
    size_t line_length;  /* the line, and the working space that follows it */
} fft_line_method;

void fft_axes_describe(be_call *call, fft_line_method method);
void fft_along_axes(be_call *call, fft_line_method method);

/* exp(-2 pi i turn / whole) */
double complex fft_root(uint64_t turn, uint64_t whole);

#endif
