# What a sanitized program needs besides its flags. Without a sanitizer nothing links these, and only the lint reads them.
find_program(SYMBOLIZER llvm-symbolizer)
add_library(sanitizer_settings OBJECT Settings.cpp)
target_compile_definitions(sanitizer_settings PRIVATE SYMBOLIZER="$<$<BOOL:${SYMBOLIZER}>:${SYMBOLIZER}>")
target_compile_options(sanitizer_settings PRIVATE -fno-sanitize=all) # it runs before the runtime is ready

add_library(qt_hand_offs OBJECT QtHandOffs.cpp)
target_link_libraries(qt_hand_offs PRIVATE Qt6::Core ${CMAKE_DL_LIBS})

function(headroom_sanitize program)
    if(HEADROOM_SANITIZE)
        target_link_libraries(${program} PRIVATE sanitizer_settings)
    endif()
    if(HEADROOM_SANITIZE STREQUAL thread)
        # Archer tells ThreadSanitizer where OpenMP's threads fork and join. libomp finds it by this symbol.
        find_library(Archer_LIBRARY archer_static REQUIRED)
        target_link_libraries(${program} PRIVATE qt_hand_offs ${Archer_LIBRARY})
        target_link_options(${program} PRIVATE
            LINKER:--undefined=ompt_start_tool LINKER:--export-dynamic-symbol=ompt_start_tool)
    endif()
endfunction()

headroom_sanitize(headroom)
