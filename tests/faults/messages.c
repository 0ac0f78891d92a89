/* The messages between the supervisor and a worker. */
#include "model/messages.h"
#include "model/activity.h"
#include "support/harness.h"

#include <sys/stat.h>

static be_arena arena;

static be_request a_job(be_request_kind kind)
{
    static const char *plugins[] = {"/plugins/sort.so"};
    static be_value block = {.name = "block", .text = "64"};
    static be_entrant_request entrant = {
        .variant = "cuda", .tuning = {.items = &block, .count = 1}, .timing = BE_TIMING_PINNED};
    return (be_request){.kind = kind,
                        .job = {.plugins = plugins,
                                .plugin_count = 1,
                                .size = 1000,
                                .key = UINT64_MAX,
                                .tolerance = 0.1,
                                .entrants = &entrant,
                                .entrant_count = 1}};
}

static void a_request_arrives_as_it_was_sent(void **state)
{
    (void)state;
    const be_request sent = a_job(BE_ASK_TRY);
    json_t *const json = be_request_to_json(&sent);
    be_request got;
    be_error error;
    assert_true(be_request_from_json(&arena, json, &got, &error));
    assert_int_equal(got.kind, BE_ASK_TRY);
    assert_true(got.job.key == UINT64_MAX && got.job.tolerance == 0.1);
    assert_string_equal(got.job.plugins[0], "/plugins/sort.so");
    assert_int_equal(got.job.entrants[0].timing, BE_TIMING_PINNED);
    assert_string_equal(be_values_find(&got.job.entrants[0].tuning, "block")->text, "64");
    json_decref(json);
}

static void each_missing_key_of_a_request_is_named(void **state)
{
    (void)state;
    const be_request sent = a_job(BE_ASK_MEASURE);
    json_t *const whole = be_request_to_json(&sent);
    json_t *const body = json_object_get(whole, "request");
    assert_true(json_object_size(body) > 0);
    for (void *at = json_object_iter(body); at; at = json_object_iter_next(body, at)) {
        json_t *const json = json_deep_copy(whole);
        json_object_del(json_object_get(json, "request"), json_object_iter_key(at));
        be_request got;
        be_error error;
        assert_false(be_request_from_json(&arena, json, &got, &error));
        assert_contains(error.text, text_of("\"%s\" is missing", json_object_iter_key(at)));
        json_decref(json);
    }
    json_decref(whole);
}

static void a_reply_that_lacks_something_is_a_fault(void **state)
{
    (void)state;
    const be_request request = a_job(BE_ASK_DESCRIBE);
    json_t *const json = be_reply_to_json(request.kind, &(be_reply){0});
    be_fault fault;
    assert_null(be_reply_from_json(&arena, json, &request, &fault));
    assert_contains(fault.cause.text, "does not match the request");
    json_object_del(json_object_get(json, "reply"), "describe.host_bytes");
    assert_null(be_reply_from_json(&arena, json, &request, &fault));
    assert_contains(fault.cause.text, "\"describe.host_bytes\" is missing");
    assert_int_equal(fault.entrant, BE_ALL_ENTRANTS);
    json_decref(json);
}

static void a_request_of_another_version_is_refused(void **state)
{
    (void)state;
    json_t *const json = be_request_to_json(&(be_request){.kind = BE_ASK_GPU});
    json_object_set_new(json, "version", json_integer(BE_MESSAGES_VERSION + 1));
    be_request got;
    be_error error;
    assert_false(be_request_from_json(&arena, json, &got, &error));
    assert_contains(error.text, "different releases");
    json_decref(json);
}

/* The script answers as a worker of release 1.0 does, with no version. */
static void a_worker_of_another_release_is_refused(void **state)
{
    (void)state;
    assert_int_equal(run_program(WORDS("mkdir", "-p", "mixed/bin", "mixed/lib/breakeven")).status,
                     0);
    assert_int_equal(run_program(WORDS("cp", BE_HARNESS, "mixed/bin/harness")).status, 0);
    chmod(write_file("mixed/lib/breakeven/worker",
                     "#!/bin/sh\nread -r line <&3\necho '{\"error\": \"unknown request\"}' >&3\n"),
          S_IRWXU);
    const outcome run = run_program(
        WORDS("mixed/bin/harness", "check", BE_BINARY_DIR "/tests/faults/good/product.so"));
    assert_status(&run, 2);
    assert_contains(run.err, "different releases");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_arrives_as_it_was_sent),
        cmocka_unit_test(each_missing_key_of_a_request_is_named),
        cmocka_unit_test(a_reply_that_lacks_something_is_a_fault),
        cmocka_unit_test(a_request_of_another_version_is_refused),
        cmocka_unit_test(a_worker_of_another_release_is_refused),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    be_arena_free(&arena);
    return failures;
}
