#pragma once

#include <map>
#include <mutex>

#include "plugin/build/assemble.hpp"
#include "plugin/build/compile.hpp"
#include "plugin/build/finish.hpp"

namespace shaderkiln {

/// Takes in each variant as soon as it is compiled, and keeps only what no other has had. So memory goes with what is
/// written in the end, and not with the number of variants. Safe from any thread.
class ModuleCollector {
public:
    explicit ModuleCollector(const Recipe& recipe) : recipe_(recipe) {}

    BuiltVariant add(const Variant& variant, const CompiledVariant& compiled);

    /// The distinct modules in the order in which `variants` have them, whichever thread came first. Changes the
    /// variants' indices to that.
    std::vector<RawModule> take(std::span<BuiltVariant> variants);

private:
    std::vector<size_t> addModules(const Variant& variant, const CompiledVariant& compiled,
                                   std::span<const InterfaceTrim> trims, ModuleForm form);

    const Recipe& recipe_;
    std::mutex mutex_;
    std::vector<RawModule> modules_;
    std::map<Digest, size_t> indices_;  ///< By the hash of all that is to be done.
    std::map<Digest, std::shared_ptr<const ProgramReflection>> interfaces_;
};

}  // namespace shaderkiln
