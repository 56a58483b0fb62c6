#pragma once

#include "plugin/editor/descriptions.hpp"

namespace shaderkiln::editor {

struct OutlineItem {
    std::string name;
    std::string detail;
    Kind kind = Kind::Variable;
    FileRange nameRange;
    FileRange whole;  ///< It holds `nameRange`, and those of the members.
    std::vector<OutlineItem> members;
};

/// What a unit declares outside functions, in the order of each file's text.
std::vector<OutlineItem> outlineOf(const Analysis& analysis);

}  // namespace shaderkiln::editor
