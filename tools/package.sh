#!/usr/bin/env bash
# package.sh [RATTLER-BUILD ARGUMENTS]
# Builds and tests the conda package, and leaves it in build/conda, which is then a channel to install from.
# shellcheck source=tools/prelude.sh
source "$(dirname "$0")/prelude.sh"
# shellcheck source=tools/machine.sh
source "$root/tools/machine.sh"

channel=$root/build/conda
variant=$(torch_variant)
if [[ $variant == cuda ]]; then
    variant=cuda129
    export CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9}
fi

# The recipe names its libraries without versions, and gets those that the tests run on.
mapfile -t pins < <(sed -n 's/^ *- *\([^ #]*=[^ #]*\).*/--variant=\1/p' "$root/packaging/environment.yml")

"$root/tools/install-environment.sh" "$cache/env-package" "$root/packaging/package.yml"
lock "$channel"
mkdir -p "$channel"
CMAKE_BUILD_PARALLEL_LEVEL=$(parallel_jobs)
export CMAKE_BUILD_PARALLEL_LEVEL CCACHE_DIR=$cache/ccache PATH=$cache/env-package/bin:$PATH

# Without a build id, every build has the same folder, and so finds the last one's objects in ccache.
rattler-build build --recipe "$root/packaging/conda" --output-dir "$channel" --channel conda-forge --no-build-id \
    --variant "torch=$variant" "${pins[@]}" "$@"
