/* harness validate RUN */
#include "cli/commands.h"

#include "base/files.h"
#include "base/limits.h"
#include "base/signals.h"
#include "cli/folders.h"
#include "plan/extension.h"
#include "run/machine.h"
#include "validate/validation.h"

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_POINTS = 200, SEEDS = 1000000 };

typedef struct command {
    be_arena *arena;
    const be_options *options;
    be_catalogue *catalogue;
    be_error *error;
    be_run run;
    int64_t points, seed;
    be_validation *validations;
    size_t validation_count;
} command;

static bool read_number(const command *self, const char *option, const char *text, int64_t least,
                        int64_t most, int64_t *number)
{
    return !text ||
           (be_parse_integer(self->arena, text, number, self->error) && *number >= least &&
            *number <= most) ||
           be_error_set(self->error,
                        "--%s needs a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                        option, least, most, be_excerpt(self->arena, text));
}

/* A run may come from another machine, so a plugin that is missing is looked for by name. */
static be_plugin_spec *load_plugin(const command *self, be_plugin_file *file)
{
    const bool in_place = access(file->path, F_OK) == 0;
    be_entry *const entry =
        in_place ? be_catalogue_find_typed(self->catalogue, "validate", file->path, self->error)
                 : be_catalogue_named(self->catalogue, file->name, self->error);
    if (!entry) {
        be_error_set(self->error, "the run used %s, but %s. Give its folder as --plugin-path",
                     file->path, self->error->text);
        return NULL;
    }
    if (!be_catalogue_load(self->catalogue, entry)) {
        be_error_set(self->error, "%s", entry->fault);
        return NULL;
    }
    if (!be_hash_plugin(self->arena, &entry->spec->file, self->error))
        return NULL;
    file->path = entry->path;
    file->hash = entry->spec->file.hash;
    return entry->spec;
}

static bool add_validation(command *self, const be_rule_section *section)
{
    be_arena *const arena = self->arena;
    be_benchmark benchmark = *section->space.benchmark;
    if (be_runs_programs(&benchmark))
        return be_error_set(self->error,
                            "[%s] runs whole programs, whose rule cannot be validated: run its "
                            "config with other sizes, or choose other sections with --only",
                            benchmark.name);
    be_plugin_spec **const specs = BE_NEW(arena, be_plugin_spec *, benchmark.plugin_count);
    benchmark.plugins = BE_NEW(arena, be_plugin_file, benchmark.plugin_count);
    for (size_t i = 0; i < benchmark.plugin_count; i++) {
        benchmark.plugins[i] = section->space.benchmark->plugins[i];
        specs[i] = load_plugin(self, &benchmark.plugins[i]);
        if (!specs[i])
            return false;
        /* In a run of two builds, the second build of the workload is no extension. */
        const bool is_workload = i == 0 || (be_has_two_builds(&benchmark) && !*specs[i]->extends);
        if (!is_workload && !be_extension_check(arena, specs[i], specs[0], self->error))
            return false;
    }
    *BE_PUSH(arena, self->validations, self->validation_count) = be_validation_make(
        arena, section, &benchmark, specs, (size_t)self->points, (uint64_t)self->seed);
    return true;
}

static bool plan_validations(command *self)
{
    const be_options *const options = self->options;
    if (!read_number(self, "points", options->points, 1, BE_MAX_LIST, &self->points) ||
        !read_number(self, "seed", options->seed, 0, INT64_MAX, &self->seed) ||
        !be_load_run(&self->run, options->subject, self->error))
        return false;
    const be_rule rule = be_rule_fit(self->arena, &self->run, 1);
    const be_words only = options->overrides.only;
    be_words names = {0};
    for (size_t s = 0; s < rule.section_count; s++)
        be_words_add(self->arena, &names, rule.sections[s].space.benchmark->name);
    if (names.count == 0)
        return be_error_set(self->error, "%s holds no verified time, and so has no rule",
                            options->subject);
    for (size_t i = 0; i < only.count; i++)
        if (be_words_find(names, only.items[i]) < 0)
            return be_error_set(self->error, "--only %s: the rule has no such section; it has: %s",
                                be_excerpt(self->arena, only.items[i]),
                                be_words_join(self->arena, names));
    for (size_t s = 0; s < names.count; s++)
        if ((only.count == 0 || be_words_find(only, names.items[s]) >= 0) &&
            !add_validation(self, &rule.sections[s]))
            return false;
    return !options->out || be_make_folders(options->out, self->error);
}

/* A user may want to validate under other conditions, so a difference gives only a warning. */
static bool meet_machine(const command *self, be_child *child, be_validation *validation)
{
    be_arena *const arena = self->arena;
    be_run *const run = &validation->run;
    const be_benchmark *const benchmark = run->plan.benchmarks;
    const uint32_t on_cpu = validation->timings & 1U << BE_TIMING_HOST;
    be_child_stop(child);
    run->machine = be_machine_describe(arena, child, &run->plan, self->options->require_cuda);
    const char *const no_card = be_why_no_card(&run->machine, benchmark->device);
    if (no_card && self->options->require_cuda)
        return be_error_set(self->error, BE_CUDA_IS_REQUIRED ": %s", no_card);
    if (no_card && be_uses_cuda(benchmark) && validation->timings != on_cpu) {
        validation->timings = on_cpu;
        be_names_add(arena, &run->warnings,
                     be_format(arena, "The GPU's timings were not tried: %s.", no_card));
    }
    const char *const differences = be_conditions_differ(
        arena, (be_conditions){&self->run.machine, validation->section->space.benchmark},
        (be_conditions){&run->machine, benchmark},
        BE_HARDWARE | BE_ENVIRONMENT | BE_CHOICE_OF_CORES | BE_PLUGINS);
    if (differences)
        be_names_add(arena, &run->warnings,
                     be_format(arena, "This has changed since the run: %s.", differences));
    return true;
}

static bool write_table(const command *self)
{
    const char *const path = be_format(self->arena, "%s/validation.csv", self->options->out);
    FILE *const file = be_create_file(path, self->error);
    if (file)
        be_write_validations(file, self->validations, self->validation_count);
    return file && be_close_file(file, path, self->error);
}

be_exit be_command_validate(be_arena *arena, const be_options *options, be_child *child,
                            be_catalogue *catalogue, be_error *error)
{
    const uint64_t seed = be_random((uint64_t)time(NULL), (uint64_t)getpid()) % SEEDS;
    command self = {.arena = arena,
                    .options = options,
                    .catalogue = catalogue,
                    .error = error,
                    .run.arena = arena,
                    .points = DEFAULT_POINTS,
                    .seed = (int64_t)seed};
    if (!plan_validations(&self))
        return BE_EXIT_REFUSED;
    bool failed = false;
    for (size_t t = 0; t < self.validation_count && !be_interrupted(); t++) {
        be_validation *const validation = &self.validations[t];
        if (!meet_machine(&self, child, validation))
            return BE_EXIT_FAILED;
        if (!be_validation_measure(validation, child, options->quiet))
            break;
        be_validation_print(stdout, validation);
        fflush(stdout);
        failed |= be_run_failed(&validation->run);
    }
    printf("A loss is the time of the rule's choice divided by the time of the best choice.\n"
           "To try the same points again, add --seed %" PRId64 "\n",
           self.seed);
    failed |= options->out && !write_table(&self);
    return be_go_on(error) && !failed ? BE_EXIT_OK : BE_EXIT_FAILED;
}
