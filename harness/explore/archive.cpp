#include "harness/explore/archive.hpp"

#include <algorithm>
#include <boost/range/iterator_range_core.hpp>
#include <cmath>
#include <set>
#include "sim/core/limits.hpp"

namespace cairn {

namespace {

constexpr std::size_t places_per_shelf = 12;
constexpr int milestones_per_family = 48;
constexpr std::size_t most_milestones = 4'096;
constexpr std::size_t most_trail_bytes = 48 * limits::mebibyte;

template <class T>
void append(std::vector<T>& list, std::vector<T>& more) {
  list.insert(list.end(), std::make_move_iterator(more.begin()),
              std::make_move_iterator(more.end()));
}

std::size_t bytes_of(const Trail& trail) {
  return sizeof(Trail) + trail.actions.size() + trail.passed.size() * sizeof(Passed);
}

std::size_t bytes_of(const Files& pack) {
  std::size_t bytes = 0;
  for (const auto& [name, text] : pack) bytes += text.size();
  return bytes;
}

constexpr Feature lengths = 5;

// Under 6 ticks, under 18, and so on.
Feature length_of(Tick ticks) {
  Feature length = 0;
  for (Tick most = 6; ticks >= most && length + 1 < lengths; most *= 3) ++length;
  return length;
}

bool is_a_verb(Feature family) {
  static const std::set<Feature> families = [] {
    std::set<Feature> all;
    for (std::size_t verb = 0; verb < limits::verbs; ++verb) all.insert(combine(is_accepted, verb));
    return all;
  }();
  return families.contains(family);
}

double squared(double number) { return number * number; }

}  // namespace

void Lessons::add(Lessons more) {
  append(packs, more.packs);
  append(discoveries, more.discoveries);
  append(visits, more.visits);
  append(rates, more.rates);
  append(milestones, more.milestones);
  append(hunches, more.hunches);
}

void Archive::add_milestone(Feature family, Feature milestone) {
  if (ranks_.contains(milestone) || ranks_.size() == most_milestones ||
      family_sizes_[family] == milestones_per_family)
    return;
  ++family_sizes_[family];
  ranks_.emplace(milestone, ranks_.size() + 1);
  untold_milestones_.insert(untold_milestones_.end(), {family, milestone});
}

int Archive::rank(Feature milestone) const {
  const auto known = ranks_.find(milestone);
  return known != ranks_.end() ? known->second : 0;
}

bool Archive::see(const Sighting& sighting) {
  if (sighting.era != 0) return see(sighting.feature);
  if (is_a_landmark(sighting.family)) {
    const auto [known, is_new] = shortest_ways_.try_emplace(sighting.feature, sighting.length());
    if (!is_new && 4 * sighting.length() >= 3 * known->second + 1) return false;
    return std::exchange(known->second, sighting.length()) > sighting.length() || is_new;
  }
  if (!see(sighting.feature + length_of(sighting.length()))) return false;
  for (Feature longer = length_of(sighting.length()) + 1; longer < lengths; ++longer)
    see(sighting.feature + longer);
  return true;
}

Archive::Era& Archive::era_of(const Sighting& sighting) {
  return eras_[sighting.era != 0 ? sighting.era : length_of(sighting.length())];
}

bool Archive::leads(Feature era, int score) const {
  const auto known = eras_.find(era);
  return known == eras_.end() || score >= known->second.score - 1;
}

std::uint64_t Archive::add_pack(const Files& pack) {
  const auto [known, is_new] = packs_.try_emplace(hash_of(pack), pack);
  if (is_new) bytes_since_trim_ += bytes_of(pack);
  return known->first;
}

void Archive::shelve(const Discovery& discovery) {
  if (discovery.sightings.empty()) return;
  const auto trail = std::make_shared<const Trail>(discovery.trail);
  bytes_since_trim_ += bytes_of(*trail);
  for (const Sighting& sighting : discovery.sightings) {
    Era& era = era_of(sighting);
    if (sighting.era != 0 && (era.shelves.empty() || sighting.score > era.score))
      era = {{}, sighting.score, era.visits / 2};
    if (sighting.era != 0 && sighting.score < era.score - 1) continue;
    Shelf& shelf = era.shelves[sighting.family];
    ++shelf.found;
    if (shelf.places.size() == places_per_shelf * (sighting.era == 0 ? 8 : 1))
      shelf.places.erase(std::ranges::max_element(shelf.places, {}, &Place::visits));
    shelf.places.push_back({trail, sighting});
  }
}

void Archive::visit(const Sighting& sighting) {
  const auto era = eras_.find(sighting.era != 0 ? sighting.era : length_of(sighting.length()));
  if (era == eras_.end()) return;
  ++era->second.visits;
  const auto shelf = era->second.shelves.find(sighting.family);
  if (shelf == era->second.shelves.end()) return;
  ++shelf->second.visits;
  for (Place& place : shelf->second.places)
    place.visits += place.sighting.feature == sighting.feature ? 1 : 0;
}

void Archive::learn(Lessons lessons) {
  for (const Files& pack : lessons.packs) add_pack(pack);
  for (std::size_t i = 0; i + 1 < lessons.milestones.size(); i += 2)
    add_milestone(lessons.milestones[i], lessons.milestones[i + 1]);
  untold_milestones_.clear();
  for (Discovery& discovery : lessons.discoveries) {
    std::erase_if(discovery.sightings, [&](const Sighting& sighting) { return !see(sighting); });
    shelve(discovery);
  }
  for (const Sighting& sighting : lessons.visits) visit(sighting);
  rates.add(lessons.rates);
  hunches.add(lessons.hunches);
}

void Archive::trim() {
  if (bytes_since_trim_ < most_trail_bytes / 4) return;
  bytes_since_trim_ = 0;
  for (;;) {
    std::set<const Trail*> trails;
    std::set<std::uint64_t> packs;
    std::size_t bytes = 0;
    for (const auto& [name, era] : eras_) {
      for (const auto& [family, shelf] : era.shelves) {
        for (const Place& place : shelf.places) {
          if (trails.insert(place.trail.get()).second) bytes += bytes_of(*place.trail);
          if (packs.insert(place.trail->head.pack).second)
            bytes += bytes_of(pack(place.trail->head.pack));
        }
      }
    }
    std::erase_if(packs_, [&](const auto& each) { return !packs.contains(each.first); });
    if (bytes <= most_trail_bytes) return;
    for (auto& [name, era] : eras_) {
      for (auto& [family, shelf] : era.shelves) {
        if (shelf.places.size() > 1 || combine(bytes, name, family) % 4 == 0)
          shelf.places.pop_front();
      }
      std::erase_if(era.shelves, [](const auto& each) { return each.second.places.empty(); });
    }
    std::erase_if(eras_, [](const auto& each) { return each.second.shelves.empty(); });
  }
}

// Of the far ones, those that have the best scores or few visits.
const Archive::Era* Archive::choose_era(Range range, FuzzRandom& random) const {
  const auto first_far = eras_.lower_bound(lengths);
  const auto eras = range == Range::near ? boost::make_iterator_range(eras_.begin(), first_far)
                                         : boost::make_iterator_range(first_far, eras_.end());
  if (eras.empty()) return nullptr;
  const int best = std::ranges::max_element(eras.begin(), eras.end(), {}, [](const auto& each) {
                     return each.second.score;
                   })->second.score;
  const bool far_on = !random.one_in(3);
  return &weighted_pick(eras, random, [&](const auto& each) {
            const auto& [name, era] = each;
            if (range == Range::near)
              return std::array<double, lengths>{3, 4, 2, 0.4, 0.05}.at(name);
            const double lead =
                far_on ? 1 / squared(1 + (best - era.score) * 16.0 / (std::abs(best) + 16)) : 1;
            return squared(lead) / squared(2 + era.visits);
          }).second;
}

std::optional<Place> Archive::choose_milestone(FuzzRandom& random) const {
  const Era* era = choose_era(Range::near, random);
  if (era == nullptr || !era->shelves.contains(milestone_family)) return std::nullopt;
  const std::deque<Place>& places = era->shelves.at(milestone_family).places;
  return places[static_cast<std::size_t>(random.below(static_cast<int>(places.size())))];
}

std::vector<Place> Archive::firsts_of(Feature family) const {
  std::vector<Place> firsts;
  for (auto era = eras_.begin(); era != eras_.lower_bound(lengths); ++era) {
    const auto shelf = era->second.shelves.find(family);
    if (shelf == era->second.shelves.end()) continue;
    std::ranges::copy_if(shelf->second.places, std::back_inserter(firsts), [&](const Place& place) {
      return place.sighting.length() == shortest_ways_.at(place.sighting.feature);
    });
  }
  return firsts;
}

std::optional<Place> Archive::choose(Range range, FuzzRandom& random) const {
  if (range == Range::milestones) {
    const std::vector<Place> firsts = firsts_of(milestone_family);
    if (firsts.empty() || random.one_in(4)) return choose(Range::far, random);
    return weighted_pick(firsts, random, [](const Place& place) {
      return squared(4 + std::max(place.sighting.score, 0)) / squared(1 + place.visits);
    });
  }
  if (range == Range::transfers || range == Range::deals) {
    const std::vector<Place> firsts =
        firsts_of(range == Range::deals ? deal_family : transfer_family);
    if (firsts.empty())
      return choose(range == Range::deals ? Range::transfers : Range::near, random);
    // Each verb has its turn, however many variants another has.
    return weighted_pick(firsts, random, [&](const Place& place) {
      const auto spent = static_cast<double>(
          rates.of(combine(effort_at, place.sighting.family, place.sighting.cause)).hits);
      return 1 / squared(1 + place.visits) / squared(200 + spent) /
             (32 + static_cast<double>(place.sighting.length()));
    });
  }
  const Era* era = choose_era(range, random);
  if (era == nullptr) return std::nullopt;
  const auto ways_opened = static_cast<double>(rates.of(opens_a_way).tries + 8);
  const Shelf& shelf =
      weighted_pick(era->shelves, random, [&](const auto& each) {
        const auto& [family, own] = each;
        // A verb that is seldom accepted leads to where few runs have been.
        const Rates::Rate verb = rates.of(family);
        const double rarity =
            is_a_verb(family) ? 1 + 2'000 / (24 + static_cast<double>(verb.hits)) : 1;
        const double opens =
            range == Range::far
                ? 60 * static_cast<double>(rates.of(combine(opens_a_way, family)).tries) /
                      ways_opened
                : 0;
        const double tiring = own.visits * (range == Range::far ? 8.0 : 2.0) / (own.found + 4);
        return (family == milestone_family ? 16 : rarity + opens) * std::sqrt(own.found) /
               (1 + tiring);
      }).second;
  return weighted_pick(shelf.places, random, [](const Place& place) {
    return 1 / squared(1 + place.visits) / (64 + static_cast<double>(place.sighting.length()));
  });
}

}  // namespace cairn
