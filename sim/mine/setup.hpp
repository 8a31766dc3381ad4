// The options that a mine run starts with.
#pragma once

#include "sim/mine/pack.hpp"

namespace cairn::mine {

struct Setup {
  std::int64_t gold = 100;
  int slots = 10;
  int stack_limit = 0;  // Zero for none.
  std::int64_t luck = 0;
  bool auto_equip = false;
  Language lang = Language::en;
};

// Throws Error.
Setup read_setup(const Value& value);

}  // namespace cairn::mine
