// The cave in a terminal, which is taken over for as long as this exists.
#pragma once

#include "games/cave/play/controls.hpp"

namespace cairn::cave {

class Screen {
 public:
  Screen();
  Screen(const Screen&) = delete;
  ~Screen();

  static void draw(const Sight& sight, const Controls& controls);
  // Arrows come as w, a, s and d, Tab as j and Enter as u. Nothing if no key is waiting.
  static std::optional<char> next_key();
};

}  // namespace cairn::cave
