#include "games/cave/drawing.hpp"

#include "sim/cave/game.hpp"

namespace cairn::cave {
namespace {

constexpr double body_radius = 19;

// Whole ones, which keep a page small.
double in_pixels(int length) {
  const int pixels = length / pixel;
  return pixels;
}

// A square, numbered as actions and events number it.
Shape marker(std::string kind, std::string_view what, int number, Point at, double radius) {
  return {Form::rect,
          std::move(kind),
          fmt::format("{} {}", what, number),
          std::to_string(number),
          in_pixels(at.x) - radius,
          in_pixels(at.y) - radius,
          2 * radius,
          2 * radius};
}

void draw_health(Drawing& drawing, Point at, int health, int full) {
  if (health >= full) return;
  const std::int64_t width = 1 + std::int64_t{38} * health / full;
  drawing.shapes.push_back({.kind = "health, if hurt",
                            .x = in_pixels(at.x) - body_radius,
                            .y = in_pixels(at.y) - body_radius - 8,
                            .w = static_cast<double>(width),
                            .h = 5});
}

void draw_pile(Drawing& drawing, const Pile& pile) {
  const char* kind = pile.items->empty() ? "emptied" : pile.chest ? "chest" : "pile";
  drawing.shapes.push_back(marker(kind, "pile", static_cast<int>(pile.id), pile.position, 15));
}

constexpr std::array enemy_colours{"#ff6b66", "#ffa05c", "#e879f9",
                                   "#c8d96f", "#f7a8d0", "#b79bff"};

void draw_enemy(Drawing& drawing, const Enemy& enemy, const SourceDef& kind, std::size_t sort,
                int number) {
  drawing.legend.emplace("enemy: " + kind.id, enemy_colours.at(sort % enemy_colours.size()));
  drawing.shapes.push_back(
      marker("enemy: " + kind.id, "enemy", number, enemy.position, body_radius));
  draw_health(drawing, enemy.position, enemy.health, kind.health);
}

void draw_player(Drawing& drawing, const Player& player) {
  Shape shape = marker("player", "player", static_cast<int>(player.id), player.position, 0);
  shape.shape = Form::circle;
  shape.r = body_radius;
  drawing.shapes.push_back(std::move(shape));
  draw_health(drawing, player.position, player.health, player.gear->abilities.max_health);
}

}  // namespace

Drawing draw(const Run& run) {
  const auto& played = dynamic_cast<const CaveRun&>(run);
  const State& state = played.state();
  const std::vector<std::string>& terrain = played.cave().terrain;
  const double tile = in_pixels(tile_size);
  Drawing drawing{tile * static_cast<double>(terrain.front().size()),
                  tile * static_cast<double>(terrain.size())};
  drawing.legend = {{"floor", "#343a45"},          {"exit", "#2a7a4d"},    {"chest", "#ffc857"},
                    {"pile", "#e8e2d0"},           {"emptied", "#737c8c"}, {"player", "#7cc4ff"},
                    {"health, if hurt", "#5fce8a"}};
  drawing.shapes.push_back({.shape = Form::tiles,
                            .w = tile,
                            .h = tile,
                            .rows = terrain,
                            .kinds = {{".", "floor"}, {"S", "floor"}, {"X", "exit"}}});
  for (const Pile& pile : *state.piles) draw_pile(drawing, pile);
  for (std::size_t i = 0; i < state.enemies.size(); ++i) {
    if (state.enemies[i].alive())
      draw_enemy(drawing, state.enemies[i], played.world().enemies[played.cave().enemies[i].kind],
                 static_cast<std::size_t>(played.cave().enemies[i].kind), static_cast<int>(i + 1));
  }
  for (const Player& player : state.players) {
    if (player.inside()) draw_player(drawing, player);
  }
  return drawing;
}

}  // namespace cairn::cave
