#include "harness/explore/generator/stems.hpp"

#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t shortest_stem = 3;

bool is_a_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_small(char letter) { return letter >= 'a' && letter <= 'z'; }

void add_stem(std::string_view word, Stems& stems) {
  for (const std::string_view ending : {"s", "ing", "ed", "er", "e"}) {
    if (word.size() >= shortest_stem + ending.size() && word.ends_with(ending))
      word.remove_suffix(ending.size());
  }
  if (word.size() >= shortest_stem && stems.size() < stems.capacity() &&
      !contains(stems, feature_of(word)))
    stems.push_back(feature_of(word));
}

}  // namespace

Stems stems_in(std::string_view text) {
  Stems stems;
  std::string word;
  for (char last = ' '; const char letter : text) {
    if (!is_small(letter) && !(is_a_capital(letter) && is_a_capital(last)))
      add_stem(std::exchange(word, {}), stems);
    if (is_small(letter)) word += letter;
    if (is_a_capital(letter)) word += static_cast<char>(letter - 'A' + 'a');
    last = letter;
  }
  add_stem(word, stems);
  return stems;
}

int count_shared(const Stems& some, const Stems& others) {
  return static_cast<int>(
      std::ranges::count_if(some, [&](Feature stem) { return contains(others, stem); }));
}

}  // namespace cairn::explore
