/* report.html in headless Chromium. */
#include "stored.h"

#include <stdio.h>

static const char *chromium(const char *action, const char *path)
{
    const outcome run = run_program(
        WORDS("timeout", "120", "chromium", "--headless", "--no-sandbox", "--disable-gpu",
              "--disable-dev-shm-usage", "--disable-background-networking",
              "--host-resolver-rules=MAP * ~NOTFOUND", "--allow-file-access-from-files",
              text_of("--user-data-dir=%s", new_path("")), action, path));
    assert_status(&run, 0);
    return run.out;
}

static void the_page_stands_alone_on_a_phone_and_a_desktop(void **state)
{
    (void)state;
    const outcome run = report_and_draw(WORDS(RECORDED, "--set", "chart.formats=pdf", "--set",
                                              "title=<script>x</script>\"&lt;<img/src=y>"));
    assert_status(&run, 0);
    assert_null(file_in(&run, "charts/sort-time.svg"));
    write_file("report.html", file_in(&run, "report.html"));
    write_file("probe.html", read_file(BE_SOURCE_DIR "/tests/html/probe.html"));
    const char *const found = chromium("--dump-dom", "probe.html");
    for (const char *const *width = WORDS("360", "1280"); *width; width++)
        for (const char *const *fact =
                 WORDS("overflow=0", "charts=true", "broken=0", "fetched=0", "first=true",
                       ("sections=From what size is the GPU worth it?,"
                        "Verdict,Charts,Tables,Notes,Why,Machine,Methods"),
                       "title=%3Cscript%3Ex%3C%2Fscript%3E%22%26lt%3B%3Cimg%2Fsrc%3Dy%3E");
             *fact; fact++)
            assert_contains(found, text_of("%s %s\n", *width, *fact));
    chromium("--print-to-pdf=summary.pdf", "report.html");
    assert_string_equal(run_program(WORDS("grep", "-ac", "/Type /Page$", "summary.pdf")).out,
                        "1\n");
}

int main(void)
{
    if (!have_program("chromium") || !have_program("gnuplot")) {
        puts("skipped: this needs Chromium and gnuplot (scripts/install chromium gnuplot)");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_stands_alone_on_a_phone_and_a_desktop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
