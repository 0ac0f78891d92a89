/* Numbers, ranges and durations: examples, then seeded properties. */
#include "planning.h"

#include "base/grammar.h"

#include <inttypes.h>
#include <string.h>

enum { TRIALS = 3000 };

static bool expand(const char *text, be_integers *values, be_error *error)
{
    be_ranges ranges = {0};
    *values = (be_integers){0};
    bool read = be_parse_ranges(&world.arena, text, INT64_MAX, &ranges, error);
    for (size_t i = 0; read && i < ranges.count; i++)
        read = be_range_expand(&world.arena, &ranges.items[i], values, error);
    return read;
}

static be_integers expanded(const char *text)
{
    be_integers values;
    be_error error;
    if (!expand(text, &values, &error))
        fail_msg("%s was refused: %s", text, error.text);
    return values;
}

static const char *with_sizes(const char *sizes)
{
    return be_format(&world.arena, "[sort]\nsizes = %s\n", sizes);
}

static void sizes_are_read(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"5000, 1e6, 2^20, 50k, 64Ki", "5000 1000000 1048576 50000 65536"},
        {"1M 1Mi 2G 2gi 1T", "1000000 1048576 2000000000 2147483648 1000000000000"},
        {"1.5k, 1.5Ki, 2.5e3, 1E+2, 0.5M, 7.0", "1500 1536 2500 100 500000 7"},
        {"1000..5000", "1000 2000 4000"},
        {"2^20..2^24 x4", "1048576 4194304 16777216"},
        {"2^20..2^24x4", "1048576 4194304 16777216"},
        {"2 ^ 20 .. 2 ^ 24 X 4", "1048576 4194304 16777216"},
        {"1..100 *10, 32..100 +32", "1 10 100 32 64 96"},
        {"8, 1..8, 5..5", "8 1 2 4 5"},
        {"1,5", "1 5"},
        {"100, 200, 400", "100 200 400"},
        {"64,128,256,512,1024", "64 128 256 512 1024"},
        {"1000 100 200", "1000 100 200"},
        {"2^10,100", "1024 100"},
        {"2^62..9223372036854775807", "4611686018427387904"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++)
        assert_string_equal(sizes_in(benchmark_of(with_sizes(cases[i][0]), "")), cases[i][1]);
}

static void doubtful_sizes_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"7,000, 70,000", "\"7,000\"|thousands separators"},
                                           {"5 000", "thousands separators"},
                                           {"5\u202f000", "thousands separators"},
                                           {"1k, 16,384", "\"16,384\"|thousands separators"},
                                           {"4,194,304", "\"4,194,304\"|thousands separators"},
                                           {"1..1,500", "thousands separators"},
                                           {"1000,000", "thousands separators"},
                                           {"1.000", "thousands separators"},
                                           {"1.000.000", "thousands separators"},
                                           {"1'000", "thousands separators"},
                                           {"1_000", "thousands separators"},
                                           {"1,5k", "decimal comma"},
                                           {"1.5", "\"1.5\"|whole"},
                                           {"1.0005k", "whole"},
                                           {"1e-3", "\"1e-3\""},
                                           {"1 - 100", "A..B"},
                                           {"1-100", "A..B"},
                                           {"1 -100", "\"-100\"|1 or more"},
                                           {"2^20-1", "subtracted"},
                                           {"64KB", "\"64KB\"|64Ki"},
                                           {"64MiB", "leave out the B"},
                                           {"64 k", "\"64 k\""},
                                           {"1, 9lives, 3", "\"9lives\""},
                                           {"0x100", "\"0x100\""},
                                           {"1000 +32", "\"1000 +32\""},
                                           {"1..8, x4", "\"x4\""},
                                           {"1...8", "\"1...8\""},
                                           {"1..", "\"1..\""},
                                           {"1;2", "\"1;2\""},
                                           {"[1, 2]", "\"[1\""},
                                           {"0", "\"0\"|1 or more"},
                                           {"0..8", "\"0..8\" holds 0"},
                                           {"-7", "\"-7\""},
                                           {"8..1", "backwards"},
                                           {"1..8 x1", "too small a step"},
                                           {"1..8 +0", "too small a step"},
                                           {"2^63", "too large"},
                                           {"1e99999999999", "too large"},
                                           {"9223372036854775808", "too large"},
                                           {"88888888888888T", "too large"}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        const char *const refusal = refusal_of(with_sizes(cases[i][0]), "");
        assert_mentions(refusal, cases[i][1]);
        assert_mentions(refusal, "test.ini, line 2: sizes");
    }
}

