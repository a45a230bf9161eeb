#include "tests/e2e/Program.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <QRegularExpression>

namespace headroom {
namespace {

QDir checkout()
{
    return {test::sourceFolder()};
}

QStringList filesIn(const QString& folder, const QString& pattern)
{
    QStringList files;
    for (const QString& name : QDir(checkout().filePath(folder)).entryList({pattern}, QDir::Files)) {
        files << folder + '/' + name;
    }
    return files;
}

QStringList pages()
{
    return filesIn("docs", "*.md") << "README.md";
}

QString textOf(const QString& page)
{
    return QString::fromStdString(test::contentOf(test::sourceFolder() / page.toStdString()));
}

/// The first group of each match.
QStringList allOf(const QString& pattern, const QString& text)
{
    QStringList found;
    for (const auto& match : QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text)) {
        found << match.captured(1);
    }
    return found;
}

constexpr const char* Block = R"(^ *```\w*\n([\s\S]*?)^ *```$)";
constexpr const char* Span = "`([^`]+)`";

QString proseOf(const QString& page)
{
    return textOf(page).remove(QRegularExpression(Block, QRegularExpression::MultilineOption));
}

/// The page's blocks and spans of code, with a command on each line.
QString codeOf(const QString& page)
{
    const QStringList spans = allOf(Span, proseOf(page)).replaceInStrings("\n", " ");
    return (allOf(Block, textOf(page)) + spans).join('\n').remove("\\\n").replace(" && ", "\n");
}

/// Its relative links and pictures, each as a path from the checkout, with any anchor.
QStringList linksOf(const QString& page)
{
    QStringList links;
    for (const QString& target : allOf(R"(\]\((?!\w+:)([^)]+)\))", proseOf(page).remove(QRegularExpression(Span)))) {
        links << (target.startsWith('#') ? page + target : QDir::cleanPath(page + "/../" + target));
    }
    return links;
}

QStringList anchorsOf(const QString& page)
{
    QStringList anchors;
    for (const QString& heading : allOf("^#+ (.*)$", proseOf(page))) {
        anchors << heading.toLower().remove(QRegularExpression(R"([^\w -])")).replace(' ', '-');
    }
    return anchors;
}

/// What follows the program's name, wherever that is followed by a command's.
QStringList commandsIn(const QString& code)
{
    return allOf(R"(^ *(?:\w+=\S+ +)*(?:\S*(?:mpirun|mpiexec|srun) .*?)?(?:(?:\S+/)?headroom|\./run) +)"
                 R"((?!test\b|demo\b)([a-z]+(?: [^#|\n]*|$)))",
                 code);
}

} // namespace

class ManualTest : public QObject {
    Q_OBJECT

    test::Outcome run(const QString& line) const
    {
        return test::Program(m_scratch.path(), test::wordsOf(line)).finish();
    }

    const QString& helpOf(const QString& command)
    {
        if (!m_helps.contains(command)) {
            m_helps[command] = QString::fromStdString(run(command + " --help").out);
        }
        return m_helps[command];
    }

    test::ScratchFolder m_scratch;
    QMap<QString, QString> m_helps;

private Q_SLOTS:
    void linksLeadSomewhere()
    {
        QVERIFY(linksOf("docs/tutorial.md").contains("docs/memory.md#owners"));
        QStringList broken;
        for (const QString& page : pages()) {
            for (const QString& link : linksOf(page)) {
                const QString file = link.section('#', 0, 0);
                if (!checkout().exists(file) || (file != link && !anchorsOf(file).contains(link.section('#', 1)))) {
                    broken << page + ": " + link;
                }
            }
        }
        QVERIFY2(broken.empty(), qPrintable(broken.join('\n')));
    }

    void theReadmeListsEveryPage()
    {
        const QString table = textOf("README.md").section("\n## Manual\n", 1);
        QStringList unlisted = filesIn("docs", "*.md");
        unlisted.removeIf([&table](const QString& page) { return table.contains('(' + page + ')'); });
        QVERIFY2(unlisted.empty(), qPrintable(unlisted.join('\n')));
    }

    void everyPictureIsShown()
    {
        QStringList unused = filesIn("docs/images", "*");
        QVERIFY(!unused.empty());
        for (const QString& page : pages()) {
            for (const QString& link : linksOf(page)) {
                unused.removeAll(link);
            }
        }
        QVERIFY2(unused.empty(), qPrintable(unused.join('\n')));
    }

    void theSourcesThatItNamesExist()
    {
        const QString source = R"((?<![\w/.-])((?:app|cmake|packaging|resources|src|tests|tools|ui)/[\w/.-]+\.\w+))";
        QVERIFY(!allOf(source, codeOf("docs/extending.md")).empty());
        QStringList missing;
        for (const QString& page : pages()) {
            for (const QString& file : allOf(source, codeOf(page))) {
                if (!checkout().exists(file)) {
                    missing << page + ": " + file;
                }
            }
        }
        QVERIFY2(missing.empty(), qPrintable(missing.join('\n')));
    }

    /// A command ignores the options that its help leaves out, so those count as wrong too.
    void commandsAndTheirFlagsExist()
    {
        QStringList unmentioned = allOf(R"(^  ([a-z]+)  )", helpOf(""));
        const QStringList known = unmentioned + allOf(R"(^  (queue \w+)  )", helpOf("queue"));
        QVERIFY(known.contains("train"));
        QStringList wrong;
        for (const QString& page : pages()) {
            for (const QString& line : commandsIn(codeOf(page))) {
                unmentioned.removeAll(line.section(' ', 0, 0));
                const QString command = allOf(R"(^(queue [a-z]+|\w+))", line).front();
                if (!known.contains(command)) {
                    wrong << page + ": " + command;
                    continue;
                }
                const QStringList flags = allOf(R"(^ {2}(?:-\w,)? {6,9}--(\w+))", helpOf(command));
                for (QString flag : allOf(R"([ \[]--([\w-]+))", line)) {
                    if (!flags.contains(flag.replace('-', '_'))) {
                        wrong << QString("%1: %2 --%3").arg(page, command, flag);
                    }
                }
            }
        }
        QVERIFY2(wrong.empty(), qPrintable(wrong.join('\n')));
        QVERIFY2(unmentioned.empty(), qPrintable("No page shows " + unmentioned.join(", ")));
    }

    void theTutorialRuns()
    {
        test::Outcome last;
        for (QString line : commandsIn(allOf(Block, textOf("docs/tutorial.md")).join('\n'))) {
            last = run(line.replace("~/.cache", qEnvironmentVariable("XDG_CACHE_HOME")));
            EXPECT_EXIT(last, 0);
        }
        EXPECT_TEXT(last.out, "bird-02.wav\tbird\t");
    }
};

HEADROOM_TEST(ManualTest)

} // namespace headroom

#include "ManualTest.moc"
