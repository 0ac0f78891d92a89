#include "check/checker.h"

#include "base/files.h"
#include "base/numbers.h"
#include "base/signals.h"
#include "run/machine.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "=========" /* begins each line of the tool's log */

/* The tools slow a kernel down 10 to 1,000 times. */
enum { TIMEOUT_FACTOR = 10 };
static const double SLOW_SECONDS = 0.1;

static const struct tool {
    const char *name;
    const char *option, *value;
    bool at_every_size; /* of every case */
} TOOLS[] = {
    /* Unpadded, a stray access may land in the next allocation. */
    {"memcheck", "--padding", "1024", true},
    /* A variant may rightly copy back a whole buffer of which it wrote a part. */
    {"initcheck", "--check-api-memory-access", "no", false},
    {"synccheck", NULL, NULL, false},
    {"racecheck", NULL, NULL, false},
};

typedef struct sanitizer {
    be_checker *checker;
    be_child child;
    const struct tool *tool;
    const char *log;
} sanitizer;

static be_child child_under_tool(const sanitizer *self, const be_child *plain)
{
    /* Plugins and their libraries may try a CUDA call and handle its failure. */
    const char *const options[][2] = {{"compute-sanitizer", "--quiet"},
                                      {"--tool", self->tool->name},
                                      {self->tool->option, self->tool->value},
                                      {"--report-api-errors", "no"},
                                      {"--check-exit-code", "no"},
                                      {"--show-backtrace", "no"},
                                      {"--demangle", "simple"},
                                      {"--print-limit", "1"},
                                      {"--log-file", self->log}};
    return be_child_under(self->checker->arena, plain, options, BE_COUNT(options));
}

/* The log's first paragraph, or NULL if it has none. */
static const char *read_report(const sanitizer *self)
{
    FILE *const file = fopen(self->log, "re");
    const char *report = NULL;
    char *line = NULL;
    size_t capacity = 0;
    while (file && getline(&line, &capacity, file) > 0) {
        const char *text = line + (strncmp(line, PREFIX, strlen(PREFIX)) == 0 ? strlen(PREFIX) : 0);
        text = be_trimmed(self->checker->arena, text, strcspn(text, "\n"));
        if (!*text && report)
            break;
        if (*text)
            report = report ? be_format(self->checker->arena, "%s\n%s", report, text) : text;
    }
    free(line);
    if (file)
        fclose(file);
    return report;
}

/* Ends the tool, so that its log is whole, and clears the log for the next start. */
static const char *close_sanitizer(sanitizer *self)
{
    be_child_stop(&self->child);
    const char *const report = read_report(self);
    return truncate(self->log, 0) == 0 ? report : strerror(errno);
}

static bool has_spoken(const sanitizer *self)
{
    struct stat log;
    return stat(self->log, &log) == 0 && log.st_size > 0;
}

/* Tries the tool with no plugin first, so that no variant is blamed if the tool cannot work
 * here. */
static bool open_sanitizer(sanitizer *self, be_error *error)
{
    be_error why = {"no reason was given"};
    const uint32_t device = self->checker->agenda.plan.benchmarks[0].device;
    be_card card;
    if (be_ask_for_card(self->checker->arena, &self->child, device, &card, &why) &&
        !has_spoken(self))
        return true;
    const char *const report = close_sanitizer(self);
    if (report)
        return be_error_set(error, "compute-sanitizer does not work here:\n%s", report);
    return be_error_set(error,
                        "%s. It comes with the CUDA toolkit, beside nvcc, and must be on the PATH",
                        why.text);
}

static void blame(sanitizer *self, be_entrant_point point, const char *report, be_fault *fault)
{
    if (report) {
        fault->status = BE_STATUS_WRONG;
        be_error_set(&fault->cause, "%s: %s", self->tool->name, report);
    } else {
        be_error_set(&fault->cause, "under %s: %s", self->tool->name, fault->cause.text);
    }
    be_failure *const failure = be_blame_variant(self->checker, point, fault);
    failure->command = be_format(self->checker->arena, "%s --sanitize", failure->command);
}

