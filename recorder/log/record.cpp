#include "recorder/log/record.hpp"

#include <algorithm>

#include "sim/core/error.hpp"

namespace cairn {

Header make_header(const GameInfo& info, Files pack, Seed seed, Value setup) {
  return {info,
          seed,
          std::move(setup),
          std::move(pack),
          fmt::format("cairn {}, {}", version(), CAIRN_COMPILER),
          CAIRN_CPU};
}

std::string_view version() { return CAIRN_VERSION; }

Tick keyframe_interval(const GameInfo& info) {
  constexpr std::int64_t minute_ns = 60'000'000'000;
  return info.tick_ns == 0 ? 1'200 : std::clamp<Tick>(minute_ns / info.tick_ns, 200, 7'200);
}

}  // namespace cairn
