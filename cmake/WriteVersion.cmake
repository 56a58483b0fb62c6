# A script that defines the constants of plugin/base/version.hpp. Takes ROOT, LIST, VERSION and OUTPUT.

file(STRINGS "${LIST}" sources ENCODING UTF-8)
set(hashes "")
foreach(source IN LISTS sources)
  file(SHA256 "${ROOT}/${source}" hash)
  string(APPEND hashes "${hash} ${source}\n")
endforeach()
string(SHA256 build_id "${hashes}")

file(WRITE "${OUTPUT}" "#include \"plugin/base/version.hpp\"

constinit const std::string_view shaderkiln::version = \"${VERSION}\";
constinit const std::string_view shaderkiln::buildId = \"${build_id}\";
")
