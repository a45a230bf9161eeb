#include "tests/fuzz/replay/Seeds.h"

#include <algorithm>

namespace headroom::fuzz {
namespace {

/// With double quotes for single ones.
std::string json(std::string text)
{
    std::ranges::replace(text, '\'', '"');
    return text;
}

std::string inUtf16(std::string_view ascii)
{
    std::string bytes = "\xFF\xFE";
    for (const char letter : ascii) {
        bytes.append({letter, '\0'});
    }
    return bytes;
}

Files withClips(Files files)
{
    files.insert({{"a.wav", ""}, {"b.wav", ""}, {"x/c.wav", ""}});
    return files;
}

Files withPictures(Files files)
{
    files.insert({{"images/a.png", ""}, {"images/b.png", ""}, {"masks/a.png", ""}, {"masks/b.png", ""}});
    return files;
}

Seeds tablesOfSounds()
{
    const auto table = [](const char* name, std::string text) { return withClips({{name, std::move(text)}}); };
    const std::string csv =
        "file,label,fold,start,end\na.wav,dog,1,0,1\n\"b\",\"cat, \"\"big\"\"\",2,0,4\nc.wav,dog,2\n";
    return {
        {"csv", table("meta/t.csv", csv)},
        {"utf16", table("t.csv", inUtf16(csv))},
        {"legacy", table("t.csv", "sep=;\r\nA title\r\nfname;class\r\na;caf\xE9\r\nb;tea\r\nx\\c.wav;tea\r\n")},
        {"r", table("labels.txt", "\"file\" \"label\"\n\"1\" \"a.wav\" \"dog\"\n\"2\" \"b.wav\" \"cat\"\n")},
        {"splits", withClips({{"train.tsv", "path\tsentence\tclient_id\tup_votes\na.wav\tGo \"up\t1\t2\nb\tNo\t2\t1\n"},
                              {"dev.tsv", "path\tsentence\tclient_id\tup_votes\nc.wav\tGo down\t3\t2\n"}})},
        {"edits", withClips({{"t.csv", "a.wav,\"['dog', 'cat']\"\nb.wav,cat;rain\nc.wav,dog\n"},
                             {".table", "t.csv"},
                             {".options", json("{'multi_label':true,'label_column':'2','exclude':['x/c.wav','z'],"
                                               "'relabel':{'a.wav':'dog;rain'},'rename_classes':'cat=puss'}")}})},
        {"lines", table("metadata.jsonl", json("{'audio':{'path':'a.wav'},'label':['dog']}\n{'broken\n"
                                               "{'audio':{'path':'b.wav'},'label':['c\\u0061t',NaN]}\n"))},
        {"groups", table("meta.json", json("{'train':[{'file':'a','label':1},{'file':'b','label':2}],"
                                           "'test':{'c.wav':{'label':1}}}"))},
        {"classes", table("meta.json", json("{'dog':['a.wav','c.wav'],'cat':['b.wav']}"))},
        {"columns", table("meta.json", json("{'file':['a.wav','b.wav'],'label':['dog','cat']}"))},
        {"pandas", table("meta.json", json("{'file':{'0':'a.wav','1':'b.wav'},'label':{'0':'dog','1':'cat'}}"))},
        {"wrapped", table("meta.json", json("{'columns':['file','label'],'data':[['a.wav','dog'],['b.wav','cat']]}"))},
    };
}

Seeds tablesOfTexts()
{
    return {
        {"texts", {{"train.csv", "text,label\n\"It is good,\nI say\",yes\nIt is bad,no\nSo so \xE9,no\nA,b,c\n"}}},
        {"no-header",
         {{"a.tsv", "ham\tSee you at the gate at ten.\nspam\tWin \"a prize now, or never!\nham\tOK then, bye now.\n"},
          {".options", json("{'task':'text-classification','input_column':'2','label_column':'1'}")}}},
        {"pairs",
         {{"a.jsonl", json("{'translation':{'en':'A dog.','de':'Ein Hund.'}}\n"
                           "{'translation':{'en':'A cat.','de':'Eine Katze.'}}\n")}}},
        {"aligned", {{"train.en", "A dog.\r\nA cat.\n"}, {"train.de", "Ein Hund.\nEine Katze.\n"}}},
        {"folders", {{"good/1.txt", "Fine."}, {"good/2.txt", "Well."}, {"bad/1.txt", "Poor."}, {"bad/2.txt", "Ill."}}},
        {"pictures", withPictures({{"train.csv", "image,mask\nimages/a.png,masks/a.png\nimages/b.png,masks/b.png\n"}})},
    };
}

} // namespace

Seeds tableSeeds()
{
    Seeds seeds = tablesOfSounds();
    seeds.merge(tablesOfTexts());
    return seeds;
}

Seeds annotationSeeds()
{
    const std::string raven =
        "Selection\tView\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)\tSpecies\tSite\n"
        "1\tWaveform 1\t0.5\t1,0\t0\t2000\towl\tnorth\n"
        "1\tSpectrogram 1\t0.5\t1.0\t300\t1500\towl\tnorth\n"
        "2\tSpectrogram 1\t2.5\t2.9\t100\t900\t'=wren\t\n";
    const std::string audacity = "0.25\t0.75\towl\n\\\t200\t1200\n0.5\t0.5\twren\n3.0\t3.5\t\n";
    const std::string sequence = "Begin File,Begin Time (s),End Time (s),File Offset (s),Annotation\n"
                                 "C:\\x\\a.wav,0.5,1,0.5,owl\nb.wav,5,5.5,1,wren\n";
    const auto names = [](const char* name, std::string text) { return withPictures({{name, std::move(text)}}); };
    return {
        {"raven", {{"a.wav", ""}, {"a.Table.1.selections.txt", raven}}},
        {"utf16", {{"a.wav", ""}, {"a.txt", inUtf16(raven)}}},
        {"audacity", {{"a.wav", ""}, {"a_labels.txt", audacity}, {"b.wav", ""}, {"b.txt", ""}}},
        {"sequence", withClips({{"all.csv", sequence}, {".table", "all.csv"}})},
        {"both",
         {{"x/a.wav", ""},
          {"x/a.txt", raven},
          {"y/a.wav", ""},
          {"y/a.txt", audacity},
          {".options", json("{'multi_label':true,'max_seconds':1,'hop_seconds':0.5,'group_column':'Site'}")}}},
        {"name-lines", names("classes.txt", "# Classes\n0 ground\n1: \"red disc\"\n2,box (blue)\n")},
        {"name-colours", names("labelmap.txt", "ground:0,0,0::\ndisc:255,0,0::\nbox #0000ff\n")},
        {"name-table", names("class_dict.csv", "name,r,g,b,code\nground,0,0,0,0\ndisc,255,0,0,1\nbox,0,0,255,2\n")},
        {"name-map", names("id2label.json", json("{'id2label':{'0':'ground','1':'disc','2':'void'}}"))},
        {"name-list", names("classes.json", json("[{'id':0,'name':'ground','color':[0,0,0]},{'id':1,'name':'disc',"
                                                 "'color':'#ff0000'},{'id':2,'name':'box','color':[0,0,255]}]"))},
    };
}

} // namespace headroom::fuzz
