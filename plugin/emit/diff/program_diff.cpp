#include "plugin/emit/diff/program_diff.hpp"

#include <algorithm>
#include <set>

#include "plugin/base/encoding.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/emit/diff/pairing.hpp"
#include "plugin/emit/reflect/reflection_json.hpp"
#include "plugin/emit/reflect/spirv_module.hpp"

namespace shaderkiln {
namespace {

using Variants = std::vector<Manifest::Variant>;
using Positions = std::vector<size_t>;

bool isLookup(spv::Op op) {
    using enum spv::Op;
    return (op >= ImageSampleImplicitLod && op <= ImageRead) ||
           (op >= ImageSparseSampleImplicitLod && op <= ImageSparseDrefGather) || op == ImageSparseRead ||
           (op >= ImageSampleWeightedQCOM && op <= ImageBlockMatchSADQCOM) ||
           (op >= ImageBlockMatchWindowSSDQCOM && op <= ImageBlockMatchGatherSADQCOM) || op == FragmentFetchAMD;
}

ModuleFigures measureModule(std::string_view bytes) {
    const std::vector<uint32_t> words = wordsOfSpirvFile(bytes);
    ModuleFigures figures{.bytes = std::ssize(bytes)};
    std::set<uint32_t> debugSets;
    bool isInCode = false;
    for (const spv::InstructionWords whole : spv::Instructions(words)) {
        const SpirvInstruction instruction{whole.op(), whole.operands()};
        const spv::Op op = instruction.op;
        if (op == spv::Op::ExtInstImport && instruction.text(1).starts_with("NonSemantic.Shader.DebugInfo"))
            debugSets.insert(instruction[0]);
        isInCode |= op == spv::Op::Function;
        const bool isDebug = op == spv::Op::Line || op == spv::Op::NoLine ||
                             (op == spv::Op::ExtInst && debugSets.contains(instruction[2]));
        if (isInCode && !isDebug) ++figures.instructions;
        if (isLookup(op)) ++figures.lookups;
    }
    return figures;
}

/// One of the two programs.
class Side {
public:
    explicit Side(const StoredProgram& program)
        : manifest(readManifest(program.manifest, joinPath(program.origin, manifestName))), program_(program) {}

    ProgramReflection reflection(const std::string& name) const { return readReflection(read(name), pathOf(name)); }

    ModuleFigures figures(const std::string& name) {
        if (const auto known = figures_.find(name); known != figures_.end()) return known->second;
        const std::string bytes = read(name);
        try {
            return figures_[name] = measureModule(bytes);
        } catch (const Failure& failure) {
            fail("'{}' is damaged: {}", pathOf(name), failure.what());
        }
    }

    const Manifest manifest;

private:
    std::string pathOf(const std::string& name) const { return joinPath(program_.origin, name); }

    std::string read(const std::string& name) const {
        if (!isHashedName(name))
            fail("'{}' names '{}', which no build writes", pathOf(std::string(manifestName)), name);
        std::string bytes = program_.read(name);
        if (hashedName(Digest::of(bytes), extensionOf(name)) != name)
            fail("'{}' has been changed since it was built", pathOf(name));
        return bytes;
    }

    const StoredProgram& program_;
    std::map<std::string, ModuleFigures> figures_;
};

std::set<std::string> macrosOf(const Variants& variants) {
    std::set<std::string> macros;
    for (const Manifest::Variant& variant : variants) {
        for (const Define& define : variant.defines) macros.insert(define.name);
    }
    return macros;
}

/// Its name, and a test of each of `macros` that it passes.
std::vector<std::string> testsOf(const Manifest::Variant& variant, const std::set<std::string>& macros) {
    std::vector<std::string> tests = {variant.name};
    for (const std::string& macro : macros) {
        const auto define = std::ranges::find(variant.defines, macro, &Define::name);
        tests.push_back(define != variant.defines.end() ? macro + '=' + define->value : '!' + macro);
    }
    return tests;
}

/// Puts sets of one program's variants into words.
class VariantNamer {
public:
    explicit VariantNamer(const Variants& variants) : variants_(variants) {}

