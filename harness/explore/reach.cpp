#include "harness/explore/reach.hpp"

#include <algorithm>

namespace cairn {

namespace {

constexpr std::size_t most_reasons = 12;
constexpr std::size_t most_names = 1'000;

void insert(std::vector<std::string>& sorted, const std::string& name, std::size_t most) {
  const auto place = std::ranges::lower_bound(sorted, name);
  if (place != sorted.end() && *place == name) return;
  sorted.insert(place, name);
  if (sorted.size() > most) sorted.pop_back();
}

}  // namespace

void Reach::note_rejection(const std::string& verb, const std::string& reason) {
  insert(rejections[verb], reason, most_reasons);
}

void Reach::note_holder(const std::string& holder, bool is_touched) {
  insert(is_touched ? touched_holders : holders, holder, most_names);
}

std::vector<std::string> Reach::untouched_holders() const {
  std::vector<std::string> untouched;
  std::ranges::set_difference(holders, touched_holders, std::back_inserter(untouched));
  // Past the end of a full list, nothing is known.
  if (touched_holders.size() == most_names)
    std::erase_if(untouched,
                  [&](const std::string& holder) { return holder > touched_holders.back(); });
  return untouched;
}

void Reach::note_kind(const std::string& kind) { insert(kinds, kind, most_names); }

void Reach::note_source(const std::string& source) { insert(sources, source, most_names); }

void Reach::note_progress(const std::string& name, double value) {
  double& highest = progress.try_emplace(name, value).first->second;
  highest = std::max(highest, value);
  if (progress.size() > most_names) progress.erase(std::prev(progress.end()));
}

void Reach::add(const Reach& part) {
  for (const auto& [verb, reasons] : part.rejections) {
    for (const std::string& reason : reasons) note_rejection(verb, reason);
  }
  for (const std::string& kind : part.kinds) note_kind(kind);
  for (const std::string& source : part.sources) note_source(source);
  for (const auto& [name, value] : part.progress) note_progress(name, value);
  for (const std::string& holder : part.holders) note_holder(holder, false);
  for (const std::string& holder : part.touched_holders) note_holder(holder, true);
  for (const auto& [verb, has_moved] : part.moves_goods) moves_goods[verb] |= has_moved;
  last_new_run = std::max(last_new_run, part.last_new_run);
}

}  // namespace cairn
