"""Writes fixtures/sequence-models: tiny seeded models of text and transcription, and what Transformers makes of them.

Each case's folder holds the model, case.json (token ids in and out), expected.safetensors (features and logits), and
gradients.safetensors under the files' names. Examples go through one at a time, so that nothing is padded.
"""

import itertools
import json
import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import torch
import transformers as hf
from make_model_fixtures import LABELS, enlarge_weights, save_gradients
from safetensors.torch import save_file

OUT = Path(__file__).parent / "fixtures" / "sequence-models"
VOCABULARY = 24
FIRST_WORD = 4  # the ids below are special
LIMIT = 20
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 24}
HALVES = {"d_model": 16, "encoder_layers": 2, "encoder_attention_heads": 2, "encoder_ffn_dim": 24}
HALVES |= {"decoder_layers": 2, "decoder_attention_heads": 4, "decoder_ffn_dim": 20, "vocab_size": VOCABULARY}


@dataclass
class Case:
    head: str
    model: hf.PreTrainedModel
    sources: list[torch.Tensor]  # ids, or features of [frames, width]
    targets: list[list[int]]  # tokens, or one class
    types: list[list[int]] = field(default_factory=list)
    smoothing: float = 0.0


def inputs_of(case: Case, index: int) -> dict:
    source = case.sources[index]
    if case.head == "ctc":
        return {"input_values": source.T}
    if source.is_floating_point():
        return {"input_features": source.T[None]}
    return {"input_ids": source[None]} | ({"token_type_ids": torch.tensor([case.types[index]])} if case.types else {})


def logits_and_loss(case: Case) -> tuple[torch.Tensor, torch.Tensor]:
    """The loss is the mean over all target tokens."""
    labels = [torch.tensor([target or [-100]]) for target in case.targets]  # an empty transcript is all padding
    outputs = [case.model(**inputs_of(case, index), labels=each) for index, each in enumerate(labels)]
    logits = torch.cat([output.logits.flatten(0, -2) for output in outputs])
    targets = torch.tensor([token for target in case.targets for token in target])
    if case.head == "ctc":
        return logits, sum(output.loss for output in outputs) / len(targets)
    return logits, torch.nn.functional.cross_entropy(logits, targets, label_smoothing=case.smoothing)


def search(case: Case, **settings) -> dict:
    """The settings, under Headroom's names, with what `generate` writes for each source."""
    config = case.model.config
    opening = [config.decoder_start_token_id, *settings.get("prompt", [])]
    if config.model_type == "m2m_100":  # Transformers would give a pad token no position
        settings["suppressed"] = [*settings.get("suppressed", []), config.pad_token_id]
    case.model.generation_config = hf.GenerationConfig(
        max_new_tokens=settings.setdefault("maxTokens", LIMIT),
        num_beams=settings.get("beams"),
        length_penalty=settings.get("lengthPenalty"),
        early_stopping=settings.get("stopEarly"),
        forced_bos_token_id=settings.get("forced", [None])[0],
        suppress_tokens=settings.get("suppressed"),
        begin_suppress_tokens=settings.get("suppressedFirst"),
        decoder_start_token_id=config.decoder_start_token_id,
        eos_token_id=config.eos_token_id,
        pad_token_id=config.pad_token_id,
    )
    # The plain method, since Whisper's own adds prompts and retries.
    outputs = [
        hf.GenerationMixin.generate(case.model, **inputs_of(case, index), decoder_input_ids=torch.tensor([opening]))
        for index in range(len(case.sources))
    ]
    return settings | {"outputs": [output[0, len(opening) :].tolist() for output in outputs]}


