// How the explorer finds out where things are, and walks there.
#include "harness/explore/stages/home.hpp"
#include "harness/explore/stages/sites.hpp"
#include "tests/testing.hpp"

namespace cairn::explore {

using test::json;

TEST(Positions, AreFoundForAllThatIsPlacedLikeThePlayer) {
  const GameInfo info{
      .game = "g",
      .verbs = {{"hit", {{.name = "whom", .kind = ArgumentKind::id, .field = "mob"}}}}};
  const Value state = json(R"({"hero": {"at": {"u": 1, "v": 2.5}, "life": 3},
      "mobs": [{"mob": "a", "at": {"u": 3, "v": 4}}],
      "piles": {"9": {"u": 5, "v": 6, "items": [{"id": 7}]}},
      "size": [80, 24], "far": {"u": 1e300, "v": 0}, "half": {"u": 1}})");
  const Locator locator{.axes = {{"hero", "at", "u"}, {"hero", "at", "v"}}};
  EXPECT_EQ(locator.point_in(state), (Point{1, 2.5}));
  const std::vector<Body> bodies = bodies_in(state, locator, info);
  ASSERT_EQ(bodies.size(), 2);
  EXPECT_EQ(bodies[0].at, (Point{3, 4}));
  EXPECT_EQ(Value(bodies[0].ids), json(R"(["a"])"));
  EXPECT_EQ(bodies[1].at, (Point{5, 6}));
  EXPECT_EQ(Value(bodies[1].ids), json("[9, 7]"));
}

TEST(Positions, LeadToIdsThoughTheyAreWrappedOrKeptApart) {
  const auto ids_in = [](std::string_view state, Path x) {
    Path y = x;
    y.back() = "y";
    List ids;
    for (const Body& body : bodies_in(json(state), {.axes = {x, y}}, {}))
      ids.emplace_back(body.ids);
    return Value(ids);
  };
  EXPECT_EQ(ids_in(R"({"heroes": [{"frame": {"origin": {"x": 1, "y": 2}}}],
                       "chests": [{"id": 7, "frame": {"origin": {"x": 3, "y": 4}}}]})",
                   {"heroes", "0", "frame", "origin", "x"}),
            json("[[7]]"));
  EXPECT_EQ(
      ids_in(R"({"places": [[1, {"x": 1, "y": 2}], [9, {"x": 3, "y": 4}], [8, {"x": 5, "y": 6}]]})",
             {"places", "0", "1", "x"}),
      json("[[9], [8]]"));
}

TEST(Gait, TellsEachRoomOfEachFloorApart) {
  const Gait gait{
      .locators = {
          {1, {.room = {{"room"}}, .floor = {{"floor"}}, .first_floor = {values_at(0, {{}})}}}}};
  std::set<Cell> cells;
  for (int place = 0; place < 9; ++place)
    cells.insert(gait.cell_of(1, Object{{"room", place % 3}, {"floor", place / 3}}).value());
  EXPECT_EQ(cells.size(), 9);
}

TEST(Map, LeadsOutOfADeadEndThatItDoesNotKnow) {
  const std::array<std::string_view, 7> ground{"#########", "#.......#", "#.####..#", "#....#..#",
                                               "#.####..#", "#.......#", "#########"};
  const Gait gait{.ways = {{{}, 1, 0}, {{}, -1, 0}, {{}, 0, 1}, {{}, 0, -1}},
                  .locators = {{1, {.axes = {{"x"}, {"y"}}}}}};
  const Cell goal{0, 7, 3};
  Map map;
  Cell at{0, 2, 3};
  for (int tries = 0; tries < 80 && at != goal; ++tries) {
    const Map::Leg leg = map.path(gait, at, goal).value().front();
    if (ground.at(static_cast<std::size_t>(leg.to.y))[static_cast<std::size_t>(leg.to.x)] == '#') {
      map.note_bump(gait, leg, 0);
    } else {
      map.note_passage(gait, leg);
      at = leg.to;
    }
  }
  EXPECT_EQ(at, goal);
  EXPECT_EQ(map.path(gait, {0, 1, 3}, {0, 2, 3}).value().size(), 1);
}

TEST(Home, IsWhereEachPlayerBegan) {
  const Kit kit = cave_kit();
  const LoadedGame game(kit, kit.pack);
  const Goal goal{.cast = {.players = {1, 2}}};
  Corpus corpus;
  Reach reach;
  FuzzRandom random(1);
  Executor executor(game, {.rules = game.info().rules}, goal, corpus, reach, {[] {}, [] {}});
  Generator generator(executor, corpus, random);
  const Context context{executor, corpus, generator, random};
  executor.go_to({});
  join_players(context);
  const Script arrival = executor.script();
  corpus.gait = find_gait(executor, random).value();
  executor.go_to(arrival);
  Map map;
  Walker walker(executor, corpus.gait.value(), map);
  const std::array starts{walker.cell_of(1).value(), walker.cell_of(2).value()};
  ASSERT_FALSE(starts[0] == starts[1] || are_neighbours(starts[0], starts[1]));
  ASSERT_TRUE(walker.walk({1}, starts[1]) && walker.walk({2}, starts[0]));
  Home home(context);
  for (const std::uint32_t player : {1U, 2U}) {
    home.go(player);
    EXPECT_EQ(walker.cell_of(player), starts.at(player - 1)) << player;
  }
}

TEST(Sites, TellAVerbThatWorksInOnePlaceFromOneThatWorksAnywhere) {
  Sites sites;
  for (std::int64_t x = 0; x < 6; ++x) {
    sites.note({0, x}, 0, x == 4 ? 1 : 2, /*accepted=*/x == 4);
    sites.note({0, x}, 1, 1, /*accepted=*/true);
  }
  EXPECT_TRUE(sites.works_anywhere(1));
  EXPECT_TRUE(sites.has_business({0, 4}, 0));
  EXPECT_FALSE(sites.has_business({0, 3}, 0));
  EXPECT_FALSE(sites.has_business({0, 4}, 1));
}

}  // namespace cairn::explore
