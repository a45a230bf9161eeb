"""Trains a tiny model of each family of text and speech, and checks its export: `check_text_exports.py HEADROOM DATA`.

DATA holds an4, multi30k, sms-spam and tatoeba. Transformers makes the models, with the tiny tokenizers of fixtures/.
Each is trained whole, with LoRA, and from its config alone, and check_export.py then holds the export to Transformers.
"""

import contextlib
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import check_export
import torch
import transformers as hf

FIXTURES = Path(__file__).parent / "fixtures"
TEXTS = ["A man is riding a bike.", "Free entry! Call 0800 now", "Zwei Hunde spielen im Schnee, und es schneit. " * 9]
# The network, the tokenizer and the data.
CASES = {
    "bert": ("bert", "bert", "sms"),
    "gpt2": ("gpt2", "gpt2", "sms"),
    "biogpt": ("biogpt", "biogpt", "sms"),
    "t5": ("t5", "t5", "multi30k"),
    "t5-gated": ("t5-gated", "t5-json", "multi30k"),
    "m2m100": ("m2m100", "m2m100", "multi30k"),
    "nllb": ("m2m100", "nllb", "tatoeba"),
    "whisper": ("whisper", "whisper", "an4"),
    "wav2vec2": ("wav2vec2-ctc", "ctc-upper", "an4"),
}


def write_model(name: str, folder: Path) -> None:
    network, vocabulary, _ = CASES[name]
    shutil.copytree(FIXTURES / "tokenizers" / vocabulary, folder)
    tokenizer = hf.AutoTokenizer.from_pretrained(folder)
    saved = json.loads((FIXTURES / "sequence-models" / network / "config.json").read_text())
    changes = {"vocab_size": max(len(tokenizer), 600), "n_positions": 128, "max_position_embeddings": 128}
    changes |= {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id, "init_std": 0.2}
    if name == "wav2vec2":
        changes |= {"vocab_size": len(tokenizer), "conv_kernel": [40, 4, 4], "conv_stride": [20, 4, 4]}
    elif name == "whisper":
        start = tokenizer.convert_tokens_to_ids("<|startoftranscript|>")
        changes |= {"decoder_start_token_id": start, "max_source_positions": 400, "num_mel_bins": 80}
    torch.manual_seed(0)
    model = getattr(hf, saved["architectures"][0])(hf.AutoConfig.for_model(**saved | changes))
    if name == "whisper":
        token = tokenizer.convert_tokens_to_ids
        model.generation_config = hf.GenerationConfig(
            is_multilingual=True,
            lang_to_id={language: token(language) for language in ("<|en|>", "<|de|>", "<|hi|>")},
            task_to_id={task: token(f"<|{task}|>") for task in ("transcribe", "translate")},
            no_timestamps_token_id=token("<|notimestamps|>"),
            suppress_tokens=[token("<|0.00|>"), token("<|1.00|>"), *range(len(tokenizer), 600)],
        )
        hf.WhisperFeatureExtractor(chunk_length=8).save_pretrained(folder)
    model.save_pretrained(folder)


def main(headroom: str, data: Path) -> int:
    hf.logging.set_verbosity_error()
    hf.logging.disable_progress_bar()
    clips = [str(clip) for clip in sorted((data / "an4/test").glob("*.flac"))[:3]]
    sources = {
        "sms": ["--data", data / "sms-spam", "--max_length", 64],
        "multi30k": ["--data", data / "multi30k", "--max_length", 64],
        "tatoeba": ["--data", data / "tatoeba", "--source_lang", "eng_Latn", "--target_lang", "hin_Deva"],
        "an4": ["--data", data / "an4"],
    }
    ways = {"full": [], "lora": ["--method", "lora", "--num_beams", 3], "bytes": ["--from_scratch", "true"]}
    failures = 0
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name, (_, _, source) in CASES.items():
            write_model(name, Path(name))
            Path(f"{name}-config").mkdir()
            for file in Path(name).glob("*config.json"):
                if file.name in ("config.json", "preprocessor_config.json"):
                    shutil.copy(file, f"{name}-config")
            for way, options in ways.items():
                run, export = f"run-{name}-{way}", Path(f"{name}-{way}")
                words = ["train", "--model", f"{name}-config" if way == "bytes" else name, *sources[source], *options]
                words += ["--max_steps", 60, "--batch_size", 4, "--learning_rate", 3e-3, "--max_eval_samples", 4]
                words += ["--threads", 1]
                for command in ([*words, "--output_dir", run], ["export", run, "--checkpoint", "last", "--to", export]):
                    subprocess.run([headroom, *map(str, command)], check=True, capture_output=True)
                failures += check_export.main(headroom, export, clips if source == "an4" else TEXTS)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]).resolve()))
