#pragma once

#include <string_view>

namespace headroom {

/// Whether `text` holds a Hugging Face token of this user's: that of HF_TOKEN, or any that huggingface_hub has stored,
/// in use or not.
bool holdsToken(std::string_view text);

} // namespace headroom