    VariantSet setOf(const Positions& positions) {
        if (const auto known = sets_.find(positions); known != sets_.end()) return known->second;
        VariantSet set{.total = variants_.size()};
        for (const size_t position : positions) {
            std::string& label = set.labels.emplace_back(variants_[position].name);
            if (!variants_[position].defines.empty()) appendItem(label, describe(variants_[position].defines), " ");
        }
        if (!positions.empty() && !set.isAll()) set.condition = conditionOf(positions);
        return sets_[positions] = std::move(set);
    }

private:
    /// Takes the tests that all of them pass, as long as each rules out further variants.
    std::string conditionOf(const Positions& positions) {
        if (tests_.empty()) indexTests();
        const std::vector<std::string>& first = tests_[positions.front()];
        std::optional<Positions> passing;
        std::string condition;
        for (size_t test = 0; test < first.size() && (!passing || *passing != positions); ++test) {
            const auto passes = [&](size_t position) { return tests_[position][test] == first[test]; };
            if (first[test].empty() || !std::ranges::all_of(positions, passes)) continue;
            const size_t earlier = passing ? passing->size() : variants_.size();
            if (!passing) passing = passers_.at(first[test]);
            std::erase_if(*passing, std::not_fn(passes));
            if (passing->size() < earlier) appendItem(condition, first[test], " ");
        }
        return passing == positions ? condition : "";
    }

    void indexTests() {
        const std::set<std::string> macros = macrosOf(variants_);
        for (const Manifest::Variant& variant : variants_) {
            for (const std::string& test : tests_.emplace_back(testsOf(variant, macros)))
                passers_[test].push_back(tests_.size() - 1);
        }
    }

    const Variants& variants_;
    std::vector<std::vector<std::string>> tests_;
    std::map<std::string, Positions> passers_;
    std::map<Positions, VariantSet> sets_;
};

/// Gathers the variants that something is said of, and keeps the order in which things were first said.
template <typename Key, typename Item>
class Folding {
public:
    void add(const Key& key, const Item& item, size_t variant) {
        const auto [known, isNew] = places_.try_emplace(key, items_.size());
        if (isNew) items_.push_back({item, {}});
        Positions& variants = items_[known->second].second;
        if (variants.empty() || variants.back() != variant) variants.push_back(variant);
    }

    std::vector<Item> take(VariantNamer& namer) {
        std::vector<Item> items;
        for (auto& [item, variants] : items_) items.emplace_back(std::move(item)).variants = namer.setOf(variants);
        return items;
    }

private:
    std::map<Key, size_t> places_;
    std::vector<std::pair<Item, Positions>> items_;
};

class ProgramComparison {
public:
    ProgramComparison(KnownChanges& known, const StoredProgram& before, const StoredProgram& after)
        : known_(known), before_(before), after_(after) {}

    ProgramDiff run() {
        const Variants& old = before_.manifest.variants;
        const Variants& now = after_.manifest.variants;
        std::set<std::string> all = macrosOf(old);
        std::set<std::string> common;
        for (const std::string& macro : macrosOf(now)) {
            if (!all.insert(macro).second) common.insert(macro);
        }
        const auto itsIdentity = [&](const Manifest::Variant& variant) { return encode(testsOf(variant, all)); };
        // An axis that comes or goes renames every variant, and must not hide what else has changed.
        const auto itsAncestry = [&](const Manifest::Variant& variant) { return encode(testsOf(variant, common)); };

        Positions added;
        Positions removed;
        for (const auto& [first, second] : pairUp(old, now, itsIdentity, itsAncestry)) {
            const bool stays = first != nullptr && second != nullptr && itsIdentity(*first) == itsIdentity(*second);
            if (first != nullptr && !stays) removed.push_back(static_cast<size_t>(first - old.data()));
            if (second == nullptr) continue;
            variant_ = static_cast<size_t>(second - now.data());
            if (!stays) added.push_back(variant_);
            if (first != nullptr) compareVariants(*first, *second);
        }
        std::ranges::sort(removed);

        VariantNamer namer(now);
        ProgramDiff diff{after_.manifest.name, ProgramDiff::Status::Changed,
                         namer.setOf(added),   VariantNamer(old).setOf(removed),
                         changes_.take(namer), modules_.take(namer)};
        std::ranges::stable_sort(diff.modules, std::greater(), &ModuleChange::magnitude);
        if (added.empty() && removed.empty() && diff.changes.empty() && diff.modules.empty()) {
            diff.changes.push_back(
                {{Change::Kind::Detail, "the program", "", "differs only in details, such as an order"}, VariantSet()});
        }
        return diff;
    }

private:
    void add(const Change& change) { changes_.add(change, {change}, variant_); }

