torch: [cpu] # or cuda129
clangxx: ["22.1.0"]
cxx_compiler: [gxx]
cxx_compiler_version: ["14"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.34"]
