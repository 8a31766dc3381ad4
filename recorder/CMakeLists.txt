# The driver needs no library.
cairn_library(cairn_driver driver.cpp heartbeat.cpp record.cpp stock.cpp cleanup/*.cpp)
target_link_libraries(cairn_driver PUBLIC cairn_sim)
target_compile_definitions(cairn_driver PRIVATE
  CAIRN_VERSION="${PROJECT_VERSION}"
  CAIRN_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
  CAIRN_CPU="${CMAKE_SYSTEM_PROCESSOR}")
cairn_check_layer(cairn_driver recorder MAY_INCLUDE sim/core/ recorder/)

if(CAIRN_SIM_ONLY)
  return()
endif()

find_package(CapnProto REQUIRED)
find_package(zstd REQUIRED)
find_package(Threads REQUIRED)

# Generated code is a system header to the compiler and the linter.
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
set(CAPNPC_SRC_PREFIX ${PROJECT_SOURCE_DIR})
set(CAPNPC_OUTPUT_DIR ${generated})
file(GLOB schemas CONFIGURE_DEPENDS */*.capnp)
capnp_generate_cpp(schema_sources schema_headers ${schemas})
add_custom_target(cairn_schemas DEPENDS ${schema_headers})

cairn_library(cairn_recorder recording.cpp io/*.cpp live/*.cpp log/*.cpp)
cairn_reuse(cairn_recorder cairn_core_headers)
add_dependencies(cairn_recorder cairn_schemas)
target_sources(cairn_recorder PRIVATE ${schema_sources})
target_include_directories(cairn_recorder SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(cairn_recorder PUBLIC cairn_driver ${capnp_library} Threads::Threads
                                     PRIVATE ${zstd_library})
