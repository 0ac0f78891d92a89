/* What the author of a first plugin is told about each slip. */
#include "support/harness.h"

#include <stdlib.h>

static outcome run_with(const char *mistake)
{
    setenv("MISTAKE", mistake, 1);
    return run_config(ONE_QUICK_PASS "[mistaken]\nsizes = 5\n",
                      WORDS("--plugin-path", BE_BINARY_DIR "/tests/examples"));
}

static void with_no_slip_it_runs(void **state)
{
    (void)state;
    const outcome run = run_with("none");
    assert_all_ok(&run, 2);
}

static void each_slip_is_named(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        int status;
        const char *message;
    } mistakes[] = {
        {"backend", 2, "\"openmp\" would run as BE_SERIAL"},
        {"CUDA flag", 2, "\"serial\" would run as BE_SERIAL"},
        {"run", 2, "\"openmp\" has no `run`"},
        {"array", 2, "BE_VARIANTS(array)"},
        {"variant flag", 2, "\"serial\" has an unknown `backend` or flag"},
        {"parameter flag", 2, "\"edges\" has an unknown `kind` or flag"},
        {"extension", 2, "an extension inherits `describe`"},
        {"buffer flag", 1, "\"out\" has an unknown flag"},
        {"buffer name", 1, "unknown buffer \"result\" (there are: out)"},
        {"integer tolerance", 1, "write a `check`"},
        {"negative tolerance", 1, "finite and not negative"},
        {"parameter name", 1, "did you mean \"edges\""},
        {"parameter kind", 1, "be_real is only for reals and integers"},
        {"choice name", 1, "its choices are: clamp, wrap"},
        {"tuning", 1, "\"block\" is BE_PER_VARIANT"},
        {"size", 1, "the flag BE_SETS_SIZE"},
    };
    for (size_t i = 0; i < BE_COUNT(mistakes); i++) {
        const outcome run = run_with(mistakes[i].name);
        assert_status(&run, mistakes[i].status);
        assert_contains(run.status == 2 ? run.err
                                        : field_where(&run.results, "status=error", "note"),
                        mistakes[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_slip_it_runs),
        cmocka_unit_test(each_slip_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
