// Each item's story: where it was made, the draws behind it, and everyone who held it.
#pragma once

#include "harness/run/loaded_game.hpp"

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

// The fields of events that the game declares to hold ids.
std::vector<std::string> id_fields_of(const GameInfo& info);
bool has_id_in(const Event& event, const std::vector<std::string>& id_fields, std::string_view id);

class Stories {
 public:
  // With `only`, keeps just the items that have this id or kind.
  explicit Stories(const LoadedGame& game, std::string only = "");

  // For the events of each tick, heard with Detail::draws.
  void hear(Tick tick, const Events& events);

  // If no item is the one asked for, the events that have its id in a field that the game declares.
  const std::map<std::string, Story>& by_key() const {
    return stories_.empty() ? by_declared_id_ : stories_;
  }

 private:
  Telling telling_of(const Event& event, const Events& events) const;
  void tell(Tick tick, const Event& event, const std::string& text, const Value& item);
  void look_for_declared_id(Tick tick, const Event& event);

  const LootFormat& format_;
  std::vector<std::string> id_fields_;
  std::string only_;
  std::map<std::string, Story> stories_;
  std::map<std::string, Story> by_declared_id_;
  Story* just_told_ = nullptr;
};

}  // namespace cairn
