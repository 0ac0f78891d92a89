/* Walks each case's problems up through the sizes, for as long as that stays cheap. */
#include "check/findings.h"

#include "base/json.h"
#include "base/numbers.h"
#include "run/signals.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PROBLEMS = 64, TYPICAL_SIZE = 4097 };

/* What a point may cost, in operations. These let a product of matrices reach a side of 513 or 130,
 * and a sum of vectors a million elements or 33,333. */
static const double MOST_COST_OF_MANY_SIZES = 4e8;
static const double MOST_COST = 3e7;

/* For work that a plugin does not declare: no larger size follows a call that took this long. */
static const double SLOW_SECONDS = 0.05;

/* One problem of one case. */
typedef struct walk {
    be_findings *findings;
    be_child *child;
    const be_benchmark *benchmark;
    be_case_kind kind;
    be_spot *spots; /* of the entrants that are still going */
    size_t count;
    double most_cost; /* 0 for no limit, as before the first size that runs */
} walk;

static bool may_go_on(const be_findings *findings)
{
    return !findings->cut_short && !be_interrupted();
}

static void warn(be_findings *findings, const char *text)
{
    be_words_add_new(findings->arena, &findings->warnings, be_strdup(findings->arena, text));
}

static void note_skip(be_findings *findings, be_spot spot, const char *why)
{
    be_standing *const standing = be_standing_at(findings, spot);
    if (standing->skips++ == 0)
        standing->skip = be_format(findings->arena, "%s: %s", be_place_of(findings, spot), why);
}

static void note_pass(be_findings *findings, be_spot spot)
{
    be_standing *const standing = be_standing_at(findings, spot);
    standing->status = BE_STATUS_OK;
    standing->least = standing->points++ ? BE_MIN(standing->least, spot.size) : spot.size;
    standing->most = BE_MAX(standing->most, spot.size);
    BE_PUSH(findings->arena, findings->passed, findings->passed_count)->spot = spot;
}

static void drop_failed(walk *self)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++)
        if (!be_is_out(be_standing_at(self->findings, self->spots[i])))
            self->spots[kept++] = self->spots[i];
    self->count = kept;
}

static json_t *ask(const walk *self, const be_spot *spots, size_t count, uint64_t seed_offset,
                   be_fault *fault)
{
    json_t *const job = be_job_at(self->findings, "try", spots, count, seed_offset);
    json_object_set_new(job, "most_cost", json_real(self->most_cost));
    return be_child_ask(self->child, job, self->benchmark->timeout, fault);
}

/* Takes one entrant through the sizes so far, in a new worker. Moves `spot` to where it fails. */
static bool fails_alone(const walk *self, be_spot *spot, be_fault *fault)
{
    const be_benchmark *const benchmark = self->benchmark;
    const uint64_t reached = spot->size;
    be_child_stop(self->child);
    for (size_t i = 0; i < benchmark->size_count && benchmark->sizes[i].size <= reached; i++)
        for (uint64_t seed_offset = 0; seed_offset <= 1; seed_offset++) {
            spot->size = benchmark->sizes[i].size;
            json_t *const reply = ask(self, spot, 1, seed_offset, fault);
            if (!reply)
                return !be_interrupted();
            json_decref(reply);
        }
    return false;
}

/* A variant that damages the heap brings the worker down later, when no task may be at work. Blames
 * those that do so alone. False if all do or none does. */
static bool blame_for_crash(const walk *self, const be_fault *crash)
{
    be_findings *const findings = self->findings;
    const be_beacon *const beacon = self->child->beacon;
    if (crash->status != BE_STATUS_ERROR || beacon->note[0]) /* a hang, or a known cause */
        return false;
    if (self->count == 1) {
        const bool outside_hooks = beacon->step > 0 && beacon->phase == BE_PHASE_HARNESS;
        return outside_hooks && be_blame_variant(findings, self->spots[0], crash);
    }
    be_spot *const spots = BE_NEW(findings->arena, be_spot, self->count);
    be_fault *const faults = BE_NEW(findings->arena, be_fault, self->count);
    size_t failed = 0;
    for (size_t i = 0; i < self->count; i++) {
        spots[failed] = self->spots[i];
        failed += fails_alone(self, &spots[failed], &faults[failed]);
    }
    if (failed == self->count)
        return false;
    for (size_t i = 0; i < failed; i++)
        if (!be_is_out(be_standing_at(findings, spots[i])))
            be_blame_variant(findings, spots[i], &faults[i]);
    return failed > 0;
}

