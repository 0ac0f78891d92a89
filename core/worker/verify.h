/* Every call is verified, the timed ones too. That is affordable because an image is judged only
 * once: after that, its digest is enough. */
#ifndef BE_WORKER_VERIFY_H
#define BE_WORKER_VERIFY_H

#include "worker/scene.h"

/* Examines a frame on the host, whatever is known of its digest. BE_CHECK_NONE if it is wrong. */
be_check be_judge(be_scene *scene, const be_frame *frame, size_t input);

bool be_verify_host(be_runner *runner, const be_frame *frame, size_t input);
bool be_verify_device(be_runner *runner, size_t input);
bool be_verify_constants(be_runner *runner);
bool be_verify_host_constants(be_scene *scene);

/* Scratch is shared, so the guards round an actor's own part are set anew for each sample. */
void be_guard_scratch(be_actor *actor);
bool be_verify_scratch(const be_actor *actor);

#endif
