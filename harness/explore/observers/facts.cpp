#include "harness/explore/observers/facts.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn::explore {

namespace {

constexpr std::size_t usual_facts = 80;
constexpr std::size_t most_facts = 4'096;
constexpr std::size_t most_elements = 64;  // The first and last halves of a longer list are read.

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Such as the state of a generator, or a hash.
bool is_noise(std::string_view text) {
  return text.size() > 200 || std::ranges::count_if(text, is_digit) > 6;
}

// A number, or else the feature of a word or a flag.
class Scalar {
 public:
  explicit Scalar(std::size_t length) : number_(static_cast<std::int64_t>(length)) {}
  explicit Scalar(const Value& value) {
    if (const auto* whole = value.get<std::int64_t>()) {
      if (*whole > -most_number && *whole < most_number) number_ = *whole;
    } else if (const auto* text = value.get<std::string>()) {
      if (!is_noise(*text)) word_ = feature_of(*text);
    } else if (const auto real = value.real()) {
      if (std::abs(*real) < most_number) number_ = static_cast<std::int64_t>(*real);
    } else {
      word_ = value.is_null() ? 4 : value.flag() ? 2 : 3;
    }
  }

  bool is_a_word() const { return word_ != noise; }
  Fact fact_of(Feature family) const { return {family, blurred(32, 4), blurred(6, 1)}; }
  Feature in_a_pair() const { return blurred(128, 4); }

 private:
  static constexpr Feature noise = 1;
  static constexpr std::int64_t most_number = std::int64_t{1} << 24U;

  Feature blurred(std::uint64_t exact_below, int leading_bits) const {
    return number_ ? combine(5, roughly(*number_, exact_below, leading_bits)) : word_;
  }

  std::optional<std::int64_t> number_;
  Feature word_ = noise;
};

bool is_scalar(const Value& value) {
  return value.get<List>() == nullptr && value.get<Object>() == nullptr;
}

class Reader {
 public:
  explicit Reader(const GameInfo& info)
      : info_(info), leaves_some_out_(!info.opaque.empty() || !info.ignored.empty()) {
    facts.list.reserve(usual_facts);
  }

  void read(const Value& value, Feature family, Feature key) {
    if (facts.list.size() >= most_facts) return;
    if (const auto* list = value.get<List>()) return read_list(*list, family, key);
    if (const auto* object = value.get<Object>()) return read_object(*object, family, key);
    read_scalar(value, Scalar(value), family, key);
  }

  Facts facts;

 private:
  void read_scalar(const Value& value, const Scalar& scalar, Feature family, Feature key) {
    if (facts.list.size() >= most_facts) return;
    facts.list.push_back(scalar.fact_of(family));
    if (value.whole() || (scalar.is_a_word() && !value.text().empty()))
      facts.pool(family, key, value);
  }

  void read_length(std::size_t length, Feature family) {
    facts.list.push_back(Scalar(length).fact_of(combine(family, 1)));
  }

  void read_pair(const Scalar& first, const Scalar& second, Feature family) {
    facts.list.push_back({combine(family, 2), combine(first.in_a_pair(), second.in_a_pair())});
  }

  void read_tuple(Tuple tuple, const auto& parts, const auto& value_of) {
    for (const auto& part : parts) {
      const std::optional<std::int64_t> number = std::invoke(value_of, part).whole();
      if (!number || tuple.numbers.size() == tuple.numbers.capacity()) break;
      tuple.numbers.push_back(*number);
    }
    if (tuple.numbers.size() > 1) facts.tuples.push_back(tuple);
  }

  void read_list(const List& list, Feature family, Feature key) {
    read_length(list.size(), family);
    const bool may_be_a_point = list.size() == 2 || list.size() == 3;
    if (may_be_a_point && is_scalar(list[0]) && is_scalar(list[1]))
      read_pair(Scalar(list[0]), Scalar(list[1]), family);
    if (may_be_a_point) read_tuple({family}, list, std::identity());
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (may_be_a_point && list[i].real())
        facts.list.push_back(Scalar(list[i]).fact_of(combine(family, 5, i)));
      if (i < most_elements / 2 || list.size() - i <= most_elements / 2)
        read(list[i], combine(family, 3), key);
    }
  }

  void read_object(const Object& object, Feature family, Feature key) {
    std::optional<Scalar> neighbour;
    std::size_t numbered = 0;
    for (std::size_t place = 0; const auto& [name, value] : object) {
      const auto rest = std::span(object).subspan(place++);
      if (leaves_some_out_ && (contains(info_.opaque, name) || contains(info_.ignored, name)))
        continue;
      if (std::ranges::any_of(name, [](char letter) { return is_digit(letter); })) {
        if (++numbered > most_elements) continue;
        const auto number = parse_integer<std::int64_t>(name);
        if (!is_noise(name))
          facts.pool(combine(family, 4), key, number ? Value(*number) : Value(name));
        read(value, combine(family, 3), key);
        continue;
      }
      const Feature own_key = feature_of(name);
      const Feature own = combine(family, own_key);
      if (!is_scalar(value)) {
        read(value, own, own_key);
        neighbour.reset();
        continue;
      }
      const Scalar scalar(value);
      if (name.starts_with('$')) {  // A library's mark, such as a class, is no game's word.
        facts.list.push_back(scalar.fact_of(own));
        continue;
      }
      read_scalar(value, scalar, own, own_key);
      read_tuple({own, own_key}, rest, &Member::value);
      if (neighbour) read_pair(*neighbour, scalar, own);
      neighbour = scalar;
    }
    if (numbered > 0) read_length(numbered, family);
  }

  const GameInfo& info_;
  bool leaves_some_out_;
};

}  // namespace

void Facts::pool(Feature family, Feature key, const Value& value) {
  if (loose_.empty()) loose_.reserve(usual_facts / 2);
  loose_.emplace_back(std::pair(family, key), value);
}

const std::map<Feature, Pool>& Facts::pools() const {
  for (auto& [place, value] : std::exchange(loose_, {}))
    pools_.try_emplace(place.first, Pool{place.second})
        .first->second.values.push_back(std::move(value));
  return pools_;
}

Facts read_facts(const Value& tree, Feature root, const GameInfo& info) {
  Reader reader(info);
  reader.read(tree, root, 0);
  std::vector<Fact>& list = reader.facts.list;
  std::sort(list.begin(), list.end());
  // That two share a value, as two players in one room do, is a fact of its own.
  std::vector<Fact> twice;
  for (std::size_t i = 1; i < list.size(); ++i) {
    if (list[i] == list[i - 1] && (i == 1 || list[i] != list[i - 2]))
      twice.push_back(
          {list[i].family, ~list[i].value, list[i].coarse_value != 0 ? ~list[i].coarse_value : 0});
  }
  list.erase(std::unique(list.begin(), list.end()), list.end());
  std::sort(twice.begin(), twice.end());
  const auto middle = list.insert(list.end(), twice.begin(), twice.end());
  std::inplace_merge(list.begin(), middle, list.end());
  return std::move(reader.facts);
}

}  // namespace cairn::explore
