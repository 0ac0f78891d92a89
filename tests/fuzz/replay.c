/* Gives each file in the folder CORPUS to a fuzz target, as libFuzzer would. A target that finds a
 * fault aborts, and so do the sanitizers. */
#include <dirent.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include <cmocka.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

static void replay(const char *name)
{
    char path[sizeof CORPUS + NAME_MAX + 1];
    snprintf(path, sizeof path, "%s/%s", CORPUS, name);
    print_message("%s\n", path);

    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    const size_t count = (size_t)status.st_size;

    /* The block has no spare byte, so that AddressSanitizer notices a read past the end. */
    uint8_t *const bytes = malloc(count);
    FILE *const file = fopen(path, "re");
    assert_non_null(file);
    assert_int_equal(fread(bytes, 1, count, file), count);
    fclose(file);

    assert_int_equal(LLVMFuzzerTestOneInput(bytes, count), 0);
    free(bytes);
}

static void no_input_of_the_corpus_finds_a_fault(void **state)
{
    (void)state;
    struct dirent **entries = NULL;
    const int count = scandir(CORPUS, &entries, NULL, alphasort);
    int replayed = 0;
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.') {
            replay(entries[i]->d_name);
            replayed++;
        }
        free(entries[i]);
    }
    free(entries);
    assert_true(replayed > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_input_of_the_corpus_finds_a_fault)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
