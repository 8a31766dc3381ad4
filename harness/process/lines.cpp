#include "harness/process/lines.hpp"

#include <algorithm>
#include <span>

#include "sim/core/find.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

using Extent = JsonLines::Extent;

constexpr std::size_t usual_parts = 4;

std::string_view text_at(const Extent& extent, std::string_view outer) {
  return outer.substr(extent.offset, extent.size);
}

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

bool ends_a_value(char letter) {
  return letter == ',' || letter == '}' || letter == ']' || letter == '\0' || is_blank(letter);
}

bool starts_with_a_digit(std::string_view text) {
  return !text.empty() && text[0] >= '0' && text[0] <= '9';
}

bool repeats_a_key(const Object& object) {
  boost::container::small_vector<std::pair<std::size_t, std::string_view>, 16> keys;
  for (const Member& member : object) keys.emplace_back(member.key.size(), member.key);
  std::ranges::sort(keys);
  return std::ranges::adjacent_find(keys) != keys.end();
}

template <class T>
T& become(Value& value) {
  if (value.get<T>() == nullptr) value = T();
  return *value.get<T>();
}

template <class Part>
Part& part_at(std::size_t place, std::vector<Part>& parts) {
  if (place < parts.size()) return parts[place];
  parts.reserve(usual_parts);
  return parts.emplace_back();
}

// Only in a spelling that means the same to JSON and to `from_chars`.
bool read_number(std::string_view word, Value& value) {
  const std::string_view digits = word.substr(word.starts_with('-') ? 1 : 0);
  if (!starts_with_a_digit(digits) || (digits[0] == '0' && starts_with_a_digit(digits.substr(1))))
    return false;
  if (const auto whole = parse_integer<std::int64_t>(word); whole && word != "-0") {
    become<std::int64_t>(value) = *whole;
    return true;
  }
  const std::size_t point = word.find('.');
  return point != std::string_view::npos && starts_with_a_digit(word.substr(point + 1)) &&
         std::from_chars(word.begin(), word.end(), become<double>(value)) ==
             std::from_chars_result{word.end(), std::errc()};
}

bool parse_part(std::string_view text, Value& value) {
  Problems problems;
  value = parse_json(text, "", problems).value_or(Value());
  return problems.errors().empty();
}

// Brings the tree of one line up to date with the next. Each function gives false at a fault.
class Update {
 public:
  explicit Update(const std::string& line) : next_(line.c_str()), end_(next_ + line.size()) {}

  bool read_all(Value& tree, Extent& extent, std::string_view last_line) {
    return read_part(tree, extent, next_, last_line, 0) && peek() == '\0' && next_ == end_;
  }

 private:
  // `value` and `extent` are those of a part of `last_outer`, unless that is empty.
  bool read_part(Value& value, Extent& extent, const char* outer, std::string_view last_outer,
                 std::size_t depth) {
    const char first = peek();
    const char* const begin = next_;
    std::string_view last = last_outer.empty() ? "" : text_at(extent, last_outer);
    if (!last.starts_with(first)) last = {};
    bool is_read = true;
    if (!last.empty() && since(begin, end_).starts_with(last) && ends_a_value(begin[last.size()])) {
      next_ += last.size();
    } else if (first == '[') {
      is_read = read_parts(become<List>(value), extent, last, depth);
    } else if (first == '{') {
      is_read = read_parts(become<Object>(value), extent, last, depth);
    } else {
      is_read = first == '"' ? read_string(become<std::string>(value)) : read_word(value);
    }
    extent.offset = static_cast<std::size_t>(begin - outer);
    extent.size = static_cast<std::size_t>(next_ - begin);
    return is_read;
  }

  template <class Part>
  bool read_parts(std::vector<Part>& parts, Extent& extent, std::string_view last,
                  std::size_t depth) {
    constexpr bool has_keys = std::is_same_v<Part, Member>;
    if (depth == limits::json_depth) return false;
    const char* const begin = next_++;
    const std::size_t known = last.empty() ? 0 : parts.size();
    bool has_new_keys = false;
    std::size_t count = 0;
    for (; !take(has_keys ? '}' : ']'); ++count) {
      if (count > 0 && !take(',')) return false;
      Value* value = nullptr;
      if constexpr (has_keys) {
        Member& member = part_at(count, parts);
        has_new_keys = has_new_keys || count >= known;
        if (!read_key(member.key, has_new_keys)) return false;
        value = &member.value;
      } else {
        value = &part_at(count, parts);
      }
      if (!read_part(*value, part_at(count, extent.parts), begin, count < known ? last : "",
                     depth + 1))
        return false;
    }
    parts.resize(count);
    if constexpr (has_keys) return !has_new_keys || !repeats_a_key(parts);
    return true;
  }

  bool read_key(std::string& key, bool& is_new) {
    if (peek() != '"') return false;
    const char* const begin = next_ + 1;
    const char* const end = end_of_plain_text(begin);
    if (*end == '"' && since(begin, end) == key) {
      next_ = end + 1;
      return take(':');
    }
    is_new = true;
    return read_string(key) && take(':');
  }

  bool read_string(std::string& text) {
    const char* const begin = next_;
    next_ = end_of_plain_text(begin + 1);
    if (*next_ == '"') {
      text = since(begin + 1, next_++);
      return true;
    }
    while (next_ < end_ && *next_ != '"') next_ += *next_ == '\\' && next_ + 1 < end_ ? 2 : 1;
    Value value;
    if (next_ == end_ || !parse_part(since(begin, ++next_), value)) return false;
    text = std::move(become<std::string>(value));
    return true;
  }

  bool read_word(Value& value) {
    const char* const begin = next_;
    while (!ends_a_value(*next_)) ++next_;
    const std::string_view word = since(begin, next_);
    if (word == "null" || word == "true" || word == "false") {
      value = word == "null" ? Value() : Value(word == "true");
      return true;
    }
    return read_number(word, value) ||
           (word.find_first_not_of("0123456789+-.eE") == std::string_view::npos &&
            parse_part(word, value));
  }

  static std::string_view since(const char* begin, const char* end) { return {begin, end}; }

  static const char* end_of_plain_text(const char* text) {
    while (stands_for_itself(*text)) ++text;
    return text;
  }

  char peek() {
    while (is_blank(*next_)) ++next_;
    return *next_;
  }

  bool take(char letter) {
    if (peek() != letter) return false;
    ++next_;
    return true;
  }

  const char* next_;
  const char* end_;  // At a zero byte.
};

}  // namespace

const Value& JsonLines::read(std::string_view line, Problems& problems) {
  last_bytes_ = line.size();
  line_.swap(last_line_);
  line_ = line;
  if (Update(line_).read_all(tree_, extent_, last_line_)) return tree_;
  take_last();
  if (auto read = parse_json(line, "", problems); read && problems.errors().empty())
    tree_ = std::move(*read);
  return tree_;
}

Value JsonLines::take_last() {
  line_.clear();
  extent_ = {};
  return std::exchange(tree_, {});
}

JsonLines::Texts JsonLines::texts_within(std::string_view key) const {
  Texts texts;
  const Member* member = find_by(tree_.members(), &Member::key, key);
  if (member == nullptr || line_.empty()) return texts;
  const Extent& whole = extent_.parts[static_cast<std::size_t>(member - tree_.members().data())];
  const std::string_view text = text_at(whole, text_at(extent_, line_));
  for (const Extent& part : std::span(whole.parts).first(member->value.members().size()))
    texts.push_back(text_at(part, text));
  return texts;
}

}  // namespace cairn
