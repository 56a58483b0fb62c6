#pragma once

#include <glslang/SPIRV/GlslangToSpv.h>

#include "plugin/compat/glslang_library/unit.hpp"

namespace shaderkiln::libglslang {

/// Units that have been linked. It shares them with their shaders, whose setters count until a module is generated.
class LinkedProgram {
public:
    using Units = std::vector<std::shared_ptr<Unit>>;

    /// Null if linking fails. There must be a unit.
    static std::shared_ptr<LinkedProgram> link(Units units, EShMessages messages, Log& log);

    /// With `acrossStages`, a name has one binding in the whole program. Only the first call counts.
    void map(bool acrossStages);
    /// The module of the stage whose first unit this is.
    std::optional<std::vector<uint32_t>> generate(const Unit& unit, const glslang::SpvOptions& wanted, Log& log);
    ActiveInterface queryInterface(const QueryOptions& options) const;

private:
    /// The first unit's, with what the others add for linking and mapping.
    CompileOptions jointOptions() const;
    void readUnits();

    /// Does a step of the compilation, and logs what that step reports.
    template <typename Step>
    auto logged(Log& log, Step step);

    Units units_;
    EShMessages messages_ = EShMsgDefault;
    std::unique_ptr<Session> session_;
    enum class Mapping : uint8_t { NotBegun, Begun, Done } mapping_ = Mapping::NotBegun;
};

/// What stands behind a `TIntermediate`.
struct Intermediate final : glslang::TIntermediate {
    static const Intermediate& of(const TIntermediate& intermediate) {
        return static_cast<const Intermediate&>(intermediate);
    }

    /// Appends to `module`.
    bool generate(const glslang::SpvOptions& wanted, std::vector<unsigned>& module, Log& log) const noexcept;

    /// The stage's first.
    std::shared_ptr<Unit> unit;
    /// Without one, the unit is linked on its own when its module is asked for.
    mutable std::shared_ptr<LinkedProgram> program;
};

}  // namespace shaderkiln::libglslang
