// The properties of goods that a failed call or a restart can break. docs/faults.md states them.
#pragma once

#include "harness/goods/choice.hpp"
#include "harness/run/session.hpp"

namespace cairn {

constexpr std::array<std::string_view, 3> fault_properties{
    "all_or_nothing", "nothing_gained_by_restart", "nothing_lost_by_restart"};

// The ticks from one in which an action was struck or did not end, to the one in which all have.
struct Unsettled {
  Tick begin = 0;
  Tick end = 0;
  Stock stock{};  // Its changes are those of all these ticks.
  std::vector<LedgerEntry> told{};
  std::vector<std::string> verbs{};  // Of their accepted actions.
  bool fails = false;
  bool was_refused = false;  // One of those was rejected after all.
};

class FaultBooks {
 public:
  using PlayWhole = std::function<WholePlay(Tick begin, Tick end)>;

  FaultBooks(Edge edge, const Stock& opening);

  // Of ticks that are settled, with an entry for whatever the others do not explain.
  void note(std::span<const LedgerEntry> entries);
  // For ticks in which a call has failed: the entries of their whole play that took effect.
  std::vector<LedgerEntry> credit(const Unsettled& ticks, const PlayWhole& play_whole,
                                  Findings& findings);
  // `ticks` end with the restart, and have verbs only if it has cut one. The books then begin
  // again.
  void check_restart(const Unsettled& ticks, std::span<const LedgerEntry> its_own,
                     const PlayWhole& play_whole, Books& books, Findings& findings);

  std::string symptom;  // Of the last property that was broken, such as "goods vanish".

 private:
  using Holder = std::pair<std::string, std::string>;  // With a likeness.
  using Changes = std::map<Holder, Total>;

  static Changes changes_in(const Stock& stock);
  bool is_durable(const std::string& holder) const;
  void check_atomicity(const Unsettled& ticks, const WholePlay& whole, bool only_durable,
                       Findings& findings);
  void check_gains(const Unsettled& ticks, const Totals& change, Findings& findings);
  void check_losses(const Unsettled& ticks, std::span<const LedgerEntry> its_own,
                    const Changes& of_the_whole, Findings& findings);
  void blame_a_part(const Unsettled& ticks, std::span<const LedgerEntry> whole, Findings& findings);
  void clear_up_doubts(const PlayWhole& play_whole);

  Edge edge_;
  Totals opening_;                    // At the last start.
  std::vector<LedgerEntry> entries_;  // Since then.
  // Ticks whose failed call may have reached the store unseen, and the holders that it was about.
  std::vector<std::pair<Tick, Tick>> doubts_;
  std::set<std::string> doubted_holders_;
};

}  // namespace cairn
