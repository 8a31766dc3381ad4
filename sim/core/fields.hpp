// One field list for each struct, from which its JSON form, its schema and its hash all follow.
//
//   struct Hero { int life; std::vector<Item> bag; CAIRN_FIELDS(life, bag) };
//
// A field is a number, bool, string, enum or such a struct; or a vector, optional or Section of
// these, or a map of them by string or named enum. What is never hashed may also hold a Value. A
// member that is missing from the list is a build error.
#pragma once

#include <boost/pfr/tuple_size.hpp>

#include <array>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "sim/core/node.hpp"

#define CAIRN_FIELDS(...)                                      \
  static constexpr std::string_view field_list = #__VA_ARGS__; \
  auto tied_fields() { return std::tie(__VA_ARGS__); }         \
  auto tied_fields() const { return std::tie(__VA_ARGS__); }

namespace cairn {

template <class T>
concept Described = requires {
  T::field_list;
};

template <class T>
class Section;

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Args>
inline constexpr bool is_a<Template<Args...>, Template> = true;

template <Described T>
constexpr auto field_names() {
  constexpr std::size_t listed = std::tuple_size_v<decltype(std::declval<T>().tied_fields())>;
  static_assert(listed == boost::pfr::tuple_size_v<T>, "CAIRN_FIELDS must list every member");
  std::array<std::string_view, listed> names{};
  std::string_view rest = T::field_list;
  for (std::string_view& name : names) {
    rest.remove_prefix(rest.find_first_not_of(", "));
    name = rest.substr(0, rest.find_first_of(", "));
    rest.remove_prefix(name.size());
  }
  return names;
}

// Calls `visit(name, field)` for each field, in the order listed.
template <class T, class Visit>
void each_field(T& described, const Visit& visit) {
  static constexpr auto names = field_names<std::remove_const_t<T>>();
  std::size_t index = 0;
  std::apply([&](auto&... field) { (visit(names[index++], field), ...); }, described.tied_fields());
}

template <class T>
Value to_value(const T& data) {
  if constexpr (Described<T>) {
    Object object;
    object.reserve(boost::pfr::tuple_size_v<T>);
    each_field(data, [&](std::string_view name, const auto& field) {
      object.push_back({std::string(name), to_value(field)});
    });
    return object;
  } else if constexpr (is_a<T, std::vector>) {
    List list;
    list.reserve(data.size());
    for (const auto& element : data) list.push_back(to_value(element));
    return list;
  } else if constexpr (is_a<T, std::map>) {
    Object object;
    for (const auto& [key, each] : data) object.push_back({Value(key).text(), to_value(each)});
    return object;
  } else if constexpr (is_a<T, std::optional>) {
    return data ? to_value(*data) : Value();
  } else if constexpr (is_a<T, Section>) {
    return to_value(*data);
  } else if constexpr (std::is_same_v<T, std::uint64_t>) {
    return std::to_string(data);  // Many readers of JSON would round it as a number.
  } else {
    return data;
  }
}

enum class Absent { is_error, keeps_default };

// A sound number needs no node, which would spell out its place.
template <class T>
bool read_plain_number(T& data, const Value& value) {
  if constexpr (std::is_same_v<T, std::int64_t> || std::is_same_v<T, std::int32_t> ||
                std::is_same_v<T, std::uint32_t>) {
    const auto* number = value.get<std::int64_t>();
    if (number == nullptr || !std::in_range<T>(*number)) return false;
    data = static_cast<T>(*number);
    return true;
  } else {
    return false;
  }
}

template <class T>
void read_into(T& data, const Node& node, Absent absent = Absent::is_error) {
  if (absent == Absent::keeps_default && !node.present()) return;
  if constexpr (Described<T>) {
    node.expect_object();
    each_field(data, [&](std::string_view name, auto& field) {
      if (!read_plain_number(field, node.value()[name])) read_into(field, node[name], absent);
    });
  } else if constexpr (is_a<T, std::vector>) {
    data.clear();
    if (node.value().get<List>() == nullptr) node.expected("a list");
    data.reserve(node.value().list().size());
    for (const Value& value : node.value().list()) {
      auto& element = data.emplace_back();
      if (!read_plain_number(element, value))
        read_into(element, node.element(data.size() - 1), absent);
    }
  } else if constexpr (is_a<T, std::map>) {
    data.clear();
    for (const auto& [name, element] : node.members()) {
      typename T::key_type key{};
      if constexpr (NamedEnum<typename T::key_type>) {
        key = element.with_value(Value(name)).template word<typename T::key_type>("key");
      } else {
        key = name;
      }
      read_into(data[key], element, absent);
    }
  } else if constexpr (is_a<T, std::optional>) {
    if (node.present()) {
      read_into(data.emplace(), node, absent);
    } else {
      data.reset();
    }
  } else if constexpr (is_a<T, Section>) {
    read_into(data.edit(), node, absent);
  } else if constexpr (NamedEnum<T>) {
    data = node.word<T>("word");
  } else if constexpr (std::is_enum_v<T>) {
    std::underlying_type_t<T> number{};
    read_into(number, node);
    data = T{number};
  } else if constexpr (std::is_same_v<T, bool>) {
    data = node.flag();
  } else if constexpr (std::is_same_v<T, std::uint64_t>) {
    data = node.unsigned_text();
  } else if constexpr (std::is_integral_v<T>) {
    data =
        static_cast<T>(node.integer(std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  } else if constexpr (std::is_floating_point_v<T>) {
    data = static_cast<T>(node.real());
  } else if constexpr (std::is_same_v<T, std::string>) {
    data = node.text();
  } else {
    data = node.value();
  }
}

template <class T>
T from_value(const Value& value, std::string origin, Absent absent = Absent::is_error) {
  T data{};
  read_into(data, Node(value, std::move(origin)), absent);
  return data;
}

// Text that changes whenever the layout of T does: `{life:i32,bag:[{...}]}`.
template <class T>
std::string schema_of() {
  std::string schema;
  if constexpr (Described<T>) {
    const T example{};
    each_field(example, [&]<class Field>(std::string_view name, const Field& /*field*/) {
      schema.append(schema.empty() ? "{" : ",").append(name).append(":" + schema_of<Field>());
    });
    schema += '}';
  } else if constexpr (is_a<T, std::vector>) {
    schema = '[' + schema_of<typename T::value_type>() + ']';
  } else if constexpr (is_a<T, std::map>) {
    schema = schema_of<typename T::key_type>() + "->" + schema_of<typename T::mapped_type>();
  } else if constexpr (is_a<T, std::optional>) {
    schema = schema_of<typename T::value_type>() + '?';
  } else if constexpr (is_a<T, Section>) {
    schema = '#' + schema_of<typename T::value_type>();
  } else if constexpr (NamedEnum<T>) {
    for (const auto name : names_of(T{})) schema.append(schema.empty() ? "" : "|").append(name);
  } else if constexpr (std::is_same_v<T, std::string>) {
    schema = "text";
  } else if constexpr (std::is_same_v<T, bool>) {
    schema = "bool";
  } else {
    const char kind = std::is_floating_point_v<T> ? 'f' : std::is_unsigned_v<T> ? 'u' : 'i';
    schema = kind + std::to_string(8 * sizeof(T));
  }
  return schema;
}

}  // namespace cairn
