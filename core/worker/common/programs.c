/* A program prints into files that lie in memory. A pipe would need a reader, which would take a
 * CPU from the program and hold it up whenever the pipe was full. */
#include "worker/common/programs.h"

#include "base/descendants.h"
#include "base/files.h"
#include "base/numbers.h"
#include "cpu/affinity.h"
#include "cpu/clock.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void describe(be_call *call)
{
    be_output(call, "unused", BE_U8, 1);
    be_work(call, (double)call->size, 0, 0);
}

static void never_called(be_call *call)
{
    be_fail(call, "a whole program can only be timed, since it has no call to examine");
}

/* The variants are all serial, since the worker's own part is only to wait. */
const be_loaded *be_programs_as_plugin(be_job *job)
{
    const size_t count = job->request->entrant_count;
    be_variant *const variants = BE_NEW(job->arena, be_variant, count);
    for (size_t i = 0; i < count; i++)
        variants[i] = (be_variant){.name = job->request->entrants[i].variant, .run = never_called};
    be_loaded *const loaded = BE_NEW(job->arena, be_loaded, 1);
    loaded->plugin = (be_plugin){.name = "programs",
                                 .variants = variants,
                                 .variant_count = (uint32_t)count,
                                 .describe = describe};
    return loaded;
}

/* Descriptors. The last two are a checker's. */
typedef enum file_role { OUT, ERR, OUTPUT, EXPECTED, FILE_ROLES } file_role;

typedef struct launch {
    int files[FILE_ROLES];
    int finished; /* becomes readable once the program has exited */
    double limit;
    _Atomic pid_t pid;
} launch;

static be_words fill_in_values(be_arena *arena, be_words words, const be_values *values)
{
    for (size_t i = 0; i < values->count; i++)
        words = be_fill_in(arena, words, values->items[i].name, values->items[i].text);
    return words;
}

static be_words words_of(const be_job *job, be_arena *arena, const be_process *process,
                         const launch *self)
{
    const be_job_request *const request = job->request;
    const be_entrant_request *const entrant = process->entrant;
    uint64_t threads = request->threads;
    if (entrant)
        threads = be_backends[entrant->backend].one_thread ? 1 : entrant->threads;
    const struct {
        const char *name;
        uint64_t value;
    } numbers[] = {{"size", request->size},
                   {"seed", request->seed},
                   {"device", request->device},
                   {BE_THREADS, threads}};
    be_words words = fill_in_values(arena, process->program->words, &request->values);
    if (entrant)
        words = fill_in_values(arena, words, &entrant->tuning);
    for (size_t i = 0; i < BE_COUNT(numbers); i++)
        words = be_fill_in(arena, words, numbers[i].name,
                           be_format(arena, "%" PRIu64, numbers[i].value));
    /* Paths through the worker still work in a checker's own children. */
    for (file_role role = OUTPUT; process->output && role <= EXPECTED; role++)
        words = be_fill_in(arena, words, role == OUTPUT ? "output" : "expected",
                           be_format(arena, "/proc/%d/fd/%d", getpid(), self->files[role]));
    return words;
}

/* The user's environment. Our own placing of threads would pin the program's first thread, and so
 * hold all the others that it starts without OpenMP to one CPU. */
static char **environment_of(be_arena *arena, const be_process *process, be_words assignments)
{
    static const char *const ours[] = {BE_OWN_PLACES, "OMP_PROC_BIND", "OMP_PLACES"};
    char **variables = environ;
    for (size_t i = 0; getenv(BE_OWN_PLACES) && i < BE_COUNT(ours); i++)
        variables = be_environment_with(arena, variables, ours[i]);
    const be_entrant_request *const entrant = process->entrant;
    if (entrant && be_backends[entrant->backend].threaded)
        variables = be_environment_with(arena, variables,
                                        be_format(arena, "OMP_NUM_THREADS=%u", entrant->threads));
    for (size_t i = 0; i < assignments.count; i++)
        variables = be_environment_with(arena, variables, assignments.items[i]);
    return variables;
}

static bool is_past_limit(const launch *self)
{
    return (double)(be_file_size(self->files[OUT]) + be_file_size(self->files[ERR])) > self->limit;
}

static void *watch_output(void *argument)
{
    enum { LOOK_EVERY_MS = 20 };
    const launch *const self = argument;
    while (poll(&(struct pollfd){.fd = self->finished, .events = POLLIN}, 1, LOOK_EVERY_MS) <= 0)
        if (self->pid > 0 && is_past_limit(self))
            kill(self->pid, SIGKILL);
    return NULL;
}

/* Returns 0, or why the program could not start. It is not reaped here, so that its id cannot pass
 * to another process while the watcher may still use it. */
