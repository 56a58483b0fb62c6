#include "compiler/sema/core/remedies.hpp"

#include "compiler/base/text.hpp"

namespace shaderkiln {
namespace {

struct Remedy {
    std::string replacement;  ///< Empty if it takes more than another word.
    std::string advice;
};

Remedy renamed(std::string_view origin, std::string_view word, std::string_view remark = "") {
    return {std::string(word), formatText("that is {}; write '{}'{}", origin, word, remark)};
}

/// Looks `word` up in a list of the form " old=new old=new ". Text needs no relocation at start-up, as pointers would.
std::string_view lookUp(std::string_view pairs, std::string_view word) {
    const size_t found = pairs.find(formatText(" {}=", word));
    if (found == std::string_view::npos) return {};
    const std::string_view rest = pairs.substr(found + word.size() + 2);
    return rest.substr(0, rest.find(' '));
}

/// `vec3` for `float3`. HLSL counts a matrix's rows first, and GLSL its columns, so the same numbers suit the same
/// data.
std::string typeForHlsl(std::string_view word) {
    const size_t digits = std::min(word.find_first_of("234"), word.size());
    const std::string_view prefix =
        lookUp(" float=. half=. min16float=. double=d int=i uint=u bool=b ", word.substr(0, digits));
    const std::string_view size = word.substr(digits);
    const bool isMatrix = size.size() == 3 && size[1] == 'x' && size[2] >= '2' && size[2] <= '4';
    if (prefix.empty() || (size.size() != 1 && !(isMatrix && (prefix == "." || prefix == "d")))) return {};
    return formatText("{}{}{}", prefix == "." ? "" : prefix, isMatrix ? "mat" : "vec",
                      isMatrix && size[0] == size[2] ? size.substr(0, 1) : size);
}

std::optional<Remedy> remedyForHlsl(std::string_view word) {
    constexpr std::string_view functions =
        " lerp=mix frac=fract rsqrt=inversesqrt atan2=atan mad=fma ddx=dFdx ddy=dFdy ddx_fine=dFdxFine "
        "ddy_fine=dFdyFine"
        " ddx_coarse=dFdxCoarse ddy_coarse=dFdyCoarse countbits=bitCount reversebits=bitfieldReverse "
        "firstbithigh=findMSB"
        " firstbitlow=findLSB tex2D=texture tex2Dlod=textureLod groupshared=shared ";
    if (const std::string_view function = lookUp(functions, word); !function.empty()) return renamed("HLSL", function);
    if (const std::string type = typeForHlsl(word); !type.empty()) return renamed("HLSL", type);
    if (word == "saturate") return Remedy{"", "that is HLSL; write 'clamp(x, 0.0, 1.0)'"};
    if (word == "mul") return Remedy{"", "that is HLSL; '*' multiplies matrices"};
    if (word == "fmod") return Remedy{"", "that is HLSL; 'mod' is the same unless an operand is negative"};
    return std::nullopt;
}

/// `textureLod` for `texture2DLod` and `shadow2DLodEXT`.
std::string samplingFunctionFor(std::string_view word) {
    if (!word.starts_with("texture") && !word.starts_with("shadow")) return {};
    word.remove_prefix(word.starts_with("texture") ? 7 : 6);
    if (word.ends_with("EXT") || word.ends_with("ARB")) word.remove_suffix(3);
    for (const std::string_view dimensions : {"1D", "2D", "3D", "Cube", "2DRect", "2DArray"}) {
        if (!word.starts_with(dimensions)) continue;
        for (const std::string_view form : {"", "Proj", "Lod", "ProjLod", "Grad", "ProjGrad"}) {
            if (word.substr(dimensions.size()) == form) return formatText("texture{}", form);
        }
    }
    return {};
}

std::optional<Remedy> remedyForOlderGlsl(std::string_view word, bool isCalled, const Dialect& dialect) {
    constexpr std::string_view origin = "older GLSL";
    if (!dialect.has(Feature::Modern)) return std::nullopt;
    if (const std::string function = isCalled ? samplingFunctionFor(word) : ""; !function.empty())
        return renamed(origin, function);
    if (word == "attribute") return renamed(origin, "in");
    if (word == "varying") return renamed(origin, dialect.stage() == Stage::Fragment ? "in" : "out");
    if ((word == "gl_FragColor" || word == "gl_FragData") && dialect.stage() == Stage::Fragment)
        return Remedy{"", "declare an output in its place, as in 'layout(location = 0) out vec4 color;'"};
    return std::nullopt;
}

std::optional<Remedy> remedyForOtherApi(std::string_view word, const Dialect& dialect) {
    if (dialect.stage() != Stage::Vertex) return std::nullopt;
    const bool isVulkan = dialect.target().isVulkan();
    const std::string_view other = lookUp(isVulkan ? " gl_VertexID=gl_VertexIndex gl_InstanceID=gl_InstanceIndex "
                                                   : " gl_VertexIndex=gl_VertexID gl_InstanceIndex=gl_InstanceID ",
                                          word);
    if (other.empty()) return std::nullopt;
    const std::string_view remark =
        word.starts_with("gl_Instance") ? ". Only gl_InstanceIndex includes the base instance" : "";
    return renamed(isVulkan ? "OpenGL's name" : "Vulkan's name", other, remark);
}

}  // namespace

void addRemedies(std::span<Diagnostic> diagnostics, const Dialect& dialect, const SourceMap& sources) {
    constexpr EnumSet<Diag, uint64_t> aboutWords = {Diag::Undeclared, Diag::Unavailable, Diag::Reserved,
                                                    Diag::Constructor};
    for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.severity != Severity::Error || !aboutWords.has(diagnostic.id) || !diagnostic.loc) continue;
        // In Vulkan `texture2D` is a type, so a call of it fails as a constructor.
        const bool isConstructor = diagnostic.id == Diag::Constructor;
        if (isConstructor && !diagnostic.range.first) continue;
        const TextSpan token =
            sources.tokenAt(sources.spellingLoc(isConstructor ? diagnostic.range.first : diagnostic.loc));
        const std::string_view word = sources.textFrom(token.begin).substr(0, token.end.offset - token.begin.offset);
        const std::string_view rest = sources.textFrom(token.end);
        const bool isCalled = rest.substr(std::min(rest.find_first_not_of(" \t"), rest.size())).starts_with('(');

