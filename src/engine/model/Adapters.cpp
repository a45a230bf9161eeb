#include "engine/model/Adapters.h"

#include "engine/model/TensorFiles.h"
#include "formats/AtomicWrite.h"
#include "system/File.h"

#include <ATen/ATen.h>

#include <set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::string_view PeftPrefix = "base_model.model.";

bool isAdapted(const Parameter& parameter)
{
    return parameter.adapter.down != nullptr;
}

bool isAdapter(const Parameter& parameter)
{
    return parameter.part == Parameter::Part::Adapter;
}

std::string moduleOf(const std::string& name)
{
    return name.substr(0, name.rfind('.'));
}

/// The modules that PEFT is to take whole from the adapter: the head's, and those that were fitted to this run's input.
std::set<std::string> wholeModules(const ParameterStore& parameters, const Family& family)
{
    std::set<std::string> modules;
    for (const Parameter& parameter : parameters) {
        if (parameter.adapt) {
            modules.insert(moduleOf(parameter.name));
        } else if (parameter.isTrainable() && !isAdapter(parameter)) {
            // BERT's pooler lies inside the backbone.
            const std::string outermost = parameter.name.substr(0, parameter.name.find('.'));
            modules.insert(outermost == family.backbone ? moduleOf(parameter.name) : outermost);
        }
    }
    return modules;
}

void saveThose(const ParameterStore& parameters, bool (*wanted)(const Parameter&), const fs::path& file)
{
    std::vector<PendingTensor> tensors;
    for (const Parameter& parameter : parameters | std::views::filter(wanted)) {
        tensors.push_back(PendingTensor::of(parameter.name, parameter.value));
    }
    writeTensors(file, tensors);
}

void restoreThose(const ParameterStore& parameters, bool (*wanted)(const Parameter&), const fs::path& file)
{
    const OwnTensors stored(file);
    for (const Parameter& parameter : parameters | std::views::filter(wanted)) {
        parameter.value.detach().copy_(stored.read(parameter.name, parameter.shape));
    }
}

} // namespace

void savePeftAdapter(const ParameterStore& parameters, const Family& family, const std::string& base,
                     const fs::path& folder)
{
    const std::set<std::string> whole = wholeModules(parameters, family);
    Json config = {
        {"peft_type", "LORA"}, {"base_model_name_or_path", base}, {"inference_mode", true},         {"bias", "none"},
        {"lora_dropout", 0.0}, {"modules_to_save", whole},        {"target_modules", Json::array()}};
    std::vector<PendingTensor> tensors;
    for (const Parameter& parameter : parameters) {
        if (std::ranges::any_of(whole,
                                [&](const std::string& name) { return parameter.name.starts_with(name + '.'); })) {
            tensors.push_back(PendingTensor::of(
                fmt::format("{}{}", PeftPrefix, respelled(parameter.name, family.namesInMemory)), parameter.value));
        }
        if (!isAdapted(parameter)) {
            continue;
        }
        const auto& [down, up, scale] = parameter.adapter;
        const auto parts = std::ssize(parameter.fileNames);
        if (parameter.storedTransposed) {
            config["fan_in_fan_out"] = true;
        }
        config["r"] = up->shape[1];
        config["lora_alpha"] = std::llround(scale * static_cast<double>(up->shape[1]));
        for (std::int64_t part = 0; part < parts; ++part) {
            const std::string module = moduleOf(respelled(parameter.fileNames[part], family.namesInMemory));
            config["target_modules"].push_back(module);
            for (const auto& [letter, matrix] : {std::pair('A', down), std::pair('B', up)}) {
                tensors.push_back(PendingTensor::of(fmt::format("{}{}.lora_{}.weight", PeftPrefix, module, letter),
                                                    matrix->value.detach().chunk(parts)[part]));
            }
        }
    }
    createFolder(folder);
    writeFileAtomically(folder / "adapter_config.json", toText(config, 2) + '\n');
    writeTensors(folder / "adapter_model.safetensors", tensors);
}

void saveAdaptedWeights(const ParameterStore& parameters, const fs::path& file)
{
    const fs::path partial = fs::path(file) += ".partial";
    saveThose(parameters, isAdapted, partial);
    File(partial, File::Mode::Read).sync();
    moveIntoPlace(partial, file);
}

void saveAdapters(const ParameterStore& parameters, const fs::path& file)
{
    saveThose(parameters, isAdapter, file);
}

void restoreAdapters(const ParameterStore& parameters, const fs::path& weightsFile, const fs::path& adaptersFile)
{
    restoreThose(parameters, isAdapted, weightsFile);
    restoreThose(parameters, isAdapter, adaptersFile);
}

} // namespace headroom
