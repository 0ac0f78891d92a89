#include "worker/verify/printed.h"

#include "base/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

bool be_text_rules_open(be_text_rules *rules, const be_job_request *request, be_error *error)
{
    const be_output_options *const options = &request->output;
    *rules = (be_text_rules){.time_unit = options->time_unit,
                             .relative = fmax(request->tolerance, request->element_tolerance),
                             .absolute = options->absolute_tolerance};
    rules->has_ignore =
        options->ignore && be_compile_pattern(&rules->ignore, options->ignore, error);
    rules->has_time = options->time && be_compile_pattern(&rules->time, options->time, error);
    return rules->has_ignore == (options->ignore != NULL) &&
           rules->has_time == (options->time != NULL);
}

void be_text_rules_close(be_text_rules *rules)
{
    if (rules->has_ignore)
        regfree(&rules->ignore);
    if (rules->has_time)
        regfree(&rules->time);
}

/* Walks through a text. `start` to `end` is the line in hand, without the blanks at its end. */
typedef struct line {
    char *start, *end; /* `start` is NULL after the last line */
    size_t number;
    char *next, *text_end;
} line;

static void advance(line *at)
{
    at->start = at->next < at->text_end ? at->next : NULL;
    if (!at->start)
        return;
    at->number++;
    char *const newline = memchr(at->start, '\n', (size_t)(at->text_end - at->start));
    at->end = newline ? newline : at->text_end;
    at->next = newline ? newline + 1 : at->text_end;
    while (at->end > at->start && isspace((unsigned char)at->end[-1]))
        at->end--;
}

static line first_line(be_printed text)
{
    line at = {.next = text.bytes, .text_end = text.bytes + text.count};
    advance(&at);
    return at;
}

static bool matches(const regex_t *pattern, const line *at, size_t group_count, regmatch_t *groups)
{
    const char after = *at->end;
    *at->end = '\0';
    const bool found = regexec(pattern, at->start, group_count, groups, 0) == 0;
    *at->end = after;
    return found;
}

static void skip_ignored(const be_text_rules *rules, line *at)
{
    while (at->start &&
           (at->start == at->end || (rules->has_ignore && matches(&rules->ignore, at, 0, NULL)) ||
            (rules->has_time && matches(&rules->time, at, 0, NULL))))
        advance(at);
}

bool be_has_lines_to_compare(const be_text_rules *rules, be_printed text)
{
    line at = first_line(text);
    skip_ignored(rules, &at);
    return at.start != NULL;
}

/* The length of the decimal number at `at`, or 0. strtod alone would take "0x1f" and "infant" for
 * numbers, and would stop at the D in Fortran's 1.5D+03. */
static size_t read_number(const char *at, const char *end, double *value)
{
    enum { MOST_BYTES = 400 }; /* %f of the largest double */
    const char *c = at + (*at == '+' || *at == '-');
    size_t digits = strspn(c, BE_DIGITS);
    c += digits;
    if (*c == '.') {
        const size_t decimals = strspn(c + 1, BE_DIGITS);
        digits += decimals;
        c += 1 + decimals;
    }
    const size_t mantissa = (size_t)(c - at);
    if (*c && strchr("eEdD", *c)) {
        const char *const exponent = c + 1 + (c[1] == '+' || c[1] == '-');
        if (isdigit((unsigned char)*exponent))
            c = exponent + strspn(exponent, BE_DIGITS);
    }
    const size_t length = (size_t)(c - at);
    if (digits == 0 || c > end || length >= MOST_BYTES)
        return 0;
    char copy[MOST_BYTES];
    memcpy(copy, at, length);
    copy[mantissa] = 'e';
    copy[length] = '\0';
    *value = strtod(copy, NULL);
    return length;
}

/* A place in a line, which moves on by a number, or else by a word or one other character. */
typedef struct token {
    const char *start, *end;
    bool is_number;
    double value;
} token;

