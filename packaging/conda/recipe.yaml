# The conda package, for rattler-build. tools/package.sh builds it with the versions that environment.yml pins.
context:
  version: 0.1.0

package:
  name: headroom
  version: ${{ version }}

source:
  path: ../..

build:
  number: 0
  string: ${{ torch }}_h${{ hash }}_0
  script:
    file: build.sh
    env:
      CCACHE_DIR: ${{ env.get("CCACHE_DIR", default="") }}
      CMAKE_BUILD_PARALLEL_LEVEL: ${{ env.get("CMAKE_BUILD_PARALLEL_LEVEL", default="") }}
      HEADROOM_QCUSTOMPLOT_URL: ${{ env.get("HEADROOM_QCUSTOMPLOT_URL", default="") }}
      HEADROOM_QCUSTOMPLOT_SHA256: ${{ env.get("HEADROOM_QCUSTOMPLOT_SHA256", default="") }}

requirements:
  build:
    - ${{ compiler("cxx") }} # the C++ library and conda-forge's flags
    - ${{ stdlib("c") }}
    - clangxx_impl_linux-64 ${{ clangxx }}.* # clangxx itself would put this environment's headers before the host's
    - ccache
    - cmake
    - mold
    - ninja
    - pkg-config
  host:
    - libtorch ==2.10.0 ${{ torch }}_mkl*
    - if: torch != "cpu"
      then:
        - cuda-cudart-dev 12.9.*
        - cuda-crt-dev_linux-64 12.9.*
    - qt6-main
    - qt6-multimedia
    - libgl-devel
    - libsndfile
    - soxr
    - ffmpeg
    - libpng
    - libjpeg-turbo
    - libarrow
    - libparquet
    - fftw
    - libzip
    - xxhash
    - libcurl
    - openssl
    - pcre2
    - icu
    - libsentencepiece
    - nlohmann_json
    - cli11
    - fmt
    - mpich
  run:
    - libtorch * ${{ torch }}_mkl*
  # Only a job of several ranks loads MPI, so it is for the user to add.
  ignore_run_exports:
    from_package:
      - mpich
  run_constraints:
    - ${{ pin_compatible("mpich", lower_bound="x.x", upper_bound="x") }}

tests:
  - package_contents:
      bin:
        - headroom
      files:
        - lib/headroom/ffmpeg.so
        - lib/headroom/mpi.so
        - lib/headroom/parquet.so
        - share/applications/*.desktop
        - share/bash-completion/completions/headroom
        - share/licenses/headroom/QCustomPlot/*
  - script:
      - export XDG_CACHE_HOME=$PWD/cache XDG_CONFIG_HOME=$PWD/config XDG_DATA_HOME=$PWD/data
      - test "$(headroom --version)" = "headroom ${{ version }}"
      - headroom train --data demo --device cpu --max_steps 10 --output_dir run
      - headroom export run --to model
      # The window takes SIGTERM as a request to close, and then exits with 0.
      - QT_QPA_PLATFORM=offscreen timeout --preserve-status 20 headroom run

about:
  summary: A desktop workbench for fine-tuning audio, speech, text and segmentation models
  license: GPL-3.0-or-later
  license_file: LICENSE
