"""Writes the data and the models that both sides of speed.py are given: `speed_inputs.py DATA FOLDER JOB...`."""

import json
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import soundfile
import torch
import transformers as hf
from pictures import write_pairs
from speed_trainer import AST_FRAMES, STEP

AST_ROWS = 12  # of patches
SIDE = 1024  # pixels


def spread[Item](items: Sequence[Item], length: Callable[[Item], float]) -> list[Item]:
    """A step's worth, whose lengths are spread as those of them all, in their own order."""
    ranked = sorted(range(len(items)), key=lambda index: length(items[index]))
    return [items[index] for index in sorted(ranked[(2 * at + 1) * len(items) // (2 * STEP)] for at in range(STEP))]


def classes(names: Sequence[str]) -> dict:
    return {"id2label": dict(enumerate(names)), "label2id": {name: label for label, name in enumerate(names)}}


def write_clips(clips: dict[Path, str], seconds: float, folder: Path) -> list[str]:
    for clip, label in clips.items():
        samples, rate = soundfile.read(clip)
        (folder / label).mkdir(parents=True, exist_ok=True)
        soundfile.write(folder / label / f"{clip.stem}.flac", samples[: int(seconds * rate)], rate)
    return sorted(set(clips.values()))


def ast(data: Path, folder: Path) -> None:
    clips = sorted(data.glob("esc10/*/*.ogg"))[::50]
    names = write_clips({clip: clip.parent.name for clip in clips}, 5, folder / "data")
    model = hf.ASTForAudioClassification(hf.ASTConfig(**classes(names)))
    embeddings = model.audio_spectrogram_transformer.embeddings
    for table in (embeddings.cls_token, embeddings.distillation_token, embeddings.position_embeddings):
        table.data.normal_(0, 0.02)  # they start at zero, where a layer norm's gradient is enormous
    model.save_pretrained(folder / "model")
    hf.ASTFeatureExtractor().save_pretrained(folder / "model")

    # The same, cut to the clips' length for the tuned Trainer, which would otherwise make its positions afresh.
    tokens, patches = embeddings.position_embeddings.data.tensor_split([2], 1)
    columns = (AST_FRAMES - model.config.patch_size) // model.config.time_stride + 1
    kept = patches.unflatten(1, (AST_ROWS, -1))[:, :, :columns].flatten(1, 2)
    embeddings.position_embeddings.data = torch.cat([tokens, kept], 1)
    model.config.max_length = AST_FRAMES
    model.save_pretrained(folder / "cut")
    hf.ASTFeatureExtractor(max_length=AST_FRAMES).save_pretrained(folder / "cut")


def wav2vec2(data: Path, folder: Path) -> None:
    clips = spread(sorted(data.glob("fleurs/*.ogg")), lambda clip: soundfile.info(clip).duration)
    names = write_clips({clip: clip.name.split("-")[1] for clip in clips}, 10, folder / "data")
    # With layer drop, the two sides would skip different numbers of layers.
    published = "facebook/wav2vec2-base-960h"
    model = hf.Wav2Vec2ForSequenceClassification.from_pretrained(published, layerdrop=0.0, **classes(names))
    model.wav2vec2.masked_spec_embed.data.uniform_()  # which the published weights lack
    model.save_pretrained(folder / "model")
    hf.Wav2Vec2FeatureExtractor.from_pretrained(published).save_pretrained(folder / "model")


def biogpt(data: Path, folder: Path) -> None:
    records = json.loads(next(data.glob("pubmedqa/*.json")).read_text()).values()
    rows = [
        {"text": " ".join([record["QUESTION"], *record["CONTEXTS"]]), "label": record["final_decision"]}
        for record in records
        if record["final_decision"] != "maybe"
    ]
    (folder / "data").mkdir(parents=True)
    lines = [json.dumps(row) + "\n" for row in spread(rows, lambda row: len(row["text"]))]
    (folder / "data/train.jsonl").write_text("".join(lines))
    tokenizer = hf.AutoTokenizer.from_pretrained("google-bert/bert-base-uncased")
    tokenizer.save_pretrained(folder / "model")
    config = hf.BioGptConfig(pad_token_id=tokenizer.pad_token_id, use_cache=False, **classes(["no", "yes"]))
    hf.BioGptForSequenceClassification(config).save_pretrained(folder / "model")


def t5(data: Path, folder: Path, rows: int = 2 * STEP) -> None:
    (folder / "data").mkdir(parents=True)
    for name in ("val.en", "val.de"):
        lines = (data / "multi30k" / name).read_text().splitlines(keepends=True)
        (folder / "data" / name).write_text("".join(lines[:rows]))
    for kind in (hf.AutoModelForSeq2SeqLM, hf.AutoTokenizer):
        kind.from_pretrained("google-t5/t5-small").save_pretrained(folder / "model")


def segformer(_: Path, folder: Path) -> None:
    write_pairs(folder / "data", (SIDE, SIDE), 100, {"val": STEP})
    config = hf.SegformerConfig(**classes([f"class {label}" for label in range(100)]))
    model = hf.SegformerForSemanticSegmentation(config)
    model.decode_head.classifier.weight.data *= 300  # or the loss would be that of even odds, whatever went wrong
    model.save_pretrained(folder / "model")
    hf.SegformerImageProcessor(size={"height": SIDE, "width": SIDE}).save_pretrained(folder / "model")


def features(data: Path, folder: Path) -> None:
    shutil.copytree(data / "esc10", folder / "data")


WRITERS = {
    "ast": ast,
    "wav2vec2": wav2vec2,
    "biogpt": biogpt,
    "t5": t5,
    "t5-long": lambda data, folder: t5(data, folder, 128),
    "segformer": segformer,
    "features": features,
}

if __name__ == "__main__":
    hf.logging.set_verbosity_error()
    hf.logging.disable_progress_bar()
    for job in sys.argv[3:]:
        hf.set_seed(0)
        WRITERS[job](Path(sys.argv[1]), Path(sys.argv[2]) / job)
