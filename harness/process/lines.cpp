#include "harness/process/lines.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <charconv>

#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"

// Under another name, so that a linked game may have a Boost.JSON of its own.
#define json cairn_json  // NOLINT(readability-identifier-naming)
#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>
#undef json

namespace cairn {
namespace {

namespace quick = boost::cairn_json;

constexpr std::size_t usual_parts = 4;

bool repeats_a_key(const Object& object) {
  boost::container::small_vector<std::string_view, 16> keys;
  for (const Member& member : object) keys.emplace_back(member.key);
  std::ranges::sort(keys, {}, [](std::string_view key) { return std::pair(key.size(), key); });
  return std::ranges::adjacent_find(keys) != keys.end();
}

// It stops at all that takes the care of `parse_json`, such as a repeated key or a huge number.
class Overwriter {
  using Text = quick::string_view;
  using Code = boost::system::error_code;

 public:
  static constexpr std::size_t max_object_size = SIZE_MAX;
  static constexpr std::size_t max_array_size = SIZE_MAX;
  static constexpr std::size_t max_key_size = SIZE_MAX;
  static constexpr std::size_t max_string_size = SIZE_MAX;

  explicit Overwriter(Value& tree) : next_(&tree) {}

  bool on_null(Code& /*code*/) { return (next() = Value()).is_null(); }
  bool on_bool(bool flag, Code& /*code*/) { return put(flag); }
  bool on_int64(std::int64_t number, Text spelling, Code& code) {
    return number == 0 && spelling.size() > 1 ? give_up(code) : put(number);
  }
  bool on_uint64(std::uint64_t number, Text /*spelling*/, Code& /*code*/) {
    next() = number;
    return true;
  }
  // The library's own number may be off in its last bit.
  bool on_double(double number, Text spelling, Code& code) {
    return spelling.find_first_of(".eE") != Text::npos &&
                   std::from_chars(spelling.begin(), spelling.end(), number).ec == std::errc()
               ? put(number)
               : give_up(code);
  }
  bool on_string_part(Text part, std::size_t /*size*/, Code& /*code*/) {
    parts_.append(part);
    return true;
  }
  bool on_key_part(Text part, std::size_t size, Code& code) {
    return on_string_part(part, size, code);
  }
  bool on_string(Text last_part, std::size_t /*size*/, Code& /*code*/) {
    write_over(next_as<std::string>(), last_part);
    return true;
  }
  bool on_key(Text last_part, std::size_t /*size*/, Code& /*code*/) {
    Open& open = open_[depth_];
    Member& member = part_of(*open.object, open.parts++);
    open.has_new_keys =
        write_over(member.key, last_part) || member.key.empty() || open.has_new_keys;
    next_ = &member.value;
    return true;
  }

  bool on_array_begin(Code& /*code*/) { return enter({.list = &next_as<List>()}); }
  bool on_object_begin(Code& /*code*/) { return enter({.object = &next_as<Object>()}); }
  bool on_array_end(std::size_t size, Code& /*code*/) {
    open_[depth_--].list->resize(size);
    return true;
  }
  bool on_object_end(std::size_t size, Code& code) {
    const Open& open = open_[depth_--];
    open.object->resize(size);
    return open.has_new_keys && repeats_a_key(*open.object) ? give_up(code) : true;
  }

  static bool on_document_begin(Code& /*code*/) { return true; }
  static bool on_document_end(Code& /*code*/) { return true; }
  static bool on_number_part(Text /*part*/, Code& code) { return give_up(code); }
  static bool on_comment_part(Text /*part*/, Code& code) { return give_up(code); }
  static bool on_comment(Text /*part*/, Code& code) { return give_up(code); }

 private:
  struct Open {
    List* list = nullptr;
    Object* object = nullptr;
    std::size_t parts = 0;
    bool has_new_keys = false;
  };

  static bool give_up(Code& code) {
    code = quick::error::syntax;
    return false;
  }

  template <class Part>
  static Part& part_of(std::vector<Part>& parts, std::size_t place) {
    if (parts.empty()) parts.reserve(usual_parts);
    return place < parts.size() ? parts[place] : parts.emplace_back();
  }

  Value& next() {
    Open& open = open_[depth_];
    return open.list != nullptr ? part_of(*open.list, open.parts++) : *next_;
  }

  template <class T>
  T& next_as() {
    Value& value = next();
    if (value.get<T>() == nullptr) value = T();
    return *value.get<T>();
  }

  template <class T>
  bool put(T scalar) {
    next_as<T>() = scalar;
    return true;
  }

  bool enter(const Open& open) {
    open_.at(++depth_) = open;
    return true;
  }

  // True if that changes it.
  bool write_over(std::string& old, std::string_view text) {
    if (!parts_.empty()) text = parts_.append(text);
    const bool differs = old != text;
    if (differs) old = text;
    parts_.clear();
    return differs;
  }

  Value* next_;
  std::array<Open, limits::json_depth + 1> open_{};
  std::size_t depth_ = 0;
  std::string parts_;
};

}  // namespace

void read_line(std::string_view line, Value& tree, Problems& problems) {
  quick::parse_options options;
  options.max_depth = limits::json_depth;
  quick::basic_parser<Overwriter> parser(options, tree);
  boost::system::error_code code;
  if (parser.write_some(/*more=*/false, line.data(), line.size(), code) == line.size() && !code)
    return;
  tree = {};
  if (auto read = parse_json(line, "", problems); read && problems.errors().empty())
    tree = std::move(*read);
}

}  // namespace cairn
