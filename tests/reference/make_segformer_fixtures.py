"""Writes fixtures/segformer: what Transformers computes with a tiny seeded SegFormer, and with one of b0's size.

data/ has six training pairs at the tiny model's own size, and validation pairs at other sizes. model/ is the tiny
model, with arguments.json for the Trainer. b0 is too large to keep, so its weights are drawn from a seed, here and in
the test alike, and only a sample of each gradient is kept.
"""

import copy
import json
import shutil
import tempfile
from pathlib import Path

import numpy as np
import torch
import transformers as hf
from make_model_fixtures import arguments, enlarge_weights, save_gradients
from PIL import Image
from safetensors.torch import load_file, save_file
from sklearn.metrics import accuracy_score, jaccard_score

OUT = Path(__file__).parent / "fixtures" / "segformer"
CLASSES = ["field", "road", "roof", "pond", "never"]
LABELS = {"id2label": dict(enumerate(CLASSES)), "label2id": {name: id for id, name in enumerate(CLASSES)}}
CALM = {"drop_path_rate": 0.0, "classifier_dropout_prob": 0.0}
SIZE = (54, 42)  # no stride divides it
Pair = tuple[Image.Image, np.ndarray]


def write_pairs(split: str, sizes: list[tuple[int, int]], random: np.random.Generator) -> list[Pair]:
    """Blocks of four classes and of ignored pixels, each in a noisy colour."""
    colours = np.zeros((256, 3))
    colours[:4] = [(60, 160, 60), (120, 120, 120), (190, 70, 50), (50, 90, 190)]
    pairs = []
    for index, size in enumerate(sizes):
        blocks = random.choice(np.array([0, 1, 2, 3, 255], np.uint8), (3, 4))
        mask = np.array(Image.fromarray(blocks).resize(size, Image.NEAREST))
        image = Image.fromarray((colours[mask] + 20 * random.integers(0, 3, (*mask.shape, 1))).astype(np.uint8))
        for folder, picture in (("images", image), ("annotations", Image.fromarray(mask))):
            (OUT / "data" / folder / split).mkdir(parents=True, exist_ok=True)
            picture.save(OUT / "data" / folder / split / f"{split}{index}.png")
        pairs.append((image, mask))
    return pairs


def batch_of(processor: hf.SegformerImageProcessorPil, pairs: list[Pair]) -> dict:
    pixels = processor(images=[image for image, _ in pairs], return_tensors="pt").pixel_values
    return {"pixel_values": pixels, "labels": torch.tensor(np.stack([mask for _, mask in pairs])).long()}


def trainer_losses(model: hf.PreTrainedModel, processor: hf.SegformerImageProcessorPil, pairs: list[Pair]) -> list:
    given = arguments(lr_scheduler_type="linear", weight_decay=0.0)
    (OUT / "model" / "arguments.json").write_text(json.dumps(given | {"augment": False}, indent=2) + "\n")
    with tempfile.TemporaryDirectory() as folder:
        quiet = {"remove_unused_columns": False, "disable_tqdm": True, "dataloader_pin_memory": False}
        settings = hf.TrainingArguments(folder, train_sampling_strategy="sequential", **quiet, **given)
        trainer = hf.Trainer(copy.deepcopy(model), settings, lambda batch: batch_of(processor, batch), pairs)
        trainer.remove_callback(hf.PrinterCallback)
        trainer.train()
    return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]


def evaluation(model: hf.PreTrainedModel, processor: hf.SegformerImageProcessorPil, pairs: list[Pair]) -> dict:
    """Each image's mask at its own size, and the scores of them all by scikit-learn."""
    results, truths, predictions, loss = {}, [], [], 0
    for index, (_, truth) in enumerate(pairs):
        outputs = model(**batch_of(processor, [pairs[index]]))
        mask = processor.post_process_semantic_segmentation(outputs, target_sizes=[truth.shape])[0]
        results[f"mask.{index}"] = mask.float()
        truths.append(truth[truth != 255])
        predictions.append(mask.numpy()[truth != 255])
        loss += outputs.loss.item() * len(truths[-1])
    whole = np.concatenate(truths), np.concatenate(predictions)
    own = [jaccard_score(*pair, average="macro") for pair in zip(truths, predictions, strict=True)]
    scores = {"mean_iou": jaccard_score(*whole, average="macro"), "mean_iou_per_image": np.mean(own)}
    scores |= {"accuracy": accuracy_score(*whole), "loss": loss / len(whole[0])}
    return results | {name: torch.tensor(float(value)) for name, value in scores.items()}


