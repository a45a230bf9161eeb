# shellcheck shell=bash disable=SC2034
# Every script here starts by sourcing this: where things live, and how to report, wait and download.
set -euo pipefail
shopt -s inherit_errexit

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
preset=${HEADROOM_PRESET:-release}
build=$root/build/$preset
cache=$(realpath --canonicalize-missing --no-symlinks "${HEADROOM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/headroom}")
# Written last into an installed or configured folder, to say that it is whole and what it was made from.
stamp=.headroom-stamp

say() {
    printf '%s\n' "$*" >&2
}

die() {
    say "Error: $*"
    exit 1
}

# has_stamp FOLDER TEXT
has_stamp() {
    [[ -f $1/$stamp && $(<"$1/$stamp") == "$2" ]]
}

# lock FOLDER: waits until no other script is working on FOLDER, and keeps them out until this one ends.
lock() {
    local descriptor
    mkdir -p "$(dirname "$1")"
    exec {descriptor}>"$1.lock"
    if ! flock --nonblock "$descriptor"; then
        say "Waiting for another ./run to finish with $1"
        flock "$descriptor"
    fi
}

# download URL FILE
download() {
    if command -v curl >/dev/null; then
        curl --fail --silent --show-error --location --retry 3 --output "$2" "$1"
    elif command -v wget >/dev/null; then
        wget --no-verbose --tries 4 --output-document "$2" "$1"
    else
        die "Downloading $1 needs curl or wget, and neither is installed."
    fi || die "Cannot download $1."
}

# download_checked URL FILE SHA256: FILE appears only if it has that checksum.
download_checked() {
    local found
    download "$1" "$2.part"
    found=$(sha256sum <"$2.part" | cut -d ' ' -f 1)
    if [[ $found != "$3" ]]; then
        rm "$2.part"
        die "$1 has the wrong SHA-256 checksum: expected $3, found $found. It was not used."
    fi
    mv "$2.part" "$2"
}
