#include "base/numbers.h"

#include "base/arena.h"

#include <breakeven/plugin.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

be_label be_grouped(uint64_t count)
{
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    be_label label = {{0}};
    char *out = label.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return label;
}

be_label be_bytes_label(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < BE_COUNT(units); unit++)
        bytes /= 1024;
    be_label label;
    snprintf(label.text, sizeof label.text, "%.*f %s", unit > 0 && bytes < 100, bytes, units[unit]);
    return label;
}

be_label be_duration_label(double s)
{
    be_label label;
    s = s < 1 ? be_significant(s, 3) : s;
    if (s < 1)
        snprintf(label.text, sizeof label.text, "%.3g ms", s * 1e3);
    else if (s < 100)
        snprintf(label.text, sizeof label.text, "%.*f s", s < 10 && s != floor(s), s);
    else
        snprintf(label.text, sizeof label.text, "%.0f min %.0f s", floor(s / 60),
                 floor(fmod(s, 60)));
    return label;
}

double be_significant(double value, int digits)
{
    char text[32];
    snprintf(text, sizeof text, "%.*e", digits - 1, value);
    return strtod(text, NULL);
}

int be_order_of(double a, double b)
{
    return (a > b) - (a < b);
}

static int ascending(const void *a, const void *b)
{
    return be_order_of(*(const double *)a, *(const double *)b);
}

void be_sort_doubles(double *values, size_t count)
{
    if (count > 1)
        qsort(values, count, sizeof *values, ascending);
}

double be_median(double *values, size_t count)
{
    if (count == 0)
        return (double)NAN;
    be_sort_doubles(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void be_shuffle(size_t *items, size_t count, uint64_t seed)
{
    for (size_t left = count; left > 1; left--) {
        const size_t pick = be_random(seed, left) % left;
        const size_t item = items[pick];
        items[pick] = items[left - 1];
        items[left - 1] = item;
    }
}

uint64_t be_hash(uint64_t hash, const void *bytes, size_t count)
{
    const uint8_t *const byte = bytes;
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ byte[i]) * UINT64_C(0x100000001b3);
    return hash;
}

uint64_t be_hash_text(uint64_t hash, const char *text)
{
    return be_hash(hash, text, strlen(text) + 1);
}
