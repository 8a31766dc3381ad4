// Each item's story: where it was made, the draws behind it, and everyone who held it.
#pragma once

#include "sim/core/draws.hpp"
#include "sim/core/game.hpp"

namespace cairn {

struct Chapter {
  Tick tick = 0;
  std::string event;
  std::string text;
  std::vector<std::string> draws{};
  CAIRN_FIELDS(tick, event, text, draws)
};

struct Story {
  Value item;  // As it was first seen.
  std::vector<Chapter> chapters;
  CAIRN_FIELDS(item, chapters)
};

// Its instance id or, in a game without those, its definition.
std::string story_key(const Value& item);

class Stories {
 public:
  // With `only`, keeps just the items that have this instance id or definition.
  explicit Stories(std::string only = "") : only_(std::move(only)) {}

  // For the events of each tick, heard with Detail::draws.
  void hear(Tick tick, const Events& events);

  const std::map<std::string, Story>& by_key() const { return stories_; }

 private:
  void tell(Tick tick, const Event& event, const Value& item);
  void tell_stacks(Tick tick, const Event& pickup);

  std::string only_;
  std::map<std::string, Story> stories_;
  Story* just_dropped_ = nullptr;
};

}  // namespace cairn
