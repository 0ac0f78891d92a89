# Enables CUDA if there is a toolkit that works, and never fails for want of one.
# Sets BREAKEVEN_HAVE_CUDA and, when that is off, BREAKEVEN_WHY_NO_CUDA.

option(BREAKEVEN_CUDA "Build the CUDA parts if a working toolkit is found" ON)
option(BREAKEVEN_EVERY_GPU "Compile for every generation of GPU that the toolkit knows" OFF)

# For each GPU here, machine code if nvcc knows the GPU and else the newest PTX that it can run.
# With no GPU, the oldest PTX: quick to compile, and the driver finishes it for any GPU.
function(_breakeven_choose_architectures nvcc result)
  execute_process(COMMAND "${nvcc}" --list-gpu-arch OUTPUT_VARIABLE known ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  list(SORT known COMPARE NATURAL)

  # Machine code serves the rest of its generation, and the newest PTX all GPUs to come.
  if(BREAKEVEN_EVERY_GPU AND known)
    list(GET known 0 oldest)
    list(FILTER known INCLUDE REGEX "0$|^${oldest}$")
    list(POP_BACK known newest)
    list(TRANSFORM known APPEND -real)
    set(${result} ${known} ${newest} PARENT_SCOPE)
    return()
  endif()

  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE gpus RESULT_VARIABLE failed ERROR_QUIET TIMEOUT 30)
  if(failed)
    set(gpus "")
  endif()
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" gpus "${gpus}")
  string(REPLACE "." "" gpus "${gpus}")

  set(chosen "")
  foreach(gpu IN LISTS gpus)
    set(best "")
    foreach(architecture IN LISTS known)
      if(architecture EQUAL gpu)
        set(best ${architecture})
      elseif(architecture LESS gpu)
        set(best ${architecture}-virtual)
      endif()
    endforeach()
    if(NOT best)
      message(WARNING "${nvcc} is too new for a GPU here (sm_${gpu}); use an older toolkit for it")
    endif()
    list(APPEND chosen ${best})
  endforeach()
  if(known AND NOT chosen)
    list(GET known 0 oldest)
    set(chosen ${oldest}-virtual)
  endif()
  list(REMOVE_DUPLICATES chosen)
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()

# enable_language() cannot fail softly, so a project of its own tries it first.
function(_breakeven_try_cuda nvcc log result)
  file(TIMESTAMP "${nvcc}" installed)
  set(trial "${nvcc} ${installed} ${CMAKE_CUDA_HOST_COMPILER} ${CMAKE_CUDA_ARCHITECTURES}")
  if(NOT trial STREQUAL BREAKEVEN_CUDA_TRIAL_PASSED)
    set(settings "")
    foreach(name CMAKE_MAKE_PROGRAM CMAKE_C_COMPILER CMAKE_CUDA_HOST_COMPILER CMAKE_CUDA_FLAGS)
      if(${name})
        list(APPEND settings "-D${name}=${${name}}")
      endif()
    endforeach()
    set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/cuda-trial")
    file(REMOVE_RECURSE "${folder}")
    execute_process(
      COMMAND "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cuda-trial" -B "${folder}"
        -G "${CMAKE_GENERATOR}" ${settings} "-DCMAKE_CUDA_COMPILER=${nvcc}"
        "-DCMAKE_CUDA_ARCHITECTURES=${CMAKE_CUDA_ARCHITECTURES}"
      OUTPUT_FILE "${log}" ERROR_FILE "${log}" RESULT_VARIABLE failed)
    if(failed)
      set(${result} OFF PARENT_SCOPE)
      return()
    endif()
    set(BREAKEVEN_CUDA_TRIAL_PASSED "${trial}" CACHE INTERNAL "")
  endif()
  set(${result} ON PARENT_SCOPE)
endfunction()

set(BREAKEVEN_HAVE_CUDA OFF)
if(NOT BREAKEVEN_CUDA)
  set(BREAKEVEN_WHY_NO_CUDA "BREAKEVEN_CUDA is off")
else()
  if(NOT CMAKE_CUDA_COMPILER AND NOT "$ENV{CUDACXX}" STREQUAL "")
    set(CMAKE_CUDA_COMPILER "$ENV{CUDACXX}" CACHE FILEPATH "The CUDA compiler" FORCE)
  endif()
  find_program(CMAKE_CUDA_COMPILER nvcc
    HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_HOME ENV CUDA_PATH
    PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin DOC "The CUDA compiler")
  if(NOT CMAKE_CUDA_COMPILER)
    set(BREAKEVEN_WHY_NO_CUDA "no CUDA toolkit was found")
  else()
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
      set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}")
    endif()
    if(NOT CMAKE_CUDA_ARCHITECTURES)
      _breakeven_choose_architectures("${CMAKE_CUDA_COMPILER}" CMAKE_CUDA_ARCHITECTURES)
    endif()
    set(_log "${CMAKE_BINARY_DIR}/cuda-trial.log")
    _breakeven_try_cuda("${CMAKE_CUDA_COMPILER}" "${_log}" BREAKEVEN_HAVE_CUDA)
    if(NOT BREAKEVEN_HAVE_CUDA)
      set(BREAKEVEN_WHY_NO_CUDA "the CUDA toolkit failed a trial build")
      message(WARNING "Building without CUDA: ${CMAKE_CUDA_COMPILER} failed a trial build. "
        "The cause is in ${_log}")
    endif()
  endif()
endif()

if(BREAKEVEN_HAVE_CUDA)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  # Each module carries a runtime of its own, so that modules of different toolkits load together.
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  message(STATUS "CUDA: ${CMAKE_CUDA_COMPILER_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
else()
  message(STATUS "CUDA: none (${BREAKEVEN_WHY_NO_CUDA})")
endif()
