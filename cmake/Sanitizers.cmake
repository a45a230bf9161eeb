if(HEADROOM_SANITIZE)
    add_compile_options(-fsanitize=${HEADROOM_SANITIZE} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${HEADROOM_SANITIZE})
endif()

# The fuzzers share AddressSanitizer's build, so that the parsers are compiled once for both.
set(HEADROOM_FUZZERS OFF)
if(HEADROOM_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    set(HEADROOM_FUZZERS ON)
endif()
