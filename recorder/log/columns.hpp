// The records of a log as plain structs that mirror log.capnp, and ticks into and out of them.
#pragma once

#include "recorder/record.hpp"

namespace cairn {

using Column = std::vector<std::int64_t>;

struct Inputs {
  static constexpr std::size_t most_ticks = 8'192;

  Tick first_tick = 0;
  Column action_counts{};
  Column players{};
  Column choices{};
  Column verbs{};
  std::vector<Column> arguments{};
  std::vector<std::string> texts{};
  // While writing: verb and arguments -> the number of that distinct action.
  std::map<std::array<std::int64_t, Action::most_arguments + 1>, std::int64_t> distinct_numbers{};

  Tick tick_count() const { return static_cast<Tick>(action_counts.size()); }
};

struct Results {
  struct Loot {
    Tick offset;
    std::string kind;
    std::string fields;
  };
  struct Hash {
    Tick offset;
    std::uint64_t value;
  };

  Tick first_tick = 0;
  Tick tick_count = 0;
  std::vector<bool> rejected{};
  std::vector<Loot> loot{};
  std::string checks{};
  std::vector<Hash> hashes{};
  std::string keyframe{};  // JSON in memory, and packed in a message.
};

struct End {
  Tick ticks = 0;
  Tick answered_ticks = 0;
  std::string reason;
};

std::size_t stored_bytes(const Action& action);

// Both give roughly the bytes that they added.
std::size_t add_tick(Inputs& inputs, const TickRecord& tick, const std::vector<Verb>& verbs);
std::size_t add_tick(Results& results, const TickRecord& tick);

// These throw Damage unless the columns fit each other, so that a cursor stays within them.
void check_columns(const Inputs& inputs, const std::vector<Verb>& verbs);
void check_columns(const Results& results, const Inputs& inputs);

class InputCursor {
 public:
  InputCursor(const Inputs& inputs, const std::vector<Verb>& verbs);

  bool done() const { return next_tick_ == inputs_.action_counts.size(); }
  void read_tick(std::vector<Action>& actions);  // Throws Damage.

 private:
  const Inputs& inputs_;
  std::vector<Action> distinct_actions_;
  std::size_t next_tick_ = 0;
  std::size_t next_action_ = 0;
  std::size_t next_distinct_ = 0;
  std::size_t text_bytes_ = 0;
};

class ResultCursor {
 public:
  explicit ResultCursor(const Results& results) : results_(results) {}

  // Adds the results to a tick that has its actions. Throws Damage.
  void read_tick(TickRecord& tick);

 private:
  const Results& results_;
  std::size_t next_action_ = 0;
  std::size_t next_loot_ = 0;
  std::size_t next_hash_ = 0;
};

}  // namespace cairn
