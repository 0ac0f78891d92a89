/* What each back end of plugin.h can do. Ask its row, and avoid testing for one by name. */
#pragma once

#include <breakeven/plugin.h>

enum { BE_BACKEND_COUNT = BE_ANY_GPU + 1 };

typedef struct be_backend_info {
    const char *name;
    bool on_gpu;        /* has some of the GPU's timings, and counts for the GPU's side */
    bool is_cuda;       /* the harness can open its GPU, copy to it and read its clock */
    bool threaded;      /* works on several CPU threads, and so follows the `threads` key */
    bool one_thread;    /* is held to one CPU thread, whatever `threads` says */
    uint32_t format;    /* the first format of results.jsonl that knows it */
    const char *starts; /* how it begins its work: completes "... takes 5 us" */
} be_backend_info;

/* Ends with a NULL name. */
extern const be_backend_info be_backends[BE_BACKEND_COUNT + 1];

/* -1 if there is none of that name. */
int be_backend_named(const char *name);
