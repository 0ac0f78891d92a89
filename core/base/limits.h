/* Far above real use, and listed in docs/config.md. Input past one is refused at once. */
#pragma once

enum {
    BE_MAX_CONFIG_BYTES = 1 << 20,
    BE_MAX_SECTIONS = 1000,
    BE_MAX_KEYS = 200,         /* in a section */
    BE_MAX_NAME_BYTES = 100,   /* of a section, key, plugin, variant or parameter */
    BE_MAX_TITLE_BYTES = 1000, /* and of a font's name */
    BE_MAX_LIST = 10000,       /* sizes or values of a key; problems or entrants of a benchmark */
    BE_MAX_CELLS = 1000000,    /* sizes x problems x entrants, summed over a plan */
    BE_MAX_PASSES = 1000,
    BE_MAX_THREADS = 4096,
    BE_MAX_DEVICE = 1023,
    BE_MAX_HOURS = 1000
};
