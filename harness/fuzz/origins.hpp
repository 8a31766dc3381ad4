// Where each id came from. Removing an action shifts the ids that follow, but not their origins:
// "the second item that chest 3 dropped" is still that.
#pragma once

#include "sim/core/game.hpp"

namespace cairn {

using Origin = std::uint64_t;  // A hash of such a description; zero for none.

class Origins {
 public:
  explicit Origins(const GameInfo& info);

  void hear(const Event& loot_event);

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
};

}  // namespace cairn
