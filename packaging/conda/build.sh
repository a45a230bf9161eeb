#!/usr/bin/env bash
# Run by rattler-build, in a copy of the checkout.
set -euo pipefail

[[ $CCACHE_DIR ]] || export CCACHE_DISABLE=1
tools/install-qcustomplot.sh "$SRC_DIR/build/qcustomplot" "$PREFIX"

# The flags are conda-forge's for GCC, one of which Clang would warn of in every file.
cmake -B build/package -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG \
    -DCMAKE_CXX_COMPILER="$HOST-clang++" -DCMAKE_LINKER_TYPE=MOLD \
    -DCMAKE_CXX_FLAGS="$CXXFLAGS --sysroot=$CONDA_BUILD_SYSROOT -Wno-ignored-optimization-argument" \
    -DCMAKE_PREFIX_PATH="$PREFIX;$SRC_DIR/build/qcustomplot" -DCMAKE_INSTALL_PREFIX="$PREFIX" -DHEADROOM_TESTS=OFF
cmake --build build/package
cmake --install build/package
