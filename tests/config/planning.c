#include "planning.h"

#include <inttypes.h>
#include <string.h>

fake_world world;

int create_world(void **state)
{
    (void)state;
    fake_world_create(&world);
    return 0;
}

int destroy_world(void **state)
{
    (void)state;
    fake_world_destroy(&world);
    return 0;
}

be_overrides overrides_of(const char *arguments)
{
    be_overrides overrides = {0};
    char *rest = be_strdup(&world.arena, arguments);
    for (const char *word = NULL; (word = strsep(&rest, " "));)
        if (strchr(word, '='))
            be_words_add(&world.arena, &overrides.sets, word);
        else if (*word)
            be_words_add(&world.arena, &overrides.only, word);
    return overrides;
}

static bool make(const char *path, const char *arguments, be_plan *plan, be_error *error)
{
    const be_overrides overrides = overrides_of(arguments);
    return be_plan_make(&world.arena, path, &overrides, fake_catalogue(&world), plan, error);
}

be_plan plan_of(const char *config, const char *arguments)
{
    be_plan plan;
    be_error error;
    if (!make(fake_text(&world, "test.ini", config), arguments, &plan, &error))
        fail_msg("%s\nwas refused: %s", config, error.text);
    return plan;
}

be_benchmark benchmark_of(const char *config, const char *arguments)
{
    const be_plan plan = plan_of(config, arguments);
    assert_int_equal(plan.benchmark_count, 1);
    return plan.benchmarks[0];
}

const char *refusal_of_file(const char *path, const char *arguments)
{
    be_plan plan;
    be_error error;
    return make(path, arguments, &plan, &error) ? "(accepted)"
                                                : be_strdup(&world.arena, error.text);
}

const char *refusal_of(const char *config, const char *arguments)
{
    return refusal_of_file(fake_text(&world, "test.ini", config), arguments);
}

void assert_mentions(const char *text, const char *parts)
{
    char *rest = be_strdup(&world.arena, parts);
    for (const char *part = NULL; (part = strsep(&rest, "|"));)
        if (!strstr(text, part))
            fail_msg("expected `%s` of `%s` in: %s", part, parts, text);
}

const char *sizes_in(be_benchmark benchmark)
{
    const char *text = "";
    for (size_t i = 0; i < benchmark.size_count; i++)
        text = be_format(&world.arena, "%s %" PRIu64, text, benchmark.sizes[i].size);
    return text + 1;
}

const char *problems_in(be_benchmark benchmark)
{
    const char *text = "";
    for (size_t i = 0; i < benchmark.problem_count; i++)
        text = be_format(&world.arena, "%s|%s", text, benchmark.problems[i].values.label);
    return text + 1;
}

const char *entrants_in(be_benchmark benchmark)
{
    const char *text = "";
    for (size_t i = 0; i < benchmark.entrant_count; i++) {
        const be_entrant *const entrant = &benchmark.entrants[i];
        text = be_format(&world.arena, "%s|%s%s%s/%s", text, entrant->variant,
                         *entrant->tuning.label ? " " : "", entrant->tuning.label,
                         be_timings[entrant->timing].name);
    }
    return text + 1;
}
