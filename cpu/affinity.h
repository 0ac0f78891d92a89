/* OpenMP pins the worker's main thread to one CPU, and new threads and programs inherit its mask.
 * Code that may start some, as the CUDA driver or a thread pool does, runs with a wider one. */
#pragma once

#include <sched.h>

/* Lets the calling thread use every CPU that the user allows. */
void be_unpin_thread(void);

/* Puts the calling thread back where OpenMP wants it, whoever has moved it. */
void be_repin_thread(void);

/* The CPUs that an OpenMP team of that size may use between its threads. */
cpu_set_t be_cpus_of_team(int threads);
