#include "harness/view/film.hpp"

#include "sim/core/json.hpp"

namespace cairn {
namespace {

constexpr std::size_t least_reel_bytes = 100'000;

// The difference of two such numbers is exact in a double too.
std::optional<std::int64_t> short_integer(const Value& value) {
  constexpr std::int64_t bound = std::int64_t{1} << 52;
  const auto whole = value.whole();
  return whole > -bound && whole < bound ? whole : std::nullopt;
}

void make_exact(Value& value) {
  if (auto* list = value.get<List>()) {
    for (Value& element : *list) make_exact(element);
  } else if (auto* object = value.get<Object>()) {
    for (Member& member : *object) make_exact(member.value);
  } else if (value.text().starts_with('\0') ||
             (value.get<double>() == nullptr && value.real() && !short_integer(value))) {
    value = '\0' + to_text(value);
  }
}

Value patch_between(const Value& before, const Value& after);

Value replacement(const Value& value) {
  List one;
  one.push_back(exact_in_a_page(value));
  return one;
}

Object list_patch(std::span<const Value> before, std::span<const Value> after) {
  const bool resized = before.size() != after.size();
  while (resized && !before.empty() && !after.empty() &&
         patch_between(before.back(), after.back()).is_null()) {
    before = before.first(before.size() - 1);
    after = after.first(after.size() - 1);
  }
  Object patches;
  const std::size_t shared = std::min(before.size(), after.size());
  for (std::size_t i = 0; i < shared; ++i) {
    if (Value patch = patch_between(before[i], after[i]); !patch.is_null())
      patches.push_back({std::to_string(i), std::move(patch)});
  }
  if (!resized) return patches;
  List splice{shared, before.size() - shared};
  for (const Value& inserted : after.subspan(shared)) splice.push_back(exact_in_a_page(inserted));
  patches.push_back({"splice", std::move(splice)});
  return patches;
}

Object object_patch(const Object& before, const Object& after) {
  Object patches;
  const auto add = [&](const std::string& key, Value patch) {
    if (!patch.is_null()) patches.push_back({key, std::move(patch)});
  };
  auto was = before.begin();
  auto is = after.begin();
  for (; was != before.end() && is != after.end() && was->key == is->key; ++was, ++is)
    add(is->key, patch_between(was->value, is->value));
  std::map<std::string_view, const Value*> unmatched;
  for (; was != before.end(); ++was) unmatched.emplace(was->key, &was->value);
  for (; is != after.end(); ++is) {
    const auto match = unmatched.extract(is->key);
    add(is->key, match ? patch_between(*match.mapped(), is->value) : replacement(is->value));
  }
  for (const auto& gone : unmatched) add(std::string(gone.first), List{});
  return patches;
}

// Null if they are the same.
Value patch_between(const Value& before, const Value& after) {
  const auto unless_empty = [](Object patches) {
    return patches.empty() ? Value() : Value(std::move(patches));
  };
  if (before.get<Object>() != nullptr && after.get<Object>() != nullptr)
    return unless_empty(object_patch(before.members(), after.members()));
  if (before.get<List>() != nullptr && after.get<List>() != nullptr)
    return unless_empty(list_patch(before.list(), after.list()));
  if (before == after) return {};
  const auto was = short_integer(before);
  const auto is = short_integer(after);
  return was && is ? Value(*is - *was) : replacement(after);
}

}  // namespace

Value exact_in_a_page(Value value) {
  make_exact(value);
  return value;
}

// A reel has more bytes of patches than of keyframe, so a film grows with the changes alone.
void Film::add_tick(Value after) {
  if (reels_.empty() || reels_.back().json.size() > reels_.back().full_at_bytes) {
    const std::string keyframe = to_json(exact_in_a_page(last_));
    reels_.push_back({ticks_, '[' + keyframe, std::max(least_reel_bytes, 2 * keyframe.size())});
  }
  reels_.back().json += ',' + to_json(patch_between(last_, after));
  last_ = std::move(after);
  ++ticks_;
}

Value Film::reels() const {
  List all;
  for (const Reel& reel : reels_)
    all.emplace_back(Object{{"tick", reel.tick}, {"json", reel.json + ']'}});
  return all;
}

}  // namespace cairn
