/* Walks the table of keys, so that a new row is tested with no more work. */
#include "planning.h"

#include "model/keys.h"

#include <stdio.h>
#include <string.h>

enum { ANY_KIND = BE_KEY_CONDITION | BE_KEY_INPUTS | BE_KEY_EFFORT | BE_KEY_REPORT };

/* A value that is not the default. */
static const char *sample_of(const be_key *key)
{
    static const char *const samples[] = {[BE_AS_INTEGER] = "7",
                                          [BE_AS_POSITIVE] = "0.125",

                                          [BE_AS_TEXT] = "Some text",
                                          [BE_AS_PATTERN] = "^took [0-9]+",
                                          [BE_AS_FORMATS] = "png, pdf",
                                          [BE_AS_TIMINGS] = "pinned",
                                          [BE_AS_EXPECTATIONS] = "staged pinned beats plain",
                                          [BE_AS_VARIANT] = "staged",
                                          [BE_AS_HEADLINE] = "staged vs plain",
                                          [BE_AS_X_AXIS] = "chunk",
                                          [BE_AS_SERIES] = "streams",
                                          [BE_AS_RELATIVE_TO] = "streams=4"};
    static const char *const answers[] = {"yes", "no"};
    const char *const *const words = key->field.words ? key->field.words : answers;
    if (key->type == BE_AS_CHOICE && !key->fallback)
        return key->field.words ? words[1] : "yes";
    if (key->type == BE_AS_CHOICE)
        return strcmp(key->fallback, words[0]) == 0 ? words[1] : words[0];
    if (key->type == BE_AS_QUANTITY)
        return be_format(&world.arena, "7%s", key->units[0].name);
    return samples[key->type];
}

static const char *section_for(const be_key *key)
{
    return key->for_programs ? "[lab]\nsizes = 1\ncommand.serial = /bin/sh" : "[stream]";
}

static be_plan plan_with(const be_key *key)
{
    return plan_of(
        be_format(&world.arena, "%s\n%s = %s", section_for(key), key->name, sample_of(key)), "");
}

static be_benchmark read_back(json_t *json)
{
    be_plan plan;
    be_error error;
    if (!be_plan_from_json(&world.arena, json, &plan, &error))
        fail_msg("%s", error.text);
    json_decref(json);
    return plan.benchmarks[0];
}

static void each_key_is_read_shown_stored_and_copied(void **state)
{
    (void)state;
    for (const be_key *key = be_keys; key->name; key++) {
        if (key->kind == BE_KEY_POINTS)
            continue;
        const be_benchmark plain = benchmark_of(section_for(key), "");
        const be_plan plan = plan_with(key);
        const be_benchmark *const set = plan.benchmarks;
        assert_string_equal(be_key_text(&world.arena, key, set), sample_of(key));
        assert_ptr_equal(be_keys_differ(&plain, set, ANY_KIND), key);
        assert_null(be_keys_differ(&plain, set, ANY_KIND & ~key->kind));

        const be_benchmark read = read_back(be_plan_to_json(&plan));
        assert_null(
            be_keys_differ(&read, key->storage == BE_NEVER_STORED ? &plain : set, ANY_KIND));

        be_benchmark copy = plain;
        be_keys_copy(&copy, set, ANY_KIND & ~key->kind);
        assert_null(be_keys_differ(&copy, &plain, ANY_KIND));
        be_keys_copy(&copy, set, key->kind);
        assert_null(be_keys_differ(&copy, set, ANY_KIND));
    }
}

static void a_report_takes_the_keys_of_its_kind(void **state)
{
    (void)state;
    for (const be_key *key = be_keys; key->name; key++) {
        if (key->kind == BE_KEY_POINTS)
            continue;
        be_plan plan = plan_of(section_for(key), "");
        const char *set = be_format(&world.arena, "%s=%s", key->name, sample_of(key));
        be_error error;
        const bool taken =
            be_plan_restyle(&world.arena, &plan, &(be_overrides){.sets = {&set, 1}}, &error);
        assert_int_equal(taken, key->kind == BE_KEY_REPORT);
        assert_int_equal(taken,
                         !be_keys_differ(plan.benchmarks, plan_with(key).benchmarks, ANY_KIND));
    }
}

static void each_key_is_documented(void **state)
{
    (void)state;
    static char text[1 << 16];
    FILE *const file = fopen(CONFIG_DOC, "r");
    assert_non_null(file);
    assert_in_range(fread(text, 1, sizeof text - 1, file), 1, sizeof text - 2);
    fclose(file);
    for (const be_key *key = be_keys; key->name; key++)
        if (!strstr(text, be_format(&world.arena, "\n| `%s` |", key->name)))
            fail_msg("%s has no row in docs/config.md", key->name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(each_key_is_read_shown_stored_and_copied),
                                       TEST(a_report_takes_the_keys_of_its_kind),
                                       TEST(each_key_is_documented)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