/* Asks again without each variant that fails. NULL if none is left. */
static json_t *try_spots(walk *self, uint64_t seed_offset)
{
    be_findings *const findings = self->findings;
    while (self->count > 0 && may_go_on(findings)) {
        be_fault fault;
        json_t *const reply = ask(self, self->spots, self->count, seed_offset, &fault);
        if (reply || be_interrupted())
            return reply;
        if (fault.task >= 0 && (size_t)fault.task < self->count) {
            be_blame_variant(findings, self->spots[fault.task], &fault);
        } else if (!blame_for_crash(self, &fault)) {
            be_blame_workload(findings, self->spots[0], &fault);
            findings->cut_short = true;
        }
        drop_failed(self);
    }
    return NULL;
}

/* Drops the entrants for which a larger size would be too slow. */
static void take_reply(walk *self, const json_t *reply)
{
    be_findings *const findings = self->findings;
    const bool may_stop =
        !findings->agenda.sizes_given && self->spots->size >= BE_NEVER_TOO_SLOW_SIZE;
    const double budget = self->kind == BE_CASE_SIZES ? MOST_COST_OF_MANY_SIZES : MOST_COST;
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        const be_spot spot = self->spots[i];
        const json_t *const task = json_array_get(json_object_get(reply, "tasks"), i);
        be_standing *const standing = be_standing_at(findings, spot);
        standing->is_reference |=
            strcmp(be_text_in(reply, "reference"), standing->variant->name) == 0;
        if (!json_object_get(task, "seconds")) {
            note_skip(findings, spot, be_text_in(task, "skip"));
        } else {
            note_pass(findings, spot);
            if (self->most_cost == 0 && !findings->agenda.sizes_given)
                self->most_cost = budget + be_number_in(reply, "cost");
        }
        if (!may_stop ||
            fmax(be_number_in(task, "seconds"), be_number_in(reply, "judging")) < SLOW_SECONDS)
            self->spots[kept++] = spot;
    }
    self->count = kept;
    if (*be_text_in(reply, "weakness") && self->kind != BE_CASE_EDGE)
        warn(findings, be_format(findings->arena, "`fill` %s, which weakens the check",
                                 be_text_in(reply, "weakness")));
}

static void try_size(walk *self, uint64_t size)
{
    for (size_t i = 0; i < self->count; i++)
        self->spots[i].size = size;
    json_t *reply = try_spots(self, 0);
    if (json_object_get(reply, "tasks") && self->kind == BE_CASE_SIZES) {
        json_decref(reply);
        reply = try_spots(self, 1);
    }
    if (json_object_get(reply, "tasks"))
        take_reply(self, reply);
    json_decref(reply);
}

/* For each entrant, the largest size that is not past the typical one, or else its first. */
static void mark_typical(be_findings *findings, size_t first)
{
    be_passed *const end = findings->passed + findings->passed_count;
    for (be_passed *point = findings->passed + first; point < end; point++) {
        point->typical = true;
        for (be_passed *earlier = findings->passed + first; earlier < point; earlier++)
            if (earlier->spot.entrant == point->spot.entrant)
                (point->spot.size <= TYPICAL_SIZE ? earlier : point)->typical = false;
    }
}

static void audit(const walk *self, be_spot spot)
{
    be_findings *const findings = self->findings;
    be_fault fault;
    json_t *const reply = be_child_ask(self->child, be_job_at(findings, "audit", &spot, 1, 0),
                                       self->benchmark->timeout, &fault);
    const json_t *const doubts = json_object_get(reply, "doubts");
    for (size_t i = 0; i < json_array_size(doubts); i++)
        warn(findings, json_string_value(json_array_get(doubts, i)));
    findings->rejected += be_count_in(reply, "rejected");
    const bool failed = !reply && !be_interrupted();
    findings->hooks_failed = failed && fault.task == BE_ALL_TASKS;
    if (findings->hooks_failed)
        be_blame_workload(findings, spot, &fault);
    else if (failed)
        be_blame_variant(findings, spot, &fault);
    json_decref(reply);
}

