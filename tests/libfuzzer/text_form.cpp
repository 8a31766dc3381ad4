// Its actions and keyframes go on into the cave, as a hostile log's would.
#include <sstream>

#include "games/kits.hpp"
#include "recorder/io/line_reader.hpp"
#include "recorder/log/text_parser.hpp"
#include "sim/core/json.hpp"
#include "tests/libfuzzer/target.hpp"

void read_input(std::string_view input) {
  using namespace cairn;
  static const Kit kit = cave_kit();
  static const LoadedGame game(kit, kit.pack);
  std::istringstream text{std::string(input)};
  LineReader lines(text, "text");
  if (!lines.next()) return;
  const Value first = lines.json();
  Driver driver(game.rules(), read_header_line(Node(first, "text")).start());
  TextParser parser(game.info(), Node(first, "text"), [&](const TickRecord& tick) {
    if (tick.tick > 100) fail("long enough");
    driver.step(tick.actions);
    if (!tick.keyframe.empty())
      driver.restore(parse_json(tick.keyframe, "keyframe"), driver.ticks());
  });
  while (lines.next()) parser.read(lines.json(), lines.place());
  parser.finish();
}