def telling_searches(case: Case) -> list[dict] | None:
    """Nothing, unless outputs end at different steps, one hits the limit, and every setting changes one."""
    greedy = search(case)
    lengths = {len(output) for output in greedy["outputs"]}
    if len(lengths) < 3 or LIMIT not in lengths:
        return None
    searches = [greedy]
    commonest = Counter(token for output in greedy["outputs"] for token in output).most_common(1)[0][0]
    for settings in [
        {"beams": 3},
        {"beams": 3, "lengthPenalty": 2.0},
        {"beams": 3, "lengthPenalty": 2.0, "stopEarly": True},
        {"beams": 4, "lengthPenalty": 0.0, "forced": [5]},
        {"beams": 2, "prompt": [6, 7], "suppressed": [commonest]},
        {"suppressedFirst": [greedy["outputs"][0][0]]},
        {"beams": 3, "forced": [5], "maxTokens": 4},
    ]:
        searches.append(search(case, **settings))
        if any(searches[-1]["outputs"] == earlier["outputs"] for earlier in searches[:-1]):
            return None
    return searches


def write_expected(case: Case, folder: Path, facts: dict, tensors: dict | None = None) -> None:
    """Leaves the model's weights replaced by their gradients."""
    logits, loss = logits_and_loss(case)
    tensors = (tensors or {}) | {"logits": logits.detach().float()}
    facts = {"head": case.head, "targets": case.targets, "smoothing": case.smoothing, "loss": loss.item()} | facts
    if case.sources[0].is_floating_point():
        tensors |= {f"features.{index}": source.float().contiguous() for index, source in enumerate(case.sources)}
    else:
        facts |= {"sources": [source.tolist() for source in case.sources], "types": case.types}
    if case.head == "ctc":
        frames = [int(case.model._get_feat_extract_output_lengths(len(source))) for source in case.sources]
        paths = [clip.argmax(1).tolist() for clip in logits.split(frames)]
        blank = case.model.config.pad_token_id
        facts["frames"] = frames
        facts["transcripts"] = [[token for token, _ in itertools.groupby(path) if token != blank] for path in paths]
    (folder / "case.json").write_text(json.dumps(facts, separators=(",", ":")) + "\n")
    save_file(tensors, folder / "expected.safetensors")
    save_gradients(case.model, loss, folder / "gradients.safetensors")


def words(*lengths: int) -> list[torch.Tensor]:
    return [torch.randint(FIRST_WORD, VOCABULARY, (length,)) for length in lengths]


def text_classifier(model: hf.PreTrainedModel) -> Case:
    return Case("text-classifier", model, words(7, 1, 12, 12, 30), [[0], [2], [1], [1], [2]])


def bert() -> Case:
    config = hf.BertConfig(vocab_size=VOCABULARY, max_position_embeddings=30, **SIZES, **LABELS)
    case = text_classifier(hf.BertForSequenceClassification(config))
    case.types = [[int(place > 4) for place in range(len(source))] for source in case.sources]
    return case


def gpt2() -> Case:
    sizes = {"n_embd": 16, "n_layer": 2, "n_head": 2, "n_inner": 24, "n_positions": 30, "vocab_size": VOCABULARY}
    case = text_classifier(
        hf.GPT2ForSequenceClassification(hf.GPT2Config(bos_token_id=2, eos_token_id=2, **sizes, **LABELS))
    )
    case.sources[0][-2:] = 2  # the end token, which people pad with, is here part of the text
    return case


def biogpt() -> Case:
    config = hf.BioGptConfig(vocab_size=VOCABULARY, max_position_embeddings=30, **SIZES, **LABELS)
    return text_classifier(hf.BioGptForSequenceClassification(config))


def writer(head: str, model: hf.PreTrainedModel, sources: list[torch.Tensor], smoothing: float = 0.0) -> Case:
    targets = [[*target.tolist(), model.config.eos_token_id] for target in words(1, 49, 5, 5, 0)]
    return Case(head, model, sources, targets, smoothing=smoothing)


def t5(**changes) -> Case:
    sizes = {"d_model": 16, "d_kv": 6, "num_heads": 2, "d_ff": 24, "num_layers": 2, "vocab_size": VOCABULARY}
    sizes |= {"relative_attention_num_buckets": 8, "relative_attention_max_distance": 20}
    model = hf.T5ForConditionalGeneration(hf.T5Config(decoder_start_token_id=0, **sizes | changes))
    return writer("text-to-text", model, words(9, 30, 4, 4, 1))


