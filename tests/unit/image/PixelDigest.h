#pragma once

#include "core/Json.h"
#include "core/Pixels.h"

#include <QCryptographicHash>

#include <span>
#include <string>
#include <vector>

namespace headroom::test {

/// As make_image_fixtures.py writes it.
template <typename Sample>
std::string pixelDigest(const std::vector<Sample>& samples)
{
    const QByteArrayView bytes(std::as_bytes(std::span(samples)));
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().left(16).toStdString();
}

inline ImageSize sizeFrom(const Json& pair)
{
    return {.width = pair.at(0), .height = pair.at(1)};
}

} // namespace headroom::test
