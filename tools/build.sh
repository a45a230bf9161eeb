#!/usr/bin/env bash
# build.sh TARGET...
# Installs what is missing and builds the targets in build/release, or the folder of HEADROOM_PRESET.
# Leaves standard input and output alone.
# shellcheck source=tools/prelude.sh
source "$(dirname "$0")/prelude.sh"
# shellcheck source=tools/machine.sh
source "$root/tools/machine.sh"
exec </dev/null >&2

[[ $(uname -sm) == "Linux x86_64" ]] || die "Headroom builds on Linux x86_64 only, and this is $(uname -sm)."
variant=$(torch_variant)
gui=${HEADROOM_GUI:-ON}
[[ $gui == ON || $gui == OFF ]] || die "HEADROOM_GUI must be ON or OFF, not '$gui'."

# Another activated environment must not leak into this build.
unset CXXFLAGS LDFLAGS CPATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_LIBRARY_PATH CMAKE_PREFIX_PATH
export HEADROOM_ENV=$cache/env-$variant HEADROOM_QCUSTOMPLOT=$cache/qcustomplot CCACHE_DIR=$cache/ccache

install_dependencies() {
    local torch=('libtorch=2.10.0=cpu_mkl*')
    if [[ $variant == cuda ]]; then
        torch=('libtorch=2.10.0=cuda129_mkl*' cuda-cudart-dev=12.9 cuda-crt-dev_linux-64=12.9)
        # Lets it install with no driver, as on a cluster's login node.
        export CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9}
    fi
    "$root/tools/install-environment.sh" "$HEADROOM_ENV" "$root/packaging/environment.yml" "${torch[@]}"
    [[ $gui == OFF ]] || "$root/tools/install-qcustomplot.sh" "$HEADROOM_QCUSTOMPLOT" "$HEADROOM_ENV"
}

# Starts afresh whenever the dependencies change. CMake would keep the paths it found before, and Ninja would miss
# new headers, which are dated by their package's release. ccache gives back whatever is still good.
configure() {
    local wanted
    wanted=$(
        echo "$root with $HEADROOM_ENV, window $gui"
        cat "$root/CMakePresets.json"
        [[ $gui == OFF ]] || stat --format '%n %y' "$HEADROOM_QCUSTOMPLOT/$stamp"
        stat --format '%n %y' "$HEADROOM_ENV/$stamp"
    )
    has_stamp "$build" "$wanted" && return
    say "Configuring $build for libtorch's $variant build"
    rm -rf "$build"
    cmake -S "$root" --preset "$preset" --log-level WARNING -DHEADROOM_GUI="$gui" -DHEADROOM_TESTS=ON
    ln -s "$HEADROOM_ENV" "$build/env"
    echo "$wanted" >"$build/$stamp"
}

install_dependencies
export PATH=$HEADROOM_ENV/bin:$PATH
lock "$build"
configure
# Silent when there is nothing to do.
ninja -C "$build" -j "$(parallel_jobs)" "$@" |
    sed --unbuffered -E '/^ninja: (Entering directory|no work to do)|Re-checking globbed directories/d'
