#include "compiler/base/text.hpp"
#include "plugin/editor/lsp/requests.hpp"
#include "plugin/editor/outline.hpp"
#include "plugin/editor/references.hpp"

namespace shaderkiln::lsp {
namespace {

using editor::Analysis;

/// Through every unit and variant that can see its declaration. Nothing if no known name is at the cursor.
std::optional<editor::References> searchFrom(Session& session, const Cursor& cursor, std::string newName = {}) {
    const Analysis& analysis = session.analysisOf(cursor.file);
    const Analysis::Sighting* start = analysis.sightingAt(cursor.file, cursor.offset);
    if (!start) return std::nullopt;
    editor::References found(analysis, *start, std::move(newName));
    if (editor::isBuiltIn(start->occurrence->meaning)) return found;

    const Projects::Placement& placement = session.placementOf(cursor.file);
    const editor::Unit& own = placement.units.front();
    std::vector<editor::Unit> units = {own};
    for (const std::string& home : found.homes())
        std::ranges::copy(session.projects().unitsWith(home, *placement.set), std::back_inserter(units));
    std::set<std::tuple<const Recipe*, size_t, std::string>> searched = {
        {own.recipe.get(), own.source, describe(own.variant)}};
    for (const editor::Unit& unit : units) {
        for (const Variant& variant : variantsAround(unit.variant, unit.recipe->settings)) {
            if (searched.emplace(unit.recipe.get(), unit.source, describe(variant)).second)
                found.search(Analysis({unit.recipe, unit.source, variant}, session.documents()));
        }
    }
    return found;
}

int symbolKindOf(editor::Kind kind) {
    using enum editor::Kind;
    switch (kind) {
        case Member: return 8;
        case Block: return 11;
        case Function: return 12;
        case Macro:
        case Constant: return 14;
        case Structure: return 23;
        default: return 13;
    }
}

Json nestedSymbol(const editor::OutlineItem& item, Locator& locator) {
    Json symbol = {{"name", item.name},
                   {"detail", item.detail},
                   {"kind", symbolKindOf(item.kind)},
                   {"range", locator.rangeOf(item.whole)},
                   {"selectionRange", locator.rangeOf(item.nameRange)}};
    for (const editor::OutlineItem& member : item.members) symbol["children"].push_back(nestedSymbol(member, locator));
    return symbol;
}

Json flatSymbol(const editor::OutlineItem& item, Locator& locator) {
    return {{"name", item.name}, {"kind", symbolKindOf(item.kind)}, {"location", locator.locationOf(item.whole)}};
}

/// The letters of `query` in their order, in any case, as the specification suggests.
bool matchesLoosely(std::string_view name, std::string_view query) {
    for (const char character : name) {
        if (!query.empty() && toLower(character) == toLower(query.front())) query.remove_prefix(1);
    }
    return query.empty();
}

}  // namespace

Json definition(Session& session, const Json& params) {
    const Cursor cursor(session, params);
    const Analysis& analysis = session.analysisOf(cursor.file);
    Locator locator(session.documents());
    if (const Analysis::Sighting* sighting = analysis.sightingAt(cursor.file, cursor.offset)) {
        const Analysis::Sighting first = analysis.sightingsOf(*sighting->occurrence).front();
        // A name that `##` has made is declared where the macro is used.
        const std::optional<editor::FileRange> range =
            first.file ? first.range() : analysis.rangeOf(analysis.sources().tokenAt(first.occurrence->loc));
        return range && first.occurrence->mention == Mention::Declaration ? Json::array({locator.locationOf(*range)})
                                                                          : Json();
    }
    const std::optional<std::string> header = analysis.includeAt(cursor.file, cursor.offset);
    return header ? Json::array({locator.locationOf({*header})}) : Json();
}

Json references(Session& session, const Json& params) {
    const Cursor cursor(session, params);
    const bool withDeclarations = params.value("/context/includeDeclaration"_json_pointer, true);
    Locator locator(session.documents());
    Json locations = Json::array();
    if (const std::optional<editor::References> found = searchFrom(session, cursor)) {
        for (const auto& [range, mention] : found->places()) {
            if (withDeclarations || mention == Mention::Use) locations.push_back(locator.locationOf(range));
        }
    } else if (const auto header = session.analysisOf(cursor.file).includeAt(cursor.file, cursor.offset)) {
        const Projects::Placement& placement = session.placementOf(cursor.file);
        std::vector<editor::Unit> units = session.projects().unitsWith(*header, *placement.set);
        units.push_back(placement.units.front());
        std::set<editor::FileRange> directives;
        for (const editor::Unit& unit : units) {
            const Analysis analysis(unit, session.documents());
            for (const Index::Include& include : analysis.index().includes) {
                const std::optional<editor::FileRange> range = analysis.rangeOf(include.directive);
                if (range && canonicalPath(include.path) == *header) directives.insert(*range);
            }
        }
        for (const editor::FileRange& range : directives) locations.push_back(locator.locationOf(range));
    }
    return locations;
}

Json documentHighlight(Session& session, const Json& params) {
    const Cursor cursor(session, params);
    const Analysis& analysis = session.analysisOf(cursor.file);
    const Analysis::Sighting* start = analysis.sightingAt(cursor.file, cursor.offset);
    if (!start) return nullptr;
    Json highlights = Json::array();
    for (const auto& [range, mention] : editor::References(analysis, *start).places()) {
        if (range.file == cursor.file) highlights.push_back({{"range", cursor.text.rangeOf(range.begin, range.end)}});
    }
    return highlights;
}

Json prepareRename(Session& session, const Json& params) {
    const Cursor cursor(session, params);
    const Analysis& analysis = session.analysisOf(cursor.file);
    const Analysis::Sighting* start = analysis.sightingAt(cursor.file, cursor.offset);
    if (!start) return nullptr;
    if (const std::string objection = editor::References(analysis, *start).objection(); !objection.empty())
        throw Failure(objection);
    return cursor.text.rangeOf(start->range().begin, start->range().end);
}

Json rename(Session& session, const Json& params) {
    const Cursor cursor(session, params);
    const std::string name = params.at("newName");
    const std::string fault = editor::objectionToName(name, *session.analysisOf(cursor.file).index().dialect);
    if (!fault.empty()) throw Failure(fault);
    const std::optional<editor::References> found = searchFrom(session, cursor, name);
    if (!found) throw Failure("there is nothing to rename here");
    if (const std::string objection = found->objection(); !objection.empty()) throw Failure(objection);
    Locator locator(session.documents());
    Json changes = Json::object();
    for (const auto& [range, mention] : found->places())
        changes[session.documents().uriFor(range.file)].push_back(
            {{"range", locator.rangeOf(range)}, {"newText", name}});
    return {{"changes", std::move(changes)}};
}

Json documentSymbol(Session& session, const Json& params) {
    const std::string file = session.openFile(params);
    Locator locator(session.documents());
    Json symbols = Json::array();
    for (const editor::OutlineItem& item : editor::outlineOf(session.analysisOf(file))) {
        if (item.whole.file != file) continue;
        symbols.push_back(session.abilities.nestedSymbols ? nestedSymbol(item, locator) : flatSymbol(item, locator));
        for (const editor::OutlineItem& member : item.members) {
            if (!session.abilities.nestedSymbols)
                symbols.emplace_back(flatSymbol(member, locator))["containerName"] = item.name;
        }
    }
    return symbols;
}

Json workspaceSymbol(Session& session, const Json& params) {
    constexpr size_t most = 500;
    const std::string query = params.at("query");
    std::map<std::string, editor::Unit> units;
    for (const auto& [file, document] : session.documents().open()) {
        const Projects::Placement& placement = session.placementOf(file);
        units.try_emplace(placement.units.front().file().path, placement.units.front());
        for (const editor::Unit& unit : placement.set->allUnits()) units.try_emplace(unit.file().path, unit);
    }
    Locator locator(session.documents());
    std::set<editor::FileRange> seen;
    Json symbols = Json::array();
    for (auto unit = units.begin(); unit != units.end() && symbols.size() < most; ++unit) {
        for (const editor::OutlineItem& item : editor::outlineOf(Analysis(unit->second, session.documents()))) {
            if (symbols.size() < most && matchesLoosely(item.name, query) && seen.insert(item.nameRange).second)
                symbols.push_back(flatSymbol(item, locator));
        }
    }
    return symbols;
}

}  // namespace shaderkiln::lsp
