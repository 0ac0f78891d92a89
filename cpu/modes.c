#include "cpu/modes.h"

#include "cpu/affinity.h"

#include <fenv.h>
#include <locale.h>
#include <malloc.h>
#include <omp.h>

static void reset_thread(void)
{
    fesetenv(FE_DFL_ENV);
    be_repin_thread();
}

void be_reset_modes(int threads)
{
    setlocale(LC_ALL, "C");
    if (threads == 1) { /* even a region of one thread costs a system call */
        reset_thread();
        return;
    }
#pragma omp parallel num_threads(threads)
    reset_thread();
}

static be_openmp_settings present_settings(void)
{
    be_openmp_settings settings = {.taken = true, .active_levels = omp_get_max_active_levels()};
    omp_sched_t schedule = omp_sched_static;
    omp_get_schedule(&schedule, &settings.chunk);
    settings.schedule = (int)schedule;
    return settings;
}

static void change_settings(const be_openmp_settings *settings)
{
    omp_set_dynamic(0);
    omp_set_max_active_levels(settings->active_levels);
    omp_set_schedule((omp_sched_t)settings->schedule, settings->chunk);
}

/* The first call comes before any hook has run. */
static const be_openmp_settings *first_settings(void)
{
    static be_openmp_settings first;
    if (!first.taken) {
        first = present_settings();
        if (first.active_levels == 0) /* every team would have one thread */
            first.active_levels = 1;
    }
    return &first;
}

void be_apply_openmp(const be_openmp_settings *settings, int threads)
{
    change_settings(settings->taken ? settings : first_settings());
    omp_set_num_threads(threads);
}

be_openmp_settings be_take_openmp(void)
{
    const be_openmp_settings present = present_settings();
    change_settings(first_settings());
    return present;
}

void be_reset_allocator(void)
{
    enum { HIGHEST_THRESHOLD = 32 << 20, NEVER = -1 };
    mallopt(M_MMAP_THRESHOLD, HIGHEST_THRESHOLD);
    mallopt(M_TRIM_THRESHOLD, NEVER);
    malloc_trim(0);
}
