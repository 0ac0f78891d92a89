/* How much room text takes. Lengths throughout plots/ are points on a page set in 11-point type. */
#pragma once

#include "base/arena.h"

/* In the order of the fonts in style.gp. */
typedef enum be_face { BE_TITLE, BE_BODY, BE_HEADING, BE_SMALL, BE_FOOTNOTE } be_face;

/* Whether a byte of UTF-8 is not the first of its character. */
bool be_continues_letter(char byte);

/* From one line to the next. */
double be_line_height(be_face face);

/* On the wide side, since the font that gnuplot will find is not known. */
double be_text_width(be_face face, const char *text);

/* The text, or its two ends around an ellipsis. */
const char *be_shorten(be_arena *arena, be_face face, const char *text, double width);

/* GB/s, but G keys/s: a prefix joins only a symbol. */
const char *be_prefixed_unit(be_arena *arena, const char *prefix, const char *unit);

/* Takes the words that fit off the front of `*text`, and at least one character. */
const char *be_take_line(be_arena *arena, be_face face, const char **text, double width);
