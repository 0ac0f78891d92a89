#include "cli/folders.h"

#include "base/files.h"
#include "compare/expect.h"
#include "store/reader.h"

#include <errno.h>
#include <sys/stat.h>
#include <time.h>

/* results/sort-20260131-142500, with -2, -3 and so on for runs that start in the same second. */
const char *be_out_folder(be_arena *arena, const be_options *options, be_error *error)
{
    if (options->out)
        return options->out;
    const time_t now = time(NULL);
    struct tm local;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&now, &local));
    const char *name = basename(options->subject);
    if (options->command == BE_COMPARE || options->command == BE_REPORT)
        name = options->command == BE_COMPARE ? "compare" : "report";
    const char *const first =
        be_format(arena, "results/%.*s-%s", (int)strcspn(name, "."), name, stamp);
    if (!be_make_folders("results", error))
        return NULL;
    const char *folder = first;
    for (unsigned number = 2; mkdir(folder, ACCESSPERMS) != 0; number++) {
        if (errno != EEXIST) {
            be_error_set(error, "cannot make the folder %s: %s", folder, strerror(errno));
            return NULL;
        }
        folder = be_format(arena, "%s-%u", first, number);
    }
    return folder;
}

const char *be_run_path(be_arena *arena, const char *subject)
{
    struct stat status;
    const bool is_file = stat(subject, &status) == 0 && S_ISREG(status.st_mode);
    return is_file ? subject : be_format(arena, "%s/" BE_RESULTS_FILE, subject);
}

bool be_load_run(be_run *run, const char *subject, be_error *error)
{
    const char *const path = be_run_path(run->arena, subject);
    FILE *const file = fopen(path, "re");
    if (!file)
        return be_error_set(error, "no stored run: cannot read %s: %s", path, strerror(errno));
    const bool read = be_run_read(run, file, path, error);
    if (read && getc(file) != EOF)
        fprintf(stderr, "harness: the last line of %s is cut off, and was left out.\n", path);
    if (read && run->damage)
        fprintf(stderr, "harness: %s\n", run->damage);
    fclose(file);
    if (read && run->finished && run->judgement_count == 0) /* release 1.0 stored no verdicts */
        run->judgements = be_judge_expectations(run, &run->judgement_count);
    return read;
}
