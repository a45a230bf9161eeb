#include "ui/pages/data/FolderPairing.h"

#include "core/DataSources.h"
#include "data/FileTree.h"
#include "data/Names.h"
#include "data/SplitNames.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/Labels.h"

#include <QComboBox>

#include <ranges>
#include <set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// The names on the way to its pictures, but for those of splits. None for a folder of recordings.
QStringList pictureFoldersOf(const fs::path& source, const Job& job)
{
    constexpr int Most = 100;
    if (std::error_code ignored; !fs::is_directory(source, ignored)) {
        return {};
    }
    const FileTree tree = scanFolder(source, job);
    std::set<std::string, NaturalOrder> names;
    for (const std::string& file : picturesOf(tree)) {
        for (const fs::path& folder : fs::path(file).parent_path()) {
            names.insert(folder.string());
        }
    }
    std::erase_if(names, isSplitName);
    QStringList folders;
    for (const std::string& name : names | std::views::take(tree.sounds.empty() ? Most : 0)) {
        folders << toQString(name);
    }
    return folders;
}

void addChoice(QHBoxLayout* row, QComboBox* choice, const char* objectName, const QString& name)
{
    choice->setObjectName(objectName);
    choice->setAccessibleName(name);
    choice->setFixedWidth(200);
    row->addWidget(makeLabel(name, TextRole::Body, ColorRole::SecondaryText));
    row->addWidget(choice);
    row->addSpacing(8);
}

} // namespace

FolderPairing::FolderPairing(Draft& draft, QWidget* parent)
    : Card(tr("Are these images and their masks?"), parent)
    , m_draft(draft)
    , m_images(new QComboBox)
    , m_masks(new QComboBox)
{
    setSubtitle(tr("say which folder holds which, and they are paired by name"));
    QPushButton* pair = makeButton(tr("Pair them"), "arrow-right");
    pair->setObjectName("pairFolders");
    auto* row = new QHBoxLayout;
    row->setSpacing(12);
    body()->addLayout(row);
    addChoice(row, m_images, "imageFolder", tr("Images in"));
    addChoice(row, m_masks, "maskFolder", tr("Masks in"));
    row->addWidget(pair);
    row->addStretch();

    for (const QComboBox* choice : {m_images, m_masks}) {
        connect(choice, &QComboBox::currentIndexChanged, this,
                [this, pair] { pair->setEnabled(m_images->currentIndex() != m_masks->currentIndex()); });
    }
    connect(pair, &QPushButton::clicked, this, &FolderPairing::apply);
    connect(&draft, &Draft::dataChanged, this, &FolderPairing::followDraft);
    followDraft();
}

void FolderPairing::followDraft()
{
    hide();
    m_scanner.cancel();
    const std::vector<std::string> sources = sourcePaths(m_draft.options());
    if (m_draft.dataState() == Draft::DataState::Failed && !m_draft.dataset() && !sources.empty()) {
        m_scanner.run([source = sources.front()](const Job& job) { return pictureFoldersOf(source, job); },
                      [this](const QStringList& folders) { offer(folders); },
                      [](const Error&) {}); // the banner says what is wrong with the folder
    }
}

void FolderPairing::offer(const QStringList& folders)
{
    const auto fill = [&](QComboBox* choice, std::string_view option, int otherwise) {
        const qsizetype tried = folders.indexOf(toQString(m_draft.options().text(option)));
        choice->clear();
        choice->addItems(folders);
        choice->setCurrentIndex(tried < 0 ? otherwise : static_cast<int>(tried));
    };
    fill(m_images, "input_column", 0);
    fill(m_masks, "label_column", 1);
    setVisible(folders.size() > 1);
}

void FolderPairing::apply()
{
    Options options = withTask(m_draft.options(), TaskKind::ImageSegmentation);
    options.set("input_column", m_images->currentText().toStdString());
    options.set("label_column", m_masks->currentText().toStdString());
    m_draft.setOptions(options);
}

} // namespace headroom
