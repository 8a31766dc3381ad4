#include "harness/kit/drawing_json.hpp"

#include "sim/core/text.hpp"

namespace cairn {
namespace {

Value shape_json(const Shape& shape) {
  Object members{{"shape", shape.shape}};
  const Shape plain{shape.shape};
  const auto add = [&](const char* key, auto Shape::*field) {
    if (shape.*field != plain.*field) members.push_back({key, to_value(shape.*field)});
  };
  add("kind", &Shape::kind);
  add("id", &Shape::id);
  add("label", &Shape::label);
  add("x", &Shape::x);
  add("y", &Shape::y);
  add("w", &Shape::w);
  add("h", &Shape::h);
  add("r", &Shape::r);
  add("rows", &Shape::rows);
  add("kinds", &Shape::kinds);
  return members;
}

bool is_colour(std::string_view text) {
  return text.size() == 7 && text[0] == '#' && parse_integer<unsigned>(text.substr(1), 16);
}

}  // namespace

Value drawing_json(const Drawing& drawing) {
  List shapes;
  shapes.reserve(drawing.shapes.size());
  for (const Shape& shape : drawing.shapes) shapes.push_back(shape_json(shape));
  Value json = Object{
      {"width", drawing.width}, {"height", drawing.height}, {"legend", to_value(drawing.legend)}};
  json.set("shapes", std::move(shapes));
  return json;
}

Drawing read_drawing(const Node& node) {
  Drawing drawing;
  node.expect_object();
  read_into(drawing, node, Absent::keeps_default);
  if (drawing.width <= 0) node["width"].expected("a number above 0");
  if (drawing.height <= 0) node["height"].expected("a number above 0");
  for (const auto& [kind, colour] : drawing.legend) {
    if (!is_colour(colour)) node["legend"][kind].expected(R"(a colour such as "#ff8800")");
  }
  return drawing;
}

}  // namespace cairn
