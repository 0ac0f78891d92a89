/* The closed vocabularies, as configs, tables and stored results spell them. */
#ifndef BE_BASE_TERMS_H
#define BE_BASE_TERMS_H

#include <breakeven/plugin.h>

typedef enum be_timing {
    BE_TIMING_HOST,
    BE_TIMING_KERNEL,
    BE_TIMING_RESIDENT,
    BE_TIMING_PINNED,
    BE_TIMING_PAGEABLE,
    BE_TIMING_COUNT
} be_timing;

typedef enum be_status {
    BE_STATUS_OK,
    BE_STATUS_WRONG,
    BE_STATUS_ERROR,
    BE_STATUS_TIMEOUT,
    BE_STATUS_SKIPPED
} be_status;

/* What vouched for a result. */
typedef enum be_check { BE_CHECK_NONE, BE_CHECK_REFERENCE, BE_CHECK_PLUGIN } be_check;

/* Each is indexed by its enum and ends with NULL. */
extern const char *const be_timing_names[];
extern const char *const be_status_names[];
extern const char *const be_check_names[];
extern const char *const be_backend_names[];
extern const char *const be_param_kind_names[];
extern const char *const be_rate_names[];
extern const char *const be_chart_format_names[]; /* by the position of the format's bit */

/* The position of `name` in such a list, or -1. */
int be_term_index(const char *const *names, const char *name);

#endif
