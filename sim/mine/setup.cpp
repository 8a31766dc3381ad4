#include "sim/mine/setup.hpp"

#include "sim/core/limits.hpp"

namespace cairn::mine {

Setup read_setup(const Value& value) {
  constexpr int most_slots = 10'000;
  const Node node(value, "setup");
  node.refuse_keys_but({"gold", "slots", "stack_limit", "luck", "auto_equip", "lang"});
  Setup setup;
  if (node["gold"].present()) setup.gold = node["gold"].integer(0, limits::weight);
  if (node["slots"].present()) setup.slots = node["slots"].small_integer(0, most_slots);
  if (node["stack_limit"].present())
    setup.stack_limit = node["stack_limit"].small_integer(0, limits::pack_number);
  if (node["luck"].present()) setup.luck = node["luck"].integer(0, limits::weight);
  read_into(setup.auto_equip, node["auto_equip"], Absent::keeps_default);
  if (node["lang"].present()) setup.lang = node["lang"].word<Language>("language");
  return setup;
}

}  // namespace cairn::mine
