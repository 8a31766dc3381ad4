// Guesses one action after another, from wherever the run is.
#pragma once

#include "harness/explore/stages/stages.hpp"

namespace cairn::explore {

constexpr int most_barren_ticks = 12;  // In a row.

// What stays the same through a run. Few verbs in one run waste less of what each other needs.
struct Style {
  std::vector<double> tastes{};           // By verb, if it has any.
  std::optional<std::uint32_t> player{};  // To whom it mostly keeps.
  std::size_t followers = 0;              // Who do the same as whoever has acted.
  double greed = 0;                       // The chance that an action is pushed to its limit.
  const News* outcome = nullptr;          // That it pursues, and to whose player it keeps.
};

// For about that share of the verbs.
std::vector<double> draw_tastes(const Context& context, double share);
Style draw_a_style(const Context& context);

// Within that style it has its own taste in verbs, its players and its pace. It lasts while it
// gains, and for so many accepted actions more.
void wander(const Context& context, int patience, const Style& style = {});

}  // namespace cairn::explore
