// --where KEY=VALUE: matches an event that has all those fields, its item's fields included.
#pragma once

#include "sim/core/game.hpp"

namespace cairn {

class Where {
 public:
  Where() = default;
  explicit Where(const std::vector<std::string>& conditions);

  bool empty() const { return wanted_.empty(); }
  // Of an event with several items, one must meet all that the event itself does not.
  bool matches(Tick tick, const Event& event) const;

 private:
  bool met_by(Tick tick, const Event& event, const Value& item) const;

  std::vector<std::pair<std::string, std::string>> wanted_;
};

// Throws Error, opened by `flag`, unless there is a key and an equals sign.
std::pair<std::string, std::string> split_assignment(std::string_view text, std::string_view flag);

}  // namespace cairn