def write_tiny(train: list[Pair], validation: list[Pair]) -> None:
    sizes = {"hidden_sizes": [4, 8, 12, 16], "num_attention_heads": [1, 2, 3, 2], "depths": [1, 2, 1, 1]}
    config = hf.SegformerConfig(decoder_hidden_size=12, mlp_ratios=[2, 3, 2, 2], **sizes, **CALM, **LABELS)
    model = hf.SegformerForSemanticSegmentation(config)
    enlarge_weights(model)
    processor = hf.SegformerImageProcessorPil(size={"width": SIZE[0], "height": SIZE[1]}, image_mean=[0.4, 0.5, 0.6])
    model.save_pretrained(OUT / "model")
    processor.save_pretrained(OUT / "model")
    model.segformer.save_pretrained(OUT / "encoder")

    with torch.no_grad():
        expected = {"logits": model.eval()(**batch_of(processor, train)).logits}
        expected |= evaluation(model, processor, validation)
    expected["losses"] = torch.tensor(trainer_losses(model, processor, train))
    loss = model.train()(**batch_of(processor, train)).loss
    expected["training_loss"] = loss.detach()
    save_file({name: value.contiguous() for name, value in expected.items()}, OUT / "expected.safetensors")
    save_gradients(model, loss, OUT / "gradients.safetensors")


def drawn(tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """As SegFormerParityTest draws them: in the order of their names in files."""
    generator = torch.Generator().manual_seed(0)
    for name, tensor in sorted(tensors.items()):
        if tensor.dim() > 1:
            bound = (3 / tensor[0].numel()) ** 0.5
            tensor.uniform_(-bound, bound, generator=generator)
        elif tensor.dim() == 1:
            low = 0.75 if name.endswith(("weight", "running_var")) else -0.25
            tensor.uniform_(low, low + 0.5, generator=generator)
    return tensors


def write_b0(train: list[Pair]) -> None:
    size = (160, 128)
    processor = hf.SegformerImageProcessorPil(size={"width": size[0], "height": size[1]})
    batch = batch_of(processor, train[:2])
    with tempfile.TemporaryDirectory() as name:
        file = Path(name) / "model.safetensors"
        hf.SegformerForSemanticSegmentation(hf.SegformerConfig(num_labels=100, **CALM)).save_pretrained(name)
        tensors = {key: tensor.clone() for key, tensor in load_file(file).items()}
        save_file(drawn(tensors), file, {"format": "pt"})
        model = hf.AutoModelForSemanticSegmentation.from_pretrained(name).double()  # in fp32, its own gradients err
        batch["pixel_values"] = batch["pixel_values"].double()
        with torch.no_grad():
            expected = {"logits": model.eval()(**batch).logits[:, ::7, ::3, ::3]}
        loss = model.train()(**batch).loss
        expected["training_loss"] = loss.detach()
        save_gradients(model, loss, Path(name) / "gradients")
        for key, gradient in load_file(Path(name) / "gradients").items():
            expected[key] = gradient.flatten()[:: 1 + gradient.numel() // 48]
    save_file({key: value.float().contiguous() for key, value in expected.items()}, OUT / "b0.safetensors")


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    hf.logging.disable_progress_bar()
    shutil.rmtree(OUT, ignore_errors=True)
    random = np.random.default_rng(0)
    train = write_pairs("train", [SIZE] * 6, random)
    validation = write_pairs("val", [SIZE, (75, 61), (33, 90), (12, 9)], random)
    (OUT / "data" / "classes.txt").write_text("\n".join(CLASSES) + "\n")
    write_tiny(train, validation)
    write_b0(train)


if __name__ == "__main__":
    main()