static void next_token(const line *in, token *at)
{
    const char *start = at->end;
    while (start < in->end && isspace((unsigned char)*start))
        start++;
    size_t length = start < in->end ? read_number(start, in->end, &at->value) : 0;
    at->is_number = length > 0;
    while (!at->is_number && start + length < in->end && isalnum((unsigned char)start[length]))
        length++;
    at->start = start;
    at->end = start + (start < in->end ? BE_MAX(length, (size_t)1) : 0);
}

static bool same_bytes(const char *a, const char *a_end, const char *b, const char *b_end)
{
    return a_end - a == b_end - b && memcmp(a, b, (size_t)(a_end - a)) == 0;
}

/* How two lines differ, leaving blanks aside. */
typedef struct difference {
    bool in_text;
    double worst;      /* of the numbers that are off by too much, as a share of the right one */
    const char *first; /* in the first line: where the first such difference is, or NULL */
    const char *first_expected;
} difference;

static difference compare_tokens(const be_text_rules *rules, const line *got, const line *expected)
{
    difference found = {0};
    token ours = {.end = got->start};
    token theirs = {.end = expected->start};
    while (!found.in_text && (ours.end < got->end || theirs.end < expected->end)) {
        next_token(got, &ours);
        next_token(expected, &theirs);
        if (same_bytes(ours.start, ours.end, theirs.start, theirs.end))
            continue;
        const double off = fabs(ours.value - theirs.value);
        found.in_text = !ours.is_number || !theirs.is_number || !isfinite(off);
        if (!found.in_text && off <= fmax(rules->relative * fabs(theirs.value), rules->absolute))
            continue;
        if (!found.in_text)
            found.worst = fmax(found.worst, off / fabs(theirs.value));
        if (!found.first) {
            found.first = ours.start;
            found.first_expected = theirs.start;
        }
    }
    return found;
}

/* In quotes. Of a long line, the part around `place`. */
static const char *quoted(be_arena *arena, const line *at, const char *place)
{
    enum { BEFORE = 40 };
    const char *const from = place && place - at->start > BEFORE ? place - BEFORE : at->start;
    return be_format(arena, "\"%s%s\"", from > at->start ? "..." : "",
                     be_shown_text(arena, from, (size_t)(at->end - from)));
}

static bool lines_agree(be_arena *arena, const be_text_rules *rules, const line *got,
                        const line *expected, be_error *error)
{
    static const double MAY_BE_ROUNDING = 0.01;
    const bool tolerant = rules->relative > 0 || rules->absolute > 0;
    const difference found = compare_tokens(rules, got, expected);
    if (tolerant && !found.first)
        return true;
    const char *advice = "";
    if (!found.first)
        advice = "; with a `tolerance`, blanks and the spelling of numbers would not count";
    else if (!found.in_text && isinf(found.worst))
        advice = "; if that is rounding near zero, set `output.near_zero`";
    else if (!found.in_text && found.worst < MAY_BE_ROUNDING)
        advice = be_format(
            arena, "; a number has a relative error of %.2g: if that is rounding, %s `tolerance`",
            found.worst, rules->relative > 0 ? "raise" : "set");
    return be_error_set(error, "line %zu of its output is %s, expected %s%s", got->number,
                        quoted(arena, got, found.first),
                        quoted(arena, expected, found.first_expected), advice);
}

static bool same_line(const line *a, const line *b)
{
    return a->start && b->start && same_bytes(a->start, a->end, b->start, b->end);
}

bool be_texts_agree(be_arena *arena, const be_text_rules *rules, be_printed got,
                    be_printed expected, be_error *error)
{
    line ours = first_line(got);
    line theirs = first_line(expected);
    for (;; advance(&ours), advance(&theirs)) {
        if (same_line(&ours, &theirs)) /* which spares most lines the slow patterns */
            continue;
        skip_ignored(rules, &ours);
        skip_ignored(rules, &theirs);
        if (!ours.start || !theirs.start)
            break;
        if (!same_line(&ours, &theirs) && !lines_agree(arena, rules, &ours, &theirs, error))
            return false;
    }
    if (ours.start)
        return be_error_set(error, "line %zu of its output is %s, expected no more lines",
                            ours.number, quoted(arena, &ours, NULL));
    return !theirs.start ||
           be_error_set(error, "its output ends after %zu line%s, expected %s next", ours.number,
                        ours.number == 1 ? "" : "s", quoted(arena, &theirs, NULL));
}

