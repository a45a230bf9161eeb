# Makes the target Torch from any libtorch of 2.10 or later: conda-forge's, the makers' archive, or a PyTorch wheel's.
# It is linked directly: its own CMake package wants nvcc for a CUDA build, though nothing here compiles CUDA.
find_path(TorchCpu_INCLUDE_DIR ATen/ATen.h REQUIRED)
find_library(TorchCpu_LIBRARY torch_cpu REQUIRED)
cmake_path(GET TorchCpu_LIBRARY PARENT_PATH torch_library_dir)
find_library(C10_LIBRARY c10 PATHS ${torch_library_dir} NO_DEFAULT_PATH REQUIRED)

set(torch_version "older")
if(EXISTS ${TorchCpu_INCLUDE_DIR}/torch/headeronly/version.h)
    file(READ ${TorchCpu_INCLUDE_DIR}/torch/headeronly/version.h text)
    string(REGEX MATCH "\"([0-9]+\\.[0-9]+\\.[0-9]+)" _ "${text}")
    set(torch_version ${CMAKE_MATCH_1})
endif()
if(torch_version VERSION_LESS 2.10)
    message(FATAL_ERROR "Headroom needs libtorch 2.10 or later, but the one in ${torch_library_dir} is ${torch_version}.")
endif()

# A wheel's headers lie beside its own copy of fmt, which would hide the fmt that the rest of Headroom is built on.
set(torch_include_dir ${TorchCpu_INCLUDE_DIR})
if(EXISTS ${TorchCpu_INCLUDE_DIR}/fmt AND NOT EXISTS ${torch_library_dir}/cmake/fmt)
    set(torch_include_dir ${PROJECT_BINARY_DIR}/torch-include)
    file(MAKE_DIRECTORY ${torch_include_dir})
    foreach(folder ATen c10 caffe2 torch)
        file(CREATE_LINK ${TorchCpu_INCLUDE_DIR}/${folder} ${torch_include_dir}/${folder} SYMBOLIC)
    endforeach()
endif()

add_library(Torch INTERFACE IMPORTED)
target_include_directories(Torch INTERFACE ${torch_include_dir})
target_link_libraries(Torch INTERFACE ${TorchCpu_LIBRARY} ${C10_LIBRARY})

# Where conda-forge, NVIDIA's wheels, NVIDIA's toolkit and Triton's wheel keep CUDA's headers.
set(site_packages ${torch_library_dir}/../..)
file(GLOB wheel_include_dirs ${site_packages}/nvidia/cu[0-9]*/include ${site_packages}/nvidia/cuda_runtime/include
    ${site_packages}/nvidia/cuda_nvcc/include)
set(cuda_include_dirs ${torch_library_dir}/../targets/x86_64-linux/include ${wheel_include_dirs} $ENV{CUDA_HOME}/include
    /usr/local/cuda/include ${site_packages}/triton/backends/nvidia/include)

set(torch_kind "the CPU alone")
find_library(TorchCuda_LIBRARY torch_cuda PATHS ${torch_library_dir} NO_DEFAULT_PATH)
if(TorchCuda_LIBRARY)
    set(torch_kind "CUDA")
    # It registers its kernels when loaded, and no symbol of it is named, so the linker must be told to keep it.
    target_link_libraries(Torch INTERFACE "-Wl,--push-state,--no-as-needed" ${TorchCuda_LIBRARY} "-Wl,--pop-state")
    # Only capping VRAM needs CUDA's own headers. Without them, a run is still planned to fit its budget.
    find_path(CudaRuntime_INCLUDE_DIR cuda_runtime_api.h HINTS ${cuda_include_dirs})
    # The runtime's wheel lacks the compiler's headers, which its own include.
    find_path(CudaCrt_INCLUDE_DIR crt/host_defines.h HINTS ${CudaRuntime_INCLUDE_DIR} ${cuda_include_dirs})
    find_library(C10Cuda_LIBRARY c10_cuda PATHS ${torch_library_dir} NO_DEFAULT_PATH)
    if(CudaRuntime_INCLUDE_DIR AND CudaCrt_INCLUDE_DIR AND C10Cuda_LIBRARY)
        target_include_directories(Torch INTERFACE ${CudaRuntime_INCLUDE_DIR} ${CudaCrt_INCLUDE_DIR})
        target_link_libraries(Torch INTERFACE ${C10Cuda_LIBRARY})
        target_compile_definitions(Torch INTERFACE HEADROOM_CUDA_HEADERS)
    else()
        message(WARNING "cuda_runtime_api.h or crt/host_defines.h was not found, so vram_budget will guide the plan but "
            "not cap the run. Set CUDA_HOME to a CUDA toolkit.")
    endif()
endif()
message(STATUS "Found libtorch ${torch_version}, for ${torch_kind}: ${torch_library_dir}")
