// What every libFuzzer target shares: bad input may throw Error, and nothing else may happen.
#pragma once

#include <cstdint>
#include <string_view>

#include "harness/run/loaded_game.hpp"
#include "recorder/driver.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

void read_input(std::string_view input);

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers): libFuzzer calls it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    read_input({reinterpret_cast<const char*>(data), size});
  } catch (const cairn::Error&) {
    return 0;
  }
  return 0;
}

// The input is a pack's files, parted by form feeds. A pack that loads must also play.
inline void load_and_play(const cairn::Kit& kit, std::string_view input) {
  cairn::Files pack;
  for (const std::string_view file : cairn::split(input, '\f')) {
    const std::size_t name_end = std::min(file.find('\n'), file.size());
    pack[std::string(file.substr(0, name_end))] = file.substr(std::min(name_end + 1, file.size()));
  }
  const cairn::LoadedGame game(kit, pack);
  cairn::Driver driver(game.rules(), {1});
  cairn::CheckerSet checkers(game, driver.run());
  const auto bots = kit.bots(1, 2);
  for (std::vector<cairn::Action> actions;
       driver.ticks() < 20 && bots->act(driver.ticks(), driver.run(), driver.events(), actions);
       actions.clear()) {
    driver.step(actions);
    checkers.check({driver.ticks() - 1, actions, driver.events(), driver.run()});
  }
  if (checkers.findings().violation) throw std::logic_error(checkers.findings().violation->detail);
}
