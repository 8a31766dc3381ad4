#include "recorder/live/host.hpp"
#include "games/kits.hpp"

#include "harness/replay/record.hpp"
#include "sim/cave/game.hpp"
#include "sim/core/find.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

class LiveHost : public testing::Test {
 protected:
  ~LiveHost() noexcept override = default;

  static constexpr Seed seed = 0x1234'5678'9ABC'DEF1;

  Shell shell;
  Kit kit = cave_kit();
  LoadedGame game{kit, kit.pack};
  Session session{game.rules(), {seed}};
  Host host{session.driver(),
            [this](std::span<const Action> actions) { session.step(actions); },
            new_header(game, seed, Object{}),
            shell.path("live"),
            Overwrite::no,
            {}};
};

TEST_F(LiveHost, NoClientJoinsEndsOrActsForAnother) {
  host.admit();
  EXPECT_THAT(error_of([&] {
                host.submit(1, {"join", {{"loadout", List{}}}});
              }),
              HasSubstr("only the server"));
  EXPECT_THAT(error_of([&] { host.submit(1, {"end"}); }), HasSubstr("only the server"));
  EXPECT_THAT(error_of([&] {
                host.submit(1, {"leave", {{"player", 2}}});
              }),
              HasSubstr("no argument"));
  EXPECT_THAT(error_of([&] {
                host.submit(1, {"move", {{"dx", "far"}}});
              }),
              HasSubstr("whole number"));
  EXPECT_THAT(error_of([&] {
                host.submit(1, {"unequip", {{"slot", "\xFF"}}});
              }),
              HasSubstr("UTF-8"));
}

// Follows a bot through a whole run, beside a second sim that knows where everything is.
TEST_F(LiveHost, NoMessageHoldsTheSeedOrAnItemOutOfReach) {
  std::string all_bytes = wire::encode(host.admit());
  Driver truth(game.rules(), {seed});
  const cave::State& state = dynamic_cast<const cave::CaveRun&>(truth.run()).state();
  const ClientBot bot = kit.client_bot(1);
  Value picture;
  int items_shown_in_piles = 0;
  for (std::vector<Action> actions{make_action(1, cave::Do::join)};
       host.is_playing(1) && host.ticks() < 1'500;) {
    host.play_tick();
    truth.step(actions);
    const std::string bytes = wire::encode(host.update_for(1));
    all_bytes += bytes;
    const Value changed =
        std::get<wire::Update>(wire::decode_server_message(bytes.substr(wire::length_bytes)))
            .changed;
    each_member(changed, [&](const Member& member) {
      for (const cave::Pile& pile : *state.piles) {
        if (member.key != "instance_id" ||
            find_by(*pile.items, &loot::Item::instance_id,
                    static_cast<loot::ItemId>(member.value.integer())) == nullptr)
          continue;
        EXPECT_TRUE(within(pile.position, state.players[0].position, 48'000));
        ++items_shown_in_piles;
      }
    });
    picture.set_all(changed);
    actions.clear();
    bot(picture, actions);
    for (const Action& action : actions) {
      Object args = action_to_value(action, game.info().verbs).members();
      args.erase(args.begin(), args.begin() + 2);
      host.submit(1, {game.info().verbs[action.verb].name, args});
    }
  }
  EXPECT_GT(items_shown_in_piles, 0);
  for (const std::string& spelling :
       {std::to_string(seed), fmt::format("{:x}", seed),
        std::string("\xF1\xDE\xBC\x9A\x78\x56\x34\x12"), std::string("generator")}) {
    EXPECT_EQ(all_bytes.find(spelling), std::string::npos) << spelling;
  }
}

TEST(Wire, NonsenseIsAnError) {
  EXPECT_THAT(error_of([] { wire::read_length("\xFF\xFF\xFF\x7F", wire::most_client_bytes); }),
              HasSubstr("limit"));
  EXPECT_THAT(error_of([] { wire::decode_client_message(std::string(16, '\x41')); }),
              HasSubstr("Cap'n Proto"));
  EXPECT_THAT(
      error_of([] {
        wire::decode_client_message(wire::encode(wire::Act{"move", {{"dx", HUGE_VAL}}}).substr(4));
      }),
      HasSubstr("finite"));
}

}  // namespace
}  // namespace cairn::test
