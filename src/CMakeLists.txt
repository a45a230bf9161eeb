set(standard_headers <algorithm> <chrono> <filesystem> <functional> <map> <memory> <optional> <ranges> <span>
    <stop_token> <string> <variant> <vector> <fmt/format.h> <nlohmann/json.hpp>)

# Everything that needs neither Qt nor libtorch. tools/check-includes.sh keeps its folders in layers.
headroom_sources(base_sources core system cluster formats hub audio image text data metrics runs)
add_library(headroom_base STATIC ${base_sources})
target_include_directories(headroom_base PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(headroom_base PRIVATE HEADROOM_VERSION="${PROJECT_VERSION}")
target_link_libraries(headroom_base
    PUBLIC nlohmann_json::nlohmann_json fmt::fmt Threads::Threads
    PRIVATE SndFile Png Jpeg Soxr Fftw Zip XxHash Pcre2 SentencePiece ICU::uc CURL::libcurl OpenSSL::Crypto
        ${CMAKE_DL_LIBS})
headroom_precompile(headroom_base ${standard_headers})
headroom_embed(headroom_base presets models)
target_compile_options(headroom_base PRIVATE $<$<BOOL:${HEADROOM_FUZZERS}>:-fsanitize=fuzzer-no-link>)

# A module that system/Module.h loads on demand, from modules/`name`. Without its libraries it is left out, and `loss`
# says what follows.
function(headroom_module name loss)
    foreach(library ${ARGN})
        if(NOT TARGET ${library})
            message(WARNING "${library} was not found, so the ${name} module is left out: ${loss}.")
            return()
        endif()
    endforeach()
    headroom_sources(sources modules/${name})
    add_library(${name}_module MODULE ${sources})
    target_include_directories(${name}_module PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${name}_module PRIVATE nlohmann_json::nlohmann_json fmt::fmt ${ARGN})
    headroom_precompile(${name}_module ${standard_headers})
    if(NOT HEADROOM_SANITIZE) # a sanitizer's runtime is the program's to supply
        target_link_options(${name}_module PRIVATE LINKER:--no-undefined)
    endif()
    set_target_properties(${name}_module PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/headroom)
    add_dependencies(headroom_base ${name}_module)
endfunction()

headroom_module(ffmpeg "M4A, AAC, WebM and other sound that libsndfile refuses cannot be read"
    AvFormat AvCodec AvUtil)
headroom_module(parquet "Parquet files and Hub data sets cannot be read" Parquet Arrow)
headroom_module(mpi "a run cannot be spread over ranks" MPI::MPI_CXX)

headroom_sources(engine_sources engine)
add_library(headroom_engine STATIC ${engine_sources})
target_link_libraries(headroom_engine PUBLIC headroom_base PRIVATE Torch)
headroom_precompile(headroom_engine ${standard_headers} <ATen/ATen.h>)
