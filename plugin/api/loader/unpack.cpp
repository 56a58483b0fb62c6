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
        std::vector<UnpackedProgram> programs;
        while (true) {
            const KilnProgram* program = nullptr;
            const KilnStatus status = kiln_program_at(pack_.get(), programs.size(), &program);
            if (status == KILN_NOT_FOUND) return programs;
            check(status);
            const Loaded<KilnProgram> owner(program, kiln_release);
            // Names become paths, and a checksum does not say who wrote them.
            require(isProgramName(program->name) && (programs.empty() || programs.back().name < program->name));
            programs.push_back({program->name, filesOf(program->name)});
        }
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
            files.push_back({file.name, std::string(static_cast<const char*>(file.bytes), file.size)});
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
