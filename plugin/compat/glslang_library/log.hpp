#pragma once

#include <new>
#include <string>

#include "plugin/base/failure.hpp"

namespace shaderkiln::libglslang {

/// The two logs of a shader or a program.
class Log {
public:
    /// The border of the library: no exception passes it, since most programs that link glslang cannot catch one.
    /// `step` returns whether it succeeded.
    template <typename Step>
    bool guard(Step step) noexcept {
        emergency_ = nullptr;
        try {
            try {
                return step();
            } catch (const Failure& failure) {
                messages += formatText("ERROR: {}\n", failure.what());
            }
        } catch (const std::bad_alloc&) {
            emergency_ = outOfMemory;
        } catch (...) {
            emergency_ = "ERROR: an exception ended the compilation; did the includer throw it?\n";
        }
        return false;
    }

    const char* text() const { return emergency_ ? emergency_ : messages.c_str(); }

    static constexpr const char* outOfMemory = "ERROR: out of memory\n";

    std::string messages;
    std::string debug;

private:
    const char* emergency_ = nullptr;
};

}  // namespace shaderkiln::libglslang
