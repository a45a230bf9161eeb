find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # These settings let precompiled headers be cached, and one checkout reuse another's objects.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE} base_dir=${PROJECT_SOURCE_DIR} hash_dir=false
        depend_mode=true pch_external_checksum=true
        sloppiness=pch_defines,time_macros,include_file_mtime,include_file_ctime)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual
    -Wno-missing-field-initializers # designated initializers leave the other members at their defaults on purpose
    $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>
    $<$<BOOL:${HEADROOM_WERROR}>:-Werror>)
add_compile_definitions(QT_NO_KEYWORDS) # Qt's `slots` macro breaks libtorch's headers
# RPATH, unlike RUNPATH, outranks LD_LIBRARY_PATH, so another installation's Qt or libtorch is never loaded by mistake.
add_link_options($<$<PLATFORM_ID:Linux>:LINKER:--disable-new-dtags>)

# Clang writes the checkout's path into a precompiled header, so ccache is given a constant to hash in its place. The
# headers inside it are still hashed, as each object's dependencies.
function(headroom_precompile target)
    target_precompile_headers(${target} PRIVATE ${ARGN})
    file(CONFIGURE OUTPUT CMakeFiles/${target}.dir/cmake_pch.hxx.pch.sum CONTENT ${target})
endfunction()

# Sets `result` to the sources and headers under the folders named.
function(headroom_sources result)
    set(patterns ${ARGN})
    list(TRANSFORM patterns APPEND /*.cpp OUTPUT_VARIABLE source_patterns)
    list(TRANSFORM patterns APPEND /*.h OUTPUT_VARIABLE header_patterns)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${source_patterns} ${header_patterns})
    set(${result} ${files} PARENT_SCOPE)

    # AUTOMOC runs again only if a source that it knows or a CMake file has changed, so a new source must change one.
    string(MAKE_C_IDENTIFIER "${ARGN}" name)
    string(SHA1 digest "${files}")
    file(CONFIGURE OUTPUT sources/${name}.cmake CONTENT "# ${digest}\n")
    include(${CMAKE_CURRENT_BINARY_DIR}/sources/${name}.cmake)
endfunction()

# Compiles the JSON files of the named folders of resources/ into `target`, for core/Resources.h to serve.
function(headroom_embed target)
    set(entries "")
    foreach(folder ${ARGN})
        file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/resources
            ${PROJECT_SOURCE_DIR}/resources/${folder}/*.json)
        foreach(name ${names})
            set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/${name})
            file(READ ${PROJECT_SOURCE_DIR}/resources/${name} text)
            string(APPEND entries "{\"${name}\", R\"json(${text})json\"},\n")
        endforeach()
    endforeach()
    file(CONFIGURE OUTPUT generated/EmbeddedResources.inc CONTENT "@entries@" @ONLY)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
