/* Ends every process that this one has started, directly or not.
 *
 * Killing a process group misses a program that calls setsid, as daemons do. But Linux hands an
 * orphan to its nearest ancestor that has asked to be a "subreaper". So we kill our children, which
 * makes their children ours, and go on until none is left. */
#pragma once

/* Call it before starting anything. Children that exist already are left running, such as the tee
 * that a shell starts for `harness a.ini > >(tee log)`. */
void be_adopt_descendants(void);

void be_end_descendants(void);
