/* What every variant of the cg workload agrees on.
 *
 * A variant takes `iterations` steps of the conjugate gradient method towards the solution of
 * A x = b, in double precision and with no preconditioner:
 *
 *     x = 0;  r = b;  p = b
 *     repeat:  q = A p;  alpha = (r.r) / (p.q);  x += alpha p;  r' = r - alpha q
 *              beta = (r'.r') / (r.r);  p = r' + beta p;  r = r'
 *
 * A is stored as compressed sparse rows (CSR). The entries of row i stand at the positions from
 * row_starts[i] up to row_starts[i + 1] of "columns" and "values", in the order of their columns.
 */
#ifndef CG_H
#define CG_H

#include <breakeven/plugin.h>

#ifdef __CUDACC__
#define CG_INLINE __host__ __device__ static inline
#else
#define CG_INLINE static inline
#endif

/* This lets indices have 32 bits, with which sparse libraries are fastest. */
enum { CG_MAX_ENTRIES = INT32_MAX };

typedef struct cg_matrix {
    size_t rows, entries;
    int32_t *row_starts, *columns;
    double *values;
} cg_matrix;

static inline cg_matrix cg_matrix_of(be_call *call)
{
    const cg_matrix a = {call->size, be_buffer_of(call, "values")->count,
                         (int32_t *)be_data(call, "row_starts"),
                         (int32_t *)be_data(call, "columns"), (double *)be_data(call, "values")};
    return a;
}

/* The doubles that a vector takes in scratch memory, so that the next one is aligned too. */
static inline size_t cg_padded(size_t count)
{
    return (count + 31) / 32 * 32;
}

/* The system counts as solved once r.r has fallen this far, which is 12 digits of r. */
CG_INLINE double cg_solved_at(double b_b)
{
    return 1e-24 * b_b;
}

/* alpha or beta. Both are 0 once the system is solved. The remaining steps then do the same work
 * and leave x alone. Otherwise they would reach slow subnormal numbers, and then 0 / 0. */
CG_INLINE double cg_ratio(double above, double below, double r_r, double solved_at)
{
    return r_r > solved_at ? above / below : 0;
}

BE_EXTERN_C be_hook cg_cusparse_describe;
BE_EXTERN_C be_hook cg_cusparse_setup;
BE_EXTERN_C be_hook cg_cusparse;
BE_EXTERN_C const char *cg_cusparse_version(void);

#endif
