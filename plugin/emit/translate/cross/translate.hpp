#pragma once

#include "plugin/emit/translate/translator.hpp"

namespace shaderkiln {

/// Runs SPIRV-Cross in this process, which should be the helper's.
TranslationReply translateWithCross(const TranslationRequest& request);

}  // namespace shaderkiln
