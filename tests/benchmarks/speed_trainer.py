"""The Hugging Face Trainer's side of speed.py. It does one job of speed_inputs.py, and prints its figures as JSON."""

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import soundfile
import soxr
import torch
import transformers as hf

STEP = 8  # examples
TIMED_STEPS = 2
RATE = 16_000
AST_FRAMES = 506  # the fewest that hold 5 s and end on a whole patch


class Clock(hf.TrainerCallback):
    def __init__(self, device: str) -> None:
        self.device = device
        self.began = 0.0
        self.steps: list[float] = []

    def on_train_begin(self, *_: object, **__: object) -> None:
        self.began = time.time()

    def on_step_end(self, *_: object, **__: object) -> None:
        if self.device != "cpu":
            torch.cuda.synchronize()
        self.steps.append(time.monotonic())


def settings(given: argparse.Namespace) -> dict:
    quiet = {"report_to": [], "disable_tqdm": True, "save_strategy": "no", "logging_strategy": "no"}
    return {"output_dir": given.scratch, "use_cpu": given.device == "cpu", "remove_unused_columns": False, **quiet}


def train(given: argparse.Namespace, model: hf.PreTrainedModel, rows: list, collate: Callable, **more: object) -> dict:
    arguments = hf.TrainingArguments(
        per_device_train_batch_size=given.batch,
        gradient_accumulation_steps=STEP // given.batch,
        max_steps=1 + TIMED_STEPS,
        learning_rate=1e-5,
        weight_decay=0.01,
        optim="adamw_torch_fused",
        **settings(given),
        **more,
    )
    clock = Clock(given.device)
    loss = hf.Trainer(model, arguments, collate, rows, callbacks=[clock]).train().training_loss
    return {"seconds": (clock.steps[-1] - clock.steps[0]) / TIMED_STEPS, "began": clock.began, "loss": loss}


def evaluate(trainer: hf.Trainer, warm_up: list, rows: list) -> dict:
    trainer.evaluate(warm_up)
    start = time.monotonic()
    metrics = trainer.evaluate(rows)
    return {"seconds": time.monotonic() - start, "loss": metrics["eval_loss"], "bleu": metrics.get("eval_bleu")}


def read_clip(file: Path) -> np.ndarray:
    samples, rate = soundfile.read(file, dtype="float32", always_2d=True)
    return soxr.resample(samples.mean(1), rate, RATE)


def classify_clips(given: argparse.Namespace, model: hf.PreTrainedModel, extract: Callable) -> dict:
    def collate(files: list[Path]) -> dict:
        labels = torch.tensor([model.config.label2id[file.parent.name] for file in files])
        return {**extract([read_clip(file) for file in files]), "labels": labels}

    return train(given, model, sorted(given.folder.glob("data/*/*.flac")), collate)


def ast(given: argparse.Namespace) -> dict:
    folder = given.folder / ("cut" if given.tuned else "model")
    extractor = hf.ASTFeatureExtractor.from_pretrained(folder)
    model = hf.ASTForAudioClassification.from_pretrained(folder)
    return classify_clips(given, model, lambda clips: extractor(clips, sampling_rate=RATE, return_tensors="pt"))


def wav2vec2(given: argparse.Namespace) -> dict:
    extractor = hf.Wav2Vec2FeatureExtractor.from_pretrained(given.folder / "model")
    model = hf.Wav2Vec2ForSequenceClassification.from_pretrained(given.folder / "model")
    return classify_clips(
        given, model, lambda clips: extractor(clips, sampling_rate=RATE, padding=True, return_tensors="pt")
    )


def biogpt(given: argparse.Namespace) -> dict:
    tokenizer = hf.AutoTokenizer.from_pretrained(given.folder / "model")
    model = hf.BioGptForSequenceClassification.from_pretrained(given.folder / "model")
    rows = [
        {**tokenizer(row["text"], return_token_type_ids=False), "labels": model.config.label2id[row["label"]]}
        for row in map(json.loads, (given.folder / "data/train.jsonl").read_text().splitlines())
    ]
    grouping = {"train_sampling_strategy": "group_by_length"} if given.tuned and given.batch > 1 else {}
    figures = train(given, model, rows, hf.DataCollatorWithPadding(tokenizer), **grouping)
    return {**figures, "tokens": [len(row["input_ids"]) for row in rows]}


