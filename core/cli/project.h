/* Writes a folder of files from the templates in templates/. */
#pragma once

#include "plan/family.h"
#include "run/child.h"

/* The file templates/LAYER/FILE. The list ends with zeros. */
typedef struct be_template {
    const char *layer, *file, *text;
} be_template;
extern const be_template be_templates[];

typedef struct be_project {
    be_arena *arena;
    const char *name;     /* of the folder, and what NAME stands for in a file's name */
    be_words layers;      /* a file hides those of its name in later layers */
    be_words marks;       /* "@NAME@" */
    be_words values;      /* one for each mark */
    const be_entry *base; /* the workload that it extends, or NULL */
    bool is_empty;        /* no template has working variants of that workload */
    be_words unset;       /* its parameters that only the user can give a value */
} be_project;

bool be_has_layer(const char *layer);

void be_project_define(be_project *project, const char *mark, const char *value);

/* Adds an extension's layers and marks. `typed` is the workload's name or a path to its .so. */
bool be_project_extend(be_project *project, be_child *child, be_catalogue *catalogue,
                       const char *typed, be_error *error);

/* Makes the folder, which must not exist, and its files. A failure leaves nothing behind. */
bool be_project_write(const be_project *project, be_error *error);
