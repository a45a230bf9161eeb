# The independent references that tests/reference runs, and pyarrow for tests/benchmarks. Headroom never needs them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - pytorch=2.10.0=cpu_mkl_py312*
  - torchaudio=2.10.0
  - torchvision=0.25
  - transformers=5.17.0
  - accelerate
  - jiwer=4.0
  - peft
  - pillow
  - protobuf # with which Transformers reads SentencePiece models
  - pyarrow
  - pysoundfile
  - sacrebleu=2.6
  - sacremoses=0.0.53
  - scikit-learn
  - sentencepiece=0.2.1
  - soxr-python
