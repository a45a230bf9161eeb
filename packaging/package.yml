# What tools/package.sh builds the conda package with.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build=0.63
