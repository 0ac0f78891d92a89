#include "cli/options.h"

#include "plan/print.h"
#include "run/command.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>

typedef enum option_id {
    OUT,
    SET,
    ONLY,
    PLUGIN_PATH,
    REQUIRE,
    DRY_RUN,
    RESUME,
    THRESHOLD,
    RELATIVE_TO,
    EXTENDS,
    QUIET,
    HELP,
    VERSION,
    OPTION_COUNT
} option_id;

enum {
    FOR_RUN = 1 << BE_RUN,
    FOR_LIST = 1 << BE_LIST,
    FOR_REPORT = 1 << BE_REPORT,
    FOR_COMPARE = 1 << BE_COMPARE,
    FOR_PROFILE = 1 << BE_PROFILE,
    FOR_MACHINE = 1 << BE_MACHINE,
    FOR_NEW = 1 << BE_NEW_PROJECT,
    FOR_ALL = ~0
};

static const struct option_entry {
    const char *name, *value;
    int commands;
    const char *help;
} OPTIONS[OPTION_COUNT] = {
    [OUT] = {"out", "DIR", FOR_RUN | FOR_REPORT | FOR_COMPARE | FOR_PROFILE,
             "where to write; for a run, a new folder under results/ by default"},
    [SET] = {"set", "KEY=VALUE", FOR_RUN | FOR_REPORT | FOR_PROFILE,
             "override a key in every section that has it"},
    [ONLY] = {"only", "SECTION", FOR_RUN | FOR_PROFILE, "run only this section; may be repeated"},
    [PLUGIN_PATH] = {"plugin-path", "DIR", FOR_RUN | FOR_LIST | FOR_PROFILE | FOR_NEW,
                     "look here first, then in BREAKEVEN_PLUGIN_PATH, then in the bundle"},
    [REQUIRE] = {"require", "cuda", FOR_RUN | FOR_MACHINE,
                 "fail instead of skipping the CUDA variants"},
    [DRY_RUN] = {"dry-run", NULL, FOR_RUN,
                 "check the config; print the plan and the memory that it needs"},
    [RESUME] = {"resume", NULL, FOR_RUN, "continue the run in --out, or start it if there is none"},
    [THRESHOLD] = {"threshold", "N%", FOR_COMPARE,
                   "the least slowdown that is a regression (default: 5%)"},
    [RELATIVE_TO] = {"relative-to", "NAME", FOR_COMPARE,
                     "cancel the machine's swings with a variant that has not changed"},
    [EXTENDS] = {"extends", "PLUGIN", FOR_NEW,
                 "add your variants to this workload, and race its own"},
    [QUIET] = {"quiet", NULL, FOR_ALL, "show no progress"},
    [HELP] = {"help", NULL, FOR_ALL, "show this"},
    [VERSION] = {"version", NULL, FOR_ALL, "show the release and its format versions"},
};

static const char *const COMMANDS[] = {
    [BE_RUN] = "CONFIG.ini",  [BE_LIST] = "list",       [BE_REPORT] = "report",
    [BE_COMPARE] = "compare", [BE_MACHINE] = "machine", [BE_PROFILE] = "profile",
    [BE_NEW_PROJECT] = "new", [BE_HELP] = "help",       NULL};

void be_help_print(FILE *out)
{
    fputs(
        "Breakeven finds the size from which the GPU is worth it.\n\n"
        "Usage:\n"
        "  harness CONFIG.ini [OPTION]...   measure, verify and chart what the config describes\n"
        "  harness list [PLUGIN]            plugins, variants and parameters\n"
        "  harness machine                  this machine and its ceilings, measured anew\n"
        "  harness profile CONFIG.ini ...   why each CUDA kernel runs as fast as it does\n"
        "  harness report DIR...            tables and charts again, from stored runs\n"
        "  harness compare OLD NEW          what got faster or slower\n"
        "  harness new NAME                 a plugin project in ./NAME, ready to build and run\n\n"
        "Options:\n",
        out);
    for (const struct option_entry *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++)
        fprintf(out, "  --%s %-*s %s\n", option->name, 16 - (int)strlen(option->name),
                option->value ? option->value : "", option->help);
    fputs("\nKeys of a config:\n", out);
    be_keys_print(out);
    fputs("\nExit status: 0 if all held; 1 for a wrong result, an error, a time-out, a regression\n"
          "or an unmet expect or --require; 2 for a bad command line, config or plugin.\n",
          out);
}

static const double default_threshold = 0.05;

/* With no sign, 0.1 might mean a tenth. */
static bool take_threshold(const char *value, double *threshold, be_error *error)
{
    char *end = NULL;
    const double percent = strtod(value, &end);
    const bool has_sign = strcmp(end, "%") == 0;
    *threshold = percent / 100;
    return (end != value && isfinite(percent) &&
            (has_sign ? percent >= 0 : !*end && percent >= 1)) ||
           be_error_set(error, "--threshold needs a percentage, such as 10%%, not \"%s\"", value);
}

