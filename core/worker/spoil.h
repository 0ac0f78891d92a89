/* Ways to make a right output wrong. Each is so gross that no tolerance should excuse it, and none
 * only reorders elements, which a plugin may allow. */
#ifndef BE_WORKER_SPOIL_H
#define BE_WORKER_SPOIL_H

#include <breakeven/plugin.h>

typedef enum be_spoil {
    BE_SPOIL_ZEROS,
    BE_SPOIL_UNTOUCHED,
    BE_SPOIL_SCALED,
    BE_SPOIL_FIRST_HALF,
    BE_SPOIL_SECOND_HALF,
    BE_SPOIL_NAN,
    BE_SPOIL_FIRST, /* from here on, one element takes a wild value */
    BE_SPOIL_MIDDLE,
    BE_SPOIL_LAST,
    BE_SPOIL_COUNT
} be_spoil;

/* Each completes: accepts "y" ... */
extern const char *const be_spoil_phrases[BE_SPOIL_COUNT];

typedef struct be_victim {
    const be_buffer *buffer;
    void *data;
    const void *before;    /* what it held before the call */
    const size_t *indices; /* of the elements that count; at least one */
    size_t count;
    bool odd_input; /* chooses between two wild values, since one may be as right as the original */
} be_victim;

/* May change nothing, as when zeros are right. */
void be_spoil_output(const be_victim *victim, be_spoil way);

#endif
