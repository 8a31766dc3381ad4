# What `cmake --install` and the Debian package hold.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS cairn cairn-sim)
install(PROGRAMS cluster/cairn_dask.py TYPE BIN RENAME cairn-dask)
install(DIRECTORY data/ DESTINATION ${CMAKE_INSTALL_DATADIR}/cairn/packs)
install(FILES recorder/log/log.capnp recorder/live/wire.capnp DESTINATION ${CMAKE_INSTALL_DATADIR}/cairn)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# harness/cairn.hpp and what it includes. Whatever is listed here is promised for good.
set(public_headers
    harness/cairn.hpp harness/kit.hpp harness/invariants/checker.hpp
    sim/core/action.hpp sim/core/described_run.hpp sim/core/error.hpp sim/core/events.hpp
    sim/core/fields.hpp sim/core/game.hpp sim/core/hash.hpp sim/core/names.hpp sim/core/node.hpp
    sim/core/pcg.hpp sim/core/problems.hpp sim/core/value.hpp)
# They go below cairn/, and include each other by that, so a game may have a sim/core/ of its own.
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
install(TARGETS cairn_sim cairn_recorder cairn_invariants cairn_kits cairn_child cairn_harness EXPORT cairnTargets)
install(EXPORT cairnTargets NAMESPACE cairn:: DESTINATION ${config_folder})
write_basic_package_version_file(cairnConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/cairnConfig.cmake ${PROJECT_BINARY_DIR}/cairnConfigVersion.cmake DESTINATION ${config_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The cairn project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For find_package(cairn), and for cairn-dask.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "capnproto, libboost1.81-dev, libcapnp-dev, libfmt-dev, libncurses-dev, librapidcheck-dev, libzstd-dev, pkg-config, python3-distributed")
include(CPack)
