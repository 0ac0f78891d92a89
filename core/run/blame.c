#include "run/blame.h"

#include "base/numbers.h"
#include "base/signals.h"
#include "run/job.h"

/* A fault may show only if two variants run in a certain order, so each retry shuffles them. */
enum { TRIES = 3 };

/* `variant` at the point that failed, beside `other` if that is not NULL. */
typedef struct retry {
    const char *variant, *other;
    const be_visit *other_at; /* the visit that `other` is taken from */
    be_visit visit;           /* these three are how it went */
    const be_reply *reply;
    be_fault fault;
} retry;

static const be_reply *ask(be_inquiry *self, const be_visit *visit, be_fault *fault)
{
    be_request request = be_job_of_visit(self->arena, self->run, visit);
    request.job.shuffle = be_random(request.job.shuffle, ++self->retries);
    return be_child_ask(self->arena, self->child, &request, request.job.timeout, fault);
}

/* A failure that names the other variant is not the one that we are looking for. */
static bool fails_once(be_inquiry *self, retry *tried)
{
    const bool other_first = tried->other && tried->other_at != self->visit;
    be_child_stop(self->child);
    if (other_first) {
        const be_visit before =
            be_visit_of_variants(self->arena, tried->other_at, tried->other, NULL);
        if (!ask(self, &before, &tried->fault))
            return false;
    }
    tried->visit = be_visit_of_variants(self->arena, self->visit, tried->variant,
                                        other_first ? NULL : tried->other);
    tried->reply = ask(self, &tried->visit, &tried->fault);
    be_child_stop(self->child);
    const size_t named = be_position_of(&tried->fault, &tried->visit);
    return !tried->reply && !self->child->activity->in_graph &&
           (named == BE_ABSENT || strcmp(be_variant_in(&tried->visit, named), tried->variant) == 0);
}

static bool fails(be_inquiry *self, retry *tried, int tries)
{
    for (; tries > 0 && !be_interrupted(); tries--)
        if (fails_once(self, tried))
            return true;
    return false;
}

static be_names variants_of(be_inquiry *self, const be_visit *visit, const char *but)
{
    be_names variants = {0};
    for (size_t i = 0; visit && i < visit->entrant_count; i++)
        if (visit->sweep->benchmark != self->visit->sweep->benchmark ||
            strcmp(be_variant_in(visit, i), but) != 0)
            be_names_add(self->arena, &variants, be_variant_in(visit, i));
    return variants;
}

static int32_t first_position(const be_visit *visit, const char *variant)
{
    size_t at = 0;
    while (strcmp(be_variant_in(visit, at), variant) != 0)
        at++;
    return (int32_t)at;
}

/* The fault of a retry, with its entrant counted as in the whole visit. */
static be_blame blame_for(const be_inquiry *self, const retry *tried)
{
    be_blame blame = {.stands = true, .fault = tried->fault};
    const size_t named = be_position_of(&tried->fault, &tried->visit);
    const size_t entrant = tried->visit.entrants[named == BE_ABSENT ? 0 : named].entrant;
    for (size_t i = 0; i < self->visit->entrant_count; i++)
        if (self->visit->entrants[i].entrant == entrant)
            blame.fault.entrant = (int32_t)i;
    return blame;
}

/* Looks for a variant beside which the failure comes back twice. */
static bool find_neighbour(be_inquiry *self, retry *pair)
{
    const be_visit *const visits[] = {self->visit, self->earlier};
    for (size_t v = 0; v < BE_COUNT(visits); v++) {
        const be_names others = variants_of(self, visits[v], pair->variant);
        for (size_t i = 0; i < others.count; i++) {
            pair->other = others.items[i];
            pair->other_at = visits[v];
            if (!fails(self, pair, TRIES))
                continue;
            if (fails(self, pair, TRIES)) /* once may be chance */
                return true;
        }
    }
    return false;
}

/* Either the neighbour does harm, or the variant relies on something that any neighbour changes,
 * such as the contents of scratch memory. A third variant can tell which. */
