#pragma once

#include <QTest>

namespace headroom::test {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool Sanitized = true;
#else
inline constexpr bool Sanitized = false;
#endif

} // namespace headroom::test

/// Ends the case here under a sanitizer, so it goes as late in the case as it can.
#define REQUIRE_TRUE_RESIDENT_SET()                                                                                    \
    if (::headroom::test::Sanitized) {                                                                                 \
        QSKIP("A sanitizer's own memory is in the resident set");                                                      \
    }
