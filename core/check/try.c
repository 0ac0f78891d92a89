/* Walks each case's problems up through the sizes, for as long as that stays cheap. */
#include "check/checker.h"

#include "base/numbers.h"
#include "base/signals.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PROBLEMS = 100, TYPICAL_SIZE = 4097 };

/* What a point may cost, in operations. These let a product of matrices reach a side of 513 or 130,
 * and a sum of vectors a million elements or 33,333. */
static const double MOST_COST_OF_MANY_SIZES = 4e8;
static const double MOST_COST = 3e7;

/* For work that a plugin does not declare: no larger size follows a call that took this long. */
static const double SLOW_SECONDS = 0.05;

/* One problem of one case. */
typedef struct walk {
    be_checker *checker;
    be_child *child;
    const be_benchmark *benchmark;
    be_case_kind kind;
    be_entrant_point *points; /* of the entrants that are still going */
    size_t count;
    size_t first;     /* its first entry in checker->passed */
    double most_cost; /* 0 for no limit, as before the first size that runs */
} walk;

static bool may_go_on(const be_checker *checker)
{
    return !checker->cut_short && !be_interrupted();
}

static void warn(be_checker *checker, const char *text)
{
    be_words_add_new(checker->arena, &checker->warnings, text);
}

static void note_skip(be_checker *checker, be_entrant_point point, const char *why)
{
    be_variant_summary *const summary = be_summary_at(checker, point);
    if (summary->skips++ == 0)
        summary->skip = be_format(checker->arena, "%s: %s", be_place_of(checker, point), why);
}

static void note_pass(const walk *self, be_entrant_point point)
{
    be_checker *const checker = self->checker;
    be_variant_summary *const summary = be_summary_at(checker, point);
    summary->status = BE_STATUS_OK;
    summary->least = summary->points++ ? BE_MIN(summary->least, point.size) : point.size;
    summary->most = BE_MAX(summary->most, point.size);
    /* An entrant's typical size is the largest that is not past TYPICAL_SIZE, or else its first. */
    be_passed fresh = {.point = point, .typical = true};
    for (size_t i = self->first; i < checker->passed_count; i++)
        if (checker->passed[i].point.entrant == point.entrant) {
            fresh.typical = point.size <= TYPICAL_SIZE;
            checker->passed[i].typical &= !fresh.typical;
        }
    *BE_PUSH(checker->arena, checker->passed, checker->passed_count) = fresh;
}

static void drop_failed(walk *self)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++)
        if (!be_is_dropped(be_summary_at(self->checker, self->points[i])))
            self->points[kept++] = self->points[i];
    self->count = kept;
}

static const be_reply *ask(const walk *self, const be_entrant_point *points, size_t count,
                           uint64_t seed_offset, be_fault *fault)
{
    be_request request = be_job_at(self->checker, BE_ASK_TRY, points, count, seed_offset);
    request.job.most_cost = self->most_cost;
    return be_child_ask(self->checker->arena, self->child, &request, request.job.timeout, fault);
}

/* Takes one entrant through the sizes so far, in a new worker. Moves `point` to where it fails. */
static bool fails_alone(const walk *self, be_entrant_point *point, be_fault *fault)
{
    const be_benchmark *const benchmark = self->benchmark;
    const uint64_t reached = point->size;
    be_child_stop(self->child);
    for (size_t i = 0; i < benchmark->size_count && benchmark->sizes[i].size <= reached; i++)
        for (uint64_t seed_offset = 0; seed_offset <= 1; seed_offset++) {
            point->size = benchmark->sizes[i].size;
            if (!ask(self, point, 1, seed_offset, fault))
                return !be_interrupted();
        }
    return false;
}

/* A variant that damages the heap makes the worker crash later, perhaps between two calls. This
 * blames the variants that crash when they run alone. False if all do or none does. */
