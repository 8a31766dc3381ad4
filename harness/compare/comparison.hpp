// Two plays of a run, held against each other tick by tick. Whichever is given first, the same
// differences are found; all that is let pass is in the Leniency, and is reported as skipped.
#pragma once

#include "harness/kit/checker.hpp"
#include "harness/report/lines.hpp"
#include "recorder/driver.hpp"
#include "sim/core/difference.hpp"

namespace cairn {

enum class Side { left, right };

// What came of one tick, in a log or in a play. What is not known is empty.
struct TickOutcome {
  std::span<const std::uint32_t> rejected{};
  std::span<const Event> events{};  // Only the loot events count.
  std::optional<std::uint64_t> hash{};
  std::optional<std::uint8_t> check{};
  std::string_view keyframe{};
};

TickOutcome outcome_of(const TickRecord& tick);
TickOutcome outcome_of(const Driver& driver);

struct Leniency {
  std::vector<std::string> ignored_kinds{};
  std::vector<std::string> ignored_fields{};
  std::vector<std::string> opaque_fields{};  // Of snapshots.
  // This side may lack fields that were added since, though not within `rolled_fields`.
  std::optional<Side> older{};
  std::vector<std::string> rolled_fields{};
  // By side: it may not list its rejections at all, as a server's own log need not.
  std::array<bool, 2> may_omit_rejections{};
  bool other_check_bytes = false;
  bool shape_may_change = false;  // The state's, without the game declaring it.
  // Why, for all of the above that is known beforehand. With "state" here, that is not compared.
  std::vector<Skip> skipped{};
};

// What two declarations call for. The right one is today's, if the left one is `older`.
Leniency leniency_between(const GameInfo& left, const GameInfo& right, bool left_is_older = false);

struct LootChange {
  Tick tick = 0;
  std::optional<Event> left;  // Either is missing where its list ends first.
  std::optional<Event> right;
  std::vector<std::string> fields{};  // "item.rarity: uncommon != common"
  std::string first_path{};
};

struct RejectionChange {
  Tick tick = 0;
  std::uint32_t place = 0;
  Side rejected_by = Side::right;
  std::string reason;
};

struct KeyframeChange {
  Tick tick = 0;
  std::vector<std::string> fields;
};

// It keeps the first difference of each kind.
class Comparison {
 public:
  explicit Comparison(Leniency leniency);

  void compare_ticks(Tick tick, const TickOutcome& left, const TickOutcome& right);

  // The left one was cut short in this tick, so what only the right one has of it is no difference.
  void excuse_the_cut(Tick tick);

  Tick ticks() const { return ticks_; }  // That were compared.
  const std::optional<LootChange>& loot_change() const { return loot_change_; }
  std::optional<Tick> state_change() const { return state_change_; }
  const std::optional<KeyframeChange>& keyframe_change() const {
    return keyframe_change_;
  }                                                            // At or after that.
  std::span<const RejectionChange> rejection_changes() const;  // The first few.
  std::int64_t rejected_only_by(Side side) const {
    return rejected_only_by_.at(static_cast<std::size_t>(side));
  }
  std::optional<Tick> first_tick() const;
  bool first_is_of_the_state() const;  // And not of the loot.
  // "the state differs", for what differed at that tick.
  std::string first_in_words() const;
  std::vector<Skip> skipped() const;

  bool compares_state() const { return compares_state_; }
  bool wants_keyframes() const;
  // Where two snapshots differ, apart from the fields that are left out.
  std::vector<std::string> state_differences(const Value& left, const Value& right) const;
  std::vector<std::string> fields_left_out_of_state() const;

 private:
  void compare_loot(Tick tick, std::span<const Event> left, std::span<const Event> right);
  std::vector<Difference> field_changes(const Event& left, const Event& right);
  bool is_new_field(const Difference& difference) const;
  void compare_rejections(Tick tick, const TickOutcome& left, const TickOutcome& right);
  void compare_state(Tick tick, const TickOutcome& left, const TickOutcome& right);

  Leniency leniency_;
  bool compares_state_;
  std::optional<LootChange> loot_change_;
  std::optional<Tick> state_change_;
  std::optional<KeyframeChange> keyframe_change_;
  std::vector<RejectionChange> rejection_changes_;
  std::array<std::int64_t, 2> rejected_only_by_{};
  std::string new_field_;
  Tick ticks_ = 0;
  Tick unhashed_ticks_ = 0;
};

// Both events, under these labels, and the fields that differ.
void add_lines(Lines& lines, const LootChange& change, const std::string& left,
               const std::string& right);

}  // namespace cairn
