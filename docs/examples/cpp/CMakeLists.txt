cmake_minimum_required(VERSION 3.25)
project(well LANGUAGES C CXX)

find_package(cairn 1 REQUIRED)
find_package(GTest REQUIRED)

add_library(well_game well.cpp)
target_link_libraries(well_game PUBLIC cairn::cairn)

add_executable(well main.cpp)
target_link_libraries(well PRIVATE well_game)

enable_testing()
add_executable(corpus_test corpus_test.cpp)
target_link_libraries(corpus_test PRIVATE well_game GTest::gtest_main)
add_test(NAME corpus COMMAND corpus_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
