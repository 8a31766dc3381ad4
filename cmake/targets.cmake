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

# cairn_precompile(NAME HEADER...): for the libraries that call cairn_reuse(TARGET NAME).
function(cairn_precompile name)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE cairn_sim)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  target_precompile_headers(${name} PRIVATE ${ARGN} <cmath> <deque> <filesystem> <numeric>)
endfunction()

# Only g++ takes a precompiled header at any level of optimisation.
function(cairn_reuse target headers)
  if(CAIRN_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_precompile_headers(${target} REUSE_FROM ${headers})
  endif()
endfunction()

function(cairn_embed_as target function files names)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} "-Dfiles=${files}" "-Dnames=${names}" -Dfunction=${function} -Dsource=${source} -P ${script}
    DEPENDS ${files} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()

# cairn_embed(TARGET FUNCTION PATTERN): defines `cairn::Files FUNCTION()`, which gives those files.
function(cairn_embed target function pattern)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${pattern})
  list(TRANSFORM files REPLACE ".*/" "" OUTPUT_VARIABLE names)
  cairn_embed_as(${target} ${function} "${files}" "${names}")
endfunction()

# The same as `starter_files()`, for each folder of starters/ and the library that it names.
function(cairn_embed_starters target)
  set(root ${PROJECT_SOURCE_DIR}/starters)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*)
  list(FILTER names EXCLUDE REGEX "/(__pycache__|node_modules|obj|bin|target|\\.[a-z]+_cache)/")
  list(TRANSFORM names PREPEND ${root}/ OUTPUT_VARIABLE files)
  list(TRANSFORM names REPLACE "\\.in$" "")
  file(GLOB manifests RELATIVE ${root} ${root}/*/starter.json)
  foreach(manifest IN LISTS manifests)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/${manifest})
    cmake_path(GET manifest PARENT_PATH language)
    file(READ ${root}/${manifest} json)
    string(JSON from GET "${json}" library from)
    string(JSON into GET "${json}" library into)
    string(JSON patterns GET "${json}" library files)
    string(REGEX MATCHALL "[^][\", \n\t]+" patterns "${patterns}")
    list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/${from}/)
    file(GLOB library CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE ${PROJECT_SOURCE_DIR}/${from} ${patterns})
    list(FILTER library EXCLUDE REGEX "_test\\.go$")
    foreach(name IN LISTS library)
      list(APPEND files ${PROJECT_SOURCE_DIR}/${from}/${name})
      cmake_path(SET name NORMALIZE ${language}/${into}/${name})
      list(APPEND names ${name})
    endforeach()
  endforeach()
  cairn_embed_as(${target} starter_files "${files}" "${names}")
endfunction()

# cairn_check_layer(TARGET FOLDER MAY_INCLUDE start... MAY_NOT_NAME word...): the target's build
# fails if a file in the folder includes or names what it may not.
function(cairn_check_layer target folder)
  cmake_parse_arguments(PARSE_ARGV 2 layer "" "" "MAY_INCLUDE;MAY_NOT_NAME;ALSO")
  list(TRANSFORM layer_ALSO PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*pp ${PROJECT_SOURCE_DIR}/${folder}/page/*)
  list(FILTER files EXCLUDE REGEX /node_modules/)
  list(APPEND files ${layer_ALSO})
  set(script ${PROJECT_SOURCE_DIR}/cmake/check_layer.cmake)
  add_custom_command(
    OUTPUT ${target}.checked
    COMMAND ${CMAKE_COMMAND} "-Dfiles=${files}" "-Dallowed=${layer_MAY_INCLUDE}"
            "-Dforbidden=${layer_MAY_NOT_NAME}" -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${target}.checked
    DEPENDS ${files} ${script}
    VERBATIM)
  add_custom_target(${target}_layer DEPENDS ${target}.checked)
  add_dependencies(${target} ${target}_layer)
endfunction()

# cairn_folder(NAME NEEDS folder... LINKS target...): the library of one folder of harness/.
function(cairn_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 folder "" "" "NEEDS;LINKS")
  cairn_library(cairn_${name} ${name}/*.cpp ${name}/*/*.cpp)
  set(reach harness/${name}/)
  foreach(needed IN LISTS folder_NEEDS)
    get_target_property(further cairn_${needed} CAIRN_REACH)
    list(APPEND reach ${further})
    target_link_libraries(cairn_${name} PUBLIC cairn_${needed})
  endforeach()
  list(REMOVE_DUPLICATES reach)
  set_target_properties(cairn_${name} PROPERTIES CAIRN_REACH "${reach}")
  target_link_libraries(cairn_${name} PUBLIC ${folder_LINKS})
  if(harness/checks/ IN_LIST reach)
    cairn_reuse(cairn_${name} cairn_checks_headers)
  else()
    cairn_reuse(cairn_${name} cairn_core_headers)
  endif()
  set_property(GLOBAL APPEND PROPERTY CAIRN_FOLDERS cairn_${name})
  cairn_check_layer(cairn_${name} harness/${name} ALSO harness/cairn.hpp harness/kit.hpp
                    MAY_INCLUDE sim/core/ recorder/ harness/cairn.hpp harness/kit.hpp ${reach}
                    MAY_NOT_NAME cave mine)
endfunction()
