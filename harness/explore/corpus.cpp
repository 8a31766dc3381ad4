#include "harness/explore/corpus.hpp"

#include <algorithm>
#include <boost/range/adaptor/map.hpp>
#include <boost/range/iterator_range_core.hpp>
#include <cmath>

#include "recorder/stock.hpp"
#include "sim/core/find.hpp"
#include "sim/core/limits.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t entries_per_far_shelf = 12;
constexpr std::size_t entries_per_near_shelf = 96;
constexpr int most_telling_finds = 32;
constexpr int milestones_per_family = 48;
constexpr int variants_per_target = 12;
constexpr int most_prices = 1'024;
constexpr std::size_t most_milestones = 4'096;
constexpr std::size_t most_landmarks = 8'192;
constexpr std::size_t words_per_name = 32;
constexpr std::size_t most_input_bytes = 32 * limits::mebibyte;
constexpr Tick longest_pause_to_hurry_past = 16;

// Of near entries under 6 ticks, under 18, and so on.
constexpr std::array weights_by_length{3.0, 4.0, 2.0, 0.4, 0.05};
constexpr Feature lengths = weights_by_length.size();
constexpr double weight_of_milestones = 16;

Feature length_class(Tick ticks) {
  Feature length = 0;
  for (Tick most = 6; ticks >= most && length + 1 < lengths; most *= 3) ++length;
  return length;
}

bool is_a_landmark(const News& news) {
  return news.era == 0 &&
         contains(std::array{milestone_family, target_family, variant_family, code_family,
                             trait_family, exchange_family, price_family, outcome_family},
                  news.family);
}

std::size_t bytes_of(const Input& input) {
  return sizeof(Input) + input.actions.size() + input.barren.size() * sizeof(Tick);
}

std::size_t bytes_of(const Files& pack) {
  std::size_t bytes = 0;
  for (const auto& [name, text] : pack) bytes += text.size();
  return bytes;
}

template <class T>
void append(std::vector<T>& list, std::vector<T>& more) {
  std::ranges::move(more, std::back_inserter(list));
}

}  // namespace

Script Entry::hurried_script() const {
  Script hurried = script();
  const auto barren_before = [&](Tick tick) {
    return std::ranges::lower_bound(input->barren, tick) - input->barren.begin();
  };
  Tick last = 0;
  bool waits = false;
  const auto hurry = [&](Tick& tick) {
    tick -= barren_before(tick);
    waits = tick - std::exchange(last, tick) > longest_pause_to_hurry_past || waits;
  };
  for (TimedAction& timed : hurried.actions) hurry(timed.tick);
  hurry(hurried.ticks);
  return waits ? script() : hurried;
}

void Lessons::add(Lessons more) {
  append(packs, more.packs);
  append(discoveries, more.discoveries);
  append(visits, more.visits);
  append(milestones, more.milestones);
  append(rates, more.rates);
  append(weights, more.weights);
  append(causes, more.causes);
  known_luck.merge(more.known_luck);
  for (auto& [name, words] : more.dictionary) dictionary[name] = std::move(words);
  if (more.gait) gait = std::move(more.gait);
  if (more.territory) territory = std::move(more.territory);
}

bool Corpus::see(const News& news) {
  if (news.era != 0) return see(news.feature);
  if (!is_a_landmark(news)) {
    if (!see(news.feature + length_class(news.length))) return false;
    for (Feature longer = length_class(news.length) + 1; longer < lengths; ++longer)
      see(news.feature + longer);
    return true;
  }
  if (const auto known = shortest_.find(news.feature); known != shortest_.end()) {
    if (8 * news.length > 7 * known->second) return false;
    return std::exchange(known->second, news.length) > news.length;
  }
  const bool is_one_of_several = news.family == variant_family || news.family == trait_family;
  if (shortest_.size() == most_landmarks ||
      (is_one_of_several && family_sizes_[news.target] == variants_per_target) ||
      (news.family == price_family && family_sizes_[price_family] == most_prices))
    return false;
  if (news.family == price_family) ++family_sizes_[price_family];
  if (is_one_of_several) ++family_sizes_[news.target];
  shortest_.emplace(news.feature, news.length);
  return true;
}

void Corpus::add_milestone(Feature family, Feature milestone) {
  if (ranks_.contains(milestone) || ranks_.size() == most_milestones ||
      family_sizes_[family] == milestones_per_family)
    return;
  ++family_sizes_[family];
  ranks_.emplace(milestone, ranks_.size() + 1);
  untold_milestones_.emplace_back(family, milestone);
}

