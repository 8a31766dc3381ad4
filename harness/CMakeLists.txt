# Each folder may include only those that it needs, which must come before it. So there is no cycle.
cairn_folder(kit LINKS cairn_sim)
cairn_folder(run NEEDS kit LINKS cairn_driver)
cairn_folder(child NEEDS run)

# Those need nothing but the sim and its driver, so that cairn-sim can be built for any CPU.
if(CAIRN_SIM_ONLY)
  return()
endif()

find_package(CLI11 REQUIRED)
find_package(rapidcheck REQUIRED)

cairn_precompile(cairn_checks_headers harness/checks/run_tests.hpp harness/checks/guard.hpp harness/report/describe.hpp
                 sim/core/find.hpp sim/core/game_info.hpp sim/core/json.hpp sim/core/text.hpp)

cairn_folder(process NEEDS kit LINKS cairn_recorder)
cairn_folder(report NEEDS run LINKS cairn_recorder)
cairn_folder(compare NEEDS report)
cairn_folder(goods NEEDS run LINKS cairn_recorder)
cairn_folder(remote NEEDS child goods process report)
cairn_folder(coverage NEEDS process report)
cairn_folder(checks NEEDS compare goods process)
cairn_folder(logs NEEDS checks remote)
cairn_folder(replay NEEDS checks remote)
cairn_folder(shrink NEEDS checks)
cairn_folder(explore NEEDS shrink)
cairn_folder(fuzz NEEDS coverage explore replay shrink LINKS rapidcheck)
cairn_folder(find NEEDS replay shrink)
cairn_folder(economy NEEDS fuzz)
cairn_folder(shards NEEDS fuzz)
cairn_folder(odds NEEDS checks remote)
cairn_folder(parity NEEDS replay)
cairn_folder(view NEEDS fuzz)
cairn_folder(live NEEDS kit LINKS cairn_recorder)
cairn_folder(conform NEEDS checks remote)
cairn_folder(starter NEEDS report)
cairn_folder(cli NEEDS conform economy find live logs odds parity shards starter view)

# Little of a command's time goes here, and they compile a quarter sooner so.
foreach(folder IN ITEMS cli compare conform coverage economy live logs odds parity report shards shrink starter view)
  target_compile_options(cairn_${folder} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

target_compile_definitions(cairn_checks PRIVATE CAIRN_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")
cairn_embed(cairn_view page_files harness/view/page/*)
file(GLOB coverage_module CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/adapters/c/cairn_coverage*.c)
target_sources(cairn_coverage PRIVATE coverage/linked_host.c ${coverage_module})
set_source_files_properties(coverage/linked_host.c ${coverage_module} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1
                            SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(${coverage_module} PROPERTIES COMPILE_DEFINITIONS getenv=cairn_linked_setting)
cairn_embed_starters(cairn_starter)
# These bring in large libraries that their neighbours need not see.
set_source_files_properties(cli/flags.cpp fuzz/generators.cpp odds/exact.cpp odds/statistics.cpp
                            checks/crash_cause.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
