#include "text/Languages.h"

#include "tests/support/Suite.h"

#include <map>

namespace headroom {

class LanguagesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void knowsACode()
    {
        for (const char* code : {"en", "EN", "deu", "hin_Deva", "pt-BR", "es-419", "zh-Hant-TW", "acm_Arab", "en_XX"}) {
            QVERIFY2(isLanguageCode(code), code);
        }
        for (const char* other :
             {"",    "e",       "src",      "tgt",   "txt",     "csv",        "tsv",     "tok",   "dev",
              "val", "ref",     "wav",      "und",   "source",  "English",    "en-de",   "EN-DE", "en_",
              "_",   "en_text", "src_lang", "en.de", "xx_Latn", "en-US-Latn", "\xff\xfe"}) {
            QVERIFY2(!isLanguageCode(other), other);
        }
    }

    void knowsOneLanguageInAnySpelling()
    {
        for (const char* english : {"en", "eng", "eng_Latn", "en-GB", "English", "english"}) {
            QVERIFY2(sameLanguage(english, "en"), english);
            QVERIFY2(!sameLanguage(english, "German"), english);
        }
        QVERIFY(sameLanguage("arb_Arab", "ar"));
        QVERIFY(sameLanguage("jw", "jav_Latn"));
        QVERIFY(sameLanguage("Bengali", "ben_Beng"));
        QVERIFY(!sameLanguage("ary_Arab", "ar"));
        QVERIFY(!sameLanguage("src", "src"));
    }

    void spellsItAsEachModelDoes()
    {
        const std::map<std::string, std::string> codes{
            {"de", "deu_Latn"}, {"hi", "hin_Deva"}, {"zh", "zho_Hans"},  {"ja", "jpn_Jpan"}, {"ko", "kor_Hang"},
            {"ar", "arb_Arab"}, {"fa", "pes_Arab"}, {"sw", "swh_Latn"},  {"tl", "tgl_Latn"}, {"sq", "als_Latn"},
            {"he", "heb_Hebr"}, {"sr", "srp_Cyrl"}, {"ceb", "ceb_Latn"}, {"id", "ind_Latn"}, {"ms", "zsm_Latn"},
        };
        for (const auto& [brief, withScript] : codes) {
            QCOMPARE(scriptLanguageCode(brief), withScript);
            QCOMPARE(scriptLanguageCode(withScript), withScript);
            QCOMPARE(shortLanguageCode(withScript), brief);
        }
        QCOMPARE(scriptLanguageCode("hin"), "hin_Deva");
        QCOMPARE(scriptLanguageCode("zh-TW"), "zho_Hant");
        QCOMPARE(scriptLanguageCode("ace_Arab"), "ace_Arab");
        QCOMPARE(scriptLanguageCode("French"), "fra_Latn");
        QCOMPARE(shortLanguageCode("pt-BR"), "pt");
        QCOMPARE(shortLanguageCode("Hebrew"), "he");
        QCOMPARE(scriptLanguageCode("Hebrew"), "heb_Hebr");
        QCOMPARE(shortLanguageCode("tgt"), "");
        QCOMPARE(scriptLanguageCode("tgt"), "");
    }
};

HEADROOM_TEST(LanguagesTest)

} // namespace headroom

#include "LanguagesTest.moc"
