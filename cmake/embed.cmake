# Writes `source`, in which `function` gives the contents of `files` by name.
set(entries "")
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND entries "  {\"${name}\", \"${bytes}\"},\n")
endforeach()
file(WRITE ${source} "#include <map>\n#include <string>\nnamespace cairn {
std::map<std::string, std::string> ${function}() { return {\n${entries}}; }\n}\n")
