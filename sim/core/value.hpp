// A JSON value: the form in which events, setups and snapshots cross the game interface.
#pragma once

#include <concepts>
#include <cstdint>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "sim/core/names.hpp"

namespace cairn {

class Value;
struct Member;
using List = std::vector<Value>;
using Object = std::vector<Member>;  // In the order written.

// A whole number past 64 bits, which a double would round.
struct LongInteger {
  std::string digits;
};

class Value {
 public:
  // uint64 holds only what int64 cannot.
  using Data = std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string,
                            List, Object, LongInteger>;

  Value();
  Value(bool flag);
  Value(std::int64_t number);
  Value(std::uint64_t number);
  Value(double number);
  Value(const char* text);
  Value(std::string_view text);
  Value(std::string text);
  Value(List list);
  Value(Object object);
  Value(LongInteger number);
  template <std::integral T>
  Value(T number)
      : Value(static_cast<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>(
            number)) {}
  template <NamedEnum T>
  Value(T word) : Value(name_of(word)) {}
  template <class T>
  requires(std::is_enum_v<T> && !NamedEnum<T>) Value(T id) : Value(static_cast<std::int64_t>(id)) {}

  Value(const Value&);
  Value(Value&& other) noexcept;
  Value& operator=(const Value&);
  Value& operator=(Value&&) noexcept;
  ~Value();

  template <class T>
  const T* get() const {
    return std::get_if<T>(&data_);
  }
  template <class T>
  T* get() {
    return std::get_if<T>(&data_);
  }
  const Data& data() const { return data_; }
  bool is_null() const { return data_.index() == 0; }
  // 12 and 12.0, but not 12.5.
  std::optional<std::int64_t> whole() const {
    const auto* number = get<std::int64_t>();
    return number != nullptr ? *number : whole_of_a_real();
  }
  std::optional<double> real() const;

  // These give zero, or an empty value, for a value of another type. Node is the strict reader.
  bool flag() const { return get<bool>() != nullptr && *get<bool>(); }
  std::int64_t integer() const { return whole().value_or(0); }
  const std::string& text() const { return or_empty<std::string>(); }
  const List& list() const { return or_empty<List>(); }
  const Object& members() const { return or_empty<Object>(); }
  const Value& operator[](std::string_view key) const;

  const Value* find(std::string_view key) const;
  // Replaces or adds a member. A null value becomes an object.
  void set(std::string_view key, Value value);

  // Sets each member of another object.
  void set_all(const Value& more);

  // By meaning: 12.0 equals 12, and the order of keys does not count.
  bool operator==(const Value& other) const;

 private:
  template <class T>
  const T& or_empty() const {
    return get<T>() != nullptr ? *get<T>() : empty<T>();
  }
  template <class T>
  static const T& empty();
  std::optional<std::int64_t> whole_of_a_real() const;
  void take_data_of(Value& other) noexcept;
  void destroy_data() noexcept;

  // Its life is ours to begin and end, so that nulls and whole numbers come and go without a call.
  union {
    Data data_;
  };
};

struct Member {
  std::string key;
  Value value;
};

inline Value::Value() : data_() {}
inline Value::Value(bool flag) : data_(flag) {}
inline Value::Value(std::int64_t number) : data_(number) {}

inline Value::Value(Value&& other) noexcept {
  if (const auto* number = other.get<std::int64_t>()) {
    new (&data_) Data(*number);
  } else if (other.is_null()) {
    new (&data_) Data();
  } else {
    take_data_of(other);
  }
}

inline Value::~Value() {
  if (!is_null() && get<std::int64_t>() == nullptr) destroy_data();
}

// Calls `visit` with every member at any depth, outermost first.
template <class Tree, class Visit>
void each_member(Tree& tree, const Visit& visit) {
  if (auto* list = tree.template get<List>()) {
    for (auto& element : *list) each_member(element, visit);
  } else if (auto* object = tree.template get<Object>()) {
    for (auto& member : *object) {
      visit(member);
      each_member(member.value, visit);
    }
  }
}

}  // namespace cairn
