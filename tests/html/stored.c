#include "stored.h"

#include <sys/stat.h>

static outcome report_with(const char *setting, const char *const *words)
{
    const char *const folder = new_path("");
    const char *command[24] = {"env",    setting,   BE_HARNESS, "report",
                               "--full", "--quiet", "--out",    folder};
    for (size_t at = 8; *words; at++) {
        assert_true(at + 1 < BE_COUNT(command));
        command[at] = *words++;
    }
    outcome run = start_program(command);
    run.folder = folder;
    finish_program(&run);
    return run;
}

outcome report(const char *const *words)
{
    return report_with("PATH=", words);
}

outcome report_and_draw(const char *const *words)
{
    return report_with("LC_ALL=C.UTF-8", words);
}

const char *edited(const char *folder, const char *script)
{
    const outcome sed = run_program(WORDS("sed", script, text_of("%s/results.jsonl", folder)));
    assert_status(&sed, 0);
    const char *const copy = new_path("");
    assert_int_equal(mkdir(copy, ACCESSPERMS), 0);
    write_file(text_of("%s/results.jsonl", copy), sed.out);
    return copy;
}

bool have_program(const char *name)
{
    return run_program(WORDS("sh", "-c", "command -v \"$0\"", name)).status == 0;
}
