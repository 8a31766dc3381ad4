cmake_minimum_required(VERSION 3.25)
# Cap'n Proto's package probes libatomic with the C compiler.
project(cairn VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Replay and determinism harness for loot games")

option(CAIRN_WERROR "Treat warnings as errors" OFF)
option(CAIRN_UNITY "Compile each folder as one unit" ON)
option(CAIRN_TESTS "Build the tests" OFF)
option(CAIRN_BENCH "Build the benchmarks" OFF)
option(CAIRN_LIBFUZZER "Build the libFuzzer targets (needs clang)" OFF)
option(CAIRN_SIM_ONLY "Build only cairn-sim, which needs no library but headers" OFF)
option(CAIRN_STATIC "Link programs that need no library installed, and package them as an archive" OFF)

include(cmake/compiler.cmake)
include(cmake/linking.cmake)
include(cmake/targets.cmake)
include(cmake/public_headers.cmake)

add_subdirectory(sim)
add_subdirectory(recorder)
add_subdirectory(harness)
add_subdirectory(games)

if(NOT CAIRN_SIM_ONLY)
  include(cmake/install.cmake)
endif()

if(CAIRN_TESTS OR CAIRN_BENCH OR CAIRN_LIBFUZZER)
  enable_testing()
  add_subdirectory(tests)
endif()
