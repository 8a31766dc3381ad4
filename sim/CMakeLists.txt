cairn_library(cairn_sim */*.cpp)
target_compile_features(cairn_sim PUBLIC cxx_std_20)
target_include_directories(cairn_sim PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                            $<INSTALL_INTERFACE:include>)
# Boost, nlohmann's JSON and xxHash are used as headers alone, and so is fmt where no library may be.
if(CAIRN_SIM_ONLY)
  target_compile_definitions(cairn_sim PUBLIC FMT_HEADER_ONLY)
else()
  find_package(Boost 1.81 CONFIG REQUIRED)
  find_package(nlohmann_json 3.11 REQUIRED)
  find_package(fmt 9 REQUIRED)
  target_link_libraries(cairn_sim PUBLIC ${fmt_library} Boost::headers)
endif()

cairn_precompile(cairn_core_headers sim/core/find.hpp sim/core/game_info.hpp sim/core/json.hpp sim/core/text.hpp)

# The sim is where the time goes.
target_compile_options(cairn_sim PRIVATE $<$<CONFIG:Release>:-O3>)
