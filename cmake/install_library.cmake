# What find_package(cairn) needs.
include(CMakePackageConfigHelpers)

# The public headers go below cairn/, and include each other by that, so a game may have a sim/core/ of its own.
foreach(header IN LISTS public_headers)
  file(READ ${header} text)
  string(REPLACE "#include \"" "#include \"cairn/" text "${text}")
  string(REPLACE harness/cairn.hpp cairn.hpp installed ${header})
  file(WRITE ${PROJECT_BINARY_DIR}/include/cairn/${installed} "${text}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/cairn TYPE INCLUDE)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cairn)
set_target_properties(cairn_harness PROPERTIES EXPORT_NAME cairn)
get_property(folders GLOBAL PROPERTY CAIRN_FOLDERS)
install(TARGETS cairn_sim cairn_driver cairn_recorder ${folders} cairn_cave_format cairn_harness EXPORT cairnTargets)
install(EXPORT cairnTargets NAMESPACE cairn:: DESTINATION ${config_folder})
write_basic_package_version_file(cairnConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/cairnConfig.cmake ${PROJECT_BINARY_DIR}/cairnConfigVersion.cmake DESTINATION ${config_folder})
