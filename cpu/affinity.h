/* OpenMP pins the worker's main thread, and new threads inherit its mask. Code that starts threads
 * of its own, as the CUDA driver does, runs between these two. */
#pragma once

void be_unpin_thread(void);
void be_repin_thread(void);
