# Warnings and sanitizers, for the project's own code.

option(BREAKEVEN_WERROR "Treat compiler warnings as errors" OFF)
option(BREAKEVEN_SANITIZE "Build C and C++ with AddressSanitizer and UBSan" OFF)

set(_warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla -Wdouble-promotion
  -Wcast-qual)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C>:${_warnings};-Wstrict-prototypes;-Wmissing-prototypes>"
  # C++ has no quiet way to leave the rest of a plugin's descriptor zero.
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wconversion;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wshadow,-Wno-missing-field-initializers>")

if(BREAKEVEN_WERROR)
  add_compile_options("$<IF:$<COMPILE_LANGUAGE:CUDA>,-Werror=all-warnings,-Werror>")
endif()

if(BREAKEVEN_SANITIZE)
  set(_sanitize -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${_sanitize};-UNDEBUG>")
  # -O1 compiles in half the time of -O3, and removes fewer of the accesses that are to be checked.
  # -g1 is enough for line numbers in a report.
  add_compile_options("$<$<AND:$<COMPILE_LANGUAGE:C,CXX>,$<CONFIG:Release>>:-O1;-g1>")

  # A plugin gets the sanitizers' runtimes from the program that loads it.
  add_link_options("$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${_sanitize}>")

  # The tests start these two programs thousands of times. With the runtimes linked in, as clang does
  # by default, starting and ending takes a third less time.
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    set(_static -static-libasan -static-libubsan -no-pie LINKER:--export-dynamic-symbol=__*san_*)
    add_link_options("$<$<IN_LIST:$<TARGET_PROPERTY:NAME>,harness;be_worker>:${_static}>")
  endif()
endif()
