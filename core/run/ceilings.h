/* A machine's ceilings, measured once and kept in the user's cache folder. */
#ifndef BE_RUN_CEILINGS_H
#define BE_RUN_CEILINGS_H

#include "run/child.h"
#include "store/run.h"

/* Puts those of the header's machine and its first GPU into the header and the run. What cannot be
 * measured is left out, with a line on stderr. */
void be_add_ceilings(be_run *run, json_t *header, be_child *child, bool quiet);

/* Anew, whatever is kept, for a machine from be_machine_describe. */
json_t *be_ceilings_measure(be_child *child, const json_t *machine, bool quiet);

/* The host memory that measuring takes. */
double be_ceilings_bytes(void);

#endif
