# find_package(cairn) gives the target cairn::cairn.
include(CMakeFindDependencyMacro)
enable_language(C)  # Cap'n Proto's package probes libatomic with the C compiler.
find_dependency(Boost 1.81 CONFIG)
find_dependency(CapnProto)
find_dependency(fmt 9)
find_dependency(rapidcheck)
find_dependency(Threads)
find_dependency(zstd)
include(${CMAKE_CURRENT_LIST_DIR}/cairnTargets.cmake)
