#include "cli/options.h"

#include "plan/print.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>

/* What an option does to its member of be_options. */
typedef enum option_kind { SETS_FLAG, SETS_TEXT, ADDS_TEXT, SETS_PERCENTAGE } option_kind;

#define FOR(command) (1 << BE_##command)
#define FOR_MEASURING (FOR(RUN) | FOR(COMPARE_BUILDS))
#define ALWAYS (~0)
#define AT(member) offsetof(be_options, member)

static const struct option_entry {
    const char *name, *value;
    option_kind kind;
    int commands;
    size_t offset;
    const char *help;
} OPTIONS[] = {
    {"out", "DIR", SETS_TEXT,
     FOR_MEASURING | FOR(REPORT) | FOR(COMPARE) | FOR(PROFILE) | FOR(VALIDATE), AT(out),
     "write here (default for a run: a new folder under results/)"},
    {"set", "KEY=VALUE", ADDS_TEXT, FOR_MEASURING | FOR(CHECK) | FOR(REPORT) | FOR(PROFILE),
     AT(overrides.sets), "change a key of the config, such as --set sizes=1k,1M"},
    {"only", "SECTION", ADDS_TEXT, FOR_MEASURING | FOR(PROFILE) | FOR(VALIDATE), AT(overrides.only),
     "run only this section; may be repeated"},
    {"plugin-path", "DIR", ADDS_TEXT,
     FOR_MEASURING | FOR(CHECK) | FOR(LIST) | FOR(PROFILE) | FOR(NEW_PROJECT) | FOR(VALIDATE),
     AT(plugin_paths), "look for plugins here first, before BREAKEVEN_PLUGIN_PATH"},
    {"require", "cuda", SETS_FLAG,
     FOR_MEASURING | FOR(CHECK) | FOR(PROFILE) | FOR(MACHINE) | FOR(VALIDATE), AT(require_cuda),
     "fail instead of skipping the CUDA variants"},
    {"dry-run", NULL, SETS_FLAG, FOR_MEASURING, AT(dry_run),
     "check the config; print the plan and the memory that it needs"},
    {"resume", NULL, SETS_FLAG, FOR_MEASURING, AT(resume),
     "continue the run in --out, or start it if there is none"},
    {"threshold", "N%", SETS_PERCENTAGE, FOR(COMPARE) | FOR(COMPARE_BUILDS), AT(threshold),
     "compare: the smallest slowdown that counts (default: 5%)"},
    {"relative-to", "NAME", SETS_TEXT, FOR(COMPARE), AT(relative_to),
     "compare: use this unchanged variant to correct for the machine's noise"},
    {"points", "N", SETS_TEXT, FOR(VALIDATE), AT(points),
     "validate: how many points to try in each section (default: 200)"},
    {"seed", "N", SETS_TEXT, FOR(VALIDATE), AT(seed),
     "validate: the seed for its random points (default: new ones)"},
    {"extends", "PLUGIN", SETS_TEXT, FOR(NEW_PROJECT), AT(extends),
     "new: add your variants to this workload, and compare with its own"},
    {"language", "NAME", SETS_TEXT, FOR(NEW_PROJECT), AT(language),
     "new: c (the default), c++, fortran or python"},
    {"sanitize", NULL, SETS_FLAG, FOR(CHECK), AT(sanitize),
     "check: also run the CUDA variants under compute-sanitizer"},
    {"full", NULL, SETS_FLAG, FOR(RUN) | FOR(REPORT), AT(full),
     "print every time, verdict and reason before the answer"},
    {"debug", NULL, SETS_FLAG, FOR_MEASURING, AT(debug), "say why each size and pass was chosen"},
    {"quiet", NULL, SETS_FLAG, ALWAYS, AT(quiet), "show no progress"},
    {"help", NULL, SETS_FLAG, ALWAYS, AT(help), "show this help"},
    {"version", NULL, SETS_FLAG, ALWAYS, AT(version), "show the release and its format versions"},
    /* For the launcher alone. The help ends here. */
    {"needed-of", "PLUGINS", SETS_TEXT, ALWAYS, AT(needed_of), NULL},
};

enum { OPTION_COUNT = BE_COUNT(OPTIONS) };

