# The style sheet becomes an array of bytes, like the scripts in plots/.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS formats/report.css)
file(READ formats/report.css bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(CONFIGURE OUTPUT style.c CONTENT "const char be_html_style[] = {${bytes}0};\n")

add_library(be_report STATIC
  report.c digits.c series.c threads.c words.c
  prose/answer.c prose/payback.c prose/places.c prose/what_if.c prose/short_times.c
  prose/method.c prose/notes.c prose/contents.c prose/reasons.c prose/sentences.c prose/tables.c
  formats/csv.c formats/csv_comparisons.c formats/csv_entrants.c
  formats/ceilings.c formats/google.c formats/html.c formats/markup.c formats/text_chart.c formats/terminal.c
  charts/bars.c charts/breakdown.c charts/charts.c charts/curves.c charts/figure.c charts/headline.c
  charts/heat_map.c charts/map.c charts/measure.c charts/overlay.c charts/roofline.c charts/scaling.c
  charts/copies.c charts/timeline.c charts/tunings.c "${CMAKE_CURRENT_BINARY_DIR}/style.c")
target_link_libraries(be_report PUBLIC be_analysis be_plots be_profile be_rule)
