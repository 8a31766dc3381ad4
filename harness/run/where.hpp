// --where KEY=VALUE: matches an event that has all those fields, its item's fields included.
#pragma once

#include "sim/core/game.hpp"

namespace cairn {

class Where {
 public:
  Where() = default;
  explicit Where(const std::vector<std::string>& conditions);

  bool empty() const { return wanted_.empty(); }
  std::optional<std::string> event_kind() const;  // If it names one.
  // Of an event with several items, one must meet all that the event itself does not.
  bool matches(Tick tick, const Event& event) const;

 private:
  bool met_by(Tick tick, const Event& event, const Value& item) const;

  std::vector<std::pair<std::string, std::string>> wanted_;
};

// From the values of --set, each JSON or else text.
Value parse_setup(const std::vector<std::string>& assignments);

}  // namespace cairn
