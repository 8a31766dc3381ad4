# Which form of each library is linked.
if(CAIRN_STATIC)
  add_link_options(-static)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
  set(fmt_library fmt::fmt-header-only)
  set(zstd_library zstd::libzstd_static)
  set(capnp_library capnp kj)  # Its package knows only the shared ones.
  set(curses_needs tinfo)  # A shared ncurses brings it along.
else()
  set(fmt_library fmt::fmt)
  set(zstd_library zstd::libzstd_shared)
  set(capnp_library CapnProto::capnp)
endif()
