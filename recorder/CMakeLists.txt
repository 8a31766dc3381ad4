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

cairn_library(cairn_recorder *.cpp */*.cpp)
add_dependencies(cairn_recorder cairn_schemas)
target_sources(cairn_recorder PRIVATE ${schema_sources})
target_include_directories(cairn_recorder SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(cairn_recorder PUBLIC cairn_sim CapnProto::capnp Threads::Threads
                                     PRIVATE zstd::libzstd_shared)
target_compile_definitions(cairn_recorder PRIVATE
  CAIRN_VERSION="${PROJECT_VERSION}"
  CAIRN_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
  CAIRN_CPU="${CMAKE_SYSTEM_PROCESSOR}")