/* Returns the seconds that a clean call took, or 0. The tool has logged a kernel's faults by the
 * time that a wait for the kernel returns. */
static double call_under_tool(sanitizer *self, be_entrant_point point)
{
    be_checker *const checker = self->checker;
    be_fault fault;
    const be_request request = be_job_at(checker, BE_ASK_SANITIZE, &point, 1, 0);
    const be_reply *const reply = be_child_ask(checker->arena, &self->child, &request,
                                               TIMEOUT_FACTOR * request.job.timeout, &fault);
    if ((!reply || has_spoken(self)) && !be_interrupted()) {
        blame(self, point, close_sanitizer(self), &fault);
        return 0;
    }
    if (!reply || !reply->sanitize.called)
        return 0;
    be_variant_summary *const summary = be_summary_at(checker, point);
    summary->sanitized++;
    summary->most_sanitized = BE_MAX(summary->most_sanitized, point.size);
    return reply->sanitize.seconds;
}

/* Every setting gets its typical size, however slow. */
static bool is_due(const sanitizer *self, const be_passed *passed)
{
    const be_checker *const checker = self->checker;
    const be_variant_summary *const summary = be_summary_at(checker, passed->point);
    const bool in_long_list = checker->agenda.cases[passed->point.benchmark].kind == BE_CASE_SIZES;
    const uint64_t slow = summary->slow_size;
    if (!be_backends[summary->variant->backend].is_cuda || be_is_dropped(summary))
        return false;
    if (be_timings[be_entrant_at(checker, passed->point)->timing].by_copier)
        return false; /* the tool would see the same call as under `resident` */
    if (checker->agenda.sizes_given || (passed->typical && !in_long_list))
        return true;
    return (self->tool->at_every_size || in_long_list) && (slow == 0 || passed->point.size <= slow);
}

/* A kernel's first launch also pays for instrumenting it, so only a second call can tell. */
static void sanitize_point(sanitizer *self, be_entrant_point point)
{
    uint64_t *const slow = &be_summary_at(self->checker, point)->slow_size;
    if (call_under_tool(self, point) > SLOW_SECONDS && *slow == 0 &&
        point.size >= BE_NEVER_TOO_SLOW_SIZE && call_under_tool(self, point) > SLOW_SECONDS)
        *slow = point.size;
}

static bool run_tool(sanitizer *self, const be_child *plain, bool quiet, be_error *error)
{
    be_checker *const checker = self->checker;
    bool opened = false;
    for (size_t i = 0; i < checker->agenda.variant_count; i++)
        checker->summaries[i].slow_size = 0;
    self->child = child_under_tool(self, plain);
    for (size_t i = 0; i < checker->passed_count && !be_interrupted(); i++) {
        if (!is_due(self, &checker->passed[i]))
            continue;
        if (!opened && !quiet)
            fprintf(stderr, "Running %s\n", self->tool->name);
        if (!opened && !open_sanitizer(self, error))
            return false;
        opened = true;
        sanitize_point(self, checker->passed[i].point);
    }
    const char *const report = close_sanitizer(self);
    return !report || be_interrupted() ||
           be_error_set(error, "%s found this as the worker ended:\n%s", self->tool->name, report);
}

bool be_sanitize(be_checker *checker, const be_child *plain, bool quiet, be_error *error)
{
    const char *log = NULL;
    const int fd = be_make_temporary(checker->arena, &log, error);
    if (fd < 0)
        return false;
    close(fd);
    sanitizer self = {.checker = checker, .log = log};
    bool ran = true;
    for (self.tool = TOOLS; ran && self.tool < TOOLS + BE_COUNT(TOOLS); self.tool++)
        ran = run_tool(&self, plain, quiet, error);
    unlink(log);
    return ran;
}
