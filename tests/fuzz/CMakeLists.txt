# The fuzzers of the parsers that Headroom has of its own; docs/safety.md describes them.
if(NOT TARGET test_shards)
    return()
endif()

headroom_sources(target_sources targets)
add_library(fuzz_targets STATIC ${target_sources})
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_targets PUBLIC headroom_base)
headroom_precompile(fuzz_targets <filesystem> <functional> <stop_token> <fmt/format.h> <nlohmann/json.hpp>)

headroom_tests(replay LINK fuzz_targets test_shards)

# Compiled without libFuzzer too, so that it keeps compiling and the lint knows its flags.
add_library(fuzzer_entry OBJECT Fuzzer.cpp)
target_link_libraries(fuzzer_entry PUBLIC fuzz_targets)
add_dependencies(tests fuzzer_entry)

if(HEADROOM_FUZZERS)
    add_executable(fuzzer $<TARGET_OBJECTS:fuzzer_entry>)
    target_link_libraries(fuzzer PRIVATE fuzz_targets)
    headroom_sanitize(fuzzer)
    target_compile_options(fuzz_targets PRIVATE -O1) # unlike a test, it runs a million times
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
    # The modules report their coverage to the program that loads them.
    set_target_properties(fuzzer PROPERTIES ENABLE_EXPORTS ON)
    target_compile_options(parquet_module PRIVATE -fsanitize=fuzzer-no-link)
    target_compile_options(ffmpeg_module PRIVATE -fsanitize=fuzzer-no-link)
endif()
