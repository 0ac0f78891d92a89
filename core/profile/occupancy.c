#include "profile/occupancy.h"

#include <math.h>

/* Each of an SM's four schedulers has its own registers, and hands them to warps 256 at a time. */
enum { SCHEDULERS = 4, REGISTER_UNIT = 256, AMPERE = 8 };

const char *const be_limiter_names[BE_LIMITER_COUNT] = {
    [BE_BY_WARPS] = "the warps that an SM holds",
    [BE_BY_BLOCKS] = "the blocks that an SM holds",
    [BE_BY_REGISTERS] = "registers",
    [BE_BY_SHARED] = "shared memory",
    [BE_BY_REGISTERS_AND_SHARED] = "registers and shared memory alike"};

static double rounded_up(double amount, double unit)
{
    return ceil(amount / unit) * unit;
}

be_occupancy be_occupancy_of(const be_launch *launch)
{
    const double *const of = launch->of;
    be_occupancy o = {.blocks = of[BE_M_GRID_X] * of[BE_M_GRID_Y] * of[BE_M_GRID_Z],
                      .threads = of[BE_M_BLOCK_X] * of[BE_M_BLOCK_Y] * of[BE_M_BLOCK_Z],
                      .shared_bytes = of[BE_M_STATIC_SHARED] + of[BE_M_DYNAMIC_SHARED]};
    o.warps = ceil(o.threads / BE_WARP);

    const double warp_registers = rounded_up(of[BE_M_REGISTERS] * BE_WARP, REGISTER_UNIT);
    const double block_shared =
        rounded_up(o.shared_bytes + of[BE_M_RESERVED_SHARED], of[BE_M_MAJOR] < AMPERE ? 256 : 128);
    const double allowed[] = {
        [BE_BY_WARPS] = floor(of[BE_M_SM_WARPS] / o.warps),
        [BE_BY_BLOCKS] = of[BE_M_SM_BLOCKS],
        [BE_BY_REGISTERS] = floor(
            SCHEDULERS * floor(of[BE_M_SM_REGISTERS] / SCHEDULERS / warp_registers) / o.warps),
        [BE_BY_SHARED] =
            o.shared_bytes == 0 ? (double)INFINITY : floor(of[BE_M_SM_SHARED] / block_shared)};
    bool known = true;
    for (be_limiter limiter = 0; limiter < BE_COUNT(allowed); limiter++) {
        known &= allowed[limiter] >= 1;
        o.limiter = allowed[limiter] < allowed[o.limiter] ? limiter : o.limiter;
    }
    o.resident = known ? allowed[o.limiter] : (double)NAN;
    if (o.limiter == BE_BY_REGISTERS && floor(of[BE_M_SM_MOST_SHARED] / block_shared) <= o.resident)
        o.limiter = BE_BY_REGISTERS_AND_SHARED;
    o.theoretical = o.resident * o.warps / of[BE_M_SM_WARPS];
    o.full_waves = floor(o.blocks / (o.resident * of[BE_M_SMS]));
    o.tail = o.blocks - o.full_waves * o.resident * of[BE_M_SMS];
    return o;
}
