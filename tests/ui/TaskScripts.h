#pragma once

#include "tests/ui/ScriptedRun.h"

namespace headroom::test {

/// Eight pairs in several scripts, written in no order. The worst is cut off, and one is exact.
Script translationScript();
/// Five clips. Two differ from their references only by case and punctuation, and one has no reference.
Script transcriptionScript();

} // namespace headroom::test