/* By the word that follows a number; BE_UNIT_AS_PRINTED if that is no unit. */
static be_time_unit unit_at(be_arena *arena, const char *text)
{
    static const char *const spellings[] = {
        [BE_S] = "s sec secs second seconds",
        [BE_MS] = "ms msec msecs millisecond milliseconds",
        [BE_US] = "us \u00b5s \u03bcs usec usecs microsecond microseconds",
        [BE_NS] = "ns nsec nsecs nanosecond nanoseconds"};
    text += strspn(text, BE_BLANKS "([");
    size_t length = 0;
    while (isalpha((unsigned char)text[length]) || !isascii(text[length]))
        length++;
    for (be_time_unit unit = BE_S; unit <= BE_NS; unit++)
        if (be_words_find(be_words_split(arena, spellings[unit]),
                          be_trimmed(arena, text, length)) >= 0)
            return unit;
    return BE_UNIT_AS_PRINTED;
}

/* The time is the first number in the first group that matched. With no group, it is the first
 * after the match or, if there is none, the first in the match. */
static const char *find_number(const regex_t *pattern, const line *at, double *value)
{
    enum { MOST_GROUPS = 16 };
    regmatch_t groups[MOST_GROUPS];
    matches(pattern, at, MOST_GROUPS, groups);
    size_t group = 1;
    while (group < MOST_GROUPS && groups[group].rm_so < 0)
        group++;
    const regoff_t starts[] = {group < MOST_GROUPS ? groups[group].rm_so : groups[0].rm_eo,
                               groups[0].rm_so};
    for (size_t s = 0; s < BE_COUNT(starts); s++) {
        const char *c = at->start + starts[s];
        while (c > at->start && strchr(BE_DIGITS ".", c[-1]) && strchr(BE_DIGITS ".", *c))
            c--; /* a greedy .* before the group may have taken the first digits */
        for (; c < at->end; c++) {
            const size_t length = read_number(c, at->end, value);
            if (length > 0)
                return c + length;
        }
    }
    return NULL;
}

static line last_match(const regex_t *pattern, be_printed text)
{
    line last = {0};
    for (line at = first_line(text); at.start; advance(&at))
        if (matches(pattern, &at, 0, NULL))
            last = at;
    return last;
}

bool be_read_printed_time(be_arena *arena, const be_text_rules *rules, const be_process *process,
                          double *seconds, be_error *error)
{
    static const double units[] = {[BE_S] = 1, [BE_MS] = 1e-3, [BE_US] = 1e-6, [BE_NS] = 1e-9};
    /* A sum over threads, or a wrong unit, is far out. Rounding up to a digit is not. */
    static const double CLEARLY_LONGER = 2;
    line at = last_match(&rules->time, process->out);
    if (!at.start)
        at = last_match(&rules->time, process->err);
    if (!at.start)
        return be_error_set(error, "it printed no line that matches `output.time`");
    const char *const shown = quoted(arena, &at, NULL);
    double number = 0;
    const char *const after = find_number(&rules->time, &at, &number);
    if (!after)
        return be_error_set(error, "`output.time` finds no number in %s", shown);
    const be_time_unit unit = rules->time_unit ? rules->time_unit : unit_at(arena, after);
    if (unit == BE_UNIT_AS_PRINTED)
        return be_error_set(error, "no unit follows the time in %s: set `output.time_unit`", shown);
    *seconds = number * units[unit];
    if (!(*seconds >= 1e-12))
        return be_error_set(error, "the time in %s is not above 0: print more digits", shown);
    return *seconds <= CLEARLY_LONGER * process->seconds ||
           be_error_set(error,
                        "the time in %s is %s, but the whole program took only %s: check the unit, "
                        "and that it is wall-clock time",
                        shown, be_duration_label(*seconds).text,
                        be_duration_label(process->seconds).text);
}