int Corpus::rank(Feature milestone) const {
  const auto known = ranks_.find(milestone);
  return known != ranks_.end() ? known->second : 0;
}

bool Corpus::leads(Feature era, int score) const {
  const auto known = eras_.find(era);
  return known == eras_.end() || score >= known->second.score - 1;
}

std::uint64_t Corpus::add_pack(const Files& pack) {
  const auto [known, is_new] = packs_.try_emplace(hash_of(pack), pack);
  if (is_new) bytes_since_trim_ += bytes_of(pack);
  return known->first;
}

void Corpus::add_word(Feature name, const Value& value) {
  List& words = dictionary_[name];
  if (contains(words, value)) return;
  if (words.size() == words_per_name) {
    words.erase(std::ranges::min_element(words, {}, [&](const Value& word) {
      return rates.chance(Topic::source_serves, combine(name, feature_of(id_key(word))));
    }));
  }
  words.push_back(value);
}

const List& Corpus::words_for(Feature name) const {
  static const List none;
  const auto words = dictionary_.find(name);
  return words != dictionary_.end() ? words->second : none;
}

Feature Corpus::key_of_era(const News& news) {
  return news.era != 0 ? news.era : length_class(news.length);
}

void Corpus::add(const Discovery& discovery) {
  if (discovery.news.empty()) return;
  const auto input = std::make_shared<const Input>(discovery.input);
  bytes_since_trim_ += bytes_of(*input);
  for (const News& news : discovery.news) {
    shelve({input, news});
    if (is_a_landmark(news)) landmarks_[news.feature] = {input, news};
  }
}

void Corpus::shelve(const Entry& entry) {
  const News& news = entry.news;
  Era& era = eras_[key_of_era(news)];
  if (news.era != 0 && (era.shelves.empty() || news.score > era.score))
    era = {{}, news.score, era.visits / 2};
  if (news.era != 0 && news.score < era.score - 1) return;
  Shelf& shelf = era.shelves[news.family];
  ++shelf.found;
  if (shelf.entries.size() == (news.era == 0 ? entries_per_near_shelf : entries_per_far_shelf))
    shelf.entries.erase(std::ranges::max_element(shelf.entries, {}, &Entry::visits));
  shelf.entries.push_back(entry);
}

void Corpus::visit(const News& news) {
  const auto era = eras_.find(key_of_era(news));
  if (era == eras_.end()) return;
  ++era->second.visits;
  const auto shelf = era->second.shelves.find(news.family);
  if (shelf == era->second.shelves.end()) return;
  ++shelf->second.visits;
  for (Entry& entry : shelf->second.entries)
    entry.visits += entry.news.feature == news.feature ? 1 : 0;
}

void Corpus::tell(Lessons& lessons, bool last) {
  append(lessons.milestones, untold_milestones_);
  untold_milestones_.clear();
  if (!last) return;
  lessons.add({.rates = rates.take_news()});
  lessons.known_luck = known_luck;
  lessons.weights = acceptance.take_news();
  std::tie(lessons.dictionary, lessons.gait, lessons.territory) =
      std::tie(dictionary_, gait, territory);
}

void Corpus::learn(Lessons lessons) {
  for (const Files& pack : lessons.packs) add_pack(pack);
  for (const auto& [family, milestone] : lessons.milestones) add_milestone(family, milestone);
  untold_milestones_.clear();
  for (Discovery& discovery : lessons.discoveries) {
    std::erase_if(discovery.news, [&](const News& news) { return !see(news); });
    add(discovery);
  }
  for (const News& news : lessons.visits) visit(news);
  rates.add(lessons.rates);
  if (!lessons.rates.empty()) {
    std::erase_if(landmarks_, [&](const auto& each) {
      return rates.of(Topic::coincidence, each.first, each.second.news.length).tries > 0;
    });
  }
  acceptance.add(lessons.weights);
  append(causes, lessons.causes);
  known_luck.merge(lessons.known_luck);
  for (const auto& [name, words] : lessons.dictionary) {
    for (const Value& word : words) add_word(name, word);
  }
  if (!lessons.gait && gait) return;  // Its territory was made without that.
  gait = std::move(lessons.gait);
  // Of two that were made side by side, the richer.
  if (lessons.territory && !(territory && territory->start.seed == lessons.territory->start.seed &&
                             territory->feats.size() > lessons.territory->feats.size()))
    territory = std::move(lessons.territory);
}