static int spawn_and_wait(be_job *job, be_arena *arena, be_process *process, launch *self,
                          siginfo_t *end)
{
    const be_words words = words_of(job, arena, process, self);
    const size_t first = be_program_word(process->program->words);
    char **const arguments = BE_NEW(arena, char *, words.count - first + 1);
    for (size_t i = first; i < words.count; i++)
        arguments[i - first] =
            be_strdup(arena, i > first ? words.items[i] : process->program->path);
    char **const environment = environment_of(arena, process, (be_words){words.items, first});

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, self->files[OUT], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, self->files[ERR], STDERR_FILENO);
    if (process->output)
        posix_spawn_file_actions_adddup2(&files, self->files[OUTPUT], STDIN_FILENO);
    sigset_t ignored; /* by the supervisor, and so by its descendants */
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    pid_t pid = 0;
    be_activity_enter(job->activity, process->phase);
    const int64_t start = be_now();
    const int failure =
        posix_spawn(&pid, arguments[0], &files, &attributes, arguments, environment);
    self->pid = failure ? 0 : pid;
    while (!failure && waitid(P_PID, (id_t)pid, end, WEXITED | WNOWAIT) < 0 && errno == EINTR)
        continue;
    process->seconds = be_seconds_since(start);
    be_activity_enter(job->activity, BE_PHASE_HARNESS);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

static int run_watched(be_job *job, be_arena *arena, be_process *process, launch *self,
                       siginfo_t *end)
{
    pthread_t watcher;
    be_unpin_thread(); /* the program gets all the run's CPUs */
    int failure = pthread_create(&watcher, NULL, watch_output, self);
    if (!failure) {
        failure = spawn_and_wait(job, arena, process, self, end);
        eventfd_write(self->finished, 1);
        pthread_join(watcher, NULL);
    }
    be_repin_thread();
    if (self->pid > 0)
        waitpid(self->pid, NULL, 0);
    be_end_descendants(); /* what it left running would slow the next program down */
    return failure;
}

static bool write_all(int file, const be_printed *text)
{
    return !text || be_write_at(file, text->bytes, text->count, 0);
}

static be_printed read_all(be_arena *arena, int file)
{
    const size_t size = be_file_size(file);
    char *const bytes = be_alloc(arena, size + 1, 1);
    return (be_printed){bytes, be_read_at(file, bytes, size, 0)};
}

/* Returns 0, or why it could not. */
static int prepare(const be_job *job, const be_process *process, launch *self)
{
    bool ready = (self->finished = eventfd(0, EFD_CLOEXEC)) >= 0;
    for (file_role role = 0; role < FILE_ROLES; role++)
        ready &= (self->files[role] = memfd_create("printed", MFD_CLOEXEC)) >= 0;
    ready = ready && fcntl(self->files[OUT], F_SETFL, O_APPEND) == 0 &&
            fcntl(self->files[ERR], F_SETFL, O_APPEND) == 0 &&
            write_all(self->files[OUTPUT], process->output) &&
            write_all(self->files[EXPECTED], process->expected) &&
            chdir(job->request->programs.folder) == 0;
    return ready ? 0 : errno;
}

bool be_run_process(be_job *job, be_arena *arena, be_process *process)
{
    const double limit = job->request->output.limit;
    launch self = {.limit = limit > 0 ? limit : BE_DEFAULT_OUTPUT_LIMIT};
    siginfo_t end = {0};
    int failure = prepare(job, process, &self);
    if (!failure)
        failure = run_watched(job, arena, process, &self, &end);
    const bool too_much = is_past_limit(&self);
    if (!failure && !too_much) {
        process->out = read_all(arena, self.files[OUT]);
        process->err = read_all(arena, self.files[ERR]);
    }
    for (file_role role = 0; role < FILE_ROLES; role++)
        close(self.files[role]);
    close(self.finished);

    const char *const name =
        process->program->words.items[be_program_word(process->program->words)];
    if (failure)
        return be_job_fail_in(job, process->phase, BE_STATUS_ERROR, "cannot start %s: %s%s", name,
                              strerror(failure),
                              failure == ENOEXEC || failure == ENOENT
                                  ? " (a script must begin with a line such as #!/bin/sh)"
                                  : "");
    if (too_much)
        return be_job_fail_in(job, process->phase, BE_STATUS_ERROR,
                              "%s printed more than %s: print less, or raise `output.limit`", name,
                              be_bytes_label(self.limit).text);
    process->exit_status = end.si_status;
    return end.si_code == CLD_EXITED ||
           be_job_fail_in(job, process->phase, BE_STATUS_ERROR, "%s crashed: %s (signal %d)%s",
                          name, strsignal(end.si_status), end.si_status,
                          be_last_line(arena, process));
}

const char *be_shown_text(be_arena *arena, const char *bytes, size_t count)
{
    enum { MOST_BYTES = 120 };
    const size_t shown = BE_MIN(count, (size_t)MOST_BYTES);
    char *const text = memcpy(be_alloc(arena, shown + 1, 1), bytes, shown);
    const bool is_text = strlen(text) == shown && be_is_printable(text);
    for (size_t i = 0; !is_text && i < shown; i++)
        if (!isprint((unsigned char)text[i]))
            text[i] = '?';
    return shown < count ? be_format(arena, "%s...", text) : text;
}

const char *be_last_line(be_arena *arena, const be_process *process)
{
    const be_printed text = process->err.count > 0 ? process->err : process->out;
    size_t end = text.count;
    while (end > 0 && isspace((unsigned char)text.bytes[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && text.bytes[start - 1] != '\n')
        start--;
    return end > 0 ? be_format(arena, ": %s", be_shown_text(arena, text.bytes + start, end - start))
                   : "";
}
