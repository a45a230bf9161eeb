#pragma once

#include "tests/support/Corpus.h"

#include <QStringList>

namespace headroom::test {

/// "text2text en>de"
inline QString partsOf(const Dataset& dataset)
{
    return QString::fromStdString(
        fmt::format("{} {}>{}", infoOf(dataset.task).name, dataset.roles.input, dataset.roles.label));
}

/// "good film>pos|bad film>neg", with each one's class or its target.
inline QString examplesOf(const Dataset& dataset)
{
    QStringList examples;
    for (std::int64_t row = 0; row < std::ssize(dataset.entries); ++row) {
        const Texts texts = dataset.textsOf(row);
        const int label = dataset.entries[row].label;
        examples << QString::fromStdString(texts.input + '>' + (label < 0 ? texts.target : dataset.classes.at(label)));
    }
    return examples.join('|');
}

/// A line for each number below `count`, which stands for {0} in it; {1} is the number's last bit.
inline std::string numberedLines(std::string_view line, int count)
{
    std::string text;
    for (int number = 0; number < count; ++number) {
        text += fmt::format(fmt::runtime(line), number, number % 2) + '\n';
    }
    return text;
}

} // namespace headroom::test
