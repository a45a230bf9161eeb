"""make_published_cases.py FOLDER SPEECH...

Writes cases like make_sequence_fixtures.py's for published models, which it downloads: 1.4 GB, and as much again in
FOLDER. SPEECH is a few short English recordings at 16 kHz. Then:

    HEADROOM_TEST_MODELS=FOLDER build/release/bin/engine_tests SequenceParityTest
"""

import sys
from pathlib import Path

import soundfile
import torch
import transformers as hf
from huggingface_hub import snapshot_download
from make_sequence_fixtures import Case, search, write_expected

ENGLISH = ["A dog runs.", "Two men are standing at the stove and preparing food, while a child looks on. " * 5]
GERMAN = ["Ein Hund rennt.", "Zwei Männer stehen am Herd und bereiten Essen zu."]
FILES = ["config.json", "preprocessor_config.json", "model.safetensors"]


def ids_of(name: str, texts: list[str]) -> list[list[int]]:
    return hf.AutoTokenizer.from_pretrained(name)(texts).input_ids


def classifier(name: str, _clips: list) -> tuple[Case, list[dict]]:
    model = hf.AutoModelForSequenceClassification.from_pretrained(name, num_labels=3)
    return Case("text-classifier", model, [torch.tensor(ids) for ids in ids_of(name, ENGLISH)], [[0], [2]]), []


def translator(name: str, _clips: list) -> tuple[Case, list[dict]]:
    sources = [torch.tensor(ids) for ids in ids_of(name, [f"translate English to German: {text}" for text in ENGLISH])]
    case = Case("text-to-text", hf.AutoModelForSeq2SeqLM.from_pretrained(name), sources, ids_of(name, GERMAN))
    return case, [{"maxTokens": 40}, {"maxTokens": 40, "beams": 4}]


def whisper(name: str, clips: list) -> tuple[Case, list[dict]]:
    model = hf.WhisperForConditionalGeneration.from_pretrained(name)
    features = hf.AutoFeatureExtractor.from_pretrained(name)(clips, sampling_rate=16_000, return_tensors="pt")
    published = model.generation_config
    prompt = [published.lang_to_id["<|en|>"], published.task_to_id["transcribe"], published.no_timestamps_token_id]
    settings = {"prompt": prompt, "suppressed": published.suppress_tokens, "maxTokens": 30}
    settings["suppressedFirst"] = published.begin_suppress_tokens
    targets = [ids_of(name, ENGLISH[:1])[0][1:]] * len(clips)
    case = Case("speech-to-text", model, [clip.T for clip in features.input_features], targets)
    return case, [settings, settings | {"beams": 3}]


def ctc(name: str, clips: list) -> tuple[Case, list[dict]]:
    """In fp64, since Transformers' own logits in fp32 lie up to 4e-3 from those."""
    extractor = hf.AutoFeatureExtractor.from_pretrained(name)
    sources = [extractor(clip, sampling_rate=16_000, return_tensors="pt").input_values.T.double() for clip in clips]
    model = hf.Wav2Vec2ForCTC.from_pretrained(name).double()
    return Case("ctc", model, sources, ids_of(name, ["YES"] * len(clips))), []


def main() -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    hf.logging.disable_progress_bar()
    hf.logging.set_verbosity_error()
    clips = [soundfile.read(file, dtype="float32")[0] for file in sys.argv[2:]]
    for name, make in {
        "google-bert/bert-base-uncased": classifier,
        "distilbert/distilgpt2": classifier,
        "google-t5/t5-small": translator,
        "openai/whisper-tiny": whisper,
        "facebook/wav2vec2-base-960h": ctc,
    }.items():
        folder = Path(sys.argv[1]) / name.split("/")[1]
        folder.mkdir(parents=True)
        snapshot = Path(snapshot_download(name, allow_patterns=FILES))
        for file in FILES:
            if (snapshot / file).exists():
                (folder / file).symlink_to(snapshot / file)
        case, settings = make(name, clips)
        published = getattr(case.model, "generation_config", None)
        searches = [search(case, **each) for each in settings]
        case.model.generation_config = published
        # The files have no classifier, so the test takes the one that was drawn here.
        head = {key: value for key, value in case.model.state_dict().items() if key.startswith(("classifier", "score"))}
        tolerance = 5e-3 if case.head == "ctc" else 5e-4
        write_expected(case, folder, {"searches": searches, "logitTolerance": tolerance}, head)


if __name__ == "__main__":
    main()