def t5(given: argparse.Namespace) -> dict:
    import sacrebleu  # here, as the other jobs' launch should not wait for it

    tokenizer = hf.AutoTokenizer.from_pretrained(given.folder / "model")
    model = hf.AutoModelForSeq2SeqLM.from_pretrained(given.folder / "model")
    pairs = list(
        zip(*((given.folder / f"data/val.{side}").read_text().splitlines() for side in ("en", "de")), strict=True)
    )
    if given.tuned:
        pairs.sort(key=lambda pair: len(pair[1]))
    pad = hf.DataCollatorForSeq2Seq(tokenizer, model)

    def collate(some: list[tuple[str, str]]) -> dict:
        return pad([tokenizer(f"translate English to German: {text}", text_target=target) for text, target in some])

    def score(outputs: hf.EvalPrediction) -> dict:
        ids = np.where(outputs.predictions < 0, tokenizer.pad_token_id, outputs.predictions)
        texts = tokenizer.batch_decode(ids, skip_special_tokens=True)
        return {"bleu": sacrebleu.corpus_bleu(texts, [[target for _, target in pairs[: len(texts)]]]).score}

    arguments = hf.Seq2SeqTrainingArguments(
        per_device_eval_batch_size=given.batch,
        predict_with_generate=True,
        generation_max_length=65,  # with the start token
        generation_num_beams=1,
        **settings(given),
    )
    trainer = hf.Seq2SeqTrainer(model, arguments, collate, processing_class=tokenizer, compute_metrics=score)
    return evaluate(trainer, pairs[:STEP], pairs)


def segformer(given: argparse.Namespace) -> dict:
    from PIL import Image  # likewise

    processor = hf.SegformerImageProcessor.from_pretrained(given.folder / "model")
    model = hf.SegformerForSemanticSegmentation.from_pretrained(given.folder / "model")
    classes = model.config.num_labels
    confusion = torch.zeros(classes * classes, dtype=torch.long)

    def collate(files: list[Path]) -> dict:
        masks = [Image.open(given.folder / "data/annotations/val" / file.name) for file in files]
        return dict(processor([Image.open(file) for file in files], masks, return_tensors="pt"))

    def score(outputs: hf.EvalPrediction, compute_result: bool = True) -> dict:
        for logits, truth in zip(torch.as_tensor(outputs.predictions), torch.as_tensor(outputs.label_ids), strict=True):
            whole = torch.nn.functional.interpolate(logits[None], truth.shape, mode="bilinear")[0]
            confusion.add_(
                torch.bincount((truth * classes + whole.max(0).indices).flatten(), minlength=len(confusion)).cpu()
            )
        accuracy = (confusion.view(classes, classes).trace() / confusion.sum()).item()
        if compute_result:
            confusion.zero_()
        return {"accuracy": accuracy}

    arguments = hf.TrainingArguments(
        per_device_eval_batch_size=given.batch, batch_eval_metrics=given.tuned, **settings(given)
    )
    files = sorted(given.folder.glob("data/images/val/*.png"))
    return evaluate(hf.Trainer(model, arguments, collate, compute_metrics=score), files[:1], files)


def features(given: argparse.Namespace) -> dict:
    extractor = hf.ASTFeatureExtractor(max_length=AST_FRAMES)
    files = sorted(given.folder.glob("data/*/*.ogg"))

    def collate(batch: list[Path]) -> torch.Tensor:
        return extractor([read_clip(file) for file in batch], sampling_rate=RATE, return_tensors="pt").input_values

    collate(files[:1])
    start = time.monotonic()
    loader = torch.utils.data.DataLoader(files, STEP, collate_fn=collate, num_workers=given.threads * given.tuned)
    return {"clips": sum(map(len, loader)), "seconds": time.monotonic() - start}


JOBS = {job.__name__: job for job in (ast, wav2vec2, biogpt, t5, segformer, features)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuned", action="store_true")
    parser.add_argument("--batch", type=int, default=STEP, help="examples at once")
    parser.add_argument("--threads", type=int, required=True)
    parser.add_argument("--device", default="cpu")
    given = parser.parse_args()
    torch.set_num_threads(given.threads)
    torch.backends.cudnn.allow_tf32 = False  # fp32 on both sides
    hf.logging.set_verbosity_error()
    hf.logging.disable_progress_bar()
    with tempfile.TemporaryDirectory() as given.scratch:
        figures = JOBS[given.job](given)
    if given.device != "cpu":
        figures["vram"] = torch.cuda.max_memory_reserved()
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