static be_blame judge_pair(be_inquiry *self, const retry *pair, const retry *alone)
{
    be_blame blame = {.fault = pair->fault,
                      .neighbour = pair->other,
                      .section = pair->other_at->sweep->benchmark,
                      .cleared = alone->visit,
                      .reply = alone->reply};
    be_error *const cause = &blame.fault.cause;
    const be_names others =
        variants_of(self, pair->other_at == self->visit ? self->visit : NULL, pair->variant);
    for (size_t i = 0; i < others.count && !blame.stands; i++) {
        const char *const third = others.items[i];
        if (strcmp(third, pair->other) == 0 || fails(self, &(retry){.variant = third}, 1))
            continue;
        if (fails(self, &(retry){third, pair->other, .other_at = self->visit}, TRIES)) {
            blame.stands = true;
            blame.fault.entrant = first_position(self->visit, pair->other);
            be_error_set(cause,
                         "makes both %s and %s fail, although they pass without it. In %s: %s",
                         pair->variant, third, pair->variant, cause->text);
        } else if (fails(self, &(retry){pair->variant, third, .other_at = self->visit}, TRIES)) {
            blame = blame_for(self, pair);
            be_error_set(cause,
                         "%s. It passes alone, but fails in one process with %s and also with %s, "
                         "so it may rely on what memory held before its call",
                         cause->text, pair->other, third);
            return blame;
        }
    }
    const char *const ours = self->visit->sweep->benchmark->name;
    const bool same_section = blame.section == self->visit->sweep->benchmark;
    blame.warning = be_format(
        self->arena,
        "In [%s] at size %s, %s passes alone but fails in one process with %s%s: %s. %s %s now has "
        "a process to itself. Look for a thread of %s that is still running after its call, or for "
        "state that the two share.",
        ours, be_grouped(self->visit->size).text, pair->variant, pair->other,
        same_section ? "" : be_format(self->arena, " of [%s]", blame.section->name),
        pair->fault.cause.text,
        blame.stands ? "Another variant fails with it too, so" : "One of the two is at fault, so",
        pair->other, pair->other);
    return blame;
}

be_blame be_find_blame(be_inquiry *inquiry, const be_fault *fault)
{
    const be_visit *const visit = inquiry->visit;
    const size_t named = be_position_of(fault, visit);
    const size_t position = named == BE_ABSENT ? 0 : named;
    retry alone = {.variant = be_variant_in(visit, position)};
    be_names others = variants_of(inquiry, visit, alone.variant);
    be_blame as_found = {.stands = true, .fault = *fault};
    /* To wait once more for a variant that is known to hang would cost another `timeout`. */
    if ((others.count == 0 && !inquiry->earlier) ||
        (fault->status == BE_STATUS_TIMEOUT &&
         be_count_hangs(visit->sweep, visit->entrants[position].entrant) > 0))
        return as_found;

    if (fails(inquiry, &alone, 1)) {
        /* A fault in something shared, such as the reference, makes other variants fail too. */
        const bool shared =
            be_position_of(&alone.fault, &alone.visit) == BE_ABSENT &&
            (others.count == 0 || fails(inquiry, &(retry){.variant = others.items[0]}, 1));
        return shared ? (be_blame){.stands = true, .fault = alone.fault}
                      : blame_for(inquiry, &alone);
    }
    retry pair = {.variant = alone.variant};
    if (find_neighbour(inquiry, &pair))
        return fails(inquiry, &alone, TRIES) ? blame_for(inquiry, &alone)
                                             : judge_pair(inquiry, &pair, &alone);

    /* A race may show once in a million calls. With nobody else to blame, one failure is enough. */
    const be_names before = variants_of(inquiry, inquiry->earlier, alone.variant);
    for (size_t i = 0; i < before.count; i++)
        be_names_add(inquiry->arena, &others, before.items[i]);
    be_error_set(&as_found.fault.cause,
                 "%s. It passed when tried again alone, so the fault is intermittent or depends on "
                 "earlier calls%s%s",
                 fault->cause.text, others.count > 0 ? ". It had shared its process with " : "",
                 others.count > 0 ? be_names_list(inquiry->arena, &others) : "");
    return as_found;
}
