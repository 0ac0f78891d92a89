#include "checking.h"

#include <stdlib.h>

static void the_bundle_passes_on_the_cpu(void **state)
{
    (void)state;
    assert_bundle_passes(NULL);
}

static void a_missing_gpu_is_said_or_refused(void **state)
{
    (void)state;
    const outcome run = CHECK("vecadd", "--set", "sizes=5");
    assert_status(&run, 0);
    assert_string_equal(result_of(&run, "cuda"), "not checked");
    assert_contains(run.out, "passed in part");
    const outcome required = CHECK("vecadd", "--require", "cuda");
    assert_status(&required, 1);
    assert_contains(required.err, "CUDA is required, but cannot run");
    const outcome sanitized = CHECK("vecadd", "--sanitize");
    assert_status(&sanitized, 1);
    assert_contains(sanitized.err, "--sanitize needs a GPU");
}

int main(void)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bundle_passes_on_the_cpu),
        cmocka_unit_test(a_missing_gpu_is_said_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