static const struct command_entry {
    const char *name, *subjects;
    size_t least, most; /* subjects */
    const char *needs, *help;
} COMMANDS[BE_HELP + 1] = {
    [BE_RUN] = {"", "CONFIG.ini", 1, 1, "name a config, such as configs/quick.ini",
                "measure what a config or a Python file asks for"},
    [BE_LIST] = {"list", "[PLUGIN]", 0, 1, NULL,
                 "list the plugins, or one's variants and parameters"},
    [BE_MACHINE] = {"machine", "", 0, 0, NULL, "describe this machine, and measure its top speeds"},
    [BE_PROFILE] = {"profile", "CONFIG.ini", 1, 1, "name a config, such as configs/quick.ini",
                    "explain what limits the speed of each CUDA kernel"},
    [BE_REPORT] = {"report", "DIR...", 1, SIZE_MAX, "report needs the folder of a run",
                   "write the tables and charts of stored runs again"},
    [BE_COMPARE] = {"compare", "OLD NEW", 1, 2, BE_COMPARE_NEEDS,
                    "show what got faster or slower between two runs"},
    [BE_COMPARE_BUILDS] = {"compare", "CONFIG.ini OLD.so NEW.so", 3, 3, BE_COMPARE_NEEDS,
                           "the same for two builds of a plugin"},
    [BE_VALIDATE] = {"validate", "DIR", 1, 1, "validate needs the folder of a run",
                     "test a run's rule at sizes that it did not measure"},
    [BE_NEW_PROJECT] = {"new", "NAME", 1, 1, "new needs a name for the plugin, such as my-filter",
                        "start a plugin of your own in ./NAME, ready to run"},
    [BE_CHECK] = {"check", "PLUGIN", 1, 1, "check needs a plugin: its name, or the path to its .so",
                  "look for faults in a plugin, at unusual sizes too"},
    [BE_HELP] = {"help", "", 0, 1, NULL, NULL},
};

void be_help_print(FILE *out)
{
    enum { USAGE_WIDTH = 19 };
    fputs(
        "Breakeven finds the size from which the GPU is worth it.\n\n"
        "A config is an INI file that says what to measure. A plugin holds the code for one job,\n"
        "such as sorting. Each version of that code, such as serial or cuda, is a variant.\n"
        "To begin, read docs/tutorial.md. An install has it under share/doc/breakeven.\n\nUsage:\n",
        out);
    for (const struct command_entry *command = COMMANDS; command->help; command++) {
        const int used = fprintf(out, "  harness %s%s", command->name, *command->name ? " " : "") -
                         (int)strlen("  harness ");
        fprintf(out, "%-*s  %s\n", USAGE_WIDTH - used, command->subjects, command->help);
    }
    fputs("\nOptions:\n", out);
    for (const struct option_entry *option = OPTIONS; option->help; option++)
        fprintf(out, "  --%s %-*s %s\n", option->name, 16 - (int)strlen(option->name),
                option->value ? option->value : "", option->help);
    fputs("\nKeys of a config:\n", out);
    be_keys_print(out);
    fputs("\nExit status: 0 if nothing failed. 1 for a wrong result, an error, a time-out or a\n"
          "regression, or if the key `expect` or the option --require was not met.\n"
          "2 for a bad command line, config or plugin.\n",
          out);
}

static const double default_threshold = 0.05;

/* Without a % sign, 0.1 could mean 0.1% or 10%, so it is refused. */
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

static bool take_option(be_arena *arena, const struct option_entry *option, const char *value,
                        be_options *options, be_error *error)
{
    void *const member = (char *)options + option->offset;
    if (option->value && !*value)
        return be_error_set(error, "--%s needs %s", option->name, option->value);
    if (option->kind == SETS_PERCENTAGE)
        return take_threshold(value, member, error);
    if (option->kind == ADDS_TEXT)
        be_words_add(arena, member, value);
    else if (option->kind == SETS_TEXT)
        *(const char **)member = value;
    else if (!option->value || strcmp(value, option->value) == 0)
        *(bool *)member = true;
    else
        return be_error_set(error, "--%s knows only \"%s\", not \"%s\"", option->name,
                            option->value, value);
    return true;
}

/* A config is known by a dot or a slash, so that later releases are free to add commands. */
static bool take_command(be_arena *arena, const char *word, be_options *options, be_error *error)
{
    be_words names = {0};
    for (be_command command = BE_RUN + 1; command <= BE_HELP; command++) {
        be_words_add(arena, &names, COMMANDS[command].name);
        if (strcmp(word, COMMANDS[command].name) == 0)
            options->command = command;
    }
    return options->command != BE_RUN || strpbrk(word, "./") ||
           be_error_set(error,
                        "unknown command \"%s\"%s. To run a config, give just its path, which must "
                        "have a dot or a slash in it",
                        be_excerpt(arena, word), be_suggestion(arena, word, names));
}

