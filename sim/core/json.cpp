#include "sim/core/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "sim/core/find.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t usual_parts = 4;

// Builds a Value from the parser's events.
class Builder {
 public:
  Builder(std::string_view text, const std::string& file, Problems& problems)
      : text_(text), file_(file), problems_(problems) {}

  Value take() { return std::move(root_); }

  bool null() { return add(Value()); }
  bool boolean(bool flag) { return add(flag); }
  // Only numbers with a minus sign come here, and Go writes the float -0.0 as -0.
  bool number_integer(std::int64_t number) { return number == 0 ? add(-0.0) : add(number); }
  bool number_unsigned(std::uint64_t number) { return add(number); }
  bool number_float(double number, const std::string& spelling) {
    return spelling.find_first_of(".eE") == std::string::npos ? add(LongInteger{spelling})
                                                              : add(number);
  }
  bool string(std::string& text) { return add(text); }
  static bool binary(Json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Object{}); }
  bool start_array(std::size_t /*size*/) { return open(List{}); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& key) {
    key_ = key;
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Json::exception& error) {
    std::string_view cause = error.what();
    const std::string_view marker = cause.find(" - ") != std::string_view::npos ? " - " : "] ";
    cause.remove_prefix(cause.find(marker) + marker.size());
    problems_.error({file_, place_of(position), "", "not valid JSON: " + abridge(cause, 160)});
    return false;
  }

 private:
  // Containers are built where they will stay. One that is open is its parent's last part, so
  // nothing moves it.
  template <class Part>
  Value& place(Part&& part) {
    if (open_.empty()) return root_ = std::forward<Part>(part);
    if (auto* list = open_.back()->get<List>()) {
      if (list->empty()) list->reserve(usual_parts);
      return list->emplace_back(std::forward<Part>(part));
    }
    Object& object = *open_.back()->get<Object>();
    if (object.empty()) object.reserve(usual_parts);
    object.push_back({std::move(key_), std::forward<Part>(part)});
    return object.back().value;
  }

  template <class Scalar>
  bool add(Scalar&& scalar) {
    place(std::forward<Scalar>(scalar));
    return true;
  }

  bool open(Value container) {
    if (open_.size() == limits::json_depth) {
      problems_.error({file_, abridge(path(), 60), "",
                       fmt::format("nested deeper than the limit of {}", limits::json_depth)});
      return false;
    }
    open_.push_back(&place(std::move(container)));
    return true;
  }

  bool close() {
    const Value& done = *open_.back();
    open_.pop_back();
    if (may_repeat_a_key(done.members())) report_repeated_keys(done);
    return true;
  }

  static bool may_repeat_a_key(const Object& object) {
    for (std::size_t i = 1; i < object.size(); ++i) {
      const std::span earlier(object.data(), i);
      if (i == 16 || find_by(earlier, &Member::key, object[i].key) != nullptr) return true;
    }
    return false;
  }

  void report_repeated_keys(const Value& object) {
    keys_.clear();
    for (const Member& member : object.members()) keys_.emplace_back(member.key);
    std::sort(keys_.begin(), keys_.end());
    for (std::size_t i = 1; i < keys_.size(); ++i) {
      if (keys_[i] != keys_[i - 1]) continue;
      problems_.error({file_, abridge(path(), 200),
                       abridge(object["id"].text(), limits::name_bytes),
                       "repeated key " + quote(keys_[i])});
    }
  }

  std::string path() const {
    std::string path;
    for (const Value* container : open_) {
      if (container->get<List>() != nullptr) {
        path += fmt::format("[{}]", std::max<std::size_t>(container->list().size(), 1) - 1);
      } else if (!container->members().empty()) {
        path.append(path.empty() ? "" : ".").append(abridge(container->members().back().key, 60));
      }
    }
    return path;
  }

  std::string place_of(std::size_t position) const {
    const std::string_view before = text_.substr(0, position == 0 ? 0 : position - 1);
    const std::size_t column = before.size() - (before.rfind('\n') + 1) + 1;
    if (text_.find('\n') == std::string_view::npos) return fmt::format("column {}", column);
    const auto line = std::count(before.begin(), before.end(), '\n') + 1;
    return fmt::format("line {}, column {}", line, column);
  }

  std::string_view text_;
  const std::string& file_;
  Problems& problems_;
  std::vector<Value*> open_;
  std::string key_;
  std::vector<std::string_view> keys_;
  Value root_;
};

