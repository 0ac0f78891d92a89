/* Any text is either refused with a place, or gives a plan that can be printed and stored. A first
 * line that begins with ! is the argument of a --set. */
#include "../config/fake_plugins.h"

#include "plan/print.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

static fake_world world;

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "%s\n", what);
        abort();
    }
}

static void destroy_world(void)
{
    fake_world_destroy(&world);
}

static void check_plan(be_arena *arena, const be_plan *plan)
{
    json_t *const written = be_plan_to_json(plan);
    be_plan read;
    be_error error;
    require(be_plan_from_json(arena, written, &read, &error), error.text);
    json_t *const again = be_plan_to_json(&read);
    require(json_equal(written, again), "the plan changed by being stored");
    json_decref(written);
    json_decref(again);

    FILE *const nowhere = fopen("/dev/null", "w");
    for (size_t i = 0; i < plan->benchmark_count; i++)
        be_plan_print(&plan->benchmarks[i], nowhere);
    fclose(nowhere);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    if (!world.root) {
        fake_world_create(&world);
        fake_text(&world, "a.pgm", "pixels");
        atexit(destroy_world);
    }
    if (memchr(bytes, '/', count))
        return 0; /* keeps paths inside the scratch folder */

    fake_world once = {.root = world.root};
    const char *set = NULL;
    const uint8_t *const end = memchr(bytes, '\n', count);
    if (end && bytes[0] == '!') {
        set = be_format(&once.arena, "%.*s", (int)(end - bytes - 1), (const char *)bytes + 1);
        count -= (size_t)(end - bytes);
        bytes = end;
    }
    const be_overrides overrides = {.sets = {&set, set != NULL}};
    const char *const path = fake_file(&once, "fuzz.ini", bytes, count);
    be_plan plan;
    be_error error;
    if (be_plan_make(&once.arena, path, &overrides, fake_catalogue(&once), &plan, &error))
        check_plan(&once.arena, &plan);
    else
        require(strstr(error.text, path) == error.text || strstr(error.text, "--set") == error.text,
                error.text);
    be_arena_free(&once.arena);
    return 0;
}
