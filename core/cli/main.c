#include "base/descendants.h"
#include "base/files.h"
#include "base/signals.h"
#include "cli/commands.h"
#include "plan/catalogue.h"
#include "plan/print.h"
#include "run/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static be_catalogue *open_catalogue(be_arena *arena, const be_options *options, be_child *child,
                                    be_error *error)
{
    be_words folders = {0};
    for (size_t i = 0; i < options->plugin_paths.count; i++) {
        struct stat status;
        const char *const folder = options->plugin_paths.items[i];
        if (stat(folder, &status) != 0 || !S_ISDIR(status.st_mode)) {
            be_error_set(error, "--plugin-path %s is not a folder", folder);
            return NULL;
        }
        be_words_add(arena, &folders, folder);
    }
    const char *const variable = getenv("BREAKEVEN_PLUGIN_PATH");
    char *rest = be_strdup(arena, variable ? variable : "");
    for (const char *folder = NULL; (folder = strtok_r(rest, ":", &rest));)
        be_words_add(arena, &folders, folder);
    be_words_add(arena, &folders, be_own_path(arena, "../lib/breakeven/plugins"));
    return be_catalogue_open(arena, folders.items, folders.count, be_child_probe, child);
}

static be_exit list(be_arena *arena, const be_options *options, be_child *child,
                    be_catalogue *catalogue, be_error *error)
{
    if (!be_catalogue_print(catalogue, options->subject, stdout, error))
        return BE_EXIT_REFUSED;
    be_error why;
    be_card card;
    if (!be_ask_for_card(arena, child, 0, &card, &why))
        printf("\nCUDA variants cannot run here: %s.\n", why.text);
    return BE_EXIT_OK;
}

static be_exit record(be_arena *arena, const be_options *options, be_child *child,
                      be_catalogue *catalogue, be_error *error)
{
    be_recording recording = {.options = options, .child = child, .run.arena = arena};
    if (!be_recording_plan(&recording, catalogue, error))
        return BE_EXIT_REFUSED;
    const be_exit status = options->command == BE_PROFILE ? be_command_profile(&recording, error)
                                                          : be_command_run(&recording, error);
    if (recording.writer.file)
        fclose(recording.writer.file);
    return status;
}

static be_exit use_plugins(be_arena *arena, const be_options *options, be_child *child,
                           be_catalogue *catalogue, be_error *error)
{
    if (options->needed_of)
        return be_command_needed(arena, options, catalogue);
    switch (options->command) {
    case BE_LIST:
        return list(arena, options, child, catalogue, error);
    case BE_MACHINE:
        return be_command_machine(arena, options, child, error);
    case BE_NEW_PROJECT:
        return be_command_new(arena, options, child, catalogue, error);
    case BE_VALIDATE:
        return be_command_validate(arena, options, child, catalogue, error);
    case BE_CHECK:
        return be_command_check(arena, options, child, catalogue, error);
    default:
        return record(arena, options, child, catalogue, error);
    }
}

static be_exit with_worker(be_arena *arena, const be_options *options, be_error *error)
{
    be_child child;
    if (!be_child_open(&child, arena, error))
        return BE_EXIT_FAILED;
    be_catalogue *const catalogue = open_catalogue(arena, options, &child, error);
    const be_exit status =
        catalogue ? use_plugins(arena, options, &child, catalogue, error) : BE_EXIT_REFUSED;
    be_child_close(&child);
    return status;
}

static be_exit dispatch(be_arena *arena, int argc, char **argv, be_error *error)
{
    be_options options;
    if (!be_options_parse(arena, argc, argv, &options, error)) {
        be_error_set(error, "%s; see --help", error->text);
        return BE_EXIT_REFUSED;
    }
    switch (options.needed_of ? BE_RUN : options.command) {
    case BE_REPORT:
        return be_command_report(arena, &options, error);
    case BE_COMPARE:
        return be_command_compare(arena, &options, error);
    case BE_HELP:
        be_help_print(stdout);
        return BE_EXIT_OK;
    case BE_SHOW_VERSION:
        printf("Breakeven " BE_VERSION " (plugin.h revision %d, results format %d)\n", BE_REVISION,
               BE_RESULTS_FORMAT);
        return BE_EXIT_OK;
    default:
        return with_worker(arena, &options, error);
    }
}

/* If stdout were closed, the next file to be opened would get its number, and we would print into
 * that file. */
static void fill_standard_files(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) != fd)
            exit(BE_EXIT_FAILED);
}

int main(int argc, char **argv)
{
    be_arena arena = {0};
    be_error error = {{0}};
    fill_standard_files();
    be_catch_signals();
    be_adopt_descendants();
    be_exit status = dispatch(&arena, argc, argv, &error);
    be_end_descendants();
    be_arena_free(&arena);
    if (fflush(stdout) != 0 && errno != EPIPE && status == BE_EXIT_OK) {
        be_error_set(&error, "cannot write the output: %s", strerror(errno));
        status = BE_EXIT_FAILED;
    }
    if (status != BE_EXIT_OK && error.text[0])
        fprintf(stderr, "harness: %s\n", error.text);
    if (be_interrupted()) { /* so that a shell loop around us stops too */
        signal(be_interrupted(), SIG_DFL);
        raise(be_interrupted());
    }
    return (int)status;
}
