#include "plugin/api/loader/unpack.hpp"

#include <shaderkiln/pack.h>

#include <algorithm>
#include <memory>

#include "plugin/base/failure.hpp"
#include "plugin/emit/pack/parts.hpp"

namespace shaderkiln {
namespace {

template <typename Result>
using Loaded = std::unique_ptr<const Result, decltype(&kiln_release)>;

class Unpacker {
public:
    Unpacker(std::string_view bytes, std::string_view path) : path_(path) {
        KilnPack* opened = nullptr;
        check(kiln_open_memory(bytes.data(), bytes.size(), &opened));
        pack_.reset(opened);
        require(hasSoundChecksum(bytes));
    }

    std::vector<UnpackedProgram> run() const {
        // That lists them all at once, where each `kiln_program_at` would unpack the index again.
        const KilnChanges* all = nullptr;
        check(kiln_take_changes(pack_.get(), &all));
        const Loaded<KilnChanges> owner(all, kiln_release);
        std::vector<UnpackedProgram> programs;
        for (const KilnChange& added : std::span(all->items, all->count)) {
            // Names become paths, and a checksum does not say who wrote them.
            require(isProgramName(added.program) && (programs.empty() || programs.back().name < added.program));
            programs.push_back({added.program, filesOf(added.program)});
        }
        return programs;
    }

private:
    void check(KilnStatus status) const {
        if (status != KILN_OK) fail("cannot read '{}': {}", path_, kiln_status_text(status));
    }

    void require(bool holds) const { check(holds ? KILN_OK : KILN_DAMAGED); }

    OutputFiles filesOf(const char* program) const {
        const KilnFolder* folder = nullptr;
        check(kiln_read_folder(pack_.get(), program, &folder));
        const Loaded<KilnFolder> owner(folder, kiln_release);
        OutputFiles files;
        for (const KilnFile& file : std::span(folder->files, folder->file_count)) {
            require(isOutputName(file.name));
            files.push_back({file.name, Blob(std::string(static_cast<const char*>(file.bytes), file.size))});
        }
        const auto manifest = std::ranges::find(files, manifestName, &OutputFile::name);
        require(manifest != files.end());
        std::swap(*manifest, files.back());
        return files;
    }

    std::string_view path_;
    std::unique_ptr<KilnPack, decltype(&kiln_close)> pack_{nullptr, kiln_close};
};

}  // namespace

std::vector<UnpackedProgram> unpackPrograms(std::string_view pack, std::string_view path) {
    return Unpacker(pack, path).run();
}

}  // namespace shaderkiln
