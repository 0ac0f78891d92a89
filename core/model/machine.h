/* The machine that a run was measured on. docs/results.md describes the stored fields. */
#pragma once

#include "model/ceilings.h"
#include "model/plan.h"

/* One GPU. Amounts of memory are in bytes. */
typedef struct be_card {
    uint32_t device; /* its number in CUDA, which a benchmark's `device` names */
    const char *name, *capability;
    uint32_t multiprocessors;
    double memory, cache;
    const char *driver, *driver_cuda, *runtime_cuda;
    const char *link;     /* "PCIe 5.0 x16", or NULL */
    const char *bus_id;   /* its PCI address, or NULL */
    bool integrated;      /* its memory is the host's */
    bool far;             /* the thread that drives it is on another socket or memory node */
    be_ceilings ceilings; /* only the GPU's own are set */
} be_card;

/* A GPU that the plan wanted, and that could not be used. */
typedef struct be_missing_card {
    uint32_t device;
    const char *why;
} be_missing_card;

/* What the CPUs that a run could use belong to. It is all zero in a run of release 1.0. */
typedef struct be_cpu_layout {
    uint32_t cores, sockets;
    uint32_t efficiency_cores; /* those of `cores` that are of a slower kind */
    double total_cache;        /* of all their last-level caches, in bytes */
    bool own_places;           /* the harness placed the threads, and not the user */
    uint32_t serial_cpu;       /* if so, the CPU of the first thread */
} be_cpu_layout;

/* What a worker is told of the CPU's caches, in bytes; 0 if unknown. The first core is the one that
 * runs the serial variants. */
typedef struct be_caches {
    uint64_t first_l2, least_l2;
    uint64_t first_last_level, total_last_level;
} be_caches;

typedef struct be_machine {
    const char *cpu, *system;
    uint32_t cpus;    /* those that the run could use */
    uint32_t threads; /* what a threaded variant gets by default */
    double cache;     /* the last level that the first thread has, in bytes; 0 if unknown */
    double memory;
    be_cpu_layout layout;
    be_values openmp;   /* the workers' OMP_ and GOMP_ variables */
    be_values binaries; /* the files of the worker and of the back end that it loads */
    be_card *cards;
    size_t card_count;
    be_missing_card *missing;
    size_t missing_count;
    be_words other_gpus; /* the names that variants give to GPUs that the harness does not open */
    const char *no_gpu;  /* why there is no card at all; NULL if there is one, or none was wanted */
    be_ceilings ceilings; /* only the CPU's count here: see be_ceilings_of */
    const char *tag;      /* "A", in a report on several machines; otherwise NULL */
} be_machine;

extern const be_field be_machine_fields[], be_card_fields[], be_ceilings_fields[];

/* NULL if that GPU was not used. */
const be_card *be_card_of(const be_machine *machine, uint32_t device);

/* Its name, with its number if the run used several: "NVIDIA T4 (GPU 1)". NULL gives "". */
const char *be_card_words(be_arena *arena, const be_machine *machine, const be_card *card);

/* The same for a benchmark's own card, but "" unless the run used several and the benchmark one. */
const char *be_which_card(be_arena *arena, const be_machine *machine,
                          const be_benchmark *benchmark);

/* Whether the run found out if that GPU can be used. */
bool be_asked_for_card(const be_machine *machine, uint32_t device);

/* NULL if that GPU can be used. */
const char *be_why_no_card(const be_machine *machine, uint32_t device);

/* The CPU's ceilings, with those of this GPU if it has any. */
be_ceilings be_ceilings_of(const be_machine *machine, uint32_t device);

/* The way in which a timing copies. */
const be_link *be_link_of(const be_ceilings *ceilings, be_timing timing);

/* The CPU threads that an entrant gets there. */
uint32_t be_threads_of(const be_machine *machine, const be_entrant *entrant);

/* The cores that a team of so many threads has between them. */
uint32_t be_cores_for(const be_machine *machine, uint32_t threads);

/* The most last-level cache that a team can have, given that of one core and that of all. An EPYC
 * has a cache for each group of cores, so two threads may have twice as much as one. */
double be_cache_for(double of_one, double of_all, uint32_t threads);