    void compareVariants(const Manifest::Variant& old, const Manifest::Variant& now) {
        if (old.reflection != now.reflection) {
            for (const Change& change : changesBetween(old.reflection, now.reflection)) add(change);
        }
        const auto itsStage = [](const Manifest::Module& module) { return std::string(suffixOf(module.stage)); };
        const auto itsSource = [&](const Manifest::Module& module) { return itsStage(module) + module.source; };
        for (const auto& [first, second] : pairUp(old.modules, now.modules, itsSource, itsStage)) {
            if (first != nullptr && second != nullptr && compareNames(*first, *second)) continue;
            const Manifest::Module& module = second != nullptr ? *second : *first;
            const ModuleChange change{module.source, module.stage,
                                      first != nullptr ? before_.figures(first->spirv) : ModuleFigures(),
                                      second != nullptr ? after_.figures(second->spirv) : ModuleFigures()};
            modules_.add({itsSource(module), change.growth()}, change, variant_);
        }
    }

    /// Returns whether the modules have the same bytes.
    bool compareNames(const Manifest::Module& old, const Manifest::Module& now) {
        const auto say = [&](std::string what) { add({Change::Kind::Detail, "source", now.source, std::move(what)}); };
        if (old.source != now.source) say("was renamed");
        if (old.spirv != now.spirv) return false;
        if (old.debug != now.debug) say(now.debug.empty() ? "has lost its debug module" : "now has a debug module");
        if (old.translations.size() == now.translations.size() &&
            !std::ranges::equal(old.translations, now.translations, {}, &Manifest::Translation::file,
                                &Manifest::Translation::file))
            say("translates to other text");
        if (!std::ranges::equal(old.bytecode, now.bytecode, {}, &Manifest::Translation::file,
                                &Manifest::Translation::file))
            say(now.bytecode.empty() ? "has lost its bytecode" : "has other bytecode");
        return true;
    }

    const std::vector<Change>& changesBetween(const std::string& old, const std::string& now) {
        return known_.find(old + now,
                           [&] { return compareReflections(before_.reflection(old), after_.reflection(now)); });
    }

    KnownChanges& known_;
    Side before_;
    Side after_;
    /// The position of the one in `after_` that is being compared.
    size_t variant_ = 0;
    Folding<Change, ProgramDiff::FoldedChange> changes_;
    Folding<std::pair<std::string, ModuleFigures>, ModuleChange> modules_;
};

}  // namespace

StoredProgram StoredProgram::inFolder(const std::string& folder, std::string manifest) {
    // Git may have given committed JSON the line ends of Windows.
    std::erase(manifest, '\r');
    const auto read = [folder](const std::string& name) {
        std::string bytes = readRequiredFile(joinPath(folder, name));
        if (name.ends_with(".json")) std::erase(bytes, '\r');
        return bytes;
    };
    return {folder, std::move(manifest), read};
}

StoredProgram StoredProgram::inMemory(std::string origin, const OutputFiles& files) {
    const auto byName = std::make_shared<std::map<std::string_view, std::string_view>>();
    for (const OutputFile& file : files) byName->emplace(file.name, file.bytes());
    const auto read = [byName, origin](const std::string& name) {
        const auto found = byName->find(name);
        if (found == byName->end()) fail("'{}' is missing", joinPath(origin, name));
        return std::string(found->second);
    };
    return {std::move(origin), read(std::string(manifestName)), read};
}

ModuleFigures ModuleChange::magnitude() const {
    const ModuleFigures change = growth();
    return {std::abs(change.bytes), std::abs(change.instructions), std::abs(change.lookups)};
}

void ProgramDiff::keepInterface() {
    modules.clear();
    std::erase_if(changes, [](const FoldedChange& folded) { return !folded.change.concernsHost(); });
    if (status == Status::Changed && changes.empty() && addedVariants.labels.empty() && removedVariants.labels.empty())
        status = Status::Same;
}

const std::vector<Change>& KnownChanges::find(const std::string& files,
                                              const std::function<std::vector<Change>()>& compare) {
    std::unique_lock lock(mutex_);
    if (const auto known = changes_.find(files); known != changes_.end()) return known->second;
    lock.unlock();
    std::vector<Change> changes = compare();
    lock.lock();
    return changes_.try_emplace(files, std::move(changes)).first->second;
}

ProgramDiff comparePrograms(const StoredProgram& before, const StoredProgram& after, KnownChanges& known) {
    return ProgramComparison(known, before, after).run();
}

}  // namespace shaderkiln
