// Where each id came from. Removing an action shifts the ids that follow, but not their origins:
// "the second item that chest 3 dropped" is still that.
#pragma once

#include "sim/core/game.hpp"

namespace cairn {

using Origin = std::uint64_t;  // A hash of such a description; zero for none.

// The first that was so described, and the one just before.
constexpr Origin first_origin(Origin origin) { return origin - origin % 0x10000; }
constexpr Origin earlier_origin(Origin origin) {
  return origin == first_origin(origin) ? origin : origin - 1;
}

class Origins {
 public:
  explicit Origins(const GameInfo& info);

  void hear(const Events& events);

  // Here an id that is text goes by a number. These two turn it into that, and back.
  static std::int64_t number_of(const Action& action, std::size_t place);
  void set_id(Action& action, std::size_t place, std::int64_t number) const;

  // `field` is that of an id argument.
  Origin origin_of(const std::string& field, std::int64_t id) const;
  std::optional<std::int64_t> id_from(Origin origin) const;
  // In the order of their first appearance.
  std::span<const std::int64_t> ids_in(const std::string& field) const;

 private:
  struct Field {
    std::string name;
    std::map<std::int64_t, Origin> origins{};
    std::vector<std::int64_t> ids{};
  };

  void learn(Field& field, const Value& holder, const Event& event);

  std::vector<Field> fields_;
  std::map<Origin, std::int64_t> ids_;
  std::map<std::uint64_t, std::uint64_t> counts_;  // By description.
  std::map<std::int64_t, std::string> texts_;
};

}  // namespace cairn
