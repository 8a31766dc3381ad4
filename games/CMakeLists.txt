# The built-in games. Like anyone else's, they see the sim and the harness's installed headers.
cairn_library(cairn_cave_format cave/format/*.cpp)
target_link_libraries(cairn_cave_format PUBLIC cairn_kit)

cairn_library(cairn_games cave/*.cpp cave/fuzz/*.cpp cave/invariants/*.cpp mine/*.cpp mine/*/*.cpp)
cairn_embed(cairn_games cave_pack data/cave/*)
cairn_embed(cairn_games mine_pack data/mine/*)
target_link_libraries(cairn_games PUBLIC cairn_cave_format)
cairn_reuse(cairn_games cairn_core_headers)
cairn_reuse(cairn_cave_format cairn_core_headers)
cairn_check_layer(cairn_games games MAY_INCLUDE games/ sim/ ${public_headers})

add_executable(cairn-sim cairn_sim.cpp)
target_link_libraries(cairn-sim PRIVATE cairn_games cairn_child)

if(CAIRN_SIM_ONLY)
  return()
endif()

add_library(cairn_harness STATIC cairn.cpp)
target_link_libraries(cairn_harness PUBLIC cairn_cli cairn_cave_format)

set(CURSES_NEED_WIDE ON)
find_package(Curses REQUIRED)
file(GLOB program_sources CONFIGURE_DEPENDS main.cpp cave/play/*.cpp)
add_executable(cairn ${program_sources})
cairn_compile_by_folder(cairn)
target_link_libraries(cairn PRIVATE cairn_harness cairn_games ${CURSES_LIBRARIES} ${curses_needs})
