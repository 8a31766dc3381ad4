#include "games/kits.hpp"
#include "tests/libfuzzer/target.hpp"

void read_input(std::string_view input) {
  static const cairn::Kit kit = cairn::mine_kit();
  load_and_play(kit, input);
}
