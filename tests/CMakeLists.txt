add_custom_target(tests)

# Tests spend their time in the product, so compiling them quickly matters more than optimizing them.
add_compile_options(-O0)
# Qt Test would otherwise put this checkout's path into every object, and no other checkout could reuse them.
get_target_property(definitions Qt6::Test INTERFACE_COMPILE_DEFINITIONS)
list(FILTER definitions EXCLUDE REGEX "QT_TESTCASE_")
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions}")

set(test_headers <filesystem> <stop_token> <fmt/format.h> <nlohmann/json.hpp> <QtCore> <QTest>)

headroom_sources(support_sources support)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC headroom_base Qt6::Test Qt6::Network SndFile Zip)
headroom_precompile(test_support ${test_headers})
set_source_files_properties(support/Paths.cpp PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON
    COMPILE_DEFINITIONS "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

add_subdirectory(sanitizers)

# The suites in which threads hand work to each other. They have the label `threads`, and are all that a build with
# ThreadSanitizer holds.
set(thread_suites
    unit/BatchesTest unit/ParquetLayoutTest unit/PlantedFaultsTest unit/RunFolderTest unit/RunQueueTest
    unit/TextIndexTest unit/TokenizerTest
    engine/GuardTest engine/InferenceTest engine/InterruptionTest engine/KernelsTest engine/MaskInferenceTest
    engine/ReplicasTest engine/TextTasksTest engine/WorkerTest
    e2e/InterruptionTest e2e/QueueCommandsTest e2e/StreamingTest
    ui/ClipStateTest ui/DataEditsPageTest ui/MainWindowTest ui/QueuePageTest ui/StateTest ui/TryWorkbenchTest
    ui/WorkbenchTest)

set(suite_seconds 300)
if(HEADROOM_SANITIZE)
    set(suite_seconds 3000)
endif()

# One program a folder, since linking libtorch is slow, and one CTest test for each *Test.cpp in it.
function(headroom_tests folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK;PRECOMPILE;WITHOUT")
    headroom_sources(sources ${folder})
    set(suites ${sources})
    list(FILTER suites INCLUDE REGEX "Test\\.cpp$")
    foreach(source ${suites})
        cmake_path(GET source STEM suite)
        set(label "")
        if(${folder}/${suite} IN_LIST thread_suites)
            set(label threads)
        endif()
        if(suite IN_LIST arg_WITHOUT OR (HEADROOM_SANITIZE STREQUAL thread AND NOT label))
            list(REMOVE_ITEM sources ${source})
        else()
            add_test(NAME ${folder}/${suite} COMMAND ${folder}_tests ${suite})
            set_tests_properties(${folder}/${suite} PROPERTIES TIMEOUT ${suite_seconds} LABELS "${label}")
        endif()
    endforeach()

    add_executable(${folder}_tests ${sources})
    set_target_properties(${folder}_tests PROPERTIES AUTOMOC ON)
    target_link_libraries(${folder}_tests PRIVATE test_support ${arg_LINK})
    headroom_precompile(${folder}_tests ${test_headers} ${arg_PRECOMPILE})
    headroom_sanitize(${folder}_tests)
    add_dependencies(tests ${folder}_tests)
endfunction()

add_library(stand_in_nvml SHARED standin/Nvml.cpp)
target_include_directories(stand_in_nvml PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(stand_in_nvml SYSTEM PRIVATE ${Nvml_INCLUDE_DIR})
set_target_properties(stand_in_nvml PROPERTIES
    OUTPUT_NAME nvidia-ml SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/standin)
add_dependencies(test_support stand_in_nvml)
if(HEADROOM_SANITIZE) # like the real one, it is called through types that only agree with NVIDIA's in C's ABI
    target_compile_options(stand_in_nvml PRIVATE -fno-sanitize=all)
endif()

headroom_tests(engine LINK headroom_engine Torch PRECOMPILE <ATen/ATen.h>)

if(TARGET parquet_module AND TARGET ffmpeg_module)
    # Apart from test_support, so that only the programs that write Parquet load Arrow.
    headroom_sources(shard_sources shards)
    add_library(test_shards STATIC ${shard_sources})
    target_link_libraries(test_shards PUBLIC test_support PRIVATE Parquet Arrow)

    headroom_tests(unit LINK test_shards)
    headroom_tests(e2e LINK test_shards)
    if(HEADROOM_GUI)
        headroom_tests(ui LINK headroom_ui headroom_engine test_shards PRECOMPILE <QtWidgets> <qcustomplot.h>)
        add_dependencies(ui_tests headroom) # some hold the window to the commands
    endif()
else()
    message(WARNING "The unit and ui tests and e2e/StreamingTest need both modules, so they are left out.")
    headroom_tests(e2e WITHOUT StreamingTest)
endif()
add_dependencies(e2e_tests headroom)

add_executable(benchmark_parts benchmarks/Parts.cpp)
target_link_libraries(benchmark_parts PRIVATE headroom_engine Torch)

# A sanitizer has nothing to watch in these.
if(NOT HEADROOM_SANITIZE)
    add_dependencies(tests benchmark_parts) # so that it keeps compiling

    file(GLOB scripts CONFIGURE_DEPENDS setup/*Test.sh)
    foreach(script ${scripts})
        cmake_path(GET script STEM suite)
        add_test(NAME setup/${suite} COMMAND ${script})
        set_tests_properties(setup/${suite} PROPERTIES TIMEOUT 120)
    endforeach()
endif()

if(NOT HEADROOM_SANITIZE STREQUAL thread)
    add_subdirectory(fuzz)
endif()
add_subdirectory(standin)
