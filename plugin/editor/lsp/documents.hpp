#pragma once

#include <map>
#include <string>
#include <vector>

#include "plugin/base/json.hpp"
#include "plugin/base/system/files.hpp"
#include "plugin/editor/analysis.hpp"

namespace shaderkiln::lsp {

/// Turns offsets into the protocol's positions, which count lines and UTF-16 code units, and back.
class Text {
public:
    explicit Text(std::string_view bytes = {});

    /// Without a byte order mark.
    const std::string& bytes() const { return bytes_; }

    /// A position beyond its line is the line's end, and one beyond the last line the end of the text.
    uint32_t offsetOf(const Json& position) const;
    Json positionOf(uint32_t offset) const;
    Json rangeOf(uint32_t begin, uint32_t end) const {
        return {{"start", positionOf(begin)}, {"end", positionOf(end)}};
    }
    /// Of the line that holds `offset`: where its text ends, and where the next starts.
    std::pair<uint32_t, uint32_t> endOfLineAt(uint32_t offset) const;

    void replace(const Json& range, std::string_view text);

private:
    size_t lineAt(uint32_t offset) const;
    void findLines();

    std::string bytes_;
    std::vector<uint32_t> lineStarts_;
    bool startsWithMark_ = false;  ///< Few editors count it as a character, and only those send it.
};

/// The files as the editor has them: its open documents, and the disk behind those. A file is its canonical path.
class Documents final : public SourceFiles {
public:
    struct Document {
        std::string uri;  ///< As the editor spells it.
        int64_t version = 0;
        Text text;
    };

    /// A document that is no file gets a path that none has.
    static std::string fileOf(std::string_view uri);
    std::string uriFor(const std::string& file) const;

    std::map<std::string, Document>& open() { return open_; }
    const std::map<std::string, Document>& open() const { return open_; }

    FileContent read(const std::string& path) override;

private:
    std::map<std::string, Document> open_;
};

/// Gives ranges in any file to the client. It reads each file that is not open once, so it lives for one answer.
class Locator {
public:
    explicit Locator(const Documents& documents) : documents_(documents) {}

    Json rangeOf(const editor::FileRange& range);
    Json locationOf(const editor::FileRange& range) {
        return {{"uri", documents_.uriFor(range.file)}, {"range", rangeOf(range)}};
    }
    const Text& textOf(const std::string& file);

private:
    const Documents& documents_;
    std::map<std::string, Text> closed_;
};

}  // namespace shaderkiln::lsp
