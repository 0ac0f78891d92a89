/* expect = VARIANT [TIMING] beats VARIANT [TIMING] [from SIZE], one to a line. */
#include "plan/expect.h"

#include "plan/style.h"

#include <inttypes.h>
#include <string.h>

static const char usage[] = "expected a line such as \"cuda pageable beats openmp from 1024\"";

static be_words timings_of(be_arena *arena, const be_benchmark *benchmark, const char *variant)
{
    be_words timings = {0};
    for (size_t e = 0; e < benchmark->entrant_count; e++)
        if (strcmp(benchmark->entrants[e].variant, variant) == 0)
            be_words_add_new(arena, &timings, be_timings[benchmark->entrants[e].timing].name);
    return timings;
}

/* A timing may go unsaid if the variant has only one, or has `implied`. */
static bool read_party(be_arena *arena, const be_setting *setting, const be_benchmark *benchmark,
                       be_words words, const char *implied, be_party *party, be_error *error)
{
    if (words.count < 1 || words.count > 2)
        return be_setting_fail(setting, error, "%s", usage);
    if (!be_pick_variant(arena, setting, words.items[0], benchmark, &party->variant, error))
        return false;
    const be_words timings = timings_of(arena, benchmark, party->variant);
    const char *timing = words.count == 2     ? words.items[1]
                         : timings.count == 1 ? timings.items[0]
                                              : implied;
    if (words.count == 1 && be_words_find(timings, timing) < 0)
        return be_setting_fail(setting, error, "follow \"%s\" with one of its timings: %s",
                               party->variant, be_words_join(arena, timings));
    if (!be_pick(arena, setting, timing, timings, be_format(arena, "timings of %s", party->variant),
                 &timing, error))
        return false;
    party->timing = be_timing_named(timing);
    return true;
}

static bool read_size(be_arena *arena, const be_setting *setting, const be_benchmark *benchmark,
                      const char *text, uint64_t *from, be_error *error)
{
    int64_t size = 0;
    if (!be_parse_integer(arena, text, &size, error))
        return be_setting_fail(setting, error, "%s", error->text);
    if (size < 1)
        return be_setting_fail(setting, error, "sizes start at 1");
    *from = (uint64_t)size;
    for (size_t s = 0; s < benchmark->size_count; s++)
        if (benchmark->sizes[s].size >= *from || benchmark->sizes[s].file.name)
            return true;
    return be_setting_fail(setting, error, "[%s] has no size from %s up, so nothing is checked",
                           benchmark->name, text);
}

static bool read_line(be_arena *arena, const be_setting *setting, const be_benchmark *benchmark,
                      const char *line, be_expectation *read, be_error *error)
{
    be_words words = be_words_split(arena, line);
    if (words.count > 4 && be_words_find(words, "from") == (int)words.count - 2) {
        if (!read_size(arena, setting, benchmark, words.items[words.count - 1], &read->from, error))
            return false;
        words.count -= 2;
    }
    const int verb = be_words_find(words, "beats");
    if (verb < 0)
        return be_setting_fail(setting, error, "%s", usage);
    const be_words left = {words.items, (size_t)verb};
    const be_words right = {words.items + verb + 1, words.count - left.count - 1};
    if (!read_party(arena, setting, benchmark, left, "", &read->winner, error) ||
        !read_party(arena, setting, benchmark, right, be_timings[read->winner.timing].name,
                    &read->loser, error))
        return false;
    return strcmp(read->winner.variant, read->loser.variant) != 0 ||
           read->winner.timing != read->loser.timing ||
           be_setting_fail(setting, error, "%s cannot beat itself", read->winner.variant);
}

bool be_set_expect(be_arena *arena, const be_setting *setting, be_benchmark *benchmark,
                   be_error *error)
{
    be_lines lines;
    if (!be_setting_texts(arena, setting, &lines, error))
        return false;
    for (size_t i = 0; i < lines.count; i++) {
        const be_setting line =
            be_setting_make(arena, setting->key, lines.items[i], setting->origin, setting->folder);
        be_expectation read = {.winner.variant = "", .loser.variant = "", .from = 1};
        if (!read_line(arena, &line, benchmark, lines.items[i].text, &read, error))
            return false;
        *BE_PUSH(arena, benchmark->expectations, benchmark->expectation_count) = read;
    }
    return true;
}

static const char *party_text(be_arena *arena, be_party party)
{
    return party.timing == BE_TIMING_HOST
               ? party.variant
               : be_format(arena, "%s %s", party.variant, be_timings[party.timing].name);
}

const char *be_expectation_text(be_arena *arena, const be_expectation *expectation)
{
    return be_format(arena, "%s beats %s%s", party_text(arena, expectation->winner),
                     party_text(arena, expectation->loser),
                     expectation->from > 1 ? be_format(arena, " from %" PRIu64, expectation->from)
                                           : "");
}
