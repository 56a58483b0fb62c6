#include <algorithm>

#include "plugin/api/loader/format.h"
#include "plugin/base/encoding.hpp"
#include "plugin/base/failure.hpp"
#include "plugin/emit/pack/pack.hpp"
#include "plugin/emit/pack/parts.hpp"

namespace shaderkiln {
namespace {

void addTranslation(PackRecord& record, const ShippedTranslation& translation, PartWriter& parts) {
    record.add(translation.language).add(translation.version).add(translation.entryPoint);
    record.add(parts.store(ItemKind::Translation, translation.text->bytes)).addCount(translation.slots);
    for (const ShippedSlot& slot : translation.slots) {
        record.add(slot.name).add(slot.kind).add(slot.slot).add(slot.count);
        record.add(slot.set).add(slot.binding).add(slot.samplerSet).add(slot.samplerBinding);
    }
}

void addModule(PackRecord& record, const ShippedModule& module, PartWriter& parts) {
    record.add(module.stage).add(module.source).add(parts.store(ItemKind::Module, module.code->bytes));
    for (const uint32_t size : module.workgroup.size) record.add(size);
    for (const uint32_t id : module.workgroup.constantIds) record.add(id);
    record.addCount(module.translations);
    for (const ShippedTranslation& translation : module.translations) addTranslation(record, translation, parts);
}

ItemPlace storeVariant(const ShippedVariant& variant, PartWriter& parts) {
    PackRecord record;
    record.add(variant.name).addCount(variant.defines);
    for (const Define& define : variant.defines) record.add(define.name).add(define.value);
    record.addCount(variant.modules);
    for (const ShippedModule& module : variant.modules) addModule(record, module, parts);
    record.addCount(variant.bindings);
    for (const ShippedBinding& binding : variant.bindings) {
        record.add(binding.set).add(binding.binding).add(binding.descriptorType).add(binding.count);
        record.add(binding.stages).add(binding.name).add(binding.countConstantId);
    }
    record.addCount(variant.pushConstants);
    for (const ShippedRange& range : variant.pushConstants) record.add(range.stages).add(range.offset).add(range.size);
    record.addCount(variant.vertexInputs);
    for (const ShippedVertexInput& input : variant.vertexInputs)
        record.add(input.name).add(input.location).add(input.format).add(input.size);
    return parts.store(ItemKind::Variant, record.bytes());
}

/// The modules and translations are there already.
ItemPlace storeFolder(const OutputFiles& files, PartWriter& parts) {
    std::vector<std::pair<ItemPlace, std::string_view>> entries;
    for (const OutputFile& file : files) entries.emplace_back(parts.store(ItemKind::Document, file.bytes), file.name);
    // A reader then unpacks each part once.
    std::ranges::sort(entries);
    PackRecord record;
    record.addCount(entries);
    for (const auto& [place, name] : entries) record.add(name).add(place);
    return parts.store(ItemKind::Document, record.bytes());
}

/// Which value one macro has in each variant.
struct Column {
    std::map<std::string_view, uint16_t> codesOfValues;
    std::vector<std::string_view> values;
    std::vector<uint16_t> codes;
};
static_assert(variantLimit < UINT16_MAX);

void addColumns(PackRecord& record, std::span<const ShippedVariant> variants) {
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

ItemPlace storeProgram(const ShippedProgram& program, const OutputFiles& files, PartWriter& parts) {
    std::vector<PartWriter::Entry> variants;
    for (const ShippedVariant& variant : program.variants) variants.push_back({"", storeVariant(variant, parts)});
    PackRecord record;
    record.addCount(variants);
    record.add(parts.storeTree(std::move(variants)));
    record.add(storeFolder(files, parts));
    addColumns(record, program.variants);
    return parts.store(ItemKind::Index, record.bytes());
}

}  // namespace

void PackWriter::add(OutputFiles files, std::string_view origin) {
    std::erase_if(files, [](const OutputFile& file) { return isDebugName(file.name); });
    std::ranges::sort(files, {}, &OutputFile::name);
    for (const OutputFile& file : files) {
        if (!isOutputName(file.name)) fail("'{}' has the file '{}', which no build writes", origin, file.name);
    }
    // Moving the files' vector leaves them where `shipped` points.
    ShippedProgram shipped = shippedProgramOf(files, origin);
    const auto [known, isNew] = programs_.try_emplace(shipped.name);
    if (!isNew) {
        fail("'{}' and '{}' cannot share a pack, because both programs are called '{}'", known->second.origin, origin,
             shipped.name);
    }
    known->second = {std::move(files), std::move(shipped), std::string(origin)};
}

Digest PackWriter::contentHash() const {
    std::string hashes = encode(uint32_t{KILN_FORMAT});
    for (const auto& [name, program] : programs_) {
        for (const OutputFile& file : program.files) hashes += encode(name, file.name, Digest::of(file.bytes));
    }
    return Digest::of(hashes);
}

bool PackWriter::matches(std::string_view pack) const {
    return isPackOf(pack, contentHash());
}

std::string PackWriter::write(Workers& workers) const {
    PartWriter parts;
    std::vector<PartWriter::Entry> entries;
    for (const auto& [name, program] : programs_)
        entries.push_back({name, storeProgram(program.shipped, program.files, parts)});
    return parts.finish(parts.storeTree(std::move(entries)), contentHash(), workers);
}

}  // namespace shaderkiln
