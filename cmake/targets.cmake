# How the folders' CMakeLists.txt make targets.

# The sources of one folder are compiled as one unit, which takes less than half the time. So even
# private names must differ within a folder. ci/long checks that each file also stands alone.
function(cairn_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CAIRN_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# cairn_library(NAME PATTERN...): a library of the sources that match.
function(cairn_library name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} STATIC ${sources})
  cairn_compile_by_folder(${name})
endfunction()

# cairn_embed(TARGET FUNCTION PATTERN): defines `cairn::Files FUNCTION()`, which gives those files.
function(cairn_embed target function pattern)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${pattern})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} "-Dfiles=${files}" -Dfunction=${function} -Dsource=${source} -P ${script}
    DEPENDS ${files} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()
