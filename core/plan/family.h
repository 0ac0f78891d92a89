/* A workload and its extensions. Extensions are probed as late as can be, since one that links a
 * large library is slow to load.
 *
 * A workload may gain a variant, a peer or a parameter after somebody has written an extension that
 * uses the same name. That extension must keep working, so its name wins. Say that `mine` has a
 * parameter `bits`, and sort gains one too: in a section that uses `mine`, the key `bits` sets that
 * of `mine`, and sort's is left out of the plan and keeps its default. */
#pragma once

#include "plan/catalogue.h"
#include "plan/extension.h"

typedef struct be_family {
    be_catalogue *catalogue;
    be_plugin_spec **members; /* the workload, then the extensions found so far */
    size_t count;
    size_t named; /* the member that was asked for */
    bool closed;  /* no extension is looked for to take over a name of that member */
} be_family;

/* From a workload or any extension of it. */
bool be_family_open(be_catalogue *catalogue, be_entry *entry, be_family *family, be_error *error);

/* Finds every extension. Returns the faults of the files that may have been meant as one. */
be_words be_family_complete(be_family *family);

const be_variant_spec *be_family_variant(be_family *family, const char *name, be_error *error);

/* Whether the key of this parameter's name sets it, in a section that runs these variants. */
bool be_family_sets(const be_family *family, const be_variant_spec *const *variants, size_t count,
                    const be_param_spec *param);
