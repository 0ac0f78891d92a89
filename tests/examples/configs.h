/* Awkward points of each example, without their `variants`, and how many there are. */
#ifndef BE_TESTS_EXAMPLES_CONFIGS_H
#define BE_TESTS_EXAMPLES_CONFIGS_H

#include "support/harness.h"

#include <stdlib.h>

#define EXAMPLES BE_SOURCE_DIR "/examples"

#define SPMV ONE_QUICK_PASS "[spmv]\nsizes = 1, 2, 33, 4097\nrow_length = 1, 19\n"
#define COMPACT ONE_QUICK_PASS "[compact]\nsizes = 1, 31, 257, 140001\nkeep = 0, 0.3, 1\n"
#define STENCIL                                                                                    \
    ONE_QUICK_PASS "[stencil]\nsteps = 1, 6\n"                                                     \
                   "grid = " EXAMPLES "/stencil/grids/12x20.txt\n"                                 \
                   "       " EXAMPLES "/stencil/grids/100x150.txt\n"
#define SUM ONE_QUICK_PASS "[sum]\nsizes = 1, 15, 17, 1025, 2049, 2200001\n"
#define BLUR                                                                                       \
    ONE_QUICK_PASS "[blur]\nradius = 1, 6, 15\n"                                                   \
                   "image = " EXAMPLES "/blur/images/8x6.pgm\n"                                    \
                   "        " EXAMPLES "/blur/images/100x75.pgm\n"
#define LSD ONE_QUICK_PASS "[lsd]\nsizes = 1, 33, 257, 600001\norder = uniform, equal, skewed\n"

enum {
    SPMV_POINTS = 4 * 2,
    COMPACT_POINTS = 4 * 3,
    STENCIL_POINTS = 2 * 2,
    SUM_POINTS = 6,
    BLUR_POINTS = 3 * 2,
    LSD_POINTS = 4 * 3
};

#define BUILT(name) BE_BINARY_DIR "/examples/" name

/* Lets the configs above find the examples by name. */
static inline int find_examples(void **state)
{
    (void)state;
    return setenv("BREAKEVEN_PLUGIN_PATH",
                  BUILT("blur:") BUILT("compact:") BUILT("lsd:") BUILT("spmv:") BUILT("stencil:")
                      BUILT("sum"),
                  1);
}

#endif
