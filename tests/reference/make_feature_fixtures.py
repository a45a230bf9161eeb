"""Writes fixtures/features: what Transformers and torchaudio make of a synthesized clip, for FeaturesTest."""

from pathlib import Path

import numpy as np
import torch
import torchaudio
from safetensors.numpy import save_file
from transformers import ASTFeatureExtractor, Wav2Vec2FeatureExtractor, WhisperFeatureExtractor

RATE = 16_000
MAX_SAMPLES = 7_920  # 48 of Kaldi's frames
WINDOW = 400
LENGTHS = {"long": 9_000, "short": 4_000, "tiny": 250}


def voice():
    """A gliding vowel over noise, with an offset and a gap of digital silence."""
    time = np.arange(max(LENGTHS.values())) / RATE
    phase = 2 * np.pi * (110 * time + 90 * time**2)
    vowel = sum(np.sin(harmonic * phase) / harmonic**1.5 for harmonic in range(1, 30))
    noise = np.random.default_rng(0).normal(size=time.size)
    samples = 0.2 * vowel * (0.6 + 0.4 * np.cos(25 * time)) + 0.004 * noise + 0.01
    samples[2_000:3_000] = 0
    return samples.astype(np.float32)


def padded(samples, length):
    return np.pad(samples, (0, max(0, length - samples.size)))


def wav2vec2(samples):
    values = Wav2Vec2FeatureExtractor()(samples, sampling_rate=RATE).input_values[0]
    return padded(values, WINDOW)[:, None]


def ast(samples):
    # torchaudio refuses a clip shorter than a window.
    return ASTFeatureExtractor(max_length=48)(padded(samples, WINDOW), sampling_rate=RATE).input_values[0]


def log_mel(samples, **settings):
    power = torchaudio.transforms.MelSpectrogram(**settings)(torch.from_numpy(padded(samples, MAX_SAMPLES)))
    return ((torch.log(power + 1e-6) + 4.5) / 3.5).T.numpy()


def whisper(samples, bins):
    # The whole hops within MAX_SAMPLES, since Whisper's length is a number of frames.
    extractor = WhisperFeatureExtractor(feature_size=bins)
    return extractor(samples, sampling_rate=RATE, max_length=7_840).input_features[0].T


RECIPES = {
    "wav2vec2": wav2vec2,
    "ast": ast,
    "logmel": lambda samples: log_mel(samples, sample_rate=RATE, n_fft=512, hop_length=160, n_mels=64),
    "band": lambda samples: log_mel(
        samples, sample_rate=22_050, n_fft=706, hop_length=220, n_mels=40, f_min=150, f_max=6_000
    ),
    "whisper": lambda samples: whisper(samples, 80),
    "whisper128": lambda samples: whisper(samples, 128),
}


def main():
    samples = voice()
    tensors = {"samples": samples}
    for recipe, extract in RECIPES.items():
        for name, length in LENGTHS.items():
            tensors[f"{recipe}.{name}"] = np.ascontiguousarray(extract(samples[: min(length, MAX_SAMPLES)]), np.float32)
    folder = Path(__file__).parent / "fixtures" / "features"
    folder.mkdir(parents=True, exist_ok=True)
    save_file(tensors, folder / "features.safetensors")


if __name__ == "__main__":
    main()
