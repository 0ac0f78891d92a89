#pragma once

#include "base/arena.h"

#include <stdio.h>

/* Like mkdir -p. */
bool be_make_folders(const char *path, be_error *error);

/* Both fail with "cannot write PATH: the cause". Closing fails if any write has failed. */
FILE *be_create_file(const char *path, be_error *error);
bool be_close_file(FILE *file, const char *path, be_error *error);

/* A new file in TMPDIR, or in /tmp. Returns its descriptor, or -1. The caller removes `path`. */
int be_make_temporary(be_arena *arena, const char **path, be_error *error);

/* The size of an open file, or 0 if it is unknown. */
size_t be_file_size(int fd);

/* Like pread and pwrite, but they continue until all is done. The first returns the number of bytes
 * that it has read. */
size_t be_read_at(int fd, void *to, size_t bytes, size_t offset);
bool be_write_at(int fd, const void *from, size_t bytes, size_t offset);

/* Sixteen hex digits that change with the file's contents. NULL if it cannot be read, or if a
 * signal has asked the program to stop. */
const char *be_hash_file(be_arena *arena, const char *path, be_error *error);

/* A path from the folder that this program lies in. A build tree and an install are laid out alike:
 * bin/harness, and lib/breakeven/ with the worker, the CUDA back end and plugins/. */
const char *be_own_path(be_arena *arena, const char *relative);

/* For our code inside another program, such as Python: the file that counts as "this program". */
void be_set_own_file(const char *path);

/* Whether the path is that of a workload in Python. */
bool be_is_python_file(const char *path);
