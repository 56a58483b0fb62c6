#include "plugin/editor/outline.hpp"

#include "compiler/ast/shader.hpp"

namespace shaderkiln::editor {
namespace {

/// What a macro declares stands where that is used.
std::optional<OutlineItem> itemFor(const Analysis& analysis, Name name, SourceLoc loc, const Meaning& meaning) {
    const SourceMap& sources = analysis.sources();
    const std::optional<FileRange> range = analysis.rangeOf(sources.tokenAt(loc));
    if (!range) return std::nullopt;
    OutlineItem item{std::string(name.text()), declarationOf(meaning), kindOf(meaning), *range, *range};
    const auto* function = std::get_if<const Function*>(&meaning);
    if (function && (*function)->body && (*function)->loc == loc)
        item.whole =
            analysis.rangeOf({sources.fileLoc(loc), sources.tokenAt((*function)->body->end).end}).value_or(*range);
    return item;
}

void addMembers(const Analysis& analysis, const Record& record, OutlineItem& owner) {
    for (uint32_t index = 0; index < record.members.size(); ++index) {
        const Member& member = record.members[index];
        std::optional<OutlineItem> item = itemFor(analysis, member.name, member.loc, MemberOf{&record, index});
        if (!item || item->whole.file != owner.whole.file || item->whole.begin < owner.whole.begin) continue;
        owner.whole.end = std::max(owner.whole.end, item->whole.end);
        owner.members.push_back(std::move(*item));
    }
}

}  // namespace

std::vector<OutlineItem> outlineOf(const Analysis& analysis) {
    std::vector<OutlineItem> items;
    for (const Occurrence& occurrence : analysis.index().occurrences) {
        const auto* variable = std::get_if<const Variable*>(&occurrence.meaning);
        const auto* record = std::get_if<const Record*>(&occurrence.meaning);
        const bool isWithinAnother = kindOf(occurrence.meaning) == Kind::Member || (record && (*record)->isLocal) ||
                                     (variable && (*variable)->scope != VariableScope::Global);
        if (occurrence.mention != Mention::Declaration || isWithinAnother) continue;
        std::optional<OutlineItem> item = itemFor(analysis, occurrence.name, occurrence.loc, occurrence.meaning);
        if (item && record) addMembers(analysis, **record, *item);
        if (item) items.push_back(std::move(*item));
    }
    const auto place = [](const OutlineItem& item) { return std::tie(item.nameRange, item.name); };
    std::ranges::stable_sort(items, {}, place);
    items.erase(std::ranges::unique(items, {}, place).begin(), items.end());
    return items;
}

}  // namespace shaderkiln::editor
