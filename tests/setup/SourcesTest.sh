#!/usr/bin/env bash
# What docs/safety.md promises by the absence of code: with no call to start a program or follow a link, no file can
# lead to one.
# shellcheck source=tests/setup/harness.sh
source "$(dirname "$0")/harness.sh"

# users PATTERN: the product's sources that match, on one line.
users() {
    (cd "$project" && grep --recursive --files-with-matches --include='*.h' --include='*.cpp' -E "$1" src ui app |
        sort | awk '{ printf "%s%s", (NR > 1 ? " " : ""), $0 }') || true
}

test_nothing_starts_a_program() {
    same "$(users '\b(system|popen|exec[lv]p?e?|posix_spawnp?|v?fork)\(|QProcess')" ""
}

test_only_headrooms_modules_and_the_driver_are_loaded() {
    same "$(users 'dlopen\(|QLibrary|QPluginLoader|(jit|torch)::(load|pickle_load)')" \
        "src/system/Module.cpp src/system/Nvml.cpp"
}

test_only_the_hub_code_has_the_network_and_the_token() {
    same "$(users '<curl/|QNetwork|Q(Tcp|Udp|Ssl)Socket')" "src/hub/Http.cpp"
    same "$(users '"HF_TOKEN"|tokenInUse|[sS]ettings\.token')" \
        "src/hub/HubConnection.cpp src/hub/HubSettings.cpp src/system/Secrets.cpp src/system/Secrets.h"
}

test_the_window_follows_no_link() {
    same "$(users 'setOpenExternalLinks|linkActivated|QTextBrowser|setHtml|setMarkdown|Qt::(Rich|Markdown)Text')" ""
    # The one place that makes a label sets it to plain text, and the one thing opened is the folder of an export.
    same "$(users 'new QLabel')" "ui/widgets/Labels.cpp"
    same "$(users 'setTextFormat\(Qt::PlainText')" "ui/widgets/Labels.cpp"
    same "$(users 'openUrl')" "ui/pages/results/ExportBanner.cpp"
}

run_tests
