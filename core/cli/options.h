#pragma once

#include "run/command.h"

#include <stdio.h>

typedef enum be_command {
    BE_RUN,
    BE_LIST,
    BE_MACHINE,
    BE_PROFILE,
    BE_REPORT,
    BE_COMPARE,
    BE_COMPARE_BUILDS,
    BE_VALIDATE,
    BE_NEW_PROJECT,
    BE_CHECK,
    BE_HELP,
    BE_SHOW_VERSION
} be_command;

#define BE_COMPARE_NEEDS                                                                           \
    "compare needs the folders of two runs, or a config and two builds of a plugin: the old, "     \
    "then the new"

typedef struct be_options {
    be_command command;
    const char *program;
    const char *arguments;       /* all of them, quoted for a shell, each after a space */
    const char *const *subjects; /* the config, the plugin, the runs or the new name */
    size_t subject_count;
    const char *subject; /* the first of them; NULL if there is none */
    const char *out;
    double threshold; /* 0.05 for 5% */
    const char *relative_to;
    const char *extends, *language;
    const char *points, *seed; /* as typed */
    const char *needed_of;     /* the bundled plugins, when the launcher asks which to build */
    be_overrides overrides;
    be_words plugin_paths;
    bool require_cuda, sanitize, dry_run, resume, debug, full, quiet, help, version;
} be_options;

bool be_options_parse(be_arena *arena, int argc, char **argv, be_options *options, be_error *error);
be_invocation be_invocation_of(const be_options *options);
void be_help_print(FILE *out);
