#include "sim/loot/pack_reading.hpp"

#include "sim/core/json.hpp"

namespace cairn::loot {

std::optional<Value> read_document(const Files& files, const std::string& name,
                                   Problems& problems) {
  const auto file = files.find(name);
  if (file != files.end()) return parse_json(file->second, name, problems);
  problems.error({name, "", "", "the pack has no such file"});
  return std::nullopt;
}

int read_number(const Node& node, std::int64_t least) {
  return node.small_integer(least, limits::pack_number);
}

Range read_range(const Node& node, std::int64_t least) {
  if (node.value().real()) {
    const int both = read_number(node, least);
    return {both, both};
  }
  if (node.value().list().size() != 2) {
    node.expected("a number or [min, max]");
    return {1, 1};
  }
  const std::vector<Node> ends = node.list();
  const Range range{read_number(ends[0], least), read_number(ends[1], least)};
  if (range.min <= range.max) return range;
  node.error(fmt::format("min {} is above max {}", range.min, range.max));
  return {range.max, range.max};
}

}  // namespace cairn::loot
