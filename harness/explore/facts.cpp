#include "harness/explore/facts.hpp"

#include <algorithm>
#include <cmath>
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

constexpr std::size_t usual_facts = 64;
constexpr std::size_t most_facts = 4'096;
constexpr std::size_t most_elements = 64;  // The first and last halves of a longer list are read.

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Such as the state of a generator, or a hash.
bool is_noise(std::string_view text) {
  return text.size() > 200 || std::ranges::count_if(text, is_digit) > 6;
}

Feature blurred(const Value& scalar, std::uint64_t exact_below, int leading_bits) {
  if (const auto* text = scalar.get<std::string>()) return is_noise(*text) ? 1 : feature_of(*text);
  if (const auto* flag = scalar.get<bool>()) return *flag ? 2 : 3;
  if (scalar.is_null()) return 4;
  const double number = scalar.real().value_or(0);
  return std::abs(number) < 0x1p24
             ? combine(5, roughly(static_cast<std::int64_t>(number), exact_below, leading_bits))
             : 1;
}

class Reader {
 public:
  explicit Reader(const GameInfo& info) : info_(info) { facts.list.reserve(usual_facts); }

  void read(const Value& value, Feature family, Feature key) {
    if (facts.list.size() >= most_facts) return;
    if (const auto* list = value.get<List>()) return read_list(*list, family, key);
    if (const auto* object = value.get<Object>()) return read_object(*object, family, key);
    facts.list.push_back({family, blurred(value, 32, 4), blurred(value, 6, 1)});
    if (value.whole() || (!value.text().empty() && !is_noise(value.text())))
      pool(family, key, value);
  }

  Facts facts;

 private:
  void pool(Feature family, Feature key, const Value& value) {
    std::vector<Value>& values = facts.pools.try_emplace(family, Pool{key}).first->second.values;
    if (values.size() == 1) values.reserve(most_elements / 4);
    values.push_back(value);
  }

  void read_length(std::size_t length, Feature family) {
    facts.list.push_back({combine(family, 1), blurred(length, 32, 4), blurred(length, 6, 1)});
  }

  void read_pair(const Value& first, const Value& second, Feature family) {
    const auto is_plain = [](const Value& value) {
      return value.get<List>() == nullptr && value.get<Object>() == nullptr;
    };
    if (is_plain(first) && is_plain(second))
      facts.list.push_back(
          {combine(family, 2), combine(blurred(first, 128, 4), blurred(second, 128, 4))});
  }

  void read_list(const List& list, Feature family, Feature key) {
    read_length(list.size(), family);
    if (list.size() == 2 || list.size() == 3) read_pair(list[0], list[1], family);
    for (std::size_t i = 0; i < list.size(); ++i) {
      // These may be coordinates.
      if ((list.size() == 2 || list.size() == 3) && list[i].real())
        facts.list.push_back(
            {combine(family, 5, i), blurred(list[i], 32, 4), blurred(list[i], 6, 1)});
      if (i < most_elements / 2 || list.size() - i <= most_elements / 2)
        read(list[i], combine(family, 3), key);
    }
  }

  void read_object(const Object& object, Feature family, Feature key) {
    const Value* neighbour = nullptr;
    std::size_t numbered = 0;
    for (const auto& [name, value] : object) {
      if (contains(info_.opaque, name) || contains(info_.ignored, name)) continue;
      if (std::ranges::any_of(name, is_digit)) {
        if (++numbered > most_elements) continue;
        const auto number = parse_integer<std::int64_t>(name);
        if (!is_noise(name)) pool(combine(family, 4), key, number ? Value(*number) : Value(name));
        read(value, combine(family, 3), key);
        continue;
      }
      const Feature own_key = feature_of(name);
      const Feature own = combine(family, own_key);
      read(value, own, own_key);
      if (neighbour != nullptr) read_pair(*neighbour, value, own);
      neighbour = &value;
    }
    if (numbered > 0) read_length(numbered, family);
  }

  const GameInfo& info_;
};

}  // namespace

Facts read_facts(const Value& tree, Feature root, const GameInfo& info) {
  Reader reader(info);
  reader.read(tree, root, 0);
  std::vector<Fact>& list = reader.facts.list;
  std::ranges::sort(list);
  // That two share a value, as two players in one room do, is a fact of its own.
  std::vector<Fact> twice;
  for (std::size_t i = 1; i < list.size(); ++i) {
    if (list[i] == list[i - 1])
      twice.push_back(
          {list[i].family, ~list[i].value, list[i].coarse_value != 0 ? ~list[i].coarse_value : 0});
  }
  std::ranges::sort(twice);
  std::ranges::inplace_merge(list, list.insert(list.end(), twice.begin(), twice.end()));
  list.erase(std::unique(list.begin(), list.end()), list.end());
  return std::move(reader.facts);
}

}  // namespace cairn
