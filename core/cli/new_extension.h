/* What `harness new --extends` needs to know of the workload. */
#pragma once

#include "cli/project.h"
#include "plan/family.h"
#include "run/child.h"

typedef struct be_extension {
    const be_entry *base;
    bool is_empty;  /* no template has working variants of this workload */
    be_words unset; /* the parameters that only the user can give a value */
} be_extension;

/* Adds an extension's layers and marks to the project. `typed` is a name or a path to a .so. */
bool be_project_extend(be_project *project, be_child *child, be_catalogue *catalogue,
                       const char *typed, be_extension *extension, be_error *error);
