#include "compiler/sema/qualifiers/feedback.hpp"

#include "compiler/sema/qualifiers/defaults.hpp"

namespace shaderkiln {
namespace {

using enum LayoutKey;

void claimCapture(Checker& checker, const Qualifiers& qualifiers, const Type& type, uint64_t copies, Name name,
                  SourceLoc loc) {
    recordFeedbackStride(checker, qualifiers, loc);
    if (!qualifiers.has(XfbOffset)) return;
    const uint32_t offset = qualifiers.layout[XfbOffset];
    if (offset % feedbackAlignment(type) != 0) {
        checker.error(loc, Diag::Layout, "the xfb_offset of '{}' must be a multiple of {}", name,
                      feedbackAlignment(type));
    }
    if (type.isUnsizedArray() && !name.text().starts_with("gl_")) {
        checker.error(loc, Diag::ArraySize, "'{}' is captured, so it needs a size", name);
    }
    // Each element of an array of blocks goes to a buffer of its own.
    const uint32_t first = qualifiers.layout[XfbBuffer];
    if (static_cast<int64_t>(first + copies) > checker.limit(Limit::MaxTransformFeedbackBuffers)) {
        checker.error(loc, Diag::ResourceLimit, "capturing '{}' needs more than gl_MaxTransformFeedbackBuffers", name);
        return;
    }
    for (uint32_t buffer = first; buffer < first + copies; ++buffer) {
        if (const auto* other = checker.claims.feedbackOffsets[buffer].claim(offset, feedbackSize(type), name, loc)) {
            checker
                .error(loc, Diag::Overlap, "'{}' overlaps '{}' in transform-feedback buffer {}", name, other->owner,
                       buffer)
                .note(other->loc, "declared here");
        }
    }
}

/// An offset on a block captures all its members, one after the other.
void spreadOffset(Checker& checker, Variable& block) {
    const Type& type = block.type->innermost();
    uint64_t next = block.qualifiers.layout[XfbOffset];
    if (next % feedbackAlignment(type) != 0) {
        checker.lapse(block.loc, Diag::Layout, "the block's xfb_offset must be a multiple of {}",
                      feedbackAlignment(type));
    }
    for (Member& member : type.members()) {
        LayoutValues& layout = member.qualifiers.layout;
        next = layout.has(XfbOffset) ? layout[XfbOffset] : roundUp(next, feedbackAlignment(*member.type));
        layout.set(XfbOffset, static_cast<uint32_t>(std::min<uint64_t>(next, INT32_MAX)));
        next += feedbackSize(*member.type);
    }
    block.qualifiers.layout.clear(XfbOffset);
}

}  // namespace

void inheritOutputDefaults(Checker& checker, Qualifiers& qualifiers) {
    const LayoutValues& defaults = defaultsFor(checker, Storage::Out).layout;
    qualifiers.layout.inherit(Stream, defaults);
    qualifiers.layout.inherit(XfbBuffer, defaults);
}

void recordFeedbackStride(Checker& checker, const Qualifiers& qualifiers, SourceLoc loc) {
    if (!qualifiers.has(XfbStride)) return;
    const uint32_t buffer = qualifiers.layout[XfbBuffer];
    const FeedbackStride stride{qualifiers.layout[XfbStride], loc};
    const FeedbackStride& known = checker.shader.feedbackStrides.try_emplace(buffer, stride).first->second;
    if (known.bytes != stride.bytes) {
        checker.error(loc, Diag::Layout, "transform-feedback buffer {} already has xfb_stride {}", buffer, known.bytes)
            .note(known.loc, "declared here");
    }
}

void claimFeedback(Checker& checker, Variable& variable) {
    if (!checker.shader.capturesFeedback) return;
    const Type& type = perVertexType(variable, checker.stage());
    if (!variable.isBlock()) {
        claimCapture(checker, variable.qualifiers, type, 1, variable.name, variable.loc);
        return;
    }
    recordFeedbackStride(checker, variable.qualifiers, variable.loc);
    if (variable.qualifiers.has(XfbOffset)) spreadOffset(checker, variable);
    for (const Member& member : type.innermost().members()) {
        claimCapture(checker, member.qualifiers, *member.type, elementCount(type), member.name, member.loc);
    }
}

}  // namespace shaderkiln