static bool blame_for_crash(const walk *self, const be_fault *crash)
{
    be_checker *const checker = self->checker;
    const be_activity *const activity = self->child->activity;
    if (crash->status != BE_STATUS_ERROR || activity->note[0]) /* a hang, or a known cause */
        return false;
    if (self->count == 1) {
        const bool outside_hooks = activity->step > 0 && activity->phase == BE_PHASE_HARNESS;
        return outside_hooks && be_blame_variant(checker, self->points[0], crash);
    }
    be_entrant_point *const points = BE_NEW(checker->arena, be_entrant_point, self->count);
    be_fault *const faults = BE_NEW(checker->arena, be_fault, self->count);
    size_t failed = 0;
    for (size_t i = 0; i < self->count; i++) {
        points[failed] = self->points[i];
        failed += fails_alone(self, &points[failed], &faults[failed]);
    }
    if (failed == self->count)
        return false;
    for (size_t i = 0; i < failed; i++)
        if (!be_is_dropped(be_summary_at(checker, points[i])))
            be_blame_variant(checker, points[i], &faults[i]);
    return failed > 0;
}

/* Asks again without each variant that fails. NULL if none is left, or the size costs too much. */
static const be_try_reply *try_points(walk *self, uint64_t seed_offset)
{
    be_checker *const checker = self->checker;
    while (self->count > 0 && may_go_on(checker)) {
        be_fault fault;
        const be_reply *const reply = ask(self, self->points, self->count, seed_offset, &fault);
        if (reply && reply->tried.entrant_count > 0)
            return &reply->tried;
        if (reply || be_interrupted())
            return NULL;
        if (fault.entrant >= 0 && (size_t)fault.entrant < self->count) {
            be_blame_variant(checker, self->points[fault.entrant], &fault);
        } else if (!blame_for_crash(self, &fault)) {
            be_blame_workload(checker, self->points[0], &fault);
            checker->cut_short = true;
        }
        drop_failed(self);
    }
    return NULL;
}

/* Drops the entrants for which a larger size would be too slow. */
static void take_reply(walk *self, const be_try_reply *reply)
{
    be_checker *const checker = self->checker;
    const bool may_stop =
        !checker->agenda.sizes_given && self->points->size >= BE_NEVER_TOO_SLOW_SIZE;
    const double budget = self->kind == BE_CASE_SIZES ? MOST_COST_OF_MANY_SIZES : MOST_COST;
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        const be_entrant_point point = self->points[i];
        const be_entrant_tried *const tried = &reply->entrants[i];
        be_variant_summary *const summary = be_summary_at(checker, point);
        summary->is_reference |= tried->is_reference;
        if (tried->skip[0]) {
            note_skip(checker, point, tried->skip);
        } else {
            note_pass(self, point);
            if (self->most_cost == 0 && !checker->agenda.sizes_given)
                self->most_cost = budget + reply->cost;
        }
        if (!may_stop || fmax(tried->seconds, reply->verify_seconds) < SLOW_SECONDS)
            self->points[kept++] = point;
    }
    self->count = kept;
    /* A handful of elements, or an extreme setting, says little about what the check can see. */
    if (self->kind != BE_CASE_EDGE && (may_stop || checker->agenda.sizes_given))
        for (size_t i = 0; i < reply->warning_count; i++)
            warn(checker, reply->warnings[i]);
    if (reply->weakness[0] && self->kind != BE_CASE_EDGE)
        warn(checker,
             be_format(checker->arena, "`fill` %s, which weakens the check", reply->weakness));
}

static void try_size(walk *self, uint64_t size)
{
    for (size_t i = 0; i < self->count; i++)
        self->points[i].size = size;
    const be_try_reply *reply = try_points(self, 0);
    if (reply && self->kind == BE_CASE_SIZES)
        reply = try_points(self, 1);
    if (reply)
        take_reply(self, reply);
}

static void audit(const walk *self, be_entrant_point point)
{
    be_checker *const checker = self->checker;
    be_fault fault;
    const be_request request = be_job_at(checker, BE_ASK_AUDIT, &point, 1, 0);
    const be_reply *const reply =
        be_child_ask(checker->arena, self->child, &request, request.job.timeout, &fault);
    if (reply) {
        for (size_t i = 0; i < reply->audit.doubt_count; i++)
            warn(checker, reply->audit.doubts[i]);
        checker->rejected += reply->audit.rejected;
    } else if (!be_interrupted()) {
        checker->hooks_failed = fault.entrant == BE_ALL_ENTRANTS;
        if (checker->hooks_failed)
            be_blame_workload(checker, point, &fault);
        else
            be_blame_variant(checker, point, &fault);
    }
}

