#pragma once

#include <map>
#include <string>
#include <vector>

#include "plugin/emit/outputs/program_folder.hpp"

namespace shaderkiln {

/// One layout for each descriptor set that programs share, so that an engine can bind it once for all of them.
class SharedSets {
public:
    /// A variant that declares a binding.
    struct User {
        size_t program = 0;  ///< Counts the calls of `add`.
        size_t variant = 0;
    };

    struct Conflict {
        uint32_t set = 0;
        uint32_t binding = 0;
        User earlier;
        User later;
        /// What each has there: "a uniform_buffer", "'vec3 eye' at offset 16".
        std::string earlierHas;
        std::string laterHas;
    };

    /// Merges in the sets that the program's variants share.
    void add(const ProgramDescription& program);
    /// At most one for each program and binding.
    const std::vector<Conflict>& conflicts() const { return conflicts_; }

    /// Gives each variant every binding of its shared sets, with the stages of all who declare it. Returns whether that
    /// has changed a file.
    bool applyTo(ProgramFolder& program) const;

private:
    struct Merged {
        ProgramBinding binding;
        User declaredBy;
    };

    void merge(const ProgramBinding& binding, User user);

    std::map<std::pair<uint32_t, uint32_t>, Merged> bindings_;
    std::vector<Conflict> conflicts_;
    size_t programCount_ = 0;
};

}  // namespace shaderkiln