static bool take_words(be_arena *arena, be_words words, be_options *options, be_error *error)
{
    if (words.count > 0 && !take_command(arena, words.items[0], options, error))
        return false;
    if (options->command == BE_COMPARE_BUILDS &&
        words.count - 1 < COMMANDS[BE_COMPARE_BUILDS].least)
        options->command = BE_COMPARE;
    const struct command_entry *const command = &COMMANDS[options->command];
    const size_t first = options->command == BE_RUN ? 0 : 1;
    options->subject_count = words.count - first;
    if (options->subject_count < command->least)
        return be_error_set(error, "%s", command->needs);
    options->subjects = words.items + first;
    options->subject = options->subject_count > 0 ? options->subjects[0] : NULL;
    if (options->subject_count <= command->most)
        return true;
    const char *const *const extra = &options->subjects[command->most];
    return be_error_set(error, "\"%s\" is one argument too many, after \"%s\"", *extra, extra[-1]);
}

static bool take_options(be_arena *arena, int argc, char **argv, be_options *options,
                         bool given[OPTION_COUNT], be_words *words, be_error *error)
{
    /* The dash keeps options and words in any order, even under POSIXLY_CORRECT. */
    static const char short_options[] = "-:h";
    enum { WORD = 1, FIRST_ID = 256 };
    struct option table[OPTION_COUNT + 1] = {{0}};
    for (int id = 0; id < OPTION_COUNT; id++)
        table[id] =
            (struct option){OPTIONS[id].name, OPTIONS[id].value ? required_argument : no_argument,
                            NULL, FIRST_ID + id};
    for (int at = optind, got = 0;
         (got = getopt_long(argc, argv, short_options, table, NULL)) != -1; at = optind) {
        if (got == WORD) {
            be_words_add(arena, words, optarg);
            continue;
        }
        if (got == 'h') {
            options->help = true;
            continue;
        }
        if (got == ':')
            return be_error_set(error, "%s needs %s", argv[at], OPTIONS[optopt - FIRST_ID].value);
        /* getopt_long takes any unique prefix, which a later option could make ambiguous. */
        if (got == '?' || strcspn(argv[at] + 2, "=") != strlen(OPTIONS[got - FIRST_ID].name))
            return be_error_set(error, "unknown option %s", argv[at]);
        given[got - FIRST_ID] = true;
        if (!take_option(arena, &OPTIONS[got - FIRST_ID], optarg, options, error))
            return false;
    }
    for (; optind < argc; optind++) /* after -- */
        be_words_add(arena, words, argv[optind]);
    return true;
}

bool be_options_parse(be_arena *arena, int argc, char **argv, be_options *options, be_error *error)
{
    *options = (be_options){.program = argv[0], .arguments = "", .threshold = default_threshold};
    for (int i = 1; i < argc; i++)
        options->arguments =
            be_format(arena, "%s %s", options->arguments, be_shell_word(arena, argv[i]));

    bool given[OPTION_COUNT] = {0};
    be_words words = {0};
    if (!take_options(arena, argc, argv, options, given, &words, error))
        return false;
    if (options->help || options->version) {
        options->command = options->help ? BE_HELP : BE_SHOW_VERSION;
        return true;
    }
    if (!take_words(arena, words, options, error))
        return false;
    if (options->command == BE_COMPARE_BUILDS && options->relative_to)
        return be_error_set(error, "--relative-to is for two runs: two builds are timed in turns, "
                                   "so they need no correction");
    for (int id = 0; id < OPTION_COUNT; id++)
        if (given[id] && !(OPTIONS[id].commands & 1 << options->command))
            return be_error_set(error, "--%s does not apply to `harness %s`", OPTIONS[id].name,
                                options->command == BE_RUN ? "CONFIG.ini"
                                                           : COMMANDS[options->command].name);
    return !options->resume || options->out ||
           be_error_set(error, "--resume needs --out, with the folder of the run to continue");
}

be_invocation be_invocation_of(const be_options *options)
{
    return (be_invocation){options->program, options->plugin_paths, &options->overrides};
}
