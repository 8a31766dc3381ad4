// The input is a child's replies to hello, step and suggest. The events go on to the invariants.
#include "games/cave/format/drops.hpp"
#include "games/cave/format/ledger.hpp"
#include "games/kits.hpp"
#include "harness/process/lines.hpp"
#include "harness/remote/replies.hpp"
#include "sim/cave/game.hpp"
#include "sim/core/json.hpp"
#include "tests/libfuzzer/target.hpp"

void read_input(std::string_view input) {
  using namespace cairn;
  static const Kit kit = cave_kit();
  static const LoadedGame game(kit, kit.pack);
  static const auto run = game.rules().start({});
  const std::vector<std::string_view> lines = split(input, '\n');
  const Greeting greeting = read_greeting(parse_json(lines.front(), "hello"));
  const cave::World& world = dynamic_cast<const cave::CaveGame&>(game.rules()).world();
  OpaqueIds ids(greeting.info);
  DropChecker drops(world);
  Ledger ledger(world.loot);
  Findings findings;
  const std::array<Action, 2> actions{};
  JsonLines replies;
  for (const std::string_view line : std::span(lines).subspan(1)) {
    Problems problems;
    const Value& reply = replies.read(line, problems);
    problems.throw_errors();
    if (to_json(reply) != to_json(parse_json(line, "", problems).value_or(Value())) ||
        !problems.errors().empty())
      throw std::logic_error("the two parsers differ");
    Events events(Detail::all);
    read_suggestion(reply, greeting.info, ids);
    read_step_reply(reply, actions, greeting.info, ids, events);
    drops.check({0, actions, events, *run}, findings);
    if (!findings.violation) ledger.check({0, actions, events, *run}, findings);
  }
}
