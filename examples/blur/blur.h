/* What the CPU and GPU code share. */
#ifndef BLUR_H
#define BLUR_H

#include <breakeven/plugin.h>

enum { WIDTH, HEIGHT }; /* places in call->shape */
enum { MOST_RADIUS = 15 };

typedef struct blur_job {
    const uint8_t *sharp;
    uint8_t *blurred;
    int width, height, radius;
    int weights; /* their sum, over both directions */
} blur_job;

BE_EXTERN_C blur_job blur_job_of(be_call *call);
BE_EXTERN_C be_hook blur_cuda;

#endif
