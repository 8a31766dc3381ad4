# Writes `source`, in which `function` gives the contents of `files` by their `names`.
set(entries "")
foreach(file name IN ZIP_LISTS files names)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND entries "  {\"${name}\", \"${bytes}\"},\n")
endforeach()
file(WRITE ${source} "#include <map>\n#include <string>\nnamespace cairn {
std::map<std::string, std::string> ${function}() { return {\n${entries}}; }\n}\n")
