/* Gathering the evidence from an entrant's calls, and putting its caveats into words. */
#include "worker/verify/verify.h"

#include <math.h>

#define SET_ELEMENT_TOLERANCE                                                                      \
    "To check each element relative to its own value, set `tolerance.element` in the config, or "  \
    "the buffer's `element_tolerance`."

void be_evidence_add(be_evidence *all, const be_evidence *one)
{
    if (all->check == BE_CHECK_NONE)
        *all = *one;
    all->check = one->check;
    all->empty &= one->empty;
    for (be_caveat_kind kind = 0; kind < BE_CAVEAT_KINDS; kind++) {
        /* What one input hides, another may show. The other caveats stand if any call had them. */
        const bool needs_all = kind == BE_CAVEAT_HIDDEN || kind == BE_CAVEAT_DOUBTFUL;
        const bool is_less = one->caveats[kind].share < all->caveats[kind].share;
        if (is_less == needs_all)
            all->caveats[kind] = one->caveats[kind];
    }
}

static const char *output_of(const be_job *job, be_caveat caveat)
{
    return job->layout.regions[caveat.region].buffer.name;
}

const char *be_caveat_note(const be_job *job, const be_entrant_state *entrant)
{
    be_arena *const arena = job->arena;
    const be_caveat doubtful = entrant->evidence.caveats[BE_CAVEAT_DOUBTFUL];
    const be_caveat rounded = entrant->evidence.caveats[BE_CAVEAT_ROUNDED];
    be_words parts = {0};
    if (doubtful.share > 0)
        be_words_add(arena, &parts,
                     be_format(arena,
                               "%.0f%% of \"%s\" differs from the reference, and passes only "
                               "because the tolerance is relative to the largest value",
                               fmax(1, floor(100 * (double)doubtful.share)),
                               output_of(job, doubtful)));
    if (rounded.share > 0)
        be_words_add(arena, &parts,
                     be_format(arena,
                               "\"%s\" differs from the reference by %.2g%%, which the reference's "
                               "own rounding can explain",
                               output_of(job, rounded), 100 * (double)rounded.share));
    BE_EACH_REGION(region, &job->layout)
        if (entrant->evidence.empty >> (region - job->layout.regions) & 1)
            be_words_add(arena, &parts,
                         be_format(arena,
                                   "\"%s\" was empty in every call, so none of it could be checked",
                                   region->buffer.name));
    if (entrant->instance->run_error)
        be_words_add(arena, &parts,
                     be_format(arena,
                               "its outputs are right, but it leaves a CUDA error (%s): if it has "
                               "dealt with that, clear it with cudaGetLastError()",
                               entrant->instance->run_error));
    return be_words_join_with(arena, parts, "; ");
}

/* In coarse steps, so that a sweep of sizes does not give a warning for each. */
static const char *share_seen(be_caveat hidden)
{
    const float seen = 1 - hidden.share;
    if (seen < 0.01F)
        return "1%";
    return seen < 0.1F ? "10%" : "half";
}

be_words be_caveat_warnings(const be_job *job)
{
    be_arena *const arena = job->arena;
    const char *const workload = job->workload.plugin->plugin.name;
    be_words warnings = {0};
    /* What is hidden is the same for all entrants, but some have met more inputs than others. */
    be_caveat hidden = {0};
    BE_EACH_ENTRANT(entrant, job) {
        const be_caveat own = entrant->evidence.caveats[BE_CAVEAT_HIDDEN];
        if (own.share > 0 && (hidden.share == 0 || own.share < hidden.share))
            hidden = own;
    }
    BE_EACH_ENTRANT(entrant, job) {
        const be_caveat *const caveats = entrant->evidence.caveats;
        const char *texts[BE_CAVEAT_KINDS] = {0};
        if (hidden.share > 0)
            texts[BE_CAVEAT_HIDDEN] =
                be_format(arena,
                          "The tolerance for \"%s\" of %s is relative to its largest value, so "
                          "less than %s of its other values are really checked. The rest would "
                          "pass even if they were zero. " SET_ELEMENT_TOLERANCE,
                          output_of(job, hidden), workload, share_seen(hidden));
        if (caveats[BE_CAVEAT_DOUBTFUL].share > 0)
            texts[BE_CAVEAT_DOUBTFUL] = be_format(
                arena,
                "%s of %s may be wrong: many small values in \"%s\" differ from the reference's, "
                "and pass only because the tolerance is relative to the largest "
                "value. " SET_ELEMENT_TOLERANCE,
                entrant->request->variant, workload, output_of(job, caveats[BE_CAVEAT_DOUBTFUL]));
        if (caveats[BE_CAVEAT_ROUNDED].share > 0)
            texts[BE_CAVEAT_ROUNDED] = be_format(
                arena,
                "The reference of %s loses more to rounding in \"%s\" than the tolerance allows, "
                "so the check had to accept larger errors. Write a `reference` in higher "
                "precision.",
                workload, output_of(job, caveats[BE_CAVEAT_ROUNDED]));
        if (caveats[BE_CAVEAT_PADDED].share > 0)
            texts[BE_CAVEAT_PADDED] =
                be_format(arena,
                          "The reference of %s never writes some bytes of the structs in \"%s\", "
                          "so they were treated as padding and not compared. If they are a field, "
                          "write it. If not, make the padding a field and set it to 0.",
                          workload, output_of(job, caveats[BE_CAVEAT_PADDED]));
        for (be_caveat_kind kind = 0; kind < BE_CAVEAT_KINDS; kind++)
            if (texts[kind])
                be_words_add_new(arena, &warnings, texts[kind]);
    }
    return warnings;
}
