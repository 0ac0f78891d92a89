#include "base/terms.h"

const char *const be_timing_names[] = {"host", "kernel", "resident", "pinned", "pageable", NULL};
const char *const be_status_names[] = {"ok", "wrong", "error", "timeout", "skipped", NULL};
const char *const be_check_names[] = {"none", "reference", "plugin", NULL};
const char *const be_backend_names[] = {"serial", "openmp", "cuda", NULL};
const char *const be_param_kind_names[] = {"integer", "real", "choice", "path", NULL};
const char *const be_rate_names[] = {"elements", "bytes", "flops", NULL};
const char *const be_chart_format_names[] = {"png", "svg", "pdf", NULL};

int be_term_index(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}
