# A library that the e2e tests preload into the real program.
function(headroom_stand_in name source)
    add_library(${name} MODULE ${source})
    target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/standin)
    add_dependencies(e2e_tests ${name})
    if(HEADROOM_SANITIZE) # its runtime makes such calls too, and cannot be entered again from them
        target_compile_options(${name} PRIVATE -fno-sanitize=all)
    endif()
endfunction()

headroom_stand_in(faulty-disk Disk.cpp)
headroom_stand_in(last-status LastStatus.cpp)
