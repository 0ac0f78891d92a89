#include "support/harness.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static be_arena arena;
static const char *workspace;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_workspace(void)
{
    enum { OPEN_FOLDERS = 16 };
    nftw(workspace, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

__attribute__((constructor)) static void enter_workspace(void)
{
    workspace = mkdtemp(be_strdup(&arena, P_tmpdir "/breakeven-test-XXXXXX"));
    if (!workspace || chdir(workspace) != 0)
        abort();
    setenv("XDG_CACHE_HOME", BE_BINARY_DIR "/tests/cache", 1);
    atexit(remove_workspace);
}

const char *text_of(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *const text = be_vformat(&arena, format, args);
    va_end(args);
    return text;
}

const char *new_path(const char *suffix)
{
    static unsigned count;
    return text_of("%s/%u%s", workspace, ++count, suffix);
}

const char *write_file(const char *path, const char *text)
{
    FILE *const file = fopen(path, "we");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *read_file(const char *path)
{
    FILE *const file = fopen(path, "re");
    if (!file)
        return NULL;
    char *text = NULL;
    size_t capacity = 0;
    const char *const copy =
        be_strdup(&arena, getdelim(&text, &capacity, '\0', file) > 0 ? text : "");
    free(text);
    fclose(file);
    return copy;
}

outcome start_program(const char *const *words)
{
    outcome run = {.out = new_path(".out"), .err = new_path(".err")};
    char **argv = NULL;
    size_t count = 0;
    for (; *words; words++)
        *BE_PUSH(&arena, argv, count) = be_strdup(&arena, *words);
    (void)BE_PUSH(&arena, argv, count);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, run.out, O_WRONLY | O_CREAT,
                                     DEFFILEMODE);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, run.err, O_WRONLY | O_CREAT,
                                     DEFFILEMODE);
    posix_spawnattr_t attributes; /* a shell's background job inherits SIGINT as ignored */
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    if (!argv[0] || posix_spawnp(&run.pid, argv[0], &files, &attributes, argv, environ) != 0)
        fail_msg("cannot start the program");
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return run;
}

static table read_table(const char *folder, const char *name)
{
    const char *const text = folder ? read_file(text_of("%s/%s", folder, name)) : NULL;
    return table_parse(&arena, text ? text : "");
}

void finish_program(outcome *started)
{
    int status = 0;
    assert_int_equal(waitpid(started->pid, &status, 0), started->pid);
    started->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    started->out = read_file(started->out);
    started->err = read_file(started->err);
    started->results = read_table(started->folder, "results.csv");
    started->crossovers = read_table(started->folder, "crossovers.csv");
    assert_lacks(started->err, "Sanitizer");
    assert_lacks(started->err, "runtime error:");
}

outcome run_program(const char *const *words)
{
    outcome run = start_program(words);
    finish_program(&run);
    return run;
}

outcome start_config_file(const char *path, const char *folder, const char *const *options)
{
    const char **words = NULL;
    size_t count = 0;
    for (const char *const *word = WORDS("env", "PATH=/nonexistent", BE_HARNESS, path, "--out",
                                         folder, "--quiet", "--full");
         *word; word++)
        *BE_PUSH(&arena, words, count) = *word;
    for (; options && *options; options++)
        *BE_PUSH(&arena, words, count) = *options;
    (void)BE_PUSH(&arena, words, count);
    outcome run = start_program(words);
    run.folder = folder;
    return run;
}

outcome run_config_file(const char *path, const char *const *options)
{
    outcome run = start_config_file(path, new_path(""), options);
    finish_program(&run);
    return run;
}

outcome run_config(const char *text, const char *const *options)
{
    return run_config_file(write_file(new_path(".ini"), text), options);
}

void assert_status(const outcome *run, int status)
{
    if (run->status == status)
        return;
    fprintf(stderr, "%s%s", run->out, run->err);
    fail_msg("the exit status is %d, not %d", run->status, status);
}

void assert_all_ok(const outcome *run, size_t rows)
{
    assert_status(run, 0);
    const size_t ok = count_rows(&run->results, "status=ok");
    if (ok == rows && run->results.rows == rows)
        return;
    fprintf(stderr, "%s%s", run->out, run->err);
    fail_msg("%zu of %zu results are ok, and there should be %zu", ok, run->results.rows, rows);
}

const char *file_in(const outcome *run, const char *name)
{
    return read_file(text_of("%s/%s", run->folder, name));
}

size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

const char *unwrapped(const char *text)
{
    char *const copy = be_strdup(&arena, text);
    size_t length = 0;
    for (; *text; text++)
        if (*text != ' ' && *text != '\n')
            copy[length++] = *text;
        else if (length > 0 && copy[length - 1] != ' ')
            copy[length++] = ' ';
    copy[length] = '\0';
    return copy;
}

void assert_contains(const char *text, const char *part)
{
    if (text && strstr(text, part))
        return;
    fprintf(stderr, "%s\n", text ? text : "(no text)");
    fail_msg("\"%s\" is missing from the text above", part);
}

void assert_lacks(const char *text, const char *part)
{
    if (text && !strstr(text, part))
        return;
    fprintf(stderr, "%s\n", text ? text : "(no text)");
    fail_msg("\"%s\" should not be in the text above", part);
}

bool have_gpu(void)
{
    const char *const config = write_file(new_path(".ini"), "[vecadd]\nsizes = 1\n");
    const outcome run = HARNESS(config, "--dry-run", "--require", "cuda");
    if (!strstr(run.err, "CUDA is required"))
        return true;
    printf("Skipped. %s", run.err);
    return false;
}
