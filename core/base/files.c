#include "base/files.h"

#include "base/numbers.h"
#include "base/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool be_make_folders(const char *path, be_error *error)
{
    be_arena arena = {0};
    bool made = true;
    for (const char *end = path; made && *end;) {
        end = strchrnul(end + 1, '/');
        const char *const folder = be_format(&arena, "%.*s", (int)(end - path), path);
        if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
            made = be_error_set(error, "cannot make the folder %s: %s", folder, strerror(errno));
    }
    be_arena_free(&arena);
    return made;
}

static bool cannot_write(const char *path, be_error *error)
{
    return be_error_set(error, "cannot write %s: %s", path, strerror(errno));
}

FILE *be_create_file(const char *path, be_error *error)
{
    FILE *const file = fopen(path, "we");
    if (!file)
        cannot_write(path, error);
    return file;
}

bool be_close_file(FILE *file, const char *path, be_error *error)
{
    const bool failed = ferror(file);
    return (fclose(file) == 0 && !failed) || cannot_write(path, error);
}

int be_make_temporary(be_arena *arena, const char **path, be_error *error)
{
    /* A batch job may inherit a TMPDIR that exists only on the node where it was submitted. */
    const char *const folders[] = {getenv("TMPDIR"), P_tmpdir};
    for (size_t i = 0; i < BE_COUNT(folders); i++) {
        if (!folders[i] || !folders[i][0])
            continue;
        char *const name = be_format(arena, "%s/breakeven-XXXXXX", folders[i]);
        const int fd = mkostemp(name, O_CLOEXEC);
        *path = name;
        if (fd >= 0)
            return fd;
        be_error_set(error, "cannot make a file in %s: %s", folders[i], strerror(errno));
        if (i == 0)
            fprintf(stderr,
                    "harness: TMPDIR cannot be used, so the file goes into " P_tmpdir ": %s\n",
                    error->text);
    }
    return -1;
}

size_t be_file_size(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
}

size_t be_read_at(int fd, void *to, size_t bytes, size_t offset)
{
    size_t done = 0;
    while (done < bytes) {
        const ssize_t got = pread(fd, (char *)to + done, bytes - done, (off_t)(offset + done));
        if (got <= 0)
            break;
        done += (size_t)got;
    }
    return done;
}

bool be_write_at(int fd, const void *from, size_t bytes, size_t offset)
{
    size_t done = 0;
    while (done < bytes) {
        const ssize_t put =
            pwrite(fd, (const char *)from + done, bytes - done, (off_t)(offset + done));
        if (put <= 0)
            return false;
        done += (size_t)put;
    }
    return true;
}

const char *be_hash_file(be_arena *arena, const char *path, be_error *error)
{
    /* Reading a file that is larger than memory takes minutes, and its plugin may well refuse it.
     * So its size and the time of its last change are hashed instead. */
    struct stat status;
    if (stat(path, &status) == 0 &&
        status.st_size / sysconf(_SC_PAGESIZE) > sysconf(_SC_PHYS_PAGES)) {
        const int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
        return be_format(arena, "%016" PRIx64, be_hash(BE_HASH_START, facts, sizeof facts));
    }
    FILE *const file = fopen(path, "rbe");
    uint64_t hash = BE_HASH_START;
    char block[BUFSIZ];
    for (size_t got = 0;
         file && !be_interrupted() && (got = fread(block, 1, sizeof block, file)) > 0;)
        hash = be_hash(hash, block, got);
    const bool failed = !file || ferror(file);
    if (failed)
        be_error_set(error, "cannot read %s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    return failed || !be_go_on(error) ? NULL : be_format(arena, "%016" PRIx64, hash);
}

bool be_is_python_file(const char *path)
{
    const char *const dot = strrchr(path, '.');
    return dot && strcmp(dot, ".py") == 0;
}

static const char *own_file;

void be_set_own_file(const char *path)
{
    own_file = path;
}

const char *be_own_path(be_arena *arena, const char *relative)
{
    char program[PATH_MAX] = {0};
    if (own_file)
        snprintf(program, sizeof program, "%s", own_file);
    else if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        program[0] = '\0';
    char *folder = dirname(program);
    for (; strncmp(relative, "../", 3) == 0; relative += 3)
        folder = dirname(folder);
    return be_format(arena, "%s/%s", folder, relative);
}
