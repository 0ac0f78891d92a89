#ifndef BE_TESTS_FAULTS_H
#define BE_TESTS_FAULTS_H

#include "support/harness.h"

#include <string.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 10000, MOST_POLLS = 3000 };

#define FAULTY_PLUGINS BE_BINARY_DIR "/tests/faults/good"
#define MISBUILT_PLUGINS BE_BINARY_DIR "/tests/faults/misbuilt"

/* One pass over one section of a plugin in plugins/; `keys` are further lines of the section.
 * Some faults show only after many calls, so the pass has its usual length. */
static inline outcome run_plugin(const char *plugin, const char *keys)
{
    return run_config(text_of(ONE_PASS "[%s]\n%s\n", plugin, keys),
                      WORDS("--plugin-path", FAULTY_PLUGINS));
}

static inline const char *stored(const outcome *run)
{
    return file_in(run, "results.jsonl");
}

static inline void assert_ends(long pid)
{
    for (int polls = 0;; polls++, usleep(POLL_MICROSECONDS)) {
        const char *const status = read_file(text_of("/proc/%ld/status", pid));
        if (!status || !status[0] || strstr(status, "zombie"))
            return;
        assert_true(polls < MOST_POLLS);
    }
}

/* Every row of `where` has the status and no times, and the first one's note has the words. */
static inline void assert_failure(const outcome *run, const char *where, const char *status,
                                  const char *words)
{
    assert_status(run, 1);
    assert_string_equal(field_where(&run->results, where, "status"), status);
    assert_contains(field_where(&run->results, where, "note"), words);
    assert_int_equal(
        count_rows(&run->results, text_of("%s;status=%s;median_s=;speedup=", where, status)),
        count_rows(&run->results, where));
}

#endif