void Corpus::trim() {
  if (bytes_since_trim_ < most_input_bytes / 4) return;
  bytes_since_trim_ = 0;
  for (;;) {
    std::set<const Input*> inputs;
    std::set<std::uint64_t> packs{territory ? territory->start.pack : 0};
    std::size_t bytes = 0;
    const auto weigh = [&](const Entry& entry) {
      if (inputs.insert(entry.input.get()).second) bytes += bytes_of(*entry.input);
      if (packs.insert(entry.input->start.pack).second)
        bytes += bytes_of(pack(entry.input->start.pack));
    };
    for (const auto& [feature, entry] : landmarks_) weigh(entry);
    for (const auto& [key, era] : eras_) {
      for (const auto& [family, shelf] : era.shelves) std::ranges::for_each(shelf.entries, weigh);
    }
    std::erase_if(packs_, [&](const auto& each) { return !packs.contains(each.first); });
    if (bytes <= most_input_bytes) return;
    const auto is_unlucky = [&](Feature key, Feature one_in) {
      return combine(bytes, key) % one_in == 0;
    };
    std::erase_if(landmarks_,
                  [&](const auto& each) { return is_unlucky(each.first, 16) || eras_.empty(); });
    for (auto& [key, era] : eras_) {
      for (auto& [family, shelf] : era.shelves) {
        if (shelf.entries.size() > 1 || is_unlucky(key + family, 2)) shelf.entries.pop_front();
      }
      std::erase_if(era.shelves, [](const auto& each) { return each.second.entries.empty(); });
    }
    std::erase_if(eras_, [](const auto& each) { return each.second.shelves.empty(); });
  }
}

// A family that has been visited much, and has given little, is chosen less.
Entry Corpus::choose_in(const Era& era, double tiring, FuzzRandom& random) {
  const Shelf& shelf =
      weighted_pick(era.shelves, random, [&](const auto& each) {
        const auto& [family, own] = each;
        return (family == milestone_family || family == target_family ? weight_of_milestones
                : family == variant_family                            ? weight_of_milestones / 2
                                                                      : 1) *
               std::sqrt(std::min(own.found, most_telling_finds)) /
               (1 + own.visits * tiring / (own.found + 4));
      }).second;
  return weighted_pick(shelf.entries, random, [](const Entry& each) {
    return 1 / squared(1 + each.visits) / (64 + static_cast<double>(each.news.length));
  });
}

std::optional<Entry> Corpus::choose_near(FuzzRandom& random) const {
  const auto eras = boost::make_iterator_range(eras_.begin(), eras_.lower_bound(lengths));
  if (eras.empty()) return std::nullopt;
  const auto by_length = [](const auto& each) { return weights_by_length.at(each.first); };
  return choose_in(weighted_pick(eras, random, by_length).second, 2, random);
}

// Mostly of the eras with the best scores, and always of those with few visits.
std::optional<Entry> Corpus::choose_far(FuzzRandom& random) const {
  const auto eras = boost::make_iterator_range(eras_.lower_bound(lengths), eras_.end()) |
                    boost::adaptors::map_values;
  if (eras.empty()) return std::nullopt;
  int best = eras.front().score;
  for (const Era& era : eras) best = std::max(best, era.score);
  const double ambition = random.one_in(3) ? 0 : 16.0 / (std::abs(best) + 16);
  const auto promise = [&](const Era& era) {
    return 1 / squared(squared(1 + (best - era.score) * ambition) * (2 + era.visits));
  };
  return choose_in(weighted_pick(eras, random, promise), 8, random);
}

void Corpus::drop_coincidence(const News& target) {
  const auto known = landmarks_.find(target.feature);
  rates.note(1, Topic::coincidence, target.feature, target.length);
  if (known != landmarks_.end() && known->second.news.length == target.length)
    landmarks_.erase(known);
}

Entry Corpus::shortest_way_to(const Entry& landmark) const {
  const auto known = landmarks_.find(landmark.news.feature);
  return known != landmarks_.end() ? known->second : landmark;
}

std::vector<Entry> Corpus::landmarks(Feature family) const {
  std::vector<Entry> entries;
  for (const auto& [feature, entry] : landmarks_) {
    if (entry.news.family == family) entries.push_back(entry);
  }
  return entries;
}

std::vector<Entry> Corpus::targets_and_variants() const {
  std::vector<Entry> entries = landmarks(target_family);
  std::ranges::move(landmarks(variant_family), std::back_inserter(entries));
  return entries;
}

}  // namespace cairn::explore
