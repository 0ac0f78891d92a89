/* Multiplies straight from A and B, where packing them would not pay. It needs what vector_tile.h
 * needs, and the macro DIRECT_VECTORS, the usual width of its tile, which is 2 or 4.
 *
 * The tiles go down a strip of C, so that the same columns of B stay in the cache.
 *
 * A row seldom ends with a whole vector, so its last vector moves left, over the one before. With
 * 8 lanes and 20 columns, the vectors begin at columns 0, 8 and 12. Columns 12 to 15 are then
 * computed twice, but nothing is read or written outside the block.
 */
#include "vector_tile.h"

/* A tile that is one vector wider than usual must be lower, to fit in the registers. */
enum {
    DIRECT_ROWS = 6,
    WIDE_VECTORS = DIRECT_VECTORS + 1,
    WIDE_ROWS = DIRECT_VECTORS == 2 ? 4 : 5
};

/* What is left of one strip of C, for one block of K. */
typedef struct strip {
    const float *a;
    const float *b;
    float *c;
    const float *addend;                       /* C itself, or the bias, or NULL */
    ptrdiff_t a_stride, stride, addend_stride; /* between rows; `stride` is for B and C */
    ptrdiff_t last;                            /* where the last vector begins in a row */
    ptrdiff_t depth;
    int rows;
    bool applies_relu;
} strip;

INLINED ptrdiff_t vector_start(ptrdiff_t v, int vectors, ptrdiff_t last)
{
    return v + 1 < vectors ? v * LANES : last;
}

/* A whole row is read before any of it is written, since its last two vectors may overlap. */
INLINED void store_sums(const strip *restrict s, vector sums[DIRECT_ROWS][WIDE_VECTORS], int rows,
                        int vectors)
{
    if (s->addend) {
        const float *addend = s->addend;
        UNROLLED
        for (int i = 0; i < rows; i++, addend += s->addend_stride) {
            UNROLLED
            for (int v = 0; v < vectors; v++)
                sums[i][v] = VECTOR(add)(sums[i][v],
                                         VECTOR(loadu)(addend + vector_start(v, vectors, s->last)));
        }
    }
    if (s->applies_relu) {
        UNROLLED
        for (int i = 0; i < rows; i++) {
            UNROLLED
            for (int v = 0; v < vectors; v++)
                sums[i][v] = VECTOR(max)(VECTOR(setzero)(), sums[i][v]); /* keeps a NaN */
        }
    }
    float *c = s->c;
    UNROLLED
    for (int i = 0; i < rows; i++, c += s->stride) {
        UNROLLED
        for (int v = 0; v < vectors; v++)
            VECTOR(storeu)(c + vector_start(v, vectors, s->last), sums[i][v]);
    }
}

/* Does the strip's next rows. */
INLINED void multiply_tile(strip *s, int rows, int vectors)
{
    vector sums[DIRECT_ROWS][WIDE_VECTORS];
    UNROLLED
    for (int i = 0; i < rows; i++) {
        UNROLLED
        for (int v = 0; v < vectors; v++)
            sums[i][v] = VECTOR(setzero)();
    }

    const float *b_row = s->b;
#pragma GCC unroll 4
    for (ptrdiff_t k = 0; k < s->depth; k++, b_row += s->stride) {
        vector b[WIDE_VECTORS];
        UNROLLED
        for (int v = 0; v < vectors; v++)
            b[v] = VECTOR(loadu)(b_row + vector_start(v, vectors, s->last));
        UNROLLED
        for (ptrdiff_t i = 0; i < rows; i++) {
            const vector factor = VECTOR(set1)(s->a[i * s->a_stride + k]);
            UNROLLED
            for (int v = 0; v < vectors; v++)
                sums[i][v] = VECTOR(fmadd)(factor, b[v], sums[i][v]);
        }
    }
    store_sums(s, sums, rows, vectors);

    s->rows -= rows;
    s->a += rows * s->a_stride;
    s->c += rows * s->stride;
    if (s->addend)
        s->addend += rows * s->addend_stride;
}

/* Each shape of tile is a function of its own. With several in one, gcc keeps sums in memory. */
typedef void tile_function(strip *s);

#define TILE(rows, vectors)                                                                        \
    TARGET static void tile_##rows##_by_##vectors(strip *s)                                        \
    {                                                                                              \
        multiply_tile(s, rows, vectors);                                                           \
    }
#define TILE_NAME(rows, vectors) [(vectors)-1][(rows)-1] = tile_##rows##_by_##vectors,
#define UP_TO_4(DO, vectors) DO(1, vectors) DO(2, vectors) DO(3, vectors) DO(4, vectors)
#define UP_TO_5(DO, vectors) UP_TO_4(DO, vectors) DO(5, vectors)
#define UP_TO_6(DO, vectors) UP_TO_5(DO, vectors) DO(6, vectors)
#if DIRECT_VECTORS == 2
#define EACH_SHAPE(DO) UP_TO_6(DO, 1) UP_TO_6(DO, 2) UP_TO_4(DO, 3)
#else
#define EACH_SHAPE(DO) UP_TO_6(DO, 1) UP_TO_6(DO, 2) UP_TO_6(DO, 3) UP_TO_6(DO, 4) UP_TO_5(DO, 5)
#endif

EACH_SHAPE(TILE)
static tile_function *const tiles[WIDE_VECTORS][DIRECT_ROWS] = {EACH_SHAPE(TILE_NAME)};

/* A low tile has too few sums to keep the core busy, so the last two share their rows. */
static inline void multiply_strip(strip *s, int vectors)
{
    const int tallest = vectors == WIDE_VECTORS ? WIDE_ROWS : DIRECT_ROWS;
    while (s->rows > 0) {
        const bool shares = s->rows > tallest && s->rows <= tallest + tallest / 2;
        const int rows = shares ? s->rows / 2 : gemm_min(s->rows, tallest);
        tiles[vectors - 1][rows - 1](s);
    }
}

/* The vectors of the next strip. Narrow strips are slow too, so with 4 as the usual width, 5 are
 * left whole and 6 become 3 and 3. So two vectors that overlap are always in the same strip. */
static inline int strip_width(int vectors_left)
{
    if (vectors_left <= WIDE_VECTORS)
        return vectors_left;
    return gemm_min(vectors_left / 2, DIRECT_VECTORS);
}

static void multiply_direct(const gemm_problem *p, gemm_span rows, gemm_span cols, gemm_span depth)
{
    const int end = cols.first + cols.count;
    const bool is_last_block = depth.first + depth.count == p->k;
    for (int col = cols.first; col < end;) {
        const int vectors = strip_width(gemm_pieces(end - col, LANES));
        float *const c = p->c + (ptrdiff_t)rows.first * p->n + col;
        const float *const bias = p->bias ? p->bias + col : NULL;
        strip s = {.a = p->a + (ptrdiff_t)rows.first * p->k + depth.first,
                   .b = p->b + (ptrdiff_t)depth.first * p->n + col,
                   .c = c,
                   .addend = depth.first > 0 ? c : bias,
                   .a_stride = p->k,
                   .stride = p->n,
                   .addend_stride = depth.first > 0 ? p->n : 0,
                   .last = gemm_min((vectors - 1) * LANES, end - LANES - col),
                   .depth = depth.count,
                   .rows = rows.count,
                   .applies_relu = is_last_block && p->activation == GEMM_RELU};
        multiply_strip(&s, vectors);
        col += vectors * LANES;
    }
}
