if(CAIRN_LIBFUZZER)
  add_custom_target(fuzzers)
  file(GLOB fuzzers CONFIGURE_DEPENDS libfuzzer/*.cpp)
  foreach(source IN LISTS fuzzers)
    cmake_path(GET source STEM name)
    add_executable(fuzz-${name} ${source})
    target_link_libraries(fuzz-${name} PRIVATE cairn_games cairn_explore cairn_remote -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz-${name})
  endforeach()
  return()
endif()

cairn_library(cairn_test_support support/*.cpp)
target_link_libraries(cairn_test_support PUBLIC cairn_harness cairn_games)
target_compile_definitions(cairn_test_support PRIVATE
  CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CAIRN_BINARY_DIR="${PROJECT_BINARY_DIR}")

if(CAIRN_BENCH)
  file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
  add_executable(cairn-bench ${bench_sources})
  cairn_compile_by_folder(cairn-bench)
  target_link_libraries(cairn-bench PRIVATE cairn_test_support)
  add_dependencies(cairn-bench cairn cairn-sim)
endif()

if(CAIRN_TESTS)
  find_package(GTest REQUIRED)
  include(GoogleTest)

  # cairn's command line for a game with faults that can be switched on.
  add_executable(faulty faulty/faulty.cpp faulty/market.cpp faulty/mint.cpp faulty/tower.cpp)
  target_link_libraries(faulty PRIVATE cairn_harness)

  # The example's game, built for coverage.
  add_executable(covered-well ../docs/examples/cpp/main.cpp ../docs/examples/cpp/well.cpp)
  target_include_directories(covered-well PRIVATE ${PROJECT_BINARY_DIR}/include)
  target_compile_options(covered-well PRIVATE -O0 -gdwarf-5 -fsanitize-coverage=trace-pc)
  target_link_libraries(covered-well PRIVATE cairn_harness)

  file(GLOB test_sources CONFIGURE_DEPENDS sim/*.cpp recorder/*.cpp harness/*.cpp cli/*.cpp system/*.cpp)
  add_executable(cairn-tests ${test_sources})
  cairn_compile_by_folder(cairn-tests)
  target_compile_options(cairn-tests PRIVATE -O0)  # The tests' own code is not where the time goes.
  target_link_libraries(cairn-tests PRIVATE cairn_test_support GTest::gmock_main)
  add_dependencies(cairn-tests cairn cairn-sim covered-well faulty)
  gtest_discover_tests(cairn-tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
endif()
