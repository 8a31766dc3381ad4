#include "harness/explore/repertoire.hpp"

#include "harness/explore/route.hpp"

namespace cairn {

const std::vector<Script>& Repertoire::ways_to(Feature family) {
  const std::vector<Place> places = archive_.firsts_of(family);
  Feature signature = 0;
  for (const Place& place : places)
    signature += combine(place.sighting.feature, static_cast<std::uint64_t>(place.sighting.ticks));
  Ways& ways = ways_[family];
  if (std::exchange(ways.signature, signature) == signature) return ways.scripts;
  ways.scripts.clear();
  for (const Place& place : places) {
    Script script = Route::of(*place.trail, place.sighting.ticks).script;
    if (!script.actions.empty()) ways.scripts.push_back(std::move(script));
  }
  return ways.scripts;
}

}  // namespace cairn
