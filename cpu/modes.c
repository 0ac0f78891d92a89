#include "cpu/modes.h"

#include <fenv.h>
#include <locale.h>

void be_reset_modes(int threads)
{
    setlocale(LC_ALL, "C");
    if (threads == 1) { /* even a region of one thread costs a system call */
        fesetenv(FE_DFL_ENV);
        return;
    }
#pragma omp parallel num_threads(threads)
    fesetenv(FE_DFL_ENV);
}
