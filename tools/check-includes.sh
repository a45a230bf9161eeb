#!/usr/bin/env bash
# check-includes.sh [FOLDER]
# Checks that the includes in a checkout keep to the layers of docs/architecture.md.
# shellcheck source=tools/prelude.sh
source "$(dirname "$0")/prelude.sh"
cd "${1:-$root}"

qt='(Q[A-Z]|Qt|q[a-z_]+\.h)'
torch='(ATen|c10|torch|caffe2)/'
linux='((sys|linux|asm|netinet|arpa)/|(unistd|fcntl|dlfcn|malloc|sched|pthread|pwd|poll|signal|spawn|termios|dirent)\.h)'

includes=$(grep --recursive --line-number --include='*.h' --include='*.cpp' -E '^\s*#\s*include' src ui app)
status=0

# forbid FILES HEADERS REASON, where FILES and HEADERS are Perl patterns for the start of a path.
forbid() {
    local line
    while IFS= read -r line; do
        echo "$line: $3"
        status=1
    done < <(grep -P "^$1[^:]*:\d+:\s*#\s*include\s*[<\"]$2" <<<"$includes")
}

forbid src/ "$qt" "src never includes Qt"
forbid '(?!src/engine/)' "$torch" "only src/engine includes libtorch"
forbid '(?!src/system/)' "$linux" "only src/system includes Linux's headers"
forbid '' '[^">]*\.\./' "includes start at src or at the top of the checkout"
forbid '' '(src|tests)/' "the product includes no test, and names its headers from inside src"
forbid src/ '(ui|app)/' "src lies below ui and app"
forbid ui/ 'app/' "ui lies below app"
forbid '(?!app/|src/engine/)' 'engine/' "only app joins the engine to the rest"
forbid '(?!src/modules/)' '(arrow|parquet|libav\w+|libswresample|modules)/' "only src/modules includes Arrow and FFmpeg"
forbid '(?!src/modules/)' 'mpi\.h' "only src/modules includes MPI"
forbid src/core/ '(?<=")(?!core/)\w+/' "src/core lies below everything else"
forbid src/system/ '(?<=")(?!core/|system/)\w+/' "src/system lies below everything but src/core"
exit "$status"
