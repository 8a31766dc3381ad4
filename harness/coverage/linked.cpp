#include "harness/coverage/linked.hpp"

#include "sim/core/json.hpp"

extern "C" {
bool cairn_linked_coverage_works();
const char* cairn_linked_source();
const char* cairn_linked_lines(bool all_were_rejected);
}

namespace cairn {
namespace {

// The templates of cairn's own headers are compiled with the game.
bool is_our_header(std::string_view path) {
  return path.find("/sim/core/") != std::string::npos ||
         path.find("/harness/kit") != std::string::npos;
}

Value linked_source() {
  Value source = parse_json(cairn_linked_source(), "the game's source");
  List files = source["files"].list();
  std::erase_if(files, [](const Value& file) { return is_our_header(file["path"].text()); });
  source.set("files", std::move(files));
  return source;
}

Value linked_lines(bool all_were_rejected) {
  const std::string_view json = cairn_linked_lines(all_were_rejected);
  if (json == "{}") return {};
  Value told = parse_json(json, "the lines that ran");
  for (Member& by_path : *told.get<Object>())
    std::erase_if(*by_path.value.get<Object>(),
                  [](const Member& file) { return is_our_header(file.key); });
  return told;
}

}  // namespace

void offer_linked_coverage(Kit& kit) {
  if (!cairn_linked_coverage_works()) {
    kit.coverage_needs =
        "compile the game's own files with -O0 -gdwarf-5 -fsanitize-coverage=trace-pc";
    return;
  }
  const Value source = linked_source();
  kit.constants = source["constants"].list();
  kit.source = [source](const std::vector<std::string>& /*paths*/) -> const Value& {
    return source;
  };
  kit.new_lines = linked_lines;
}

}  // namespace cairn
