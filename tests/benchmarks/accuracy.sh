#!/usr/bin/env bash
# accuracy.sh DATA [CASE...]
# Trains on real data, and prints a row of docs/benchmarks.md for each case. DATA holds the sets that they name.
# The cases are demo, cnn-esc10 and cnn-fsdd, which run by default; b0-camvid; and these, which download a model:
# wav2vec2-fsdd, ast-esc10, t5-multi30k, whisper-an4, wav2vec2-an4 and bert-sms.
set -euo pipefail
headroom=${HEADROOM:-$(dirname "$0")/../../build/release/bin/headroom}
data=${1:?Name the folder that holds the data.}
shift
(($#)) || set -- demo cnn-esc10 cnn-fsdd
runs=$(mktemp -d)
echo "The runs are kept in $runs." >&2

esc10=(--data "$data/esc10" --name_pattern '^(?<fold>\d)-(?<group>\d+)' --eval_fold 5)
fsdd=(--data "$data/fsdd" --name_pattern '^(?<label>\d)_[a-z]+_(?<fold>\d+)' --eval_fold '0,1,2,3,4')

for name in "$@"; do
    metric=accuracy
    case $name in
    demo) options=(--data demo) ;;
    cnn-esc10) options=("${esc10[@]}") ;;
    cnn-fsdd) options=("${fsdd[@]}") ;;
    wav2vec2-fsdd) options=("${fsdd[@]}" --model facebook/wav2vec2-base-960h --preset quick) ;;
    ast-esc10) options=("${esc10[@]}" --model MIT/ast-finetuned-audioset-10-10-0.4593) ;;
    t5-multi30k) metric=bleu options=(--data "$data/multi30k" --preset quick --max_train_samples 3000) ;;
    whisper-an4) metric=wer options=(--data "$data/an4" --preset quick --source_lang en) ;;
    wav2vec2-an4) metric=wer options=(--data "$data/an4" --preset quick --model facebook/wav2vec2-base-960h) ;;
    bert-sms) metric=roc_auc options=(--data "$data/sms-spam" --preset quick) ;;
    b0-camvid) metric=mean_iou options=(--data "$data/camvid" --from_scratch true --preset quick --image_size 256) ;;
    *) echo "There is no case named $name." >&2 && exit 2 ;;
    esac
    SECONDS=0
    "$headroom" train "${options[@]}" --output_dir "$runs/$name" --json | python3 -c '
import json, sys
run = json.load(sys.stdin)
name, metric, log = sys.argv[1:]
scores = [event["metrics"][metric] for event in map(json.loads, open(log)) if event["type"] == "eval"]
form = {"bleu": "{:.1f}", "roc_auc": "{:.4f}"}.get(metric, "{:.1%}").format
cells = map(form, (scores[0], run["best"]["metrics"][metric], scores[-1]))
seconds, peak = run["seconds"], run["memory"]["peak_bytes"] / 2**20
print("|", " | ".join([name, metric, *cells]), f"| {seconds:.0f} s | {peak:,.0f} MiB |")
' "$name" "$metric" "$runs/$name/events.jsonl"
    echo "$name took $SECONDS s from launch to exit." >&2
done
