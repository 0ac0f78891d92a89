/* The "describe" and "measure" requests of protocol.h, and the steps that all jobs share. */
#ifndef BE_WORKER_VISIT_H
#define BE_WORKER_VISIT_H

#include "worker/scene.h"

#include <jansson.h>

json_t *be_serve_describe(const json_t *job, be_beacon *beacon);
json_t *be_serve_measure(const json_t *job, be_beacon *beacon);

/* Gives an open scene its memory and its resident inputs. False if no task is left to run. */
bool be_visit_begin(be_scene *scene, size_t pinned_bytes_hoped_for);

/* Tears down and frees what is left of a scene. Returns `reply`, or in its place the failure. */
json_t *be_visit_end(be_scene *scene, json_t *reply);

#endif
