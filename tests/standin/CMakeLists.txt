add_library(stand_in_disk MODULE Disk.cpp)
target_link_libraries(stand_in_disk PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(stand_in_disk PROPERTIES
    OUTPUT_NAME faulty-disk LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/standin)
add_dependencies(e2e_tests stand_in_disk)
if(HEADROOM_SANITIZE) # its runtime makes these calls too, and cannot be entered again from them
    target_compile_options(stand_in_disk PRIVATE -fno-sanitize=all)
endif()
