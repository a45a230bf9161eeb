#pragma once

#include <ATen/core/Tensor.h>

namespace headroom {

/// Of two matrices, plus a row if `bias` is defined, by whichever kernel is quicker here. Autograd sees neither this
/// nor the next.
at::Tensor product(const at::Tensor& left, const at::Tensor& right, const at::Tensor& bias = {});
/// Adds it to `result`.
void addProduct(const at::Tensor& result, const at::Tensor& left, const at::Tensor& right);

/// As at::linear. On the CPU it adds to a weight's gradient in place, where autograd would make a second and add that.
at::Tensor project(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& bias = {});

} // namespace headroom
