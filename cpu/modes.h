#pragma once

/* Undoes what a plugin may have changed for everyone: the locale, and the rounding and
 * flush-to-zero modes of the first `threads` OpenMP threads. */
void be_reset_modes(int threads);