// The library writes strings and reals. It cannot write a number past 64 bits, so the rest is here.
struct Writer {
  int indent;  // Negative for one line.
  bool ascii_only;
  fmt::memory_buffer text{};
  int depth = 0;
  bool is_all_plain = true;

  void operator()(std::monostate /*null*/) { put("null"); }
  void operator()(bool flag) { put(flag ? "true" : "false"); }
  void operator()(const std::integral auto& number) {
    const fmt::format_int digits(number);
    put({digits.data(), digits.size()});
  }
  void operator()(double number) { put(Json(number).dump()); }
  void operator()(const LongInteger& number) { put(number.digits); }
  void operator()(const List& list) { write_all('[', list, ']'); }
  void operator()(const Object& members) { write_all('{', members, '}'); }
  void operator()(const std::string& string) {
    const std::size_t begin = text.size();
    text.resize(begin + string.size() + 2);
    char* next = text.data() + begin;
    *next++ = '"';
    for (const char letter : string) {
      if (!stands_for_itself(letter)) return write_escaped(string, begin);
      *next++ = letter;
    }
    *next = '"';
  }

  [[gnu::noinline]] void write_escaped(const std::string& string, std::size_t begin) {
    is_all_plain = false;
    text.resize(begin);
    put(Json(string).dump(-1, ' ', ascii_only, Json::error_handler_t::replace));
  }

  void write(const Value& value) { std::visit(*this, value.data()); }
  void write(const Member& member) {
    (*this)(member.key);
    text.push_back(':');
    if (indent >= 0) text.push_back(' ');
    write(member.value);
  }
  void write_all(char opening, const auto& parts, char closing) {
    text.push_back(opening);
    ++depth;
    for (const auto& part : parts) {
      if (&part != parts.data()) text.push_back(',');
      break_line();
      write(part);
    }
    --depth;
    if (!parts.empty()) break_line();
    text.push_back(closing);
  }
  void break_line() {
    if (indent >= 0) fmt::format_to(std::back_inserter(text), "\n{:{}}", "", depth * indent);
  }
  void put(std::string_view part) { text.append(part); }
};

std::string dump(const Value& value, int indent, bool ascii_only = false) {
  Writer writer{indent, ascii_only};
  writer.write(value);
  std::string text(writer.text.data(), writer.text.size());
  // JSON lets DEL, the C1 controls and marks of direction stand as they are, but terminals obey
  // them.
  const auto lacks = [&](char byte) { return text.find(byte) == std::string::npos; };
  if (writer.is_all_plain || ascii_only ||
      (lacks('\x7F') && lacks('\xC2') && (lacks('\xE2') || printable_lines(text) == text)))
    return text;
  return dump(value, indent, /*ascii_only=*/true);
}

}  // namespace

std::optional<Value> parse_json(std::string_view text, const std::string& file,
                                Problems& problems) {
  // The parser would take a zero byte for the end of the text, and miss what follows.
  if (const auto zero = text.find('\0'); zero != std::string_view::npos) {
    problems.error({file, fmt::format("byte {}", zero), "", "not valid JSON: a zero byte"});
    return std::nullopt;
  }
  Builder builder(text, file, problems);
  const bool whole = Json::sax_parse(text, &builder, Json::input_format_t::json, /*strict=*/true,
                                     /*ignore_comments=*/true);
  return whole ? std::optional(builder.take()) : std::nullopt;
}

Value parse_json(std::string_view text, const std::string& origin) {
  Problems problems;
  std::optional<Value> value = parse_json(text, origin, problems);
  problems.throw_errors();
  return std::move(value).value_or(Value());
}

std::string to_json(const Value& value) { return dump(value, -1); }
std::string to_indented_json(const Value& value) { return dump(value, 2); }

std::string to_text(const Value& value) {
  return value.get<std::string>() != nullptr ? value.text() : to_json(value);
}

bool is_utf8(std::string_view text) {
  try {
    return !Json(text).dump().empty();
  } catch (const Json::type_error&) {
    return false;
  }
}

}  // namespace cairn
