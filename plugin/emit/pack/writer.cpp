#include <algorithm>

#include "plugin/base/encoding.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/emit/outputs/shared_sets.hpp"
#include "plugin/emit/outputs/variant_record.hpp"
#include "plugin/emit/pack/format.h"
#include "plugin/emit/pack/pack.hpp"
#include "plugin/emit/pack/parts.hpp"

namespace shaderkiln {
namespace {

/// A variant's record has the places of its files, which are items of their own.
class VariantPacker final : public RecordWriter {
public:
    explicit VariantPacker(PartWriter& parts) : parts_(parts) {}

    ItemPlace store(const ProgramFolder& program, const Manifest::Variant& variant) {
        const auto [pipeline, isNew] = pipelines_.try_emplace(variant.reflection);
        if (isNew) {
            addPipeline(program.reflectionOf(variant));
            pipeline->second = storeRecord();
        }
        addText(variant.name);
        addVariant(program, variant);
        record_.add(pipeline->second);
        return storeRecord();
    }

private:
    ItemPlace storeRecord() { return parts_.store(ItemKind::Variant, std::exchange(record_, {}).bytes()); }

    void addBits(uint64_t bits) override { record_.addBits(bits); }
    void addNumber(uint32_t number, Number /*kind*/) override { record_.add(number); }
    void addText(std::string_view text) override { record_.add(text); }
    void addCode(const OutputFile& module) override { record_.add(parts_.store(ItemKind::Module, module.bytes())); }
    void addTranslatedText(const OutputFile& file) override {
        record_.add(parts_.store(ItemKind::Translation, file.bytes()));
    }
    void addBytecode(const OutputFile* file) override {
        if (file != nullptr) record_.add(parts_.store(ItemKind::Translation, file->bytes()));
    }
    void beginList(size_t count) override { record_.add(static_cast<uint32_t>(count)); }

    PartWriter& parts_;
    PackRecord record_;
    std::map<std::string, ItemPlace> pipelines_;  ///< By the reflection's file.
};

/// The modules and translations are there already.
ItemPlace storeFolder(const OutputFiles& files, PartWriter& parts) {
    std::vector<std::pair<ItemPlace, std::string_view>> entries;
    for (const OutputFile& file : files) entries.emplace_back(parts.store(ItemKind::Document, file.bytes()), file.name);
    // A reader then unpacks each part once.
    std::ranges::sort(entries);
    PackRecord record;
    record.addCount(entries);
    for (const auto& [place, name] : entries) record.add(name).add(place);
    return parts.store(ItemKind::Folder, record.bytes());
}

/// Which value one macro has in each variant.
struct Column {
    std::map<std::string_view, uint16_t> codesOfValues;
    std::vector<std::string_view> values;
    std::vector<uint16_t> codes;
};
static_assert(variantLimit < UINT16_MAX);

void addColumns(PackRecord& record, std::span<const Manifest::Variant> variants) {
    std::map<std::string_view, Column> columns;
    const auto note = [&](size_t variant, std::string_view macro, std::string_view value) {
        Column& column = columns[macro];
        const auto [known, isNew] =
            column.codesOfValues.emplace(value, static_cast<uint16_t>(column.values.size() + 1));
        if (isNew) column.values.push_back(value);
        column.codes.resize(variants.size());
        column.codes[variant] = known->second;
    };
    for (size_t index = 0; index < variants.size(); ++index) {
        note(index, "", variants[index].name);
        for (const Define& define : variants[index].defines) note(index, define.name, define.value);
    }
    record.addCount(columns);
    for (const auto& [macro, column] : columns) {
        record.add(macro).addCount(column.values);
        for (const std::string_view value : column.values) record.add(value);
        record.addCodes(column.codes);
    }
}

ItemPlace storeProgram(const ProgramFolder& program, PartWriter& parts) {
    std::vector<PartWriter::Entry> variants;
    VariantPacker packer(parts);
    for (const Manifest::Variant& variant : program.manifest.variants)
        variants.push_back({"", packer.store(program, variant)});
    PackRecord record;
    record.addCount(variants);
    record.add(parts.storeTree(std::move(variants)));
    record.add(storeFolder(program.files(), parts));
    addColumns(record, program.manifest.variants);
    return parts.store(ItemKind::Index, record.bytes());
}

/// The manifest names every other file by its hash.
void addStamp(PackRecord& stamps, const ProgramFolder& program) {
    std::string layouts;
    for (const Manifest::Variant& variant : program.manifest.variants)
        layouts += encode(variant.name, describe(variant.defines), program.reflectionOf(variant).layoutHash);
    stamps.add(program.manifest.name).addBits(program.file(std::string(manifestName)).content.digest().low);
    stamps.addBits(Digest::of(layouts).low);
}

}  // namespace

void PackWriter::add(OutputFiles files, std::string_view origin) {
    std::erase_if(files, [](const OutputFile& file) { return isDebugName(file.name); });
    std::ranges::sort(files, {}, &OutputFile::name);
    for (const OutputFile& file : files) {
        if (!isOutputName(file.name)) fail("'{}' has the file '{}', which no build writes", origin, file.name);
    }
    ProgramFolder folder(std::move(files), origin);
    const auto [known, isNew] = programs_.try_emplace(folder.manifest.name);
    if (!isNew) {
        fail("'{}' and '{}' cannot share a pack, because both programs are called '{}'", known->second.origin, origin,
             folder.manifest.name);
    }
    known->second = {std::move(folder), std::string(origin)};
}

void PackWriter::shareSets() {
    SharedSets sets;
    std::vector<Program*> sharers;
    for (auto& [name, program] : programs_) {
        const auto shares = [](const auto& item) { return !item.second->sharedSets.empty(); };
        if (std::ranges::any_of(program.folder.reflections, shares)) sets.add(sharers.emplace_back(&program)->folder);
    }
    if (!sets.conflicts().empty()) {
        const SharedSets::Conflict& conflict = sets.conflicts().front();
        fail("'{}' and '{}' share set {}, but at binding {} the first has {}, and the second {}",
             sharers[conflict.earlier.program]->origin, sharers[conflict.later.program]->origin, conflict.set,
             conflict.binding, conflict.earlierHas, conflict.laterHas);
    }
    for (Program* program : sharers) {
        if (!sets.applyTo(program->folder)) continue;
        OutputFiles files = std::move(program->folder).takeFiles();
        std::ranges::sort(files, {}, &OutputFile::name);
        program->folder = ProgramFolder(std::move(files), program->origin);
    }
}

Digest PackWriter::contentHash() const {
    std::string hashes = encode(uint32_t{KILN_FORMAT});
    for (const auto& [name, program] : programs_) {
        for (const OutputFile& file : program.folder.files()) hashes += encode(name, file.name, file.content.digest());
    }
    return Digest::of(hashes);
}

bool PackWriter::matches(std::string_view pack) {
    shareSets();
    return isPackOf(pack, contentHash());
}

std::string PackWriter::write(Workers& workers, std::string_view earlier) {
    shareSets();
    PartWriter parts;
    std::vector<PartWriter::Entry> entries;
    PackRecord stamps;
    stamps.addCount(programs_);
    for (const auto& [name, program] : programs_) {
        entries.push_back({name, storeProgram(program.folder, parts)});
        addStamp(stamps, program.folder);
    }
    const ItemPlace tree = parts.storeTree(std::move(entries));
    return parts.finish(tree, parts.store(ItemKind::Stamps, stamps.bytes()), contentHash(), earlier, workers);
}

}  // namespace shaderkiln