static void audit_once(const walk *self)
{
    const be_checker *const checker = self->checker;
    for (size_t i = self->first; i < checker->passed_count; i++) {
        const be_entrant_point point = checker->passed[i].point;
        if (checker->passed[i].typical && !be_is_dropped(be_summary_at(checker, point)) &&
            be_timings[be_entrant_at(checker, point)->timing].data != BE_IN_PINNED_MEMORY) {
            audit(self, point);
            return;
        }
    }
}

/* How the driver copies makes no difference, unless the variant does the copying. What the copier
 * does depends on the buffers' sizes alone. */
static bool is_own_path(const be_entrant *entrant, const be_variant_spec *variant,
                        be_case_kind kind)
{
    return variant->moves_data || !be_entrant_on_gpu(entrant) ||
           entrant->timing == BE_TIMING_RESIDENT ||
           (be_timings[entrant->timing].by_copier && kind == BE_CASE_SIZES);
}

static bool has_passed_case(const be_checker *checker, be_entrant_point point)
{
    for (size_t i = checker->passed_count;
         i-- > 0 && checker->passed[i].point.benchmark == point.benchmark;)
        if (checker->passed[i].point.entrant == point.entrant)
            return true;
    return false;
}

static void choose_points(walk *self, be_entrant_point point)
{
    be_checker *const checker = self->checker;
    const be_case *const current = &checker->agenda.cases[point.benchmark];
    self->count = 0;
    for (; point.entrant < self->benchmark->entrant_count; point.entrant++) {
        be_variant_summary *const summary = be_summary_at(checker, point);
        const char *const refusal =
            self->benchmark->problems[point.problem].unsupported[point.entrant];
        if (refusal && !summary->skip)
            summary->skip = refusal; /* shown only if it takes nothing else either */
        if (!refusal && !be_is_dropped(summary) && be_case_concerns(current, summary->variant) &&
            is_own_path(be_entrant_at(checker, point), summary->variant, current->kind) &&
            (current->kind == BE_CASE_CHOICES || !has_passed_case(checker, point)))
            self->points[self->count++] = point;
    }
}

/* False if it concerned no variant. */
static bool walk_problem(walk *self, be_entrant_point start)
{
    be_checker *const checker = self->checker;
    self->first = checker->passed_count;
    choose_points(self, start);
    if (self->count == 0)
        return false;
    self->most_cost = 0;
    for (size_t i = 0; i < self->benchmark->size_count; i++)
        try_size(self, self->benchmark->sizes[i].size);
    if (self->kind == BE_CASE_CHOICES && !checker->hooks_failed && may_go_on(checker))
        audit_once(self);
    return true;
}

static int by_size(const void *a, const void *b)
{
    return be_order_of((double)((const be_size *)a)->size, (double)((const be_size *)b)->size);
}

static void walk_case(be_checker *checker, be_child *child, size_t index)
{
    be_benchmark *const benchmark = &checker->agenda.plan.benchmarks[index];
    const size_t count = benchmark->problem_count;
    qsort(benchmark->sizes, benchmark->size_count, sizeof *benchmark->sizes, by_size);
    size_t *const order = BE_NEW(checker->arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    if (count > MOST_PROBLEMS) /* the defaults, then a fair sample */
        be_shuffle(order + 1, count - 1, benchmark->seed);

    walk self = {.checker = checker,
                 .child = child,
                 .benchmark = benchmark,
                 .kind = checker->agenda.cases[index].kind,
                 .points = BE_NEW(checker->arena, be_entrant_point, benchmark->entrant_count)};
    size_t next = 0;
    for (size_t walked = 0; next < count && walked < MOST_PROBLEMS; next++)
        walked +=
            walk_problem(&self, (be_entrant_point){.benchmark = index, .problem = order[next]});
    if (next < count && self.kind == BE_CASE_CHOICES)
        warn(checker, be_format(checker->arena,
                                "only %d of the %zu combinations of choices were tried; "
                                "another seed picks others",
                                MOST_PROBLEMS, count));
}

void be_checker_try_all(be_checker *checker, be_child *child)
{
    for (size_t i = 0; i < checker->agenda.plan.benchmark_count; i++)
        walk_case(checker, child, i);
}
