#pragma once

#include <map>
#include <mutex>

#include "plugin/build/assemble.hpp"
#include "plugin/build/finish.hpp"
#include "plugin/build/variant_engine.hpp"

namespace shaderkiln {

/// Takes in each variant as soon as it is compiled, and keeps only what no other has had. So memory goes with what is
/// written in the end, and not with the number of variants. Safe from any thread.
class ModuleCollector {
public:
    ModuleCollector(const Recipe& recipe, VariantEngine& engine) : recipe_(recipe), engine_(engine) {}

    /// Also compiles the other forms that the settings ask for.
    BuiltVariant add(const Variant& variant, const CompiledVariant& compiled);

    /// The distinct modules in the order in which `variants` have them, whichever thread came first. Changes the
    /// variants' indices to that.
    std::vector<RawModule> take(std::span<BuiltVariant> variants);

private:
    std::vector<size_t> addModules(const Variant& variant, const CompiledVariant& compiled,
                                   std::span<const InterfaceTrim> trims, ModuleForm form);
    CompiledVariant compileForm(const Variant& variant, ModuleForm form);

    const Recipe& recipe_;
    VariantEngine& engine_;
    std::mutex mutex_;
    std::vector<RawModule> modules_;
    std::map<Digest, size_t> indices_;  ///< By the hash of all that is to be done.
    std::map<Digest, std::shared_ptr<const ProgramReflection>> interfaces_;
};

}  // namespace shaderkiln
