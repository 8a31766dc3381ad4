// How a game draws itself in the viewer, by a few shapes. docs/viewer.md tells how they look.
#pragma once

#include "sim/core/fields.hpp"

namespace cairn {

enum class Form { rect, circle, line, text, tiles };
constexpr auto names_of(Form /*tag*/) {
  return std::to_array<std::string_view>({"rect", "circle", "line", "text", "tiles"});
}

struct Shape {
  Form shape = Form::rect;
  std::string kind{};   // Its entry in the legend: "goblin".
  std::string id{};     // What actions, events and holdings call it: "enemy 3".
  std::string label{};  // Written on it.
  // The centre of a circle; the top left of all else but a line, which starts here.
  double x = 0;
  double y = 0;
  // The size of a rect or of one tile, or how far a line goes. Text is `h` high.
  double w = 1;
  double h = 1;
  double r = 0.5;
  // Of tiles: a character for each, and the kinds that these stand for. Others are left blank.
  std::vector<std::string> rows{};
  std::map<std::string, std::string> kinds{};
  CAIRN_FIELDS(shape, kind, id, label, x, y, w, h, r, rows, kinds)
};

struct Drawing {
  // In any unit, with y downwards.
  double width = 0;
  double height = 0;
  std::vector<Shape> shapes{};  // The later cover the earlier.
  // Kind -> "#rrggbb". The viewer chooses for those that are not here.
  std::map<std::string, std::string> legend{};
  CAIRN_FIELDS(width, height, shapes, legend)
};

}  // namespace cairn
