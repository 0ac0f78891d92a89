/* For each mask of eight lanes, the order of lanes that puts the unmarked before the marked, with
 * neither group rearranged. Each lane's number takes four bits, the first the lowest. */
#include <stdint.h>

#define MARKED_BELOW(mask, lane) __builtin_popcount((mask) & ((1 << (lane)) - 1))
#define PLACE(mask, lane)                                                                          \
    ((mask) >> (lane)&1 ? 8 - MARKED_BELOW(mask, 8) + MARKED_BELOW(mask, lane)                     \
                        : (lane)-MARKED_BELOW(mask, lane))
#define LANE(mask, lane) (UINT32_C(lane) << 4 * PLACE(mask, lane))
#define ORDER(m)                                                                                   \
    (LANE(m, 1) | LANE(m, 2) | LANE(m, 3) | LANE(m, 4) | LANE(m, 5) | LANE(m, 6) | LANE(m, 7))
#define ORDERS_4(m) ORDER(m), ORDER((m) + 1), ORDER((m) + 2), ORDER((m) + 3)
#define ORDERS_16(m) ORDERS_4(m), ORDERS_4((m) + 4), ORDERS_4((m) + 8), ORDERS_4((m) + 12)
#define ORDERS_64(m) ORDERS_16(m), ORDERS_16((m) + 16), ORDERS_16((m) + 32), ORDERS_16((m) + 48)

static const uint32_t parting_orders[256] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128),
                                             ORDERS_64(192)};
