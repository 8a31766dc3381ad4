#include "sim/core/value.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>

#include "sim/core/difference.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"

namespace cairn {

template <class T>
const T& Value::empty() {
  static const T nothing{};
  return nothing;
}
template const std::string& Value::empty();
template const List& Value::empty();
template const Object& Value::empty();

Value::Value(std::uint64_t number) : data_(number) {
  if (std::in_range<std::int64_t>(number)) data_ = static_cast<std::int64_t>(number);
}
Value::Value(double number) : data_(number) {}
Value::Value(const char* text) : data_(std::in_place_type<std::string>, text) {}
Value::Value(std::string_view text) : data_(std::in_place_type<std::string>, text) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(List list) : data_(std::move(list)) {}
Value::Value(Object object) : data_(std::move(object)) {}
Value::Value(LongInteger number) : data_(std::move(number)) {}
[[gnu::flatten]] Value::Value(const Value& other) : data_(other.data_) {}

[[gnu::flatten]] Value& Value::operator=(const Value& other) {
  if (this != &other) data_ = other.data_;
  return *this;
}

[[gnu::flatten]] Value& Value::operator=(Value&& other) noexcept {
  data_ = std::move(other.data_);
  return *this;
}

[[gnu::flatten]] void Value::take_data_of(Value& other) noexcept {
  new (&data_) Data(std::move(other.data_));
}

[[gnu::flatten]] void Value::destroy_data() noexcept { data_.~Data(); }

std::optional<std::int64_t> Value::whole_of_a_real() const {
  // From here on, a double may be a neighbour of the number that was written.
  constexpr double inexact = 0x1p53;
  const auto* number = get<double>();
  if (number == nullptr || std::trunc(*number) != *number || std::abs(*number) >= inexact) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(*number);
}

std::optional<double> Value::real() const {
  if (const auto* number = get<double>()) return *number;
  if (const auto* number = get<std::int64_t>()) return static_cast<double>(*number);
  if (const auto* number = get<std::uint64_t>()) return static_cast<double>(*number);
  if (const auto* number = get<LongInteger>())
    return parse_json(number->digits + ".0", "a number").real();
  return std::nullopt;
}

[[gnu::flatten]] const Value& Value::operator[](std::string_view key) const {
  const Value* found = find(key);
  return found != nullptr ? *found : empty<Value>();
}

[[gnu::flatten]] const Value* Value::find(std::string_view key) const {
  for (const Member& member : members()) {
    // Most keys differ in their first letters, and the rest is a call to compare.
    if (member.key.size() == key.size() && (key.empty() || member.key[0] == key[0]) &&
        member.key == key)
      return &member.value;
  }
  return nullptr;
}

void Value::set(std::string_view key, Value value) {
  if (is_null()) data_ = Object{};
  auto* object = get<Object>();
  assert(object != nullptr);
  if (Member* member = find_by(*object, &Member::key, key)) {
    member->value = std::move(value);
  } else {
    object->push_back({std::string(key), std::move(value)});
  }
}

void Value::set_all(const Value& more) {
  for (const Member& member : more.members()) set(member.key, member.value);
}

bool Value::operator==(const Value& other) const {
  const auto* const digits = get<LongInteger>();
  const auto* const other_digits = other.get<LongInteger>();
  if (digits != nullptr && other_digits != nullptr) return digits->digits == other_digits->digits;
  // Older logs hold such a number as a double.
  if (digits != nullptr || other_digits != nullptr)
    return (get<double>() != nullptr || other.get<double>() != nullptr) && real() == other.real();
  if (data_.index() != other.data_.index()) return whole() && whole() == other.whole();
  if (const auto* number = get<std::int64_t>()) return *number == *other.get<std::int64_t>();
  if (const auto* number = get<std::uint64_t>()) return *number == *other.get<std::uint64_t>();
  if (get<std::string>() != nullptr) return text() == other.text();
  if (get<List>() != nullptr) return list() == other.list();
  if (const auto* object = get<Object>()) {
    if (object->size() != other.members().size()) return false;
    const auto [own, others] = std::mismatch(
        object->begin(), object->end(), other.members().begin(),
        [](const Member& a, const Member& b) { return a.key == b.key && a.value == b.value; });
    return own == object->end() ||
           (own->key != others->key && differences(*this, other, {.most = 1}).empty());
  }
  return real() == other.real() && flag() == other.flag();
}

}  // namespace cairn