static bool take_option(be_arena *arena, option_id id, const char *value, be_options *options,
                        be_error *error)
{
    be_overrides *const overrides = &options->overrides;
    if (OPTIONS[id].value && !value[0])
        return be_error_set(error, "--%s needs %s", OPTIONS[id].name, OPTIONS[id].value);
    if (id == REQUIRE && strcmp(value, "cuda") != 0)
        return be_error_set(error, "--require knows only \"cuda\", not \"%s\"", value);
    if (id == THRESHOLD)
        return take_threshold(value, &options->threshold, error);
    if (id == RELATIVE_TO)
        options->relative_to = value;
    if (id == EXTENDS)
        options->extends = value;
    if (id == OUT)
        options->out = value;
    if (id == SET)
        *BE_PUSH(arena, overrides->sets, overrides->set_count) = value;
    if (id == ONLY)
        *BE_PUSH(arena, overrides->only, overrides->only_count) = value;
    if (id == PLUGIN_PATH)
        *BE_PUSH(arena, options->plugin_paths, options->plugin_path_count) = value;
    return true;
}

static bool take_words(char **words, be_options *options, be_error *error)
{
    const int command = *words ? be_term_index(COMMANDS, *words) : -1;
    options->command = command > BE_RUN ? (be_command)command : BE_RUN;
    words += command > BE_RUN;
    options->subjects = words;
    options->subject = *words;
    while (words[options->subject_count])
        options->subject_count++;
    if (*words && options->command == BE_MACHINE)
        return be_error_set(error, "machine takes no argument, but got \"%s\"", *words);
    if (!*words && (options->command == BE_RUN || options->command == BE_PROFILE))
        return be_error_set(error, "name a config, such as configs/quick.ini");
    if (!*words && options->command == BE_REPORT)
        return be_error_set(error, "report needs the folder of a run");
    if (!*words && options->command == BE_NEW_PROJECT)
        return be_error_set(error, "new needs a name for the plugin, such as my-filter");
    if (options->command == BE_COMPARE)
        return options->subject_count == 2 ||
               be_error_set(error, "compare needs the folders of two runs: the old, then the new");
    if (options->subject_count > 1 && options->command != BE_REPORT)
        return be_error_set(error, "\"%s\" is one argument too many, after \"%s\"", words[1],
                            *words);
    return true;
}

/* getopt_long takes any unique prefix, which a later option could make ambiguous. */
static bool is_spelled_out(const char *word, option_id id)
{
    return strcspn(word + 2, "=") == strlen(OPTIONS[id].name);
}

static bool take_options(be_arena *arena, int argc, char **argv, be_options *options,
                         bool given[OPTION_COUNT], be_error *error)
{
    struct option table[OPTION_COUNT + 1] = {{0}};
    for (int id = 0; id < OPTION_COUNT; id++)
        table[id] = (struct option){OPTIONS[id].name,
                                    OPTIONS[id].value ? required_argument : no_argument, NULL, id};
    for (int id = 0; (id = getopt_long(argc, argv, ":h", table, NULL)) != -1;) {
        const char *const word = argv[optind - (optarg == argv[optind - 1] ? 2 : 1)];
        if (id == ':')
            return be_error_set(error, "%s needs %s", word, OPTIONS[optopt].value);
        if (id == '?' && optopt >= OPTION_COUNT)
            return be_error_set(error, "unknown option -%c", optopt);
        if (id == '?' || (id != 'h' && !is_spelled_out(word, (option_id)id)))
            return be_error_set(error, "unknown option %s", word);
        id = id == 'h' ? HELP : id;
        given[id] = true;
        if (!take_option(arena, (option_id)id, optarg, options, error))
            return false;
    }
    return true;
}

bool be_options_parse(be_arena *arena, int argc, char **argv, be_options *options, be_error *error)
{
    *options = (be_options){.program = argv[0], .arguments = "", .threshold = default_threshold};
    for (int i = 1; i < argc; i++)
        options->arguments =
            be_format(arena, "%s %s", options->arguments, be_shell_word(arena, argv[i]));

    bool given[OPTION_COUNT] = {0};
    if (!take_options(arena, argc, argv, options, given, error))
        return false;
    if (given[HELP] || given[VERSION]) {
        options->command = given[HELP] ? BE_HELP : BE_SHOW_VERSION;
        return true;
    }
    if (!take_words(argv + optind, options, error))
        return false;
    for (int id = 0; id < OPTION_COUNT; id++)
        if (given[id] && !(OPTIONS[id].commands & 1 << options->command))
            return be_error_set(error, "--%s does not apply to `harness %s`", OPTIONS[id].name,
                                COMMANDS[options->command]);
    options->require_cuda = given[REQUIRE];
    options->dry_run = given[DRY_RUN];
    options->resume = given[RESUME];
    options->quiet = given[QUIET];
    return !options->resume || options->out ||
           be_error_set(error, "--resume needs --out, with the folder of the run to continue");
}
