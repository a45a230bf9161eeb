#pragma once

#include <string>
#include <string_view>

namespace headroom {

/// The Hugging Face token that huggingface_hub would use; empty if there is none. It is one word, so that no line break
/// can reach a request's headers.
std::string tokenInUse();

/// Whether `text` holds a Hugging Face token of this user's: that of HF_TOKEN, or any that huggingface_hub has stored,
/// in use or not.
bool holdsToken(std::string_view text);

} // namespace headroom
