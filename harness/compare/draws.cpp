#include "harness/compare/draws.hpp"
#include <algorithm>
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

List traced_draws(const Events& events) {
  List draws;
  for (const Event& event : events.list()) {
    if (event.kind == traced_draw_event) draws.push_back(event.fields);
  }
  return draws;
}

// Builds in two languages draw the same numbers in other files, so only the values are compared.
std::string first_differing_draw(const List& left, const List& right) {
  const auto same = [](const Value& a, const Value& b) { return a["value"] == b["value"]; };
  const auto place =
      static_cast<std::size_t>(std::ranges::mismatch(left, right, same).in1 - left.begin());
  if (place == left.size() && place == right.size()) return "";
  const auto words = [&](const List& draws) {
    return place < draws.size() ? fmt::format("{} at {}", to_text(draws[place]["value"]),
                                              to_text(draws[place]["at"]))
                                : "no such draw";
  };
  return fmt::format("draw {} of the tick: {} != {}", place + 1, words(left), words(right));
}

}  // namespace cairn
