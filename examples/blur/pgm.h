/* Binary PGM files of 8-bit greys. */
#ifndef PGM_H
#define PGM_H

#include <stddef.h>
#include <stdint.h>

enum { PGM_LONGEST_SIDE = 65535 };

typedef struct pgm_size {
    size_t width, height;
} pgm_size;

/* Each returns NULL, or what is wrong with the file. */
const char *pgm_measure(const char *path, pgm_size *size);
const char *pgm_read(const char *path, uint8_t *pixels, size_t count);

#endif
