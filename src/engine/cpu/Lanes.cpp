#include "engine/cpu/Lanes.h"

#include <ATen/Version.h>

namespace headroom::cpu {

InstructionSet instructionSet()
{
    static const InstructionSet chosen = [] {
        const std::string name = at::get_cpu_capability();
        if (name == "AVX512") {
            return InstructionSet::Avx512;
        }
        return name == "AVX2" ? InstructionSet::Avx2 : InstructionSet::Sse;
    }();
    return chosen;
}

} // namespace headroom::cpu
