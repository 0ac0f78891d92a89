#!/usr/bin/env bash
# A skipped case shows as skipped, hides no failure, and fails CI unless it is expected.
# shellcheck source=tests/setup/check.sh
source "$(dirname "$0")/check.sh"

skipped_case='echo "[  SKIPPED ] a_case"; echo "[  SKIPPED ] 1 test(s), listed below:"'
stand_in passing 'echo "[       OK ] a_case"'
stand_in skipping "$skipped_case"
stand_in failing "$skipped_case; exit 1"
stand_in lacking 'exit 77'
stand_in on_gpu 'exit 77'
cat >CTestTestfile.cmake <<END
foreach(name passing skipping failing lacking on_gpu)
  add_test(\${name} bash "$checkout/tests/support/report-skips" "$scratch/\${name}")
  set_tests_properties(\${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
set_tests_properties(on_gpu PROPERTIES LABELS gpu)
END

results=$(ctest --output-junit all.xml 2>&1 | tr -s '. *' ' ' || true)
for result in "passing Passed" "skipping Skipped" "failing Failed" "lacking Skipped"; do
    holds "CTest's results" "$result" "$results"
done

status=0
verdict=$("$checkout/.ci/check-skips" . all.xml 2>&1) || status=$?
same "the status of the check" 1 "$status"
holds "a skipped case" "should run it: skipping a_case" "$verdict"
holds "a skipped program" "should run it: lacking (" "$verdict"
same "wrong verdicts" "" "$(grep -E 'passing|on_gpu' <<<"$verdict" || true)"

passes ctest --output-junit expected.xml -R 'passing|on_gpu'
passes "$checkout/.ci/check-skips" . expected.xml
