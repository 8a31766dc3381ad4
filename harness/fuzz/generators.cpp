#include "harness/fuzz/generators.hpp"

namespace cairn {
namespace {

constexpr std::uint32_t most_intents = 64;
constexpr std::uint32_t kinds_in_a_mix = 16;

template <class T>
rc::Gen<T> any_below(T bound) {
  return rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(0, bound));
}

rc::Gen<Seed> seeds(int bits) {
  // All 64 bits are likely to be set in some, which a trip through a double does not survive.
  return rc::gen::map(
      rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<Seed>())),
      [bits](Seed seed) { return seed >> static_cast<unsigned>(64 - bits); });
}

// One number for each intent keeps generation cheap, and shrinks towards the first of everything.
rc::Gen<std::vector<Intent>> intents(const std::vector<std::uint32_t>& mix) {
  using Numbers = std::vector<std::uint64_t>;
  const auto numbers = rc::gen::resize(
      most_intents, rc::gen::container<Numbers>(any_below(std::uint64_t{1} << 48U)));
  return rc::gen::map(numbers, [mix](const Numbers& all) {
    std::vector<Intent> list;
    for (const std::uint64_t number : all) {
      list.push_back({mix[(number & 0xFFU) % mix.size()],
                      static_cast<std::uint32_t>(number >> 8U) & 0xFFU,
                      static_cast<std::uint32_t>(number >> 16U)});
    }
    return list;
  });
}

}  // namespace

rc::Gen<WorldPlan> worlds(const Planner& planner) {
  return rc::gen::exec([limits = planner.knob_limits()] {
    WorldPlan world{*seeds(64), {}};
    for (const std::uint32_t limit : limits) world.knobs.push_back(*any_below(limit + 1));
    return world;
  });
}

rc::Gen<Plan> plans(const Planner& planner, const GameInfo& info) {
  const auto mixes = rc::gen::container<std::vector<std::uint32_t>>(
      kinds_in_a_mix, any_below(planner.intent_kinds(info)));
  return rc::gen::apply(
      [](Seed seed, const std::vector<Intent>& list) {
        return Plan{{}, seed, list};
      },
      seeds(info.seed_bits), rc::gen::mapcat(rc::gen::noShrink(mixes), intents));
}

WorldPlan generate_world(const Planner& planner, Seed seed) {
  return worlds(planner)(rc::Random(seed)).value();
}

Plan generate_plan(const Planner& planner, const GameInfo& info, Seed seed) {
  return plans(planner, info)(rc::Random(seed)).value();
}

}  // namespace cairn
