#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

#define CONFIG ONE_QUICK_PASS "[vecadd]\nsizes = 10\nvariants = serial\n"

static const char *stored_ceilings(const char *folder)
{
    const char *const text = read_file(text_of("%s/results.jsonl", folder));
    assert_contains(text, "\"ceilings\":{\"thread_memory\":");
    const char *const start = strstr(text, "\"ceilings\":");
    return text_of("%.*s", (int)strcspn(start, "}"), start);
}

static outcome run_into(const char *folder)
{
    const outcome run = NO_CHARTS(write_file("a.ini", CONFIG), "--out", folder);
    assert_status(&run, 0);
    return run;
}

static void runs_store_the_ceilings_and_pay_once(void **state)
{
    (void)state;
    setenv("XDG_CACHE_HOME", new_path(""), 1);
    assert_contains(run_into("first").err, "Measuring the CPU's ceilings");
    assert_lacks(run_into("second").err, "ceilings");
    assert_string_equal(stored_ceilings("first"), stored_ceilings("second"));
    const char *const with_other_gpu =
        CONFIG "[lab]\nsizes = 1\ncommand.gpu = /bin/echo\ndevice.gpu = Acme\noutput.check = no\n";
    const outcome beside = run_config(with_other_gpu, NULL);
    assert_string_equal(stored_ceilings("first"), stored_ceilings(beside.folder));

    const outcome machine = HARNESS("machine");
    assert_status(&machine, 0);
    for (const char *const *row =
             WORDS(" usable, ", "memory  ", "FP32 FMA", "starting the threads");
         *row; row++)
        assert_contains(machine.out, *row);
    assert_lacks(run_into("third").err, "ceilings");
    assert_string_not_equal(stored_ceilings("second"), stored_ceilings("third"));
}

static void a_cache_that_cannot_be_used_costs_only_time(void **state)
{
    (void)state;
    setenv("XDG_CACHE_HOME", write_file("a-file", ""), 1);
    run_into("fourth");
    assert_contains(stored_ceilings("fourth"), "team_fp32");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_store_the_ceilings_and_pay_once),
        cmocka_unit_test(a_cache_that_cannot_be_used_costs_only_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
