# See README.md here.
option(BREAKEVEN_FUZZ "Build the libFuzzer targets; needs clang and BREAKEVEN_SANITIZE" OFF)
if(NOT BREAKEVEN_FUZZ)
  # Compiled all the same, so that they keep up with the code and clang-tidy sees them.
  add_library(fuzz_drivers OBJECT fuzz_config.c fuzz_run.c)
  target_link_libraries(fuzz_drivers PRIVATE be_plan be_store be_analysis)
  return()
endif()
if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang" OR NOT BREAKEVEN_SANITIZE)
  message(FATAL_ERROR "BREAKEVEN_FUZZ needs -DCMAKE_C_COMPILER=clang and -DBREAKEVEN_SANITIZE=ON")
endif()

foreach(library be_config be_plan be_run be_store be_analysis)
  target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

add_executable(fuzz_config fuzz_config.c ../config/fake_plugins.c)
target_link_libraries(fuzz_config PRIVATE be_plan -fsanitize=fuzzer)

add_executable(fuzz_run fuzz_run.c)
target_link_libraries(fuzz_run PRIVATE be_store be_analysis -fsanitize=fuzzer)
