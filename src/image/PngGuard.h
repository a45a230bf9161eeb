#pragma once

#include <png.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <string_view>

namespace headroom {

/// libpng reports an error by longjmp, which runs no destructor. This keeps the jump within run().
class PngGuard {
public:
    /// The error function of a png_struct whose error pointer is a PngGuard.
    [[noreturn]] static void fail(png_structp png, png_const_charp message)
    {
        auto& kept = static_cast<PngGuard*>(png_get_error_ptr(png))->m_message;
        std::snprintf(kept.data(), kept.size(), "%s", message);
        png_longjmp(png, 1);
    }

    static void ignoreWarning(png_structp /*png*/, png_const_charp /*message*/) {}

    /// False if libpng failed. While `calls` is in libpng, it holds nothing that has a destructor.
    template <typename Calls>
    bool run(png_structp png, const Calls& calls)
    {
        if (setjmp(png_jmpbuf(png)) != 0) { // NOLINT(modernize-avoid-setjmp-longjmp): libpng has no other way
            return false;
        }
        calls();
        return true;
    }

    std::string_view message() const { return m_message.data(); }

private:
    std::array<char, 200> m_message{};
};

} // namespace headroom