        std::optional<Remedy> remedy = remedyForOlderGlsl(word, isCalled, dialect);
        if (!remedy) remedy = remedyForOtherApi(word, dialect);
        // A note says that the shader has its own function of that name.
        if (!remedy && diagnostic.notes.empty() && !isConstructor) remedy = remedyForHlsl(word);
        if (!remedy) continue;

        if (isConstructor) diagnostic.message = formatText("'{}' is a type in Vulkan, not a function", word);
        diagnostic.message = formatText(
            "{}; {}", diagnostic.message.substr(0, diagnostic.message.find("; did you mean")), remedy->advice);
        diagnostic.fix.reset();
        if (!remedy->replacement.empty()) diagnostic.fix = {token, std::move(remedy->replacement)};
    }
}

std::optional<Diagnostic::Fix> fixByWrapping(const SourceMap& sources, SourceRange range, std::string_view function) {
    if (!range.first || range.first.isInMacro() || range.last.isInMacro() || range.last < range.first)
        return std::nullopt;
    const TextSpan span{range.first, sources.tokenAt(range.last).end};
    const std::string_view text = sources.textFrom(span.begin).substr(0, span.end.offset - span.begin.offset);
    const bool isBalanced = std::ranges::count(text, '(') == std::ranges::count(text, ')');
    if (!isBalanced || span.begin + text.size() != span.end || text.find_first_of("\r\n") != std::string_view::npos)
        return std::nullopt;
    return Diagnostic::Fix{span, formatText("{}({})", function, text)};
}

}  // namespace shaderkiln
