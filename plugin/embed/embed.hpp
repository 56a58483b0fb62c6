#pragma once

#include <string>
#include <string_view>

#include "plugin/pipeline/assemble.hpp"

namespace shaderkiln {

/// `<shaders/NAME.hpp>`. It depends on the program's declarations alone, so that an edit to a shader's code
/// recompiles none of its users.
std::string embedHeader(std::string_view programName, const BuiltProgram& built);

/// `NAME.cpp`, which lies beside the header and holds the modules.
std::string embedSource(const Program& program, const BuiltProgram& built);

/// `shaders::NAME`.
std::string embedNamespace(std::string_view programName);

/// The initializer of a `shaders::Binding`, under the name of `resource`.
std::string bindingValue(const ProgramBinding& binding, const ReflectedResource& resource,
                         std::string_view descriptorType);

/// The initializer of a `shaders::Workgroup`.
std::string workgroupValue(const ReflectedWorkgroup& workgroup);

}  // namespace shaderkiln
