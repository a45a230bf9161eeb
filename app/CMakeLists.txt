headroom_sources(app_sources .)
add_executable(headroom ${app_sources})
target_include_directories(headroom PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(headroom PRIVATE headroom_engine CLI11::CLI11 $<$<BOOL:${HEADROOM_GUI}>:headroom_ui>)
target_compile_definitions(headroom PRIVATE HEADROOM_GUI=$<BOOL:${HEADROOM_GUI}>)
set_source_files_properties(Window.cpp PROPERTIES COMPILE_DEFINITIONS HEADROOM_APP_ID="${HEADROOM_APP_ID}")
set_target_properties(headroom PROPERTIES BUILD_RPATH $ORIGIN/../lib/headroom) # for the libraries installed with it
headroom_precompile(headroom <filesystem> <stop_token> <fmt/format.h> <nlohmann/json.hpp>)
