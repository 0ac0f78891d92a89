/* A sample of a whole program is one run of it, and every run is verified. */
#include "worker/measure/sample.h"

#include "worker/verify/printed.h"
#include "worker/verify/result_cache.h"

#include <assert.h>

#define SET_IGNORE "use `output.ignore` for lines that change, such as times"

typedef struct program_run {
    be_job *job;
    be_arena arena;
    be_text_rules rules;
    be_process process;
    be_error error;
} program_run;

static bool run_to_success(program_run *self, be_process *process)
{
    const be_words words = process->program->words;
    return be_run_process(self->job, &self->arena, process) &&
           (process->exit_status == 0 ||
            be_job_fail_in(self->job, process->phase, BE_STATUS_ERROR, "%s exited with status %d%s",
                           words.items[be_program_word(words)], process->exit_status,
                           be_last_line(&self->arena, process)));
}

static bool run_reference(program_run *self, be_printed *printed)
{
    be_process reference = {.program = &self->job->request->programs.reference,
                            .phase = BE_PHASE_REFERENCE};
    const bool succeeded = run_to_success(self, &reference);
    *printed = reference.out;
    return succeeded;
}

/* The reference runs once for each point of a run, so later passes must agree with the first. */
static bool get_expected(program_run *self, be_printed *expected)
{
    const uint64_t count_key = be_random(self->job->request->key, 0);
    const uint64_t bytes_key = be_random(self->job->request->key, 1);
    if (be_result_cache_get(count_key, &expected->count, sizeof expected->count)) {
        expected->bytes = be_alloc(&self->arena, expected->count + 1, 1);
        if (be_result_cache_get(bytes_key, expected->bytes, expected->count))
            return true;
    }
    if (!run_reference(self, expected))
        return false;
    be_result_cache_put(bytes_key, expected->bytes, expected->count);
    be_result_cache_put(count_key, &expected->count, sizeof expected->count);
    return true;
}

/* On a mismatch, the reference runs again before the program is blamed. */
static bool compare_with_reference(program_run *self)
{
    be_job *const job = self->job;
    const char *const name = job->request->programs.reference_name;
    be_printed expected;
    be_printed again;
    be_error change;
    if (!get_expected(self, &expected))
        return false;
    if (!be_has_lines_to_compare(&self->rules, expected))
        return be_job_fail_in(job, BE_PHASE_REFERENCE, BE_STATUS_ERROR,
                              "%s prints nothing to compare: print the result or a checksum of it, "
                              "give an `output.checker`, or set `output.check = no`",
                              name);
    if (be_texts_agree(&self->arena, &self->rules, self->process.out, expected, &self->error))
        return true;
    if (!run_reference(self, &again))
        return false;
    if (!be_texts_agree(&self->arena, &self->rules, again, expected, &change))
        return be_job_fail_in(job, BE_PHASE_REFERENCE, BE_STATUS_ERROR,
                              "%s prints something different in each run: %s; give random numbers "
                              "a fixed seed, and " SET_IGNORE,
                              name, change.text);
    return be_job_fail(job, BE_STATUS_WRONG, "%s; the reference is %s", self->error.text, name);
}

static bool ask_checker(program_run *self)
{
    /* A shell exits with this status, or a higher one, if it cannot run a script. */
    enum { CANNOT_EXECUTE = 126 };
    const be_programs *const programs = &self->job->request->programs;
    be_printed expected = {0};
    if (programs->reference.path && !get_expected(self, &expected))
        return false;
    be_process checker = {.program = &programs->checker,
                          .entrant = self->process.entrant,
                          .phase = BE_PHASE_CHECK,
                          .output = &self->process.out,
                          .expected = &expected};
    if (!be_run_process(self->job, &self->arena, &checker))
        return false;
    const bool is_broken = checker.exit_status >= CANNOT_EXECUTE;
    return checker.exit_status == 0 ||
           be_job_fail(self->job, is_broken ? BE_STATUS_ERROR : BE_STATUS_WRONG,
                       "the checker %s (status %d)%s", is_broken ? "failed" : "refuses its output",
                       checker.exit_status, be_last_line(&self->arena, &checker));
}

static bool verify(program_run *self, be_record *record)
{
    const be_job_request *const request = self->job->request;
    if (request->output.unverified) {
        record->check = BE_CHECK_UNVERIFIED;
        return true;
    }
    record->check = request->programs.checker.path ? BE_CHECK_CHECKER : BE_CHECK_REFERENCE;
    return request->programs.checker.path ? ask_checker(self) : compare_with_reference(self);
}

static bool take(program_run *self, const be_sample *sample)
{
    be_entrant_state *const entrant = sample->entrant;
    if (!be_text_rules_open(&self->rules, self->job->request, &self->error))
        return be_job_fail(self->job, BE_STATUS_ERROR, "a bad pattern: %s", self->error.text);
    if (!run_to_success(self, &self->process))
        return false;
    entrant->latest = self->process.seconds;
    if (be_timings[sample->timing].self_reported &&
        !be_read_printed_time(&self->arena, &self->rules, &self->process, &entrant->latest,
                              &self->error))
        return be_job_fail(self->job, BE_STATUS_ERROR, "%s", self->error.text);
    /* The caller adds `latest`, but the whole run counts against max_time. */
    entrant->record.spent += self->process.seconds - entrant->latest;
    return verify(self, &entrant->record);
}

bool be_sample_program(const be_sample *sample)
{
    assert(sample->batch == 1);
    const be_entrant_request *const request = sample->entrant->request;
    program_run self = {
        .job = sample->verifier->job,
        .process = {.program = &request->program, .entrant = request, .phase = BE_PHASE_RUN}};
    const bool taken = take(&self, sample);
    be_text_rules_close(&self.rules);
    be_arena_free(&self.arena);
    return taken;
}
