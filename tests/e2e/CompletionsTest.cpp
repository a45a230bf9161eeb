#include "core/OptionTable.h"
#include "tests/e2e/Program.h"
#include "tests/support/ExpectText.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <QRegularExpression>
#include <QStandardPaths>

namespace headroom {
namespace {

// Each types its arguments into the real shell, a line each and then Tab, and prints every line's last word as <WORD>.
constexpr const char* BashTypist = R"sh(
    { echo 'source ../bash; headroom() { echo "<${!#}>"; }'; printf 'headroom %s\t\n' "$@"; } |
        HISTFILE= INPUTRC=/dev/null bash --norc -i 2>/dev/null)sh";
constexpr const char* ZshTypist = R"sh(
    zmodload zsh/zpty
    zpty shell zsh -f -i
    zpty -w shell 'fpath=(.. $fpath); autoload compinit; compinit -uD; headroom() { echo "\x3c$@[-1]>" }'
    for line; do
        zpty -w shell "headroom $line"$'\t'
        zpty -r shell shown '*<*>*'
        print -r -- $shown
    done)sh";
constexpr const char* FishTypist = R"sh(
    source ../fish
    function headroom; end
    for line in $argv
        set offers (complete --do-complete "headroom $line" | string replace --regex '\t.*' '')
        test (count $offers) = 1; or set offers (string split ' ' -- $line)[-1]
        echo "<$offers>"
    end)sh";

} // namespace

class CompletionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tabCompletes_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QStringList>("arguments");
        QTest::newRow("bash") << "bash" << QStringList{"-c", BashTypist, "bash"};
        QTest::newRow("zsh") << "_headroom" << QStringList{"-fc", ZshTypist, "zsh"};
        QTest::newRow("fish") << "fish" << QStringList{"--no-config", "-c", FishTypist, "--"};
    }

    void tabCompletes()
    {
        QFETCH(const QString, script);
        QFETCH(QStringList, arguments);
        const char* shell = QTest::currentDataTag();
        if (QStandardPaths::findExecutable(shell).isEmpty()) {
            QSKIP("That shell is not installed");
        }
        const test::ScratchFolder scratch;
        const test::Outcome printed = test::Program(scratch.path(), {"completions", shell}).finish();
        EXPECT_EXIT(printed, 0);
        scratch.write(script.toStdString(), printed.out);
        scratch.write("folder/birds.csv", "");

        const std::vector<std::pair<QString, QString>> lines{
            {"cross", "crossvalidate"},
            {"bi", "birds.csv"},
            {"--vers", "--version"},
            {"queue ret", "retry"},
            {"queue bi", "bi"},
            {"queue remove --al", "--all"},
            {"queue add --memory_b", "--memory_budget"},
            {"completions z", "zsh"},
            {"train bi", "birds.csv"},
            {"train --data bi", "birds.csv"},
            {"train --data=bi", "--data=birds.csv"},
            {"train --seed bi", "bi"},
            {"train --seed 1 --lr_scheduler_type li", "linear"},
            {"train --lr_scheduler_type=li", "--lr_scheduler_type=linear"},
            {"export run --overw", "--overwrite"},
            {"export run --memory_b", "--memory_b"},
            {"doctor bi", "bi"},
        };
        QStringList expected;
        for (const auto& [typed, completed] : lines) {
            arguments << typed;
            expected << completed;
        }
        QProcess typist;
        typist.setWorkingDirectory((scratch / "folder").c_str());
        // An interactive shell would reach for the terminal, and stop a test run that is in its background.
        typist.setUnixProcessParameters(QProcess::UnixProcessFlag::CreateNewSession);
        typist.start(shell, arguments);
        QVERIFY(typist.waitForFinished(60'000));
        QStringList found;
        // zsh ends a flag that takes a value with "=".
        for (const auto& match : QRegularExpression("<([^>]*?)=?>").globalMatch(typist.readAllStandardOutput())) {
            found << match.captured(1);
        }
        QCOMPARE(found, expected);
    }

    void everyOptionOfTheTableIsOffered()
    {
        const test::ScratchFolder scratch;
        const std::string script = test::Program(scratch.path(), {"completions", "fish"}).finish().out;
        for (const OptionSpec& spec : optionTable()) {
            EXPECT_TEXT(script, fmt::format("'train *'\" -l {} ", spec.name));
        }
    }

    void anotherShellIsRefused()
    {
        const test::ScratchFolder scratch;
        const test::Outcome refused = test::Program(scratch.path(), {"completions", "tcsh"}).finish();
        EXPECT_EXIT(refused, 2);
        EXPECT_TEXT(refused.err, "one of bash, zsh, fish, not tcsh");
    }
};

HEADROOM_TEST(CompletionsTest)

} // namespace headroom

#include "CompletionsTest.moc"