def t5_gated() -> Case:
    case = t5(feed_forward_proj="gated-gelu", tie_word_embeddings=False, num_decoder_layers=1)
    case.model.lm_head.weight = torch.nn.Parameter(torch.empty_like(case.model.shared.weight))
    case.smoothing = 0.1
    return case


def m2m100() -> Case:
    model = hf.M2M100ForConditionalGeneration(hf.M2M100Config(**HALVES))
    return writer("text-to-text", model, words(9, 30, 4, 4, 1), smoothing=0.2)


def whisper_config(**changes) -> hf.WhisperConfig:
    tokens = {"pad_token_id": 2, "bos_token_id": 2, "eos_token_id": 2, "decoder_start_token_id": 3}
    sizes = {"num_mel_bins": 6, "max_source_positions": 10, "max_target_positions": 50}
    return hf.WhisperConfig(begin_suppress_tokens=None, **HALVES, **tokens, **sizes, **changes)


def log_mels() -> list[torch.Tensor]:
    return list(torch.randn(5, 20, 6) + 2 * torch.randn(5, 1, 6))


def whisper() -> Case:
    return writer("speech-to-text", hf.WhisperForConditionalGeneration(whisper_config()), log_mels())


def whisper_classifier() -> Case:
    model = hf.WhisperForAudioClassification(whisper_config(classifier_proj_size=8, **LABELS))
    return Case("feature-classifier", model, log_mels(), [[0], [2], [1], [1], [2]])


def wav2vec2_ctc() -> Case:
    convolutions = {"conv_dim": [8] * 3, "conv_kernel": [10, 3, 2], "conv_stride": [5, 2, 2]}
    convolutions |= {"num_conv_pos_embeddings": 8, "num_conv_pos_embedding_groups": 4}
    model = hf.Wav2Vec2ForCTC(hf.Wav2Vec2Config(vocab_size=8, pad_token_id=7, **SIZES, **convolutions))
    clips = [torch.randn(samples, 1) for samples in (500, 333, 100, 200)]
    return Case("ctc", model, clips, [[1, 2, 2, 0, 5, 6, 3], [4], [3, 3, 1], []])


def write_case(make: Callable[[], Case]) -> None:
    for seed in itertools.count():
        torch.manual_seed(seed)
        case = make()
        computed = {name: buffer.clone() for name, buffer in case.model.named_buffers()}  # M2M100's sinusoids
        enlarge_weights(case.model.eval())
        for name, buffer in case.model.named_buffers():
            buffer.copy_(computed[name])
        if not case.head.endswith("to-text"):
            facts = {}
            break
        # Gains of either sign keep a tied output from repeating its input for ever.
        decoder = case.model.get_decoder()
        norm = decoder.final_layer_norm if hasattr(decoder, "final_layer_norm") else decoder.layer_norm
        norm.weight.data.normal_(0, 6 if getattr(case.model.config, "scale_decoder_outputs", False) else 1.5)
        published = case.model.generation_config
        facts = {"searches": telling_searches(case)}
        case.model.generation_config = published
        if facts["searches"]:
            break
    folder = OUT / make.__name__.replace("_", "-")
    case.model.save_pretrained(folder)
    (folder / "generation_config.json").unlink(missing_ok=True)
    write_expected(case, folder, facts)
    print(f"{folder.name}: seed {seed}", flush=True)


def main() -> None:
    torch.set_num_threads(1)
    hf.logging.disable_progress_bar()
    hf.logging.set_verbosity_error()
    shutil.rmtree(OUT, ignore_errors=True)
    for make in [bert, gpt2, biogpt, t5, t5_gated, m2m100, whisper, whisper_classifier, wav2vec2_ctc]:
        write_case(make)


if __name__ == "__main__":
    main()
