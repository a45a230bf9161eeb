# What `cmake --install` puts in its prefix. bin and lib/headroom are fixed, since system/Module.h finds one from the
# other.
set(module_dir lib/headroom)
set(licence_dir share/licenses/headroom)

# The binaries are installed as files, with the RPATH that they were linked with, which names their libraries' folders.
# install(TARGETS) would make room to rewrite it by adding an empty entry, and that loads libraries from the current
# folder.
install(PROGRAMS $<TARGET_FILE:headroom> DESTINATION bin)
foreach(module ffmpeg_module parquet_module mpi_module)
    if(TARGET ${module})
        install(PROGRAMS $<TARGET_FILE:${module}> DESTINATION ${module_dir})
    endif()
endforeach()

# The program writes its own completions, from its tables of commands and options.
function(headroom_install_completions shell folder name)
    set(script ${PROJECT_BINARY_DIR}/completions.${shell})
    install(CODE "execute_process(COMMAND [[$<TARGET_FILE:headroom>]] completions ${shell} OUTPUT_FILE [[${script}]]
        COMMAND_ERROR_IS_FATAL ANY)")
    install(FILES ${script} DESTINATION ${folder} RENAME ${name})
endfunction()

headroom_install_completions(bash share/bash-completion/completions headroom)
headroom_install_completions(zsh share/zsh/site-functions _headroom)
headroom_install_completions(fish share/fish/vendor_completions.d headroom.fish)

# Installs the licence of a library that Headroom's files carry. Its text is the one that came with `package`, from conda
# or the distribution, or failing that, the comment that opens `header`.
function(headroom_install_licence name target header package)
    get_target_property(include_dirs ${target} INTERFACE_INCLUDE_DIRECTORIES)
    find_file(header_path ${header} PATHS ${include_dirs} NO_DEFAULT_PATH NO_CACHE REQUIRED)
    file(REAL_PATH ${header_path} header_path)
    string(REGEX REPLACE "(.*)/include/.*" "\\1" prefix ${header_path})
    string(REPLACE _ - dashed ${package})
    set(patterns ${prefix}/share/licenses/${dashed}/* ${prefix}/share/doc/*${dashed}*-dev/copyright)
    file(GLOB conda_records ${prefix}/conda-meta/${package}-[0-9]*.json)
    foreach(record ${conda_records})
        file(READ ${record} json)
        string(JSON unpacked ERROR_VARIABLE ignored GET "${json}" extracted_package_dir)
        list(APPEND patterns ${unpacked}/info/licenses/*)
    endforeach()
    file(GLOB texts LIST_DIRECTORIES false ${patterns})

    # Copied now, since the package manager's cache may be cleaned before the installation.
    set(folder ${PROJECT_BINARY_DIR}/licences/${name})
    foreach(text ${texts})
        cmake_path(GET text FILENAME file_name)
        configure_file(${text} ${folder}/${file_name} COPYONLY)
    endforeach()
    if(NOT texts)
        file(READ ${header_path} opening LIMIT 4096)
        string(FIND "${opening}" "\n#" first_directive)
        string(SUBSTRING "${opening}" 0 ${first_directive} notice)
        file(WRITE ${folder}/NOTICE "${notice}")
    endif()
    install(DIRECTORY ${folder} DESTINATION ${licence_dir})
endfunction()

install(FILES LICENSE packaging/THIRD-PARTY.md DESTINATION ${licence_dir})
headroom_install_licence(CLI11 CLI11::CLI11 CLI/CLI.hpp cli11)
headroom_install_licence(fmt fmt::fmt fmt/format.h fmt)
headroom_install_licence(nlohmann_json nlohmann_json::nlohmann_json nlohmann/json.hpp nlohmann_json)

if(HEADROOM_GUI)
    headroom_install_licence(QCustomPlot QCustomPlot qcustomplot.h qcustomplot)
    # No environment provides QCustomPlot, so the installation has its own, unless it was linked statically.
    if(QCustomPlot_LIBRARY MATCHES "\\.so$")
        file(GLOB qcustomplot_files ${QCustomPlot_LIBRARY}.*)
        install(FILES ${qcustomplot_files} DESTINATION ${module_dir})
    endif()

    # A desktop's PATH seldom holds the prefix, so the entry names it, and it is known only when installing.
    set(desktop_entry ${PROJECT_BINARY_DIR}/${HEADROOM_APP_ID}.desktop)
    install(CODE "
        cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE OUTPUT_VARIABLE prefix)
        set(HEADROOM_APP_ID ${HEADROOM_APP_ID})
        configure_file([[${PROJECT_SOURCE_DIR}/packaging/headroom.desktop.in]] [[${desktop_entry}]] @ONLY)")
    install(FILES ${desktop_entry} DESTINATION share/applications)
    install(FILES resources/icons/logo.svg DESTINATION share/icons/hicolor/scalable/apps RENAME ${HEADROOM_APP_ID}.svg)
    configure_file(packaging/metainfo.xml.in ${HEADROOM_APP_ID}.metainfo.xml @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${HEADROOM_APP_ID}.metainfo.xml DESTINATION share/metainfo)
endif()
