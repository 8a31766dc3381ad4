#include "harness/goods/choice.hpp"

#include <numeric>

namespace cairn {
namespace {

constexpr std::int64_t most_choices_tried = 20'000;

class Chooser {
 public:
  Chooser(std::span<const LedgerEntry> entries, const Totals& change, Fit fit) : fit_(fit) {
    for (std::size_t place = 0; place < entries.size(); ++place)
      alike_[net_of(entries[place])].push_back(place);
    for (const auto& [likeness, more] : change) rooms_[likeness].wanted = more;
    for (const auto& [net, places] : alike_) offer(net, std::ssize(places));
  }

  bool choose() {
    return std::ranges::all_of(rooms_, [&](const auto& each) { return can_fit(each.second); }) &&
           choose_from(alike_.begin());
  }

  std::vector<std::size_t> kept;
  std::int64_t tried = 0;

 private:
  using Alike = std::map<Totals, std::vector<std::size_t>>;

  // Of one likeness: what is still to be explained, and what the undecided entries could do.
  struct Room {
    Total wanted = 0;
    Total most = 0;
    Total least = 0;
  };

  bool can_fit(const Room& room) const {
    return room.wanted <= room.most && (fit_ == Fit::at_least || room.wanted >= room.least);
  }

  void offer(const Totals& net, Total times) {
    for (const auto& [likeness, more] : net)
      (more > 0 ? rooms_[likeness].most : rooms_[likeness].least) += times * more;
  }

  // False if the rest can then no longer fit.
  bool take(const Totals& net, Total times) {
    bool fits = true;
    for (const auto& [likeness, more] : net) {
      Room& room = rooms_[likeness];
      room.wanted -= times * more;
      fits = can_fit(room) && fits;
    }
    return fits;
  }

  bool choose_from(Alike::const_iterator next) {
    if (next == alike_.end()) return true;
    const auto& [net, places] = *next;
    const auto has = [&](Total sign) {
      return std::ranges::any_of(next->first,
                                 [&](const auto& each) { return sign * each.second > 0; });
    };
    // Where more is allowed, what only makes is best kept, and what only spends is best undone.
    const std::ptrdiff_t most = fit_ == Fit::at_least && !has(1) ? 0 : std::ssize(places);
    const std::ptrdiff_t least = fit_ == Fit::at_least && !has(-1) ? most : 0;
    offer(net, -std::ssize(places));
    for (std::ptrdiff_t times = most; times >= least && ++tried <= most_choices_tried; --times) {
      if (take(net, times) && choose_from(std::next(next))) {
        kept.insert(kept.end(), places.begin(), places.begin() + times);
        return true;
      }
      take(net, -times);
    }
    offer(net, std::ssize(places));
    return false;
  }

  Fit fit_;
  Alike alike_;
  std::map<std::string, Room> rooms_;
};

}  // namespace

void add(Totals& totals, const std::string& likeness, Total more) {
  if ((totals[likeness] += more) == 0) totals.erase(likeness);
}

Totals net_of(const LedgerEntry& entry) {
  Totals net;
  for (const Goods& goods : entry.made)
    add(net, likeness_of(goods), sound_count(goods).value_or(0));
  for (const Goods& goods : entry.spent)
    add(net, likeness_of(goods), -Total{sound_count(goods).value_or(0)});
  return net;
}

std::optional<std::vector<std::size_t>> choose_entries(std::span<const LedgerEntry> entries,
                                                       const Totals& change, Fit fit) {
  Chooser chooser(entries, change, fit);
  if (chooser.choose()) return std::move(chooser.kept);
  if (chooser.tried <= most_choices_tried) return std::nullopt;
  std::vector<std::size_t> all(entries.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace cairn
