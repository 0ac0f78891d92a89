/* What a program pays once, however many calls follow: see be_costs. */
#pragma once

#include "worker/common/job.h"

/* Takes note of the sample that the entrant has just taken. `is_first` says that this process had
 * not called the variant before. */
void be_note_call(be_entrant_state *entrant, be_timing timing, bool is_first);

/* Fills in the costs of each entrant's record. It allocates, so it is for a job that has ended. */
bool be_record_costs(be_job *job);
