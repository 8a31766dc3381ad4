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
Value without_our_headers(Value source) {
  List files = source["files"].list();
  std::erase_if(files, [](const Value& file) {
    const std::string& path = file["path"].text();
    return path.find("/sim/core/") != std::string::npos ||
           path.find("/harness/kit") != std::string::npos;
  });
  source.set("files", std::move(files));
  return source;
}

}  // namespace

void offer_linked_coverage(Kit& kit) {
  if (!cairn_linked_coverage_works()) {
    kit.coverage_needs =
        "compile the game's own files with -O0 -gdwarf-5 -fsanitize-coverage=trace-pc";
    return;
  }
  const Value source = without_our_headers(parse_json(cairn_linked_source(), "the game's source"));
  kit.constants = source["constants"].list();
  kit.source = [source](const std::vector<std::string>& /*paths*/) -> const Value& {
    return source;
  };
  kit.new_lines = [](bool all_were_rejected) {
    const std::string_view told = cairn_linked_lines(all_were_rejected);
    return told == "{}" ? Value() : parse_json(told, "the lines that ran");
  };
}

}  // namespace cairn
