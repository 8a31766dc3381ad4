#include "recorder/record.hpp"

#include <algorithm>

#include "recorder/log/seed.hpp"
#include "sim/core/error.hpp"
#include "sim/core/hash.hpp"

namespace cairn {

namespace {

constexpr std::string_view mixed_mark = "mixed:";

std::string_view own_scheme(const GameInfo& info) {
  return std::string_view(info.hash_scheme).substr(has_mixed_checks(info) ? mixed_mark.size() : 0);
}

}  // namespace

Header make_header(const GameInfo& info, Files pack, Seed seed, Value setup) {
  GameInfo logged = info;
  if (info.hash_scheme != hash_scheme)
    logged.hash_scheme = fmt::format("{}{}", mixed_mark, own_scheme(info));
  return {std::move(logged),
          seed,
          std::move(setup),
          std::move(pack),
          fmt::format("cairn {}, {}", version(), CAIRN_COMPILER),
          CAIRN_CPU};
}

std::string_view version() { return CAIRN_VERSION; }

bool has_mixed_checks(const GameInfo& logged) { return logged.hash_scheme.starts_with(mixed_mark); }

std::uint8_t check_byte(std::uint64_t hash, bool mixed) {
  return static_cast<std::uint8_t>(mixed ? derive_seed(hash, 0) : hash);
}

bool hash_alike(const GameInfo& a, const GameInfo& b) {
  return a.state_schema == b.state_schema && own_scheme(a) == own_scheme(b);
}

Tick keyframe_interval(const GameInfo& info) {
  constexpr std::int64_t minute_ns = 60'000'000'000;
  return info.tick_ns == 0 ? 1'200 : std::clamp<Tick>(minute_ns / info.tick_ns, 200, 7'200);
}

}  // namespace cairn