static void durations_need_a_unit(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double seconds;
    } good[] = {{"100ms", 0.1}, {"1.5 S", 1.5}, {"500us", 5e-4}, {"2min", 120},
                {"1h", 3600},   {"0", 0},       {"0ms", 0}};
    for (size_t i = 0; i < BE_COUNT(good); i++) {
        const char *const config =
            be_format(&world.arena, "[stream]\npasses.pause = %s", good[i].text);
        assert_true(benchmark_of(config, "").pause == good[i].seconds);
    }
    static const char *const bad[][2] = {
        {"5", "needs a unit|min, s, ms"}, {"5m", "not a number followed by"},
        {"1,5s", "not a number"},         {"s", "not a number"},
        {"1s 2s", "not a number"},        {"1 000ms", "not a number"},
        {"nans", "allowed range"},        {"0s", "allowed range, 1us to 1000h"},
        {"-1s", "allowed range"},         {"1e9h", "allowed range"}};
    for (size_t i = 0; i < BE_COUNT(bad); i++)
        assert_mentions(
            refusal_of(be_format(&world.arena, "[stream]\ntimeout = %s", bad[i][0]), ""),
            bad[i][1]);
}

static int64_t below(int64_t bound)
{
    static uint64_t drawn;
    return (int64_t)(be_random(20240229, drawn++) % (uint64_t)bound);
}

static const char *blanks(void)
{
    return &"  "[below(3)];
}

/* A number from 1 to about 2^40, in one of its spellings. */
static const char *spelling(int64_t *value)
{
    static const struct {
        const char *text;
        int64_t scale;
    } scales[] = {{"", 1},         {"k", 1000},       {"K", 1000},
                  {"M", 1000000},  {"G", 1000000000}, {"Ki", 1 << 10},
                  {"Mi", 1 << 20}, {"e4", 10000},     {"E+2", 100}};
    const int64_t count = 1 + below(1000);
    const int64_t pick = below(BE_COUNT(scales) + 2);
    if (pick == BE_COUNT(scales)) {
        *value = INT64_C(1) << count % 40;
        return be_format(&world.arena, "2%s^%s%" PRId64, blanks(), blanks(), count % 40);
    }
    if (pick > (int64_t)BE_COUNT(scales)) {
        *value = count * 10;
        return be_format(&world.arena, "%" PRId64 ".%02" PRId64 "k", count / 100, count % 100);
    }
    *value = count * scales[pick].scale;
    return be_format(&world.arena, "%" PRId64 "%s", count, scales[pick].text);
}

static void any_list_reads_back(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        int64_t expected[8];
        size_t count = 0;
        const char *text = "";
        for (int64_t left = 1 + below(BE_COUNT(expected)); left > 0; left--) {
            text = be_format(&world.arena, "%s%s%s, %s", text, spelling(&expected[count]), blanks(),
                             blanks());
            size_t first = 0;
            while (expected[first] != expected[count])
                first++;
            count += first == count;
        }
        const be_integers values = expanded(text);
        assert_int_equal(values.count, count);
        assert_memory_equal(values.items, expected, count * sizeof *expected);
    }
}

static void any_range_steps_up_to_its_end(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        int64_t first = 0;
        const char *const start = spelling(&first);
        const int64_t last = first + below(first * 1000);
        const bool adds = below(2) == 1;
        const int64_t step = adds ? 1 + (last - first) / (1 + below(50)) : 2 + below(9);
        const char *const text =
            be_format(&world.arena, "%s%s..%s%" PRId64 "%s%s%s%" PRId64, start, blanks(), blanks(),
                      last, blanks(), adds ? "+" : "x", blanks(), step);
        const be_integers values = expanded(text);
        be_ranges bound = {0};
        be_error error;
        assert_true(be_parse_ranges(&world.arena, text, INT64_MAX, &bound, &error));
        int64_t next = first;
        for (size_t i = 0; i < values.count; i++) {
            assert_int_equal(values.items[i], next);
            assert_true(be_ranges_hold(bound, next));
            const int64_t after = adds ? next + step : next * step;
            assert_true(after == next + 1 || !be_ranges_hold(bound, next + 1));
            next = after;
        }
        assert_true(values.items[values.count - 1] <= last && next > last);
    }
}

static void no_grouped_number_passes_for_a_list(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        const char separator = ", ._"[below(4)];
        const char *text = be_format(&world.arena, "%" PRId64, 1 + below(999));
        for (int64_t groups = 1 + below(3); groups > 0; groups--)
            text = be_format(&world.arena, "%s%c%03" PRId64, text, separator, below(1000));
        static const char *const before[] = {"", "7, ", "1..", "1k, 2..", "1..1T +"};
        static const char *const after[] = {"", ", 7", "..1T"};
        text = be_format(&world.arena, "%s%s%s", before[below(BE_COUNT(before))], text,
                         after[below(BE_COUNT(after))]);
        be_integers values;
        be_error error;
        if (expand(text, &values, &error))
            fail_msg("%s was read", text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(sizes_are_read),
                                       TEST(doubtful_sizes_are_refused),
                                       TEST(durations_need_a_unit),
                                       TEST(any_list_reads_back),
                                       TEST(any_range_steps_up_to_its_end),
                                       TEST(no_grouped_number_passes_for_a_list)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
