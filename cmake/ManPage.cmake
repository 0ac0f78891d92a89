# cmake -DHARNESS=program -DVERSION=1.0.0 -DSOURCE=harness.1.in -DPAGE=harness.1 -P ManPage.cmake
#
# Takes the commands, options and keys from --help, so that the page cannot fall behind it.
cmake_minimum_required(VERSION 3.22...4.0)

execute_process(COMMAND "${HARNESS}" --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\\" "\\e" help "${help}")
string(REPLACE "-" "\\-" help "${help}")
string(REPLACE "^" "\\(ha" help "${help}")

# What follows the heading, up to an empty line. Indented lines are a term, a gap and its meaning.
function(take heading result)
  if(NOT help MATCHES "\n${heading}:[ \n](([^\n]+\n)+)")
    message(FATAL_ERROR "harness --help has no part \"${heading}\"")
  endif()
  string(REGEX REPLACE "\n   +" " " text "\n${CMAKE_MATCH_1}")
  string(REGEX REPLACE "\n  (([^ \n]+ )*[^ \n]+)  +" "\n.TP\n.B \\1\n\\\\&" text "${text}")
  string(STRIP "${text}" text)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

take("Usage" usage)
take("Options" options)
take("Keys of a config" keys)
take("Exit status" status)
string(TIMESTAMP date "%Y-%m-%d" UTC)
configure_file("${SOURCE}" "${PAGE}" @ONLY)
file(TOUCH "${PAGE}")
