add_library(report_fixture STATIC fixture.c)
target_link_libraries(report_fixture PUBLIC be_report deps::cmocka)

foreach(part answer text csv charts chart_folder threads placement cards costs prediction)
  breakeven_add_test(report_${part} SOURCES ${part}.c LIBRARIES report_fixture)
endforeach()
target_link_libraries(test_report_costs PRIVATE be_store)
