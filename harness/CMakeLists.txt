# The invariants, the kits and the child's side of the protocol need nothing but the sim.
cairn_library(cairn_invariants invariants/*.cpp games/*/invariants/*.cpp)
target_link_libraries(cairn_invariants PUBLIC cairn_sim)

set(kit_sources subject.cpp games/*/kit.cpp games/*/bot.cpp games/*/walker.cpp)
cairn_library(cairn_kits ${kit_sources})
cairn_embed(cairn_kits cave_pack data/cave/*)
cairn_embed(cairn_kits mine_pack data/mine/*)
target_link_libraries(cairn_kits PUBLIC cairn_invariants)

cairn_library(cairn_child remote/child.cpp)
target_link_libraries(cairn_child PUBLIC cairn_kits)

add_executable(cairn-sim remote/cairn_sim.cpp)
target_link_libraries(cairn-sim PRIVATE cairn_child)

if(CAIRN_SIM_ONLY)
  return()
endif()

find_package(CLI11 REQUIRED)
find_package(rapidcheck REQUIRED)
set(CURSES_NEED_WIDE ON)
find_package(Curses REQUIRED)

file(GLOB_RECURSE harness_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB elsewhere ${kit_sources} invariants/* games/*/invariants/* remote/child.cpp
     remote/cairn_sim.cpp cli/main.cpp)
list(REMOVE_ITEM harness_sources ${elsewhere})
cairn_library(cairn_harness ${harness_sources})
# These bring in large libraries that their neighbours need not see.
set_source_files_properties(cli/flags.cpp fuzz/generators.cpp odds/exact.cpp odds/statistics.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
cairn_embed(cairn_harness page_files harness/view/page/*)
target_link_libraries(cairn_harness PUBLIC cairn_child cairn_recorder rapidcheck
                                    PRIVATE ${CURSES_LIBRARIES})

add_executable(cairn cli/main.cpp)
target_link_libraries(cairn PRIVATE cairn_harness)
