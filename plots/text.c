#include "plots/text.h"

#include <ctype.h>
#include <string.h>

static const struct {
    double size, stretch;
} faces[] = {[BE_TITLE] = {14, 1.13},
             [BE_BODY] = {11, 1},
             [BE_HEADING] = {10, 1.13},
             [BE_SMALL] = {10, 1},
             [BE_FOOTNOTE] = {8.5, 1}};

double be_line_height(be_face face)
{
    return 1.35 * faces[face].size;
}

bool be_continues_letter(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* Roughly DejaVu Sans: the usual stand-in for a missing font, and wider than most. */
static double width_of_byte(be_face face, char byte)
{
    const unsigned char code = (unsigned char)byte;
    const double ems = be_continues_letter(byte)        ? 0
                       : code >= 0xe0                   ? 1
                       : strchr("mwMW@%", byte)         ? 0.97
                       : strchr("ijlI.,:;'| ", byte)    ? 0.31
                       : strchr("frt()[]-/\\!\"", byte) ? 0.39
                       : strchr("=+<>#&^~", byte)       ? 0.84
                       : isupper(code) || code >= 0x80  ? 0.73
                       : isdigit(code)                  ? 0.64
                                                        : 0.61;
    return ems * faces[face].size * faces[face].stretch;
}

double be_text_width(be_face face, const char *text)
{
    double width = 0;
    for (; *text; text++)
        width += width_of_byte(face, *text);
    return width;
}

/* The end of the characters that fit, and of one at least. */
static const char *end_of_fit(be_face face, const char *text, double width)
{
    const char *end = text;
    for (; *end; end++) {
        width -= width_of_byte(face, *end);
        if (width < 0 && end > text && !be_continues_letter(*end))
            break;
    }
    return end;
}

const char *be_shorten(be_arena *arena, be_face face, const char *text, double width)
{
    if (be_text_width(face, text) <= width)
        return text;
    const double half = (width - be_text_width(face, "…")) / 2;
    const char *const head_end = end_of_fit(face, text, half);
    const char *const tail = end_of_fit(face, text, be_text_width(face, text) - half);
    return be_format(arena, "%.*s…%s", (int)(head_end - text), text, tail);
}

const char *be_prefixed_unit(be_arena *arena, const char *prefix, const char *unit)
{
    const bool apart =
        prefix[0] && unit[0] && strcmp(unit, "B/s") != 0 && strcmp(unit, "FLOP/s") != 0;
    return be_format(arena, "%s%s%s", prefix, apart ? " " : "", unit);
}

const char *be_take_line(be_arena *arena, be_face face, const char **text, double width)
{
    const char *const start = *text;
    const char *end = end_of_fit(face, start, width);
    const char *const space = *end ? memrchr(start, ' ', (size_t)(end - start) + 1) : NULL;
    if (space && space > start)
        end = space;
    *text = end + strspn(end, " ");
    return be_format(arena, "%.*s", (int)(end - start), start);
}
