#include "games/mine/drawing.hpp"

#include "sim/mine/game.hpp"

namespace cairn::mine {
namespace {

constexpr double column_width = 20;
constexpr std::size_t rows_in_a_column = 12;

void draw_heading(Drawing& drawing, std::string text, double x, double y) {
  drawing.shapes.push_back(
      {.shape = Form::text, .label = std::move(text), .x = x, .y = y, .h = 1.2});
}

void draw_stack(Drawing& drawing, const Pack& pack, const Stack& stack, std::string_view place,
                double column, std::size_t row) {
  const ItemDef& item = *pack.items.find(stack.def_id);
  drawing.shapes.push_back(
      {Form::rect, std::string(name_of(item.kind)), item.id,
       fmt::format("{}: {}{}", place, item.name,
                   stack.quantity > 1 ? fmt::format(" ×{}", stack.quantity) : ""),
       1 + column * (column_width + 1), 5 + 2 * static_cast<double>(row), column_width, 1.8});
}

// The last few, numbered as actions number them.
void draw_stacks(Drawing& drawing, const Pack& pack, std::string_view name, const Stacks& stacks,
                 double column) {
  const std::size_t first = stacks.size() - std::min(stacks.size(), rows_in_a_column);
  draw_heading(drawing,
               fmt::format("{}{}", name, first > 0 ? fmt::format(", after {} more", first) : ""),
               1 + column * (column_width + 1), 3.2);
  for (std::size_t i = first; i < stacks.size(); ++i)
    draw_stack(drawing, pack, stacks[i], std::to_string(i + 1), column, i - first);
}

}  // namespace

Drawing draw(const Run& run) {
  const auto& played = dynamic_cast<const MineRun&>(run);
  const Hero& hero = played.state().hero;
  Drawing drawing{3 * column_width + 4, 6 + 2 * rows_in_a_column};
  drawing.legend = {{"weapon", "#ff9d8a"},
                    {"armor", "#7cc4ff"},
                    {"ring", "#ffc857"},
                    {"potion", "#8fe0a8"},
                    {"misc", "#c3c8d0"}};
  draw_heading(drawing,
               fmt::format("Level {}, {} xp, {} life, {} mana, {} gold", hero.level, hero.xp,
                           hero.life, hero.mana, hero.gold),
               1, 0.8);
  draw_heading(drawing, "Worn", 1, 3.2);
  for (std::size_t row = 0; const auto& [kind, id] : hero.equipment)
    draw_stack(drawing, played.pack(), {id}, name_of(kind), 0, row++);
  draw_stacks(drawing, played.pack(), "Bag", *played.state().bag, 1);
  draw_stacks(drawing, played.pack(), "Floor", *played.state().floor, 2);
  return drawing;
}

}  // namespace cairn::mine
