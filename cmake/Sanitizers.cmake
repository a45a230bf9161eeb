if(HEADROOM_SANITIZE)
    add_compile_options(-fsanitize=${HEADROOM_SANITIZE} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${HEADROOM_SANITIZE})
endif()

# The fuzzers share AddressSanitizer's build, so that the parsers are compiled once for both.
set(HEADROOM_FUZZERS OFF)
if(HEADROOM_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    set(HEADROOM_FUZZERS ON)
endif()

# Optimizing instrumented code takes longer than it saves the tests, except in the parsers and the CPU's kernels.
function(headroom_compile_quickly)
    set(targets headroom_engine headroom_ui headroom)
    if(NOT HEADROOM_FUZZERS)
        list(APPEND targets headroom_base parquet_module ffmpeg_module)
    endif()
    foreach(target ${targets})
        if(TARGET ${target})
            target_compile_options(${target} PRIVATE -O0)
        endif()
    endforeach()
    set(kernels AttentionKernel DropMask Matrix Product)
    list(TRANSFORM kernels REPLACE .+ src/engine/cpu/\\0.cpp)
    set_source_files_properties(${kernels} TARGET_DIRECTORY headroom_engine PROPERTIES
        COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
    # With UBSan's checks in its unrolled tiles, this one file takes many minutes.
    set_property(SOURCE src/engine/cpu/Product.cpp TARGET_DIRECTORY headroom_engine APPEND PROPERTY
        COMPILE_OPTIONS -fno-sanitize=undefined)
endfunction()

if(HEADROOM_SANITIZE)
    cmake_language(DEFER CALL headroom_compile_quickly)
endif()