static void audit_once(const walk *self, size_t first)
{
    const be_findings *const findings = self->findings;
    for (size_t i = first; i < findings->passed_count; i++) {
        const be_spot spot = findings->passed[i].spot;
        if (findings->passed[i].typical && !be_is_out(be_standing_at(findings, spot)) &&
            be_entrant_at(findings, spot)->timing != BE_TIMING_PINNED) {
            audit(self, spot);
            return;
        }
    }
}

/* How the harness copies makes no difference, unless the variant does the copying. */
static bool is_own_path(const be_entrant *entrant, const be_variant_spec *variant)
{
    return entrant->timing == BE_TIMING_HOST || entrant->timing == BE_TIMING_RESIDENT ||
           variant->moves_data;
}

static bool has_passed_case(const be_findings *findings, be_spot spot)
{
    for (size_t i = findings->passed_count;
         i-- > 0 && findings->passed[i].spot.benchmark == spot.benchmark;)
        if (findings->passed[i].spot.entrant == spot.entrant)
            return true;
    return false;
}

static void choose_spots(walk *self, be_spot spot)
{
    be_findings *const findings = self->findings;
    const be_case *const current = &findings->agenda.cases[spot.benchmark];
    self->count = 0;
    for (; spot.entrant < self->benchmark->entrant_count; spot.entrant++) {
        be_standing *const standing = be_standing_at(findings, spot);
        const char *const refusal =
            self->benchmark->problems[spot.problem].unsupported[spot.entrant];
        if (refusal && !standing->skip)
            standing->skip = refusal; /* shown only if it takes nothing else either */
        if (!refusal && !be_is_out(standing) && be_case_concerns(current, standing->variant) &&
            is_own_path(be_entrant_at(findings, spot), standing->variant) &&
            (current->kind == BE_CASE_CHOICES || !has_passed_case(findings, spot)))
            self->spots[self->count++] = spot;
    }
}

/* False if it concerned no variant. */
static bool walk_problem(walk *self, be_spot start)
{
    be_findings *const findings = self->findings;
    const size_t first = findings->passed_count;
    choose_spots(self, start);
    if (self->count == 0)
        return false;
    self->most_cost = 0;
    for (size_t i = 0; i < self->benchmark->size_count; i++)
        try_size(self, self->benchmark->sizes[i].size);
    mark_typical(findings, first);
    if (self->kind == BE_CASE_CHOICES && !findings->hooks_failed && may_go_on(findings))
        audit_once(self, first);
    return true;
}

static int by_size(const void *a, const void *b)
{
    const uint64_t first = ((const be_size *)a)->size;
    const uint64_t second = ((const be_size *)b)->size;
    return (first > second) - (first < second);
}

static void walk_case(be_findings *findings, be_child *child, size_t index)
{
    be_benchmark *const benchmark = &findings->agenda.plan.benchmarks[index];
    const size_t count = benchmark->problem_count;
    qsort(benchmark->sizes, benchmark->size_count, sizeof *benchmark->sizes, by_size);
    size_t *const order = BE_NEW(findings->arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    if (count > MOST_PROBLEMS) /* the defaults, then a fair sample */
        be_shuffle(order + 1, count - 1, benchmark->seed);

    walk self = {.findings = findings,
                 .child = child,
                 .benchmark = benchmark,
                 .kind = findings->agenda.cases[index].kind,
                 .spots = BE_NEW(findings->arena, be_spot, benchmark->entrant_count)};
    size_t next = 0;
    for (size_t walked = 0; next < count && walked < MOST_PROBLEMS; next++)
        walked += walk_problem(&self, (be_spot){.benchmark = index, .problem = order[next]});
    if (next < count && self.kind == BE_CASE_CHOICES)
        warn(findings, be_format(findings->arena,
                                 "only %d of the %zu combinations of choices were tried; "
                                 "another seed picks others",
                                 MOST_PROBLEMS, count));
}

void be_run_trials(be_findings *findings, be_child *child)
{
    for (size_t i = 0; i < findings->agenda.plan.benchmark_count; i++)
        walk_case(findings, child, i);
}
