/* The blur as one sum over a square of neighbours, to hold the example's serial variant against. */
#include "blur/blur.h"

#include <stdlib.h>

static int64_t nearest(int64_t i, int64_t count)
{
    return i < 0 ? 0 : i >= count ? count - 1 : i;
}

static void plain(be_call *call)
{
    const int64_t width = (int64_t)call->shape[WIDTH], height = (int64_t)call->shape[HEIGHT];
    const int64_t radius = be_int(call, "radius");
    const int64_t one_way = (radius + 1) * (radius + 1), weights = one_way * one_way;
    const uint8_t *sharp = be_data(call, "sharp");
    uint8_t *blurred = be_data(call, "blurred");
    for (int64_t i = 0; i < width * height; i++) {
        int64_t total = 0;
        for (int64_t dy = -radius; dy <= radius; dy++)
            for (int64_t dx = -radius; dx <= radius; dx++) {
                const int64_t weight = (radius + 1 - labs(dy)) * (radius + 1 - labs(dx));
                const int64_t y = nearest(i / width + dy, height),
                              x = nearest(i % width + dx, width);
                total += weight * sharp[y * width + x];
            }
        blurred[i] = (uint8_t)((total + weights / 2) / weights);
    }
}

static const be_variant variants[] = {{.name = "plain", .backend = BE_SERIAL, .run = plain}};

BE_PLUGIN(.name = "plain_blur", .extends = "blur", .supports = "image=* radius=*",
          BE_VARIANTS(variants))
